"""Expands presets and expressions into the plain values that a scheduler reads, and keeps where each came from."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from queueconf.core.results.findings import Finding, Severity
from queueconf.core.results.provenance import Recipe
from queueconf.core.spec.model import Address, QueueSpec, Section, Spec
from queueconf.core.text.inputs import MAX_FILE_BYTES, InputError
from queueconf.core.variables.expressions import escape_jinja, has_expression, statement_warning
from queueconf.core.variables.layers import Evaluation, Variables, format_yaml_value

ERRORS = {
    "bad-expression": "An expression in double braces cannot be worked out.",
    "unknown-preset": "A queue lists a preset that does not exist.",
}
WARNINGS = {"jinja-statement": "A value holds a Jinja statement or comment, which is not run and is exported as text."}
_SIZE_OF_A_KEY = 50


class ExpandedText(NamedTuple):
    """One of the texts that are authored for a key."""

    text: str
    recipe: Recipe


class Composition:
    def __init__(self, spec: Spec) -> None:
        self.spec = spec
        self.variables = Variables(spec.layers)
        self._size = 0
        self._presets = {name: self._plain(values) for name, values in spec.presets.items()}
        site = spec.site and spec.site.model_copy(update={"set": self._plain(spec.site.set)})
        queues = spec.queues
        # One search through all their text is much quicker than one for each queue.
        texts = "\n".join([text for queue in queues.values() for text in queue.set.values()])
        if has_expression(texts) or any(queue.presets for queue in queues.values()):
            queues = {path: self._plain_queue(queue) for path, queue in queues.items()}
        sections = {"settings": self._plain(spec.settings), "other": self._plain(spec.other)}
        # What the scheduler is given. An expression that has an error stays as it was written.
        self.plain = spec.model_copy(update={"layers": (), "presets": {}, "site": site, "queues": queues, **sections})

    def texts_for(self, address: Address) -> list[ExpandedText]:
        """The winner first: the value's own text, then the presets from the last one listed."""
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
        return next((each.recipe for each in self.texts_for(address)), Recipe())

    @cached_property
    def queues_by_preset(self) -> dict[str, list[str]]:
        """The queues that list each preset."""
        users: dict[str, list[str]] = {name: [] for name in self.spec.presets}
        for path, queue in self.spec.queues.items():
            for name in queue.presets:
                users.setdefault(name, []).append(path)
        return users

    def own_expressions(self) -> Iterator[tuple[Address, Evaluation]]:
        """Those outside presets and layers."""
        return ((address, self.variables.evaluate(text)) for address, text in self._own_texts(has_expression))

    def errors(self) -> Iterator[Finding]:
        for variable in self.variables.definitions:
            if variable.error:
                message = f"{variable.name} in the layer {variable.layer} has no value. {variable.error}"
                yield Finding("bad-expression", Severity.ERROR, message, layer=variable.layer)
        for preset, values in self.spec.presets.items():
            for name, text in values.items():
                if error := self.expand(text).recipe.error:
                    message = f"{name} in the preset {preset} has no value. {error}"
                    yield Finding("bad-expression", Severity.ERROR, message, preset=preset)
        for address, evaluation in self.own_expressions():
            if evaluation.error:
                message = f"{_named(address)} has no value. {evaluation.error}"
                yield Finding("bad-expression", Severity.ERROR, message, address.queue, address=address)
        for preset in sorted(self.queues_by_preset.keys() - self.spec.presets.keys()):
            for path in self.queues_by_preset[preset]:
                yield Finding("unknown-preset", Severity.ERROR, f"{path} lists {preset}, which is no preset.", path)

    def warnings(self) -> Iterator[Finding]:
        """A Jinja statement is exported as text, which is seldom what its writer meant."""
        for variable in self.variables.definitions:
            if said := statement_warning(format_yaml_value(variable.written)):
                yield _statement(f"{variable.name} in the layer {variable.layer}", said, layer=variable.layer)
        for preset, values in self.spec.presets.items():
            for name, text in values.items():
                if said := statement_warning(text):
                    yield _statement(f"{name} in the preset {preset}", said, preset=preset)
        for address, text in self._own_texts(statement_warning):
            yield _statement(_named(address), statement_warning(text), address)

    def _own_texts(self, is_wanted: Callable[[str], object]) -> Iterator[tuple[Address, str]]:
        places = [(Section.SITE, ""), (Section.SETTINGS, ""), (Section.OTHER, "")]
        for section, path in places + [(Section.QUEUE, path) for path in self.spec.queues]:
            for name, text in self.spec.values_in(section, path).items():
                if is_wanted(text):
                    yield Address(section=section, queue=path, name=name), text

    def _plain(self, values: dict[str, str]) -> dict[str, str]:
        if not any(map(has_expression, values.values())):
            return values
        return self._counted({name: self.expand(text).text for name, text in values.items()})

    def _plain_queue(self, queue: QueueSpec) -> QueueSpec:
        own = self._plain(queue.set)
        if own is queue.set and not queue.presets:
            return queue
        values: dict[str, str] = {}
        for preset in queue.presets:
            values |= self._counted(self._presets.get(preset, {}))
        return QueueSpec.model_construct(set=values | own)

    def _counted(self, values: dict[str, str]) -> dict[str, str]:
        self._size += sum(_SIZE_OF_A_KEY + len(name) + len(text) for name, text in values.items())
        if self._size > MAX_FILE_BYTES:
            raise InputError(f"With its presets and expressions, this is past the limit of {MAX_FILE_BYTES >> 20} MB.")
        return values


def _named(address: Address) -> str:
    return f"{address.name} of {address.queue}" if address.queue else address.name


def _statement(where: str, said: str, address: Address | None = None, *, preset: str = "", layer: str = "") -> Finding:
    return Finding(
        "jinja-statement",
        Severity.WARNING,
        f"{where} is exported as it is written. {said}",
        address.queue if address else "",
        address=address,
        preset=preset,
        layer=layer,
        prevents_verdict=True,
    )
