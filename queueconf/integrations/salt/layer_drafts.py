"""Turns one pillar file into the draft of a layer.
Its expressions are evaluated as it is read, since merging may need their results.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import yaml

from queueconf.core.secrets.redaction import redact
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.text.secret_text import REDACTED, contains_secret
from queueconf.core.text.yamltext import ValueBuilder, YamlValue, load
from queueconf.core.variables import expressions, salt_syntax
from queueconf.core.variables.expressions import ExpressionError, ExpressionValue, VariablePath, escape_jinja
from queueconf.core.variables.layers import value_at, variable_name
from queueconf.integrations.salt.import_context import ImportContext, MessageKind
from queueconf.integrations.salt.jinja_renderer import SERIALISERS, CannotEvaluate, JinjaRenderer
from queueconf.integrations.salt.merging import STRATEGY, copy_nested, merge_into
from queueconf.integrations.salt.salt_yaml import SaltFails, load_as_salt, nested_values
from queueconf.integrations.salt.template import Expression, Template

# What reading one item of a list or a mapping costs, in characters of the budget.
_COST_PER_ITEM = 40
_SERIALISED = re.compile(rf"\|\s*({'|'.join(SERIALISERS)})(\(\))?$")


class Scalar(str):
    """A YAML scalar's text after its expressions are evaluated, with where it came from and what it read."""

    file = ""
    line: int | None = None
    # It was written without quotes, so Salt may load it as a number or a boolean.
    is_plain = False
    # The text that the layer will hold, if that has an expression.
    expression = ""
    # The variables that the expression read.
    reads: tuple[VariablePath, ...] = ()
    has_error = False
    # It depends on a top-level key that the user does not keep, which may be a secret.
    reads_dropped_key = False

    @cached_property
    def salt_value(self) -> Any:
        with suppress(SaltFails):
            if self.is_plain:
                return load_as_salt(str(self))
        return str(self)


@dataclass
class LayerDraft:
    """What one pillar file will put into its layer. `values` are nested dicts and lists of Scalars."""

    name: str
    file: str
    values: dict[Any, Any]
    is_stack: bool = False
    # The keys that an include's `key` option nests it under.
    under: VariablePath = ()


def scalars_in(value: Any) -> Iterator[Scalar]:
    if isinstance(value, Scalar):
        yield value
    for item in nested_values(value):
        yield from scalars_in(item)


def merge_drafts(drafts: Iterable[LayerDraft]) -> dict[Any, Any]:
    merged: dict[Any, Any] = {}
    for draft in drafts:
        merge_into(merged, copy_nested(draft.values))
    return merged


def as_written(value: Any) -> YamlValue:
    """Returns a draft's values as a layer stores them, with the expressions in place of their results."""
    if isinstance(value, dict):
        return {str(key): as_written(item) for key, item in value.items()}
    if isinstance(value, list):
        return [as_written(item) for item in value]
    return None if value is None else getattr(value, "expression", "") or escape_jinja(str(value))


class _ScalarBuilder(ValueBuilder):
    """Builds YAML values whose scalars know their line, and whether they had quotes."""

    def node(self, event: yaml.Event, depth: int) -> YamlValue:
        node = super().node(event, depth)
        if isinstance(event, yaml.ScalarEvent) and isinstance(node, str) and event.start_mark:
            node = Scalar(node)
            node.line, node.is_plain = event.start_mark.line + 1, not event.style
        return node


def parse_yaml(context: ImportContext, template: Template) -> YamlValue:
    """Parses the file's YAML, with a word standing in for each expression."""
    file = InputFile(template.file, template.masked.encode())
    try:
        node = load(file)
    except InputError as error:
        raise InputError(error.cause, file=file.name, line=error.line and template.line_of(error.line)) from None
    # This second parse adds line numbers. It fails on JSON that is not YAML, which then has none.
    with suppress(yaml.YAMLError, InputError):
        [node] = _ScalarBuilder(file, yaml.parse(template.masked, Loader=yaml.CBaseLoader), False).documents() or [None]
    context.budget.spend_on_value(node, file.name)
    return node


class LayerEvaluator:
    """Evaluates the expressions in one parsed file, as a layer would.
    `visible` is the merge of the earlier drafts, which an expression may read. `renderer` evaluates those that depend
    only on the minion's id or on an include's defaults.
    """

    def __init__(
        self, context: ImportContext, template: Template, visible: dict[str, Any], renderer: JinjaRenderer
    ) -> None:
        self._context, self._template, self._visible, self._renderer = context, template, visible, renderer

    def evaluate_kept_keys(self, values: dict[str, YamlValue], *, is_stack: bool = False) -> dict[Any, Any]:
        """Evaluates the top-level keys that the user keeps, with secrets left out, and records the names of all."""
        found = {}
        for written, value in values.items():
            key = self._evaluate_key(written)
            is_strategy = is_stack and key == STRATEGY
            if not is_strategy:
                self._context.keys.setdefault(str(key), []).append(self._template.file)
            if is_strategy or self._context.keeps(key):
                # Redacted twice, since a key that is an expression shows its name only once it is evaluated.
                found[key] = redact(self._evaluate(redact(value, (key,))), (key,))
        return found

    def _evaluate(self, node: YamlValue) -> Any:
        if isinstance(node, dict):
            return {self._evaluate_key(key): self._evaluate(item) for key, item in node.items()}
        if isinstance(node, list):
            return [self._evaluate(item) for item in node]
        if node is None:
            return None
        pieces = self._template.pieces(node)
        if getattr(node, "is_plain", False) and len(pieces) == 1 and isinstance(pieces[0], Expression):
            bare = pieces[0]._replace(source=_SERIALISED.sub("", pieces[0].source).strip())
            collection = self._expand_collection(bare, node)
            return self._evaluate_scalar([bare], node) if collection is None else collection
        return self._evaluate_scalar(pieces, node)

    def _evaluate_key(self, key: str) -> Scalar:
        scalar = self._evaluate_scalar(self._template.pieces(key), key)
        if scalar.has_error:
            raise InputError("The expression in this key has no value.", file=scalar.file, line=scalar.line)
        if scalar.expression:
            self._context.report(
                MessageKind.NOTE, f"A key cannot hold an expression, so this is {scalar}.", scalar.file, scalar.line
            )
        return scalar

    def _evaluate_scalar(self, pieces: list[str | Expression], original: str) -> Scalar:
        """Evaluates and joins the pieces of one scalar. `original` is the parsed scalar, for its line and quoting."""
        parts = [self._inline_constant(piece) if isinstance(piece, Expression) else piece for piece in pieces]
        written = "".join(
            escape_jinja(part) if isinstance(part, str) else "{{ " + part.source + " }}" for part in parts
        )
        reads: dict[VariablePath, Any] = {}
        try:
            scalar = Scalar(expressions.render(written, lambda path: self._look_up(path, reads)))
        except ExpressionError:
            scalar = Scalar(written)
            scalar.has_error = True
        scalar.expression = written if any(isinstance(part, Expression) for part in parts) else ""
        inputs = list(scalars_in(list(reads.values())))
        # What is made from a secret is one too.
        if any(REDACTED in text for text in (*inputs, written, scalar)) or contains_secret(scalar):
            scalar = Scalar(REDACTED)
        scalar.is_plain = getattr(original, "is_plain", False)
        scalar.file, line = self._template.file, getattr(original, "line", None)
        scalar.line, scalar.reads = line and self._template.line_of(line), tuple(reads)
        is_dropped = any(not self._context.keeps(path[0]) for path in reads)
        scalar.reads_dropped_key = is_dropped or any(read.reads_dropped_key for read in inputs)
        self._context.budget.spend("characters", len(scalar), scalar.file)
        return scalar

    def _inline_constant(self, expression: Expression) -> str | Expression:
        """Returns the result of an expression that reads no pillar data, since a layer knows no minion's id."""
        if not re.search(rf"\b({'|'.join(salt_syntax.ROOT_NAMES)})\b", expression.source):
            with suppress(CannotEvaluate, SaltFails):
                return self._renderer.render(expression.source) or expression
        return expression

    def _look_up(self, path: VariablePath, reads: dict[VariablePath, Any]) -> ExpressionValue:
        path = salt_syntax.without_root(path, self._visible)
        reads[path] = None
        reads[path] = value = value_at(self._visible, path, 0)
        work = len(value or "") + sum(_COST_PER_ITEM for _ in scalars_in(value))
        self._context.budget.spend("characters", work, self._template.file)
        if getattr(value, "has_error", False):
            raise ExpressionError
        return value

    def _expand_collection(self, expression: Expression, original: str) -> Any:
        """If the expression gives a list or a mapping, returns one with a reference to each item, and else None.
        That is because an expression in a layer can only give one scalar.
        """
        reads: dict[VariablePath, Any] = {}
        try:
            value = expressions.evaluate_source(expression.source, lambda path: self._look_up(path, reads))
        except ExpressionError:
            return None
        if not isinstance(value, dict | list):
            return None
        path = next((path for path, read in reads.items() if read is value), None)
        if path:
            name = variable_name(path)
            text = f"{name} is read item by item, so an item that is added to it later does not arrive here."
            self._context.report(MessageKind.NOTE, text, self._template.file, expression.line)
        self._context.budget.spend_on_value(value, self._template.file, "expressions")

        def references(item: Any, at: VariablePath | None) -> Any:
            if isinstance(item, dict):
                return {key: references(child, at and (*at, key)) for key, child in item.items()}
            if isinstance(item, list):
                return [references(child, at and (*at, str(index))) for index, child in enumerate(item)]
            if item is None:
                return None
            return self._evaluate_scalar(
                [expression._replace(source=variable_name(("pillar", *at))) if at else str(item)], original
            )

        return references(value, path)
