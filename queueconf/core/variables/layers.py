"""Merges the layers of variables, as Salt does pillars: mappings key by key, and anything else replaced."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from itertools import islice
from typing import NamedTuple, TypeAlias

from queueconf.core.spec.model import Layer, YamlValue
from queueconf.core.text.secret_text import REDACTED
from queueconf.core.variables import expressions, salt_syntax
from queueconf.core.variables.expressions import ExpressionError, ExpressionValue, Undefined, VariablePath

# Characters that all of a spec's expressions may give or go through. Each has a limit too, but there can be many.
MAX_WORK = 20_000_000
# Parsing and arithmetic cost far more for each character than copying does.
_WORK_OF_SOURCE = 40
_MOST_NEAR_MISSES_TRIED = 50
_JINJA_WORDS = ("true", "false", "none", "True", "False", "None", "not")
# Outside quotes.
_HYPHENATED = re.compile(r"""(?<![\w'"-])\w++(?:-\w++)+""")


def variable_name(path: VariablePath) -> str:
    """A variable's name. No two paths come out the same."""
    first = path[0] if path[0].replace("-", "_").isidentifier() else f"[{path[0]!r}]"
    return first + _steps(path[1:])


def variable_reference(path: VariablePath) -> str:
    """How an expression reads a variable. Jinja would take a hyphen in its first name for a minus."""
    if path[0].isidentifier() and path[0] not in _JINJA_WORDS:
        return variable_name(path)
    return f"pillar[{path[0]!r}]{_steps(path[1:])}"


def _steps(path: VariablePath) -> str:
    return "".join(f".{part}" if part.isidentifier() else f"[{part!r}]" for part in path)


@dataclass(frozen=True, eq=False)
class Variable:
    """What one layer sets at one path. A list is one variable, since it is replaced whole."""

    path: VariablePath
    layer: str
    written: YamlValue
    value: YamlValue
    reads: tuple["Variable", ...] = field(repr=False)
    # Why it has no value.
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
        """What was written, where that is not the value itself."""
        return format_yaml_value(self.written) if self.error or self.written != self.value else ""


class Evaluation(NamedTuple):
    # As it was written, if there is an error.
    text: str
    reads: tuple[Variable, ...] = ()
    error: str = ""


_Merged: TypeAlias = "dict[str, Variable | _Merged]"


class Variables:
    def __init__(self, layers: Sequence[Layer]) -> None:
        self._merged: _Merged = {}
        self._layers = layers
        self._work = 0
        self._evaluations: dict[str, Evaluation] = {}
        # The layer being evaluated. Afterwards, every one comes before it.
        self._position = 0
        self._last_set_by = {path: index for index, layer in enumerate(layers) for path, _ in walk_leaves(layer.values)}
        # Winners and losers, layer by layer.
        self.definitions: list[Variable] = []
        for layer in layers:
            variables = [self._variable(layer.name, path, written) for path, written in walk_leaves(layer.values)]
            for variable in variables:
                self._merge(variable)
            self.definitions += variables
            self._evaluations.clear()
            self._position += 1

    def merged(self) -> Iterator[Variable]:
        waiting: list[Variable | _Merged] = [self._merged]
        while waiting:
            if isinstance(entry := waiting.pop(), Variable):
                yield entry
            else:
                waiting += reversed(entry.values())

    def as_mapping(self) -> dict[str, YamlValue]:
        def plain(holder: _Merged) -> dict[str, YamlValue]:
            return {key: each.value if isinstance(each, Variable) else plain(each) for key, each in holder.items()}

        return plain(self._merged)

    def evaluate(self, text: str) -> Evaluation:
        if text not in self._evaluations:
            reads: dict[Variable, None] = {}
            try:
                self._spend(_WORK_OF_SOURCE * min(len(text), expressions.MAX_SOURCE * text.count("{{")))
                result = expressions.render(text, lambda path: self._look_up(path, reads))
                self._spend(max(len(result) - len(text), 0))
                self._evaluations[text] = Evaluation(result, tuple(reads))
            except ExpressionError as error:
                self._evaluations[text] = Evaluation(
                    text, tuple(reads), self._explained(error) + self._hyphen_hint(text)
                )
        return self._evaluations[text]

    def _variable(self, layer: str, path: VariablePath, written: YamlValue) -> Variable:
        evaluations: list[Evaluation] = []

        def worked_out(node: YamlValue) -> YamlValue:
            if isinstance(node, dict):
                return {key: worked_out(item) for key, item in node.items()}
            if isinstance(node, list):
                return [worked_out(item) for item in node]
            if node is None or not expressions.has_expression(node):
                return node
            evaluations.append(self.evaluate(node))
            return evaluations[-1].text

        value = worked_out(written)
        reads = tuple(dict.fromkeys(variable for each in evaluations for variable in each.reads))
        return Variable(
            path, layer, written, value, reads, next((each.error for each in evaluations if each.error), "")
        )

    def _merge(self, variable: Variable) -> None:
        holder = self._merged
        # An empty mapping clears nothing, though it replaces what is no mapping.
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
                raise _Missing(path, depth, list(islice(entry, _MOST_NEAR_MISSES_TRIED)))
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

    def _explained(self, error: ExpressionError) -> str:
        if not isinstance(error, _Missing):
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
        """The way to each key that has a hyphen."""
        return {key: path[: depth + 1] for path in self._last_set_by for depth, key in enumerate(path) if "-" in key}


class _Missing(Undefined):
    def __init__(self, path: VariablePath, depth: int = 0, keys: Sequence[str] = ()) -> None:
        """`keys` are those that exist at the depth where the path fails."""
        self.path, self.depth, self.keys = path, depth, keys


def value_at(value: YamlValue, path: VariablePath, depth: int) -> YamlValue:
    for key in path[depth:]:
        if isinstance(value, dict) and key in value:
            value = value[key]
        elif isinstance(value, list) and key.removeprefix("-").isdecimal() and len(key) < 10:
            if not -len(value) <= int(key) < len(value):
                raise _Missing(path)
            value = value[int(key)]
        else:
            raise _Missing(path)
    return value


def walk_leaves(values: Mapping[str, YamlValue], above: VariablePath = ()) -> Iterator[tuple[VariablePath, YamlValue]]:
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
    """Of every mapping, those inside lists too."""
    if isinstance(node, dict):
        yield from node
    for item in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from walk_keys(item)
