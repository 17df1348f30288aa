"""Holds the state of one pillar import, with its warnings and notes, and reads single files within its limits."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from fnmatch import fnmatchcase
from typing import Any

from queueconf.core.spec.model import MAX_VARIABLE_DEPTH
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.text.secret_text import is_secret_by_name, mask_secrets
from queueconf.core.variables.expressions import VariablePath
from queueconf.integrations.salt import salt_yaml
from queueconf.integrations.salt.jinja_renderer import CannotEvaluate, JinjaRenderer
from queueconf.integrations.salt.template import Expression, Template, parse_jinja
from queueconf.integrations.salt.tree import PillarTree

MAX_FILES = 300
MAX_VALUES = 20_000
_LIMITS = {"files": MAX_FILES, "expressions": 5_000, "characters": 20_000_000}
_SHEBANG = re.compile(r"#!(?!/)(.*)")
_RENDERERS = re.compile(r"(jinja[|_])?(yaml|json)|(yaml|json)_jinja")
_READS_MINION_ID = re.compile(r"minion_id|(grains|opts).{0,20}\bid\b")


class MessageKind(StrEnum):
    """The kinds of message, in the order in which they are listed."""

    # A value was left out, since it looks like a secret.
    SECRET = "secret"
    # Salt reports an error, and so gives no pillar to compare with.
    FAILS = "fails"
    # Salt's result depends on something that is not in the tree, such as grains.
    UNKNOWN = "unknown"
    # The layers give another value than Salt does.
    DIFFERS = "differs"
    # Worth knowing, although the result is the same as Salt's.
    NOTE = "note"


@dataclass(frozen=True)
class PillarMessage:
    kind: MessageKind
    text: str
    file: str = ""
    line: int | None = None
    # The variable that it is about, or None if it could affect any.
    path: VariablePath | None = None

    @property
    def place(self) -> str:
        return self.file + (f", line {self.line}" if self.line else "")


@dataclass(frozen=True)
class PillarOptions:
    """What the user asked for: whose pillar to read, and which parts of it."""

    minion: str = ""
    # The top-level keys to keep. None keeps them all.
    keep: Collection[str] | None = None
    # Patterns for files to leave out.
    skip: Collection[str] = ()
    # Targets that need more than the minion's id, and that the user says match.
    matching: Collection[str] = ()
    # The paths of top.sls and stack.cfg, if the tree has several or they have other names.
    top: str = ""
    stack: str = ""


@dataclass
class Budget:
    """Limits the work of one import. An include, an alias or a reference counts again each time that it is used."""

    _spent: Counter[str] = field(default_factory=Counter)

    def spend(self, what: str, amount: int, file: str) -> None:
        limit = _LIMITS.get(what, MAX_VALUES)
        self._spent[what] += amount
        if self._spent[what] > limit:
            raise InputError(f"With this file, the minion's pillar is past the limit of {limit:,} {what}.", file=file)

    def spend_on_value(self, value: Any, file: str, what: str = "values", depth: int = 0) -> None:
        if depth > MAX_VARIABLE_DEPTH:
            raise InputError(f"This is nested deeper than the limit of {MAX_VARIABLE_DEPTH} levels.", file=file)
        self.spend(what, 1, file)
        if isinstance(value, str):
            self.spend("characters", len(value), file)
        for item in salt_yaml.nested_values(value):
            self.spend_on_value(item, file, what, depth + 1)


@dataclass
class ImportContext:
    tree: PillarTree
    options: PillarOptions
    budget: Budget = field(default_factory=Budget)
    messages: list[PillarMessage] = field(default_factory=list)
    # Every top-level key met so far, kept or not, with the files that set it.
    keys: dict[str, list[str]] = field(default_factory=dict)
    # The top file's targets that the minion's id does not decide.
    undecided: list[str] = field(default_factory=list)

    def report(self, kind: MessageKind, text: str, file: str = "", line: int | None = None) -> None:
        self.messages.append(
            PillarMessage(kind, mask_secrets(salt_yaml.without_placeholders(text), is_prose=False), file, line)
        )

    def keeps(self, key: str) -> bool:
        return self.options.keep is None or key in self.options.keep

    def skips(self, *names: str) -> bool:
        """Returns whether the user asked to leave a file out, and if so warns. `names` are its path and SLS name."""
        spellings = [*names, *(names[0][found.end() :] for found in re.finditer("/", names[0]))]
        is_skipped = any(fnmatchcase(name, pattern) for name in spellings for pattern in self.options.skip)
        if is_skipped:
            self.report(
                MessageKind.UNKNOWN, "This is left out, as you asked. Salt may set variables from it.", names[0]
            )
        return is_skipped

    def read_file(self, name: str) -> InputFile:
        self.budget.spend("files", 1, name)
        file = self.tree.file(name)
        self.budget.spend("characters", len(file.data), name)
        return file

    def read_sls(self, name: str) -> tuple[Template, bool]:
        """Reads an SLS file, following its #! line. Returns its template, and whether it renders to JSON."""
        file = self.read_file(name)
        shebang = _SHEBANG.match(file.text())
        renderers = re.sub(r"\s", "", shebang[1]) if shebang else "jinja|yaml"
        if not _RENDERERS.fullmatch(renderers):
            cause = f"Only Jinja, YAML and JSON are read, and this asks for {renderers[:60]}. Leave the file out."
            raise InputError(cause, file=name, line=1)
        if shebang and file.data.startswith(b"\xef\xbb\xbf"):
            self.report(
                MessageKind.UNKNOWN, "Salt overlooks this #! line, since a byte order mark comes before it.", name, 1
            )
        if re.match(r"(#!.*\n)?#jinja2:", file.text()):
            raise InputError("This changes Jinja's settings, which queueconf does not follow.", file=name, line=1)
        text = _SHEBANG.sub("", file.text(), count=1) if shebang else file.text()
        if "jinja" in renderers:
            return parse_jinja(InputFile(name, text.encode())), "json" in renderers
        return Template(name, text, {}, list(range(1, text.count("\n") + 2))), "json" in renderers

    def render(self, template: Template, names: Mapping[str, Any], *, is_stack: bool) -> str:
        """Renders the Jinja as Salt would. An expression without a known result becomes a placeholder."""
        renderer = JinjaRenderer(names, self.options.minion, is_stack=is_stack)
        self.budget.spend("expressions", len(template.expressions), template.file)

        def fill(expression: Expression) -> str:
            if not self.options.minion and _READS_MINION_ID.search(expression.source):
                raise InputError("This depends on the minion. Give its id.", file=template.file, line=expression.line)
            quoted = "{{ … }}" if _may_hold_secret(template, expression) else "{{ " + expression.source[:200] + " }}"
            try:
                text = renderer.render(expression.source)
            except CannotEvaluate as error:
                cause = f"What Salt makes of {quoted} rests on {error}."
                self.report(MessageKind.UNKNOWN, cause, template.file, expression.line)
                return salt_yaml.UNKNOWN
            except salt_yaml.SaltFails as error:
                cause = f"Salt fails on {quoted}: {error}.{_advice(expression.source, is_stack)}"
                self.report(MessageKind.FAILS, cause, template.file, expression.line)
                return salt_yaml.FAILED
            self.budget.spend("characters", len(text), template.file)
            return text

        return template.fill_in(fill)

    def load_values(
        self, template: Template, names: Mapping[str, Any], *, is_stack: bool = False, is_json: bool = False
    ) -> Any:
        """Renders a file and returns the values that Salt loads. If Salt fails, warns, and loads what it can."""
        text, value = self.render(template, names, is_stack=is_stack), None
        try:
            value = salt_yaml.load_as_salt(text, is_json=is_json) if text.strip() else None
        except salt_yaml.SaltFails as error:
            self.report(MessageKind.FAILS, f"Salt fails on this file: {error}.", template.file)
            with suppress(salt_yaml.SaltFails):
                value = salt_yaml.load_as_salt(template.fill_in(lambda _: salt_yaml.FAILED))
        self.budget.spend_on_value(value, template.file, "values as Salt reads them")
        return value


def _may_hold_secret(template: Template, expression: Expression) -> bool:
    """Finds one that must not be quoted, as in db_pass: {{ salt['vault.read']('db') | default('x') }}."""
    words = re.findall(r"[\w.-]+", f"{template.keys_by_line.get(expression.line, '')} {expression.source}")
    return any(is_secret_by_name(word, expression.source) for word in words)


def _advice(source: str, is_stack: bool) -> str:
    if is_stack and re.search(r"\bsalt\b", source):
        return " A stack file reads the earlier ones as stack[…]."
    if not is_stack and re.search(r"\b(pillar|stack)\b", source):
        return " Its ordinary pillar files do not see each other, while a layer reads those before it."
    return ""
