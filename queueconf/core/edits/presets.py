"""Defines the edits of presets, and of the list of presets that each queue uses."""

from collections.abc import Callable, Iterable
from typing import Literal

from pydantic import Field

from queueconf.core.edits.values import require_queue
from queueconf.core.spec.document import Document
from queueconf.core.spec.model import MAX_PRESETS_OF_QUEUE, Name, QueueSpec, Spec
from queueconf.core.text.inputs import InputError


class AddPreset(Document):
    op: Literal["add-preset"] = "add-preset"
    preset: Name

    def apply(self, spec: Spec) -> Spec:
        _require_free(spec, self.preset)
        return spec.model_copy(update={"presets": spec.presets | {self.preset: {}}})


class RemovePreset(Document):
    """Removes a preset, and takes it off every queue that lists it."""

    op: Literal["remove-preset"] = "remove-preset"
    preset: str

    def apply(self, spec: Spec) -> Spec:
        presets = {name: values for name, values in spec.presets.items() if name != self.preset}
        return _with_presets(spec, presets, lambda names: (name for name in names if name != self.preset))


class RenamePreset(Document):
    op: Literal["rename-preset"] = "rename-preset"
    preset: str
    to: Name

    def apply(self, spec: Spec) -> Spec:
        _require_preset(spec, self.preset)
        _require_free(spec, self.to)
        renamed = {self.preset: self.to}
        presets = {renamed.get(name, name): values for name, values in spec.presets.items()}
        return _with_presets(spec, presets, lambda names: (renamed.get(name, name) for name in names))


class SetPresetValue(Document):
    """Sets a key in a preset. A value of None removes the key."""

    op: Literal["set-preset-value"] = "set-preset-value"
    preset: str
    name: str
    value: str | None

    def apply(self, spec: Spec) -> Spec:
        _require_preset(spec, self.preset)
        given = spec.presets[self.preset] | {self.name: self.value}
        values = {name: text for name, text in given.items() if text is not None}
        return spec.model_copy(update={"presets": spec.presets | {self.preset: values}})


class UsePresets(Document):
    """Replaces a queue's list of presets."""

    op: Literal["use-presets"] = "use-presets"
    queue: str
    presets: tuple[str, ...] = Field(max_length=MAX_PRESETS_OF_QUEUE)

    def apply(self, spec: Spec) -> Spec:
        require_queue(spec, self.queue, "list presets on")
        queue = spec.queues.get(self.queue, QueueSpec()).model_copy(update={"presets": self.presets})
        return spec.model_copy(update={"queues": spec.queues | {self.queue: queue}})


def _require_preset(spec: Spec, preset: str) -> None:
    if preset not in spec.presets:
        raise InputError(f"An edit would change the preset {preset}, but that is no longer there.")


def _require_free(spec: Spec, preset: str) -> None:
    if preset in spec.presets:
        raise InputError(f"There is already a preset {preset}.")


def _with_presets(
    spec: Spec, presets: dict[str, dict[str, str]], update_list: Callable[[Iterable[str]], Iterable[str]]
) -> Spec:
    queues = {
        path: queue.model_copy(update={"presets": tuple(update_list(queue.presets))}) if queue.presets else queue
        for path, queue in spec.queues.items()
    }
    return spec.model_copy(update={"presets": presets, "queues": queues})
