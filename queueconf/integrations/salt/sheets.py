"""A file on its way to being a layer. Its expressions are worked out as it is read, since merging may need them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import yaml

from queueconf.core.secrets.redaction import redact
from queueconf.core.spec.model import YamlValue
from queueconf.core.text import yamltext
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.text.secret_text import REDACTED, contains_secret
from queueconf.core.variables import expressions, salt_syntax
from queueconf.core.variables.expressions import ExpressionError, ExpressionValue, VariablePath, escape_jinja
from queueconf.core.variables.layers import value_at, variable_name
from queueconf.integrations.salt.merging import STRATEGY
from queueconf.integrations.salt.reading import Reading
from queueconf.integrations.salt.remarks import Kind
from queueconf.integrations.salt.rendering import SERIALISERS, Renderer, Unknown
from queueconf.integrations.salt.template import Expression, Template
from queueconf.integrations.salt.typed import SaltFails, load

# Going through a list or mapping costs about this many characters for each item.
_WORK_OF_CELL = 40
_SERIALISED = re.compile(rf"\|\s*({'|'.join(SERIALISERS)})(\(\))?$")


class Cell(str):
    """A scalar's value, which remembers how it came about."""

    file = ""
    line: int | None = None
    is_plain = False
    # As the layer will hold it, where that is an expression.
    expression = ""
    reads: tuple[VariablePath, ...] = ()
    has_error = False
    # It rests on a key that is not kept, which may be a secret.
    reads_left_out = False

    @cached_property
    def typed(self) -> Any:
        with suppress(SaltFails):
            if self.is_plain:
                return load(str(self))
        return str(self)


@dataclass
class Sheet:
    name: str
    file: str
    values: dict[Any, Any]
    is_stack: bool = False
    # The keys that an include puts it under.
    under: VariablePath = ()


def cells_in(value: Any) -> Iterator[Cell]:
    if isinstance(value, Cell):
        yield value
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from cells_in(item)


def as_written(value: Any) -> YamlValue:
    if isinstance(value, dict):
        return {str(key): as_written(item) for key, item in value.items()}
    if isinstance(value, list):
        return [as_written(item) for item in value]
    return None if value is None else getattr(value, "expression", "") or escape_jinja(str(value))


class _Builder(yamltext.ValueBuilder):
    def node(self, event: yaml.Event, depth: int) -> YamlValue:
        node = super().node(event, depth)
        if isinstance(event, yaml.ScalarEvent) and isinstance(node, str) and event.start_mark:
            node = Cell(node)
            node.line, node.is_plain = event.start_mark.line + 1, not event.style
        return node


def parsed(reading: Reading, template: Template) -> YamlValue:
    """With stand-ins for the expressions."""
    file = InputFile(template.file, template.masked.encode())
    try:
        node = yamltext.load(file)
    except InputError as error:
        raise InputError(error.cause, file=file.name, line=error.line and template.line_of(error.line)) from None
    # Some JSON is no YAML, and does without lines.
    with suppress(yaml.YAMLError, InputError):
        [node] = _Builder(file, yaml.parse(template.masked, Loader=yaml.CBaseLoader), False).documents() or [None]
    reading.budget.count(node, file.name)
    return node


class Worker:
    """Turns what `parsed` gives into cells. `seen` is the merge of the earlier sheets."""

    def __init__(self, reading: Reading, template: Template, seen: dict[str, Any], facts: Renderer) -> None:
        self._reading, self._template, self._seen, self._facts = reading, template, seen, facts

    def kept(self, values: dict[str, YamlValue], *, is_stack: bool = False) -> dict[Any, Any]:
        found = {}
        for written, value in values.items():
            key = self._key(written)
            if not (is_strategy := is_stack and key == STRATEGY):
                self._reading.keys.setdefault(str(key), []).append(self._template.file)
            if is_strategy or self._reading.keeps(key):
                # Twice, since a key that is an expression shows its name only once it is worked out.
                found[key] = redact(self._worked(redact(value, (key,))), (key,))
        return found

    def _worked(self, node: YamlValue) -> Any:
        if isinstance(node, dict):
            return {self._key(key): self._worked(item) for key, item in node.items()}
        if isinstance(node, list):
            return [self._worked(item) for item in node]
        if node is None:
            return None
        pieces = self._template.pieces(node)
        if getattr(node, "is_plain", False) and len(pieces) == 1 and isinstance(whole := pieces[0], Expression):
            bare = whole._replace(source=_SERIALISED.sub("", whole.source).strip())
            holder = self._holder(bare, node)
            return self._cell([bare], node) if holder is None else holder
        return self._cell(pieces, node)

    def _key(self, key: str) -> Cell:
        cell = self._cell(self._template.pieces(key), key)
        if cell.has_error:
            raise InputError("The expression in this key has no value.", file=cell.file, line=cell.line)
        if cell.expression:
            self._reading.say(Kind.NOTE, f"A key cannot hold an expression, so this is {cell}.", cell.file, cell.line)
        return cell

    def _cell(self, pieces: list[str | Expression], like: str) -> Cell:
        settled = [self._settled(each) if isinstance(each, Expression) else each for each in pieces]
        written = "".join(escape_jinja(x) if isinstance(x, str) else "{{ " + x.source + " }}" for x in settled)
        reads: dict[VariablePath, Any] = {}
        try:
            cell = Cell(expressions.render(written, lambda path: self._look_up(path, reads)))
        except ExpressionError:
            cell = Cell(written)
            cell.has_error = True
        cell.expression = written * any(isinstance(each, Expression) for each in settled)
        # What is made from a secret is one too.
        if any(REDACTED in each for each in (*cells_in(list(reads.values())), written, cell)) or contains_secret(cell):
            cell = Cell(REDACTED)
        cell.is_plain = getattr(like, "is_plain", False)
        cell.file, line = self._template.file, getattr(like, "line", None)
        cell.line, cell.reads = line and self._template.line_of(line), tuple(reads)
        cell.reads_left_out = any(not self._reading.keeps(path[0]) for path in reads) or any(
            each.reads_left_out for each in cells_in(list(reads.values()))
        )
        self._reading.budget.spend("characters", len(cell), cell.file)
        return cell

    def _settled(self, expression: Expression) -> str | Expression:
        """A layer knows no minion, so what rests on the id alone is written out."""
        if not re.search(rf"\b({'|'.join(salt_syntax.ROOT_NAMES)})\b", expression.source):
            with suppress(Unknown, SaltFails):
                return self._facts.text(expression.source) or expression
        return expression

    def _look_up(self, path: VariablePath, reads: dict[VariablePath, Any]) -> ExpressionValue:
        path = salt_syntax.without_root(path, self._seen)
        reads[path] = None
        reads[path] = value = value_at(self._seen, path, 0)
        work = len(value or "") + sum(_WORK_OF_CELL for _ in cells_in(value))
        self._reading.budget.spend("characters", work, self._template.file)
        if getattr(value, "has_error", False):
            raise ExpressionError
        return value

    def _holder(self, expression: Expression, like: str) -> Any:
        """An expression gives one scalar, so a whole list or mapping becomes a reference to each of its items."""
        reads: dict[VariablePath, Any] = {}
        try:
            value = expressions.evaluate_source(expression.source, lambda path: self._look_up(path, reads))
        except ExpressionError:
            return None
        if not isinstance(value, dict | list):
            return None
        path = next((path for path, each in reads.items() if each is value), None)
        if path:
            text = f"{variable_name(path)} is read item by item, so an item that is added to it later does not arrive here."
            self._reading.say(Kind.NOTE, text, self._template.file, expression.line)
        self._reading.budget.count(value, self._template.file, "expressions")

        def spread(item: Any, at: VariablePath | None) -> Any:
            if isinstance(item, dict):
                return {key: spread(each, at and (*at, key)) for key, each in item.items()}
            if isinstance(item, list):
                return [spread(each, at and (*at, str(index))) for index, each in enumerate(item)]
            if item is None:
                return None
            return self._cell([expression._replace(source=variable_name(("pillar", *at))) if at else str(item)], like)

        return spread(value, path)
