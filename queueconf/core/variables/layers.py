"""Merges layers of variables and evaluates their expressions.

Layers merge as Salt's pillars do: mappings key by key, while any other value replaces the earlier one.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from itertools import islice
from typing import NamedTuple, TypeAlias, TypeVar

from queueconf.core.spec.model import Layer
from queueconf.core.text.secret_text import REDACTED
from queueconf.core.text.yamltext import YamlValue
from queueconf.core.variables import expressions, salt_syntax
from queueconf.core.variables.expressions import ExpressionError, ExpressionValue, Undefined, VariablePath

# How many characters all of a spec's expressions may read or produce. Each has its own limit, but there can be many.
MAX_WORK = 20_000_000
# Parsing and arithmetic cost far more for each character than copying does.
_WORK_OF_SOURCE = 40
_MAX_SPELLING_CANDIDATES = 50
_JINJA_WORDS = ("true", "false", "none", "True", "False", "None", "not")
# A word with a hyphen, outside quotes.
_HYPHENATED = re.compile(r"""(?<![\w'"-])\w++(?:-\w++)+""")


def variable_name(path: VariablePath) -> str:
    """Formats a path for display, as in limits['ad-hoc']. No two paths get the same name."""
    first = path[0] if path[0].replace("-", "_").isidentifier() else f"[{path[0]!r}]"
    return first + _format_accessors(path[1:])


def variable_reference(path: VariablePath) -> str:
    """Returns what to write in an expression to read this variable. Jinja takes a hyphen in a bare name for a minus."""
    if path[0].isidentifier() and path[0] not in _JINJA_WORDS:
        return variable_name(path)
    return f"pillar[{path[0]!r}]{_format_accessors(path[1:])}"


def _format_accessors(path: VariablePath) -> str:
    return "".join(f".{part}" if part.isidentifier() else f"[{part!r}]" for part in path)


@dataclass(frozen=True, eq=False)
class Variable:
    """What one layer sets at one path. A list is one variable, since it is replaced whole."""

    path: VariablePath
    layer: str
    written: YamlValue
    value: YamlValue
    reads: tuple["Variable", ...] = field(repr=False)
    # Why its expression could not be evaluated, if so.
    error: str = ""

    @property
    def name(self) -> str:
        return variable_name(self.path)

    @property
    def spelling(self) -> str:
        return variable_reference(self.path)

    @property
    def text(self) -> str:
        return format_yaml_value(self.value)

    @property
    def expression(self) -> str:
        """The value as it was written, or "" if it holds no expression."""
        return format_yaml_value(self.written) if self.error or self.written != self.value else ""


class Evaluation(NamedTuple):
    # The result, or the text as it was written if there is an error.
    text: str
    reads: tuple[Variable, ...] = ()
    error: str = ""


T = TypeVar("T")
# The variables so far, nested as their paths are.
_Merged: TypeAlias = "dict[str, Variable | _Merged]"


class Variables:
    """The variables of a list of layers, evaluated and merged. Each layer can read only the layers before it."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        self._merged: _Merged = {}
        self._layers = layers
        self._work = 0
        self._evaluations: dict[str, Evaluation] = {}
        # The index of the layer being evaluated. It ends past the last one, so that `evaluate` can read them all.
        self._position = 0
        self._last_set_by = {path: index for index, layer in enumerate(layers) for path, _ in walk_leaves(layer.values)}
        # Every variable of every layer, including those that a later layer overrides.
        self.definitions: list[Variable] = []
        for layer in layers:
            variables = [
                self._evaluate_variable(layer.name, path, written) for path, written in walk_leaves(layer.values)
            ]
            for variable in variables:
                self._merge(variable)
            self.definitions += variables
            self._evaluations.clear()
            self._position += 1

    def merged(self) -> Iterator[Variable]:
        """Yields the variables that no later layer overrides."""
        return (leaf for _, leaf in walk_leaves(self._merged) if isinstance(leaf, Variable))

    def as_mapping(self) -> dict[str, YamlValue]:
        def plain(holder: _Merged) -> dict[str, YamlValue]:
            return {key: entry.value if isinstance(entry, Variable) else plain(entry) for key, entry in holder.items()}

        return plain(self._merged)

    def evaluate(self, text: str) -> Evaluation:
        """Renders a text's expressions. An error is returned in the result, and not raised."""
        if text not in self._evaluations:
            reads: dict[Variable, None] = {}
            try:
                self._spend(_WORK_OF_SOURCE * min(len(text), expressions.MAX_SOURCE * text.count("{{")))
                result = expressions.render(text, lambda path: self._look_up(path, reads))
                self._spend(max(len(result) - len(text), 0))
                self._evaluations[text] = Evaluation(result, tuple(reads))
            except ExpressionError as error:
                self._evaluations[text] = Evaluation(text, tuple(reads), self._explain(error) + self._hyphen_hint(text))
        return self._evaluations[text]

    def _evaluate_variable(self, layer: str, path: VariablePath, written: YamlValue) -> Variable:
        evaluations: list[Evaluation] = []

        def evaluate_nested(node: YamlValue) -> YamlValue:
            if isinstance(node, dict):
                return {key: evaluate_nested(item) for key, item in node.items()}
            if isinstance(node, list):
                return [evaluate_nested(item) for item in node]
            if node is None or not expressions.has_expression(node):
                return node
            evaluations.append(self.evaluate(node))
            return evaluations[-1].text

        value = evaluate_nested(written)
        reads = tuple(dict.fromkeys(variable for evaluation in evaluations for variable in evaluation.reads))
        error = next((evaluation.error for evaluation in evaluations if evaluation.error), "")
        return Variable(path, layer, written, value, reads, error)

    def _merge(self, variable: Variable) -> None:
        holder = self._merged
        # An empty mapping leaves an earlier mapping as it is, but replaces any other value.
        for key in variable.path if variable.written == {} else variable.path[:-1]:
            if not isinstance(below := holder.get(key), dict):
                below = holder[key] = {}
            holder = below
        if variable.written != {}:
            holder[variable.path[-1]] = variable

    def _look_up(self, path: VariablePath, reads: dict[Variable, None]) -> ExpressionValue:
        path = salt_syntax.without_root(path, self._merged)
        entry: Variable | _Merged = self._merged
        depth = 0
        while isinstance(entry, dict):
            if depth == len(path):
                return {}
            if path[depth] not in entry:
                raise _MissingVariable(path, depth, list(islice(entry, _MAX_SPELLING_CANDIDATES)))
            entry, depth = entry[path[depth]], depth + 1
        reads[entry] = None
        if entry.error:
            raise ExpressionError(f"It reads {entry.name}, which has an error in the layer {entry.layer}.")
        value = value_at(entry.value, path, depth)
        if value == REDACTED or (isinstance(value, list) and REDACTED in value):
            advice = "If it is none, set it under another name, or write its value here."
            raise ExpressionError(f"It reads {entry.name}, which was left out as a secret. {advice}")
        self._spend(len(value or "") * (20 if isinstance(value, list) else 1))
        return value

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > MAX_WORK:
            raise ExpressionError(f"All expressions together are past the limit of {MAX_WORK:,} characters.")

    def _explain(self, error: ExpressionError) -> str:
        if not isinstance(error, _MissingVariable):
            return str(error)
        name, index = variable_name(error.path), self._last_set_by.get(error.path)
        if index is not None and index >= self._position:
            where = "this same layer" if index == self._position else f"the later layer {self._layers[index].name}"
            return f"{name} is set in {where}. A layer reads only the layers before it."
        path, depth = error.path, error.depth
        self._work += len(error.keys) * _WORK_OF_SOURCE
        near = get_close_matches(path[depth][:100], error.keys, 1)
        meant = "".join(
            f" Did you mean {variable_reference((*path[:depth], key, *path[depth + 1 :]))}?" for key in near
        )
        return f"There is no variable {name}.{meant}"

    def _hyphen_hint(self, text: str) -> str:
        inside_braces = " ".join(expressions.EXPRESSION.findall(text[: 2 * expressions.MAX_SOURCE]))
        for word in _HYPHENATED.findall(inside_braces):
            if path := self._hyphenated.get(word):
                return f" The hyphen in {word} is read as a minus. Write {variable_reference(path)} for it."
        return ""

    @cached_property
    def _hyphenated(self) -> dict[str, VariablePath]:
        """The path to each key that has a hyphen in it."""
        return {key: path[: depth + 1] for path in self._last_set_by for depth, key in enumerate(path) if "-" in key}


class _MissingVariable(Undefined):
    def __init__(self, path: VariablePath, depth: int = 0, keys: Sequence[str] = ()) -> None:
        """`keys` are those that exist at the depth where the path fails."""
        self.path, self.depth, self.keys = path, depth, keys


def value_at(value: YamlValue, path: VariablePath, depth: int) -> YamlValue:
    """Follows path[depth:] into a value's mappings and lists. Raises Undefined if it leads nowhere."""
    for key in path[depth:]:
        if isinstance(value, dict) and key in value:
            value = value[key]
        elif isinstance(value, list) and _is_index(key, len(value)):
            value = value[int(key)]
        else:
            raise _MissingVariable(path)
    return value


def _is_index(key: str, length: int) -> bool:
    return key.removeprefix("-").isdecimal() and len(key) < 10 and -length <= int(key) < length


def walk_leaves(values: Mapping[str, T], above: VariablePath = ()) -> Iterator[tuple[VariablePath, T]]:
    """Yields the path and value of everything in a nested mapping that is not itself a mapping with keys."""
    for key, value in values.items():
        if isinstance(value, dict) and value:
            yield from walk_leaves(value, (*above, key))
        else:
            yield (*above, key), value


def format_yaml_value(node: YamlValue) -> str:
    if isinstance(node, list):
        return f"[{', '.join(map(format_yaml_value, node))}]"
    if isinstance(node, dict):
        return "{" + ", ".join(f"{key}: {format_yaml_value(item)}" for key, item in node.items()) + "}"
    return "null" if node is None else node


def walk_keys(node: YamlValue) -> Iterator[str]:
    """Yields the keys of every mapping in a value, including mappings inside lists."""
    if isinstance(node, dict):
        yield from node
        node = list(node.values())
    if isinstance(node, list):
        for item in node:
            yield from walk_keys(item)
