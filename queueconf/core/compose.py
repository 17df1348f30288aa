"""Expands a spec's presets and expressions into the plain values that a scheduler reads, and records their sources."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from queueconf.core.results.findings import Finding, Severity
from queueconf.core.results.provenance import Recipe
from queueconf.core.spec.document import is_same
from queueconf.core.spec.model import Address, QueueSpec, Section, Spec
from queueconf.core.text.inputs import MAX_FILE_BYTES, InputError
from queueconf.core.variables.expressions import escape_jinja, has_expression, statement_warning
from queueconf.core.variables.layers import Evaluation, Variables, format_yaml_value

ERRORS = {
    "bad-expression": "An expression in double braces cannot be worked out.",
    "unknown-preset": "A queue lists a preset that does not exist.",
}
WARNINGS = {"jinja-statement": "A value holds a Jinja statement or comment, which is not run and is exported as text."}
# Roughly what a key takes in an exported file, besides its name and its text.
_SIZE_OF_A_KEY = 50
_NO_RECIPE = Recipe()


class ExpandedText(NamedTuple):
    """A text that is written for a key, on the queue or in one of its presets, with its expressions evaluated."""

    text: str
    recipe: Recipe


class _ExpandedQueue(NamedTuple):
    plain: QueueSpec
    # What it counts towards the limit on the expanded spec's size.
    size: int
    has_braces: bool


class Composition:
    """A spec together with `plain`, the same spec with all presets and expressions expanded."""

    def __init__(self, spec: Spec, similar: "Composition | None" = None) -> None:
        """The queues that `spec` has in common with the spec of `similar` are not expanded again."""
        self.spec = spec
        if similar and not (is_same(similar.spec.layers, spec.layers) and is_same(similar.spec.presets, spec.presets)):
            similar = None
        self.variables: Variables = similar.variables if similar else Variables(spec.layers)
        self._size = 0
        self._presets = {name: self._expand_values(values) for name, values in spec.presets.items()}
        site = spec.site and spec.site.model_copy(update={"set": self._expand_values(spec.site.set)})
        # Only the queues that have presets, or a text with a brace.
        self._expanded: dict[str, _ExpandedQueue] = self._expand_queues(similar)
        queues = spec.queues | {path: queue.plain for path, queue in self._expanded.items()}
        sections = {"settings": self._expand_values(spec.settings), "other": self._expand_values(spec.other)}
        # The spec without layers, presets or expressions, as the scheduler is given it. An expression that has an
        # error stays as it was written.
        self.plain = spec.model_copy(update={"layers": (), "presets": {}, "site": site, "queues": queues, **sections})

    def texts_for(self, address: Address) -> list[ExpandedText]:
        """Returns every text written for a key, strongest first: the queue's own, then its presets' in reverse."""
        texts = [("", self.spec.text_at(address))]
        for preset in reversed(self.spec.presets_of(address.queue)):
            texts.append((preset, self.spec.presets.get(preset, {}).get(address.name)))
        return [self.expand(text, preset) for preset, text in texts if text is not None]

    def expand(self, text: str, preset: str = "") -> ExpandedText:
        if not has_expression(text):
            return ExpandedText(text, Recipe(preset))
        evaluation = self.variables.evaluate(text)
        expression = "" if escape_jinja(evaluation.text) == text else text
        return ExpandedText(evaluation.text, Recipe(preset, expression, evaluation.reads, evaluation.error))

    def recipe(self, address: Address) -> Recipe:
        """Returns the preset and expression behind a key's winning text."""
        if (text := self.spec.text_at(address)) is not None and not has_expression(text):
            return _NO_RECIPE
        return next((text.recipe for text in self.texts_for(address)), _NO_RECIPE)

    @cached_property
    def queues_by_preset(self) -> dict[str, list[str]]:
        users: dict[str, list[str]] = {name: [] for name in self.spec.presets}
        for path, queue in self.spec.queues.items():
            for name in queue.presets:
                users.setdefault(name, []).append(path)
        return users

    def own_expressions(self) -> Iterator[tuple[Address, Evaluation]]:
        """Yields the expressions that are written directly on keys, and not in presets or layers."""
        return ((address, self.variables.evaluate(text)) for address, text in self._own_texts(has_expression))

    def errors(self) -> Iterator[Finding]:
        for variable in self.variables.definitions:
            if variable.error:
                yield _bad_expression(
                    f"{variable.name} in the layer {variable.layer}", variable.error, layer=variable.layer
                )
        for where, text, location in self._located_texts(has_expression):
            if error := self.variables.evaluate(text).error:
                yield _bad_expression(where, error, **location)
        listed = {name for queue in self.spec.queues.values() for name in queue.presets}
        for preset in sorted(listed - self.spec.presets.keys()):
            for path in self.queues_by_preset[preset]:
                yield Finding("unknown-preset", Severity.ERROR, f"{path} lists {preset}, which is no preset.", path)

    def warnings(self) -> Iterator[Finding]:
        """Warns of each Jinja statement. It is exported as text, which is seldom what its writer meant."""
        for variable in self.variables.definitions:
            if warning := statement_warning(format_yaml_value(variable.written)):
                yield _statement_finding(
                    f"{variable.name} in the layer {variable.layer}", warning, layer=variable.layer
                )
        for where, text, location in self._located_texts(statement_warning):
            yield _statement_finding(where, statement_warning(text), **location)

    def _located_texts(self, is_wanted: Callable[[str], object]) -> Iterator[tuple[str, str, dict[str, Any]]]:
        """Yields the wanted texts of presets and keys, each with its place in words and as fields of a finding."""
        for preset, values in self.spec.presets.items():
            for name, text in values.items():
                if is_wanted(text):
                    yield f"{name} in the preset {preset}", text, {"preset": preset}
        for at, text in self._own_texts(is_wanted):
            yield f"{at.name} of {at.queue}" if at.queue else at.name, text, {"queue": at.queue, "address": at}

    def _own_texts(self, is_wanted: Callable[[str], object]) -> Iterator[tuple[Address, str]]:
        """Yields the wanted texts that are written directly on keys. Only a text with a brace can be wanted."""
        places = [(Section.SITE, ""), (Section.SETTINGS, ""), (Section.OTHER, "")]
        places += [(Section.QUEUE, path) for path, queue in self._expanded.items() if queue.has_braces]
        for section, path in places:
            for name, text in self.spec.values_in(section, path).items():
                if is_wanted(text):
                    yield Address(section=section, queue=path, name=name), text

    def _expand_values(self, values: dict[str, str]) -> dict[str, str]:
        if not any(map(has_expression, values.values())):
            return values
        return self._count_size({name: self.expand(text).text for name, text in values.items()})

    def _expand_queues(self, similar: "Composition | None") -> dict[str, _ExpandedQueue]:
        written, known = (similar.spec.queues, similar._expanded) if similar else ({}, {})
        expanded = {}
        for path, queue in self.spec.queues.items():
            other = written.get(path)
            if other is queue or (
                other and [*other.set.items()] == [*queue.set.items()] and other.presets == queue.presets
            ):
                if same := known.get(path):
                    expanded[path] = same
                    self._size += same.size
            elif (has_braces := "{" in "".join(queue.set.values())) or queue.presets:
                size_before = self._size
                expanded[path] = _ExpandedQueue(self._expand_queue(queue), self._size - size_before, has_braces)
        self._count_size({})
        return expanded

    def _expand_queue(self, queue: QueueSpec) -> QueueSpec:
        values: dict[str, str] = {}
        for preset in queue.presets:
            values |= self._count_size(self._presets.get(preset, {}))
        return QueueSpec.model_construct(presets=(), set=values | self._expand_values(queue.set))

    def _count_size(self, values: dict[str, str]) -> dict[str, str]:
        """Returns the values, after counting them towards the limit on the expanded spec's size."""
        self._size += sum(_SIZE_OF_A_KEY + len(name) + len(text) for name, text in values.items())
        if self._size > MAX_FILE_BYTES:
            raise InputError(f"With its presets and expressions, this is past the limit of {MAX_FILE_BYTES >> 20} MB.")
        return values


def _bad_expression(where: str, error: str, **location: Any) -> Finding:
    return Finding("bad-expression", Severity.ERROR, f"{where} has no value. {error}", **location)


def _statement_finding(where: str, warning: str, **location: Any) -> Finding:
    message = f"{where} is exported as it is written. {warning}"
    return Finding("jinja-statement", Severity.WARNING, message, prevents_verdict=True, **location)
