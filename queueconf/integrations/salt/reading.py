"""Reads one pillar file twice: as a layer, and as Salt would."""

import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from typing import Any

from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.text.secret_text import is_secret_by_name, mask_secrets
from queueconf.integrations.salt import typed
from queueconf.integrations.salt.remarks import Budget, Kind, Remark
from queueconf.integrations.salt.rendering import Renderer, Unknown
from queueconf.integrations.salt.template import Expression, Template, jinja_template, plain_template
from queueconf.integrations.salt.tree import Tree

_SHEBANG = re.compile(r"#!(?!/)(.*)")
_RENDERERS = re.compile(r"(jinja[|_])?(yaml|json)|(yaml|json)_jinja")
_OF_ID = re.compile(r"minion_id|(grains|opts).{0,20}\bid\b")
_OF_PILLAR = re.compile(r"\b(pillar|stack)\b")


@dataclass(frozen=True)
class Choices:
    minion: str = ""
    # The top-level keys to keep. None keeps them all.
    keep: Collection[str] | None = None
    # Patterns for files to leave out.
    skip: Collection[str] = ()
    # Targets that the id does not decide, and that the user says match.
    matching: Collection[str] = ()
    # Paths in the tree, where it has several or they have other names.
    top: str = ""
    stack: str = ""


@dataclass
class Reading:
    """What the steps of one import share."""

    tree: Tree
    choices: Choices
    budget: Budget = field(default_factory=Budget)
    remarks: list[Remark] = field(default_factory=list)
    # Every top-level key met so far, kept or not, with the files that set it.
    keys: dict[str, list[str]] = field(default_factory=dict)
    undecided: list[str] = field(default_factory=list)

    def say(self, kind: Kind, text: str, file: str = "", line: int | None = None) -> None:
        self.remarks.append(Remark(kind, mask_secrets(typed.without_marks(text), is_prose=False), file, line))

    def keeps(self, key: str) -> bool:
        return self.choices.keep is None or key in self.choices.keep

    def skips(self, *names: str) -> bool:
        """`names` are those of one file, its path first."""
        spellings = [*names, *(names[0][found.end() :] for found in re.finditer("/", names[0]))]
        is_skipped = any(fnmatchcase(name, pattern) for name in spellings for pattern in self.choices.skip)
        if is_skipped:
            self.say(Kind.UNKNOWN, "This is left out, as you asked. Salt may set variables from it.", names[0])
        return is_skipped

    def file(self, name: str) -> InputFile:
        self.budget.spend("files", 1, name)
        file = self.tree.file(name)
        self.budget.spend("characters", len(file.data), name)
        return file

    def sls(self, name: str) -> tuple[Template, bool]:
        """With whether it is JSON."""
        file = self.file(name)
        shebang = _SHEBANG.match(file.text())
        renderers = re.sub(r"\s", "", shebang[1]) if shebang else "jinja|yaml"
        if not _RENDERERS.fullmatch(renderers):
            cause = f"Only Jinja, YAML and JSON are read, and this asks for {renderers[:60]}. Leave the file out."
            raise InputError(cause, file=name, line=1)
        if shebang and file.data.startswith(b"\xef\xbb\xbf"):
            self.say(Kind.UNKNOWN, "Salt overlooks this #! line, since a byte order mark comes before it.", name, 1)
        if re.match(r"(#!.*\n)?#jinja2:", file.text()):
            raise InputError("This changes Jinja's settings, which queueconf does not follow.", file=name, line=1)
        text = _SHEBANG.sub("", file.text(), count=1) if shebang else file.text()
        template = (
            jinja_template(InputFile(name, text.encode())) if "jinja" in renderers else plain_template(name, text)
        )
        return template, "json" in renderers

    def rendered(self, template: Template, names: Mapping[str, Any], *, is_stack: bool) -> str:
        """As Salt renders it, with a mark for each expression that has no known result."""
        renderer = Renderer(names, self.choices.minion, is_stack=is_stack)
        self.budget.spend("expressions", len(template.expressions), template.file)

        def fill(expression: Expression) -> str:
            if not self.choices.minion and _OF_ID.search(expression.source):
                raise InputError("This depends on the minion. Give its id.", file=template.file, line=expression.line)
            quoted = "{{ … }}" if _may_hold_secret(template, expression) else "{{ " + expression.source[:200] + " }}"
            try:
                text = renderer.text(expression.source)
            except Unknown as error:
                self.say(Kind.UNKNOWN, f"What Salt makes of {quoted} rests on {error}.", template.file, expression.line)
                return typed.UNKNOWN
            except typed.SaltFails as error:
                cause = f"Salt fails on {quoted}: {error}.{_advice(expression.source, is_stack)}"
                self.say(Kind.FAILS, cause, template.file, expression.line)
                return typed.FAILED
            self.budget.spend("characters", len(text), template.file)
            return text

        return template.filled(fill)

    def salts(self, template: Template, text: str, *, is_json: bool = False) -> Any:
        """The values that Salt takes from the rendered text. Where it fails, those that it would have taken."""
        value = None
        try:
            value = typed.load(text, is_json=is_json) if text.strip() else None
        except typed.SaltFails as error:
            self.say(Kind.FAILS, f"Salt fails on this file: {error}.", template.file)
            with suppress(typed.SaltFails):
                value = typed.load(template.filled(lambda _: typed.FAILED))
        self.budget.count(value, template.file, "values as Salt reads them")
        return value


def _may_hold_secret(template: Template, expression: Expression) -> bool:
    """As a default does: db_pass: {{ salt['vault.read']('db') | default('x') }}."""
    words = re.findall(r"[\w.-]+", f"{template.keys_by_line.get(expression.line, '')} {expression.source}")
    return any(is_secret_by_name(word, expression.source) for word in words)


def _advice(source: str, is_stack: bool) -> str:
    if is_stack:
        return " A stack file reads the earlier ones as stack[…]." * bool(re.search(r"\bsalt\b", source))
    return " Its ordinary pillar files do not see each other, while a layer reads those before it." * bool(
        _OF_PILLAR.search(source)
    )
