"""Builds the edits that move values between queues and presets, and suggests new presets.

Extracting or inlining a preset leaves the exported configuration as it is.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from queueconf.core import edits
from queueconf.core.spec.model import MAX_PRESETS_OF_QUEUE, Address, Section, Spec
from queueconf.core.text.inputs import InputError

# Finding what a group shares reads each of its queues, so only the commonest values start a group.
_MAX_GROUPS_TRIED = 50

# Whether a preset can hold a key.
KeyFilter = Callable[[str], bool]


class PresetSuggestion(NamedTuple):
    """Queues that all set the same values directly, and so could share a preset."""

    paths: Sequence[str]
    values: dict[str, str]


def shared_values(spec: Spec, paths: Sequence[str], fits: KeyFilter) -> dict[str, str]:
    """Returns the keys that all these queues set directly, and to the same text."""
    first, *others = [spec.values_in(Section.QUEUE, path) for path in paths] or [{}]
    return {name: text for name, text in first.items() if fits(name) and all(own.get(name) == text for own in others)}


def suggest_presets(spec: Spec, fits: KeyFilter) -> list[PresetSuggestion]:
    """Finds groups of queues that could share a preset. Those that would save the most keys come first."""
    holders: dict[tuple[str, str], list[str]] = {}
    for path, queue in spec.queues.items():
        for item in queue.set.items():
            holders.setdefault(item, []).append(path)
    groups = sorted(dict.fromkeys(tuple(paths) for paths in holders.values() if len(paths) > 1), key=len, reverse=True)
    found = [PresetSuggestion(paths, shared_values(spec, paths, fits)) for paths in groups[:_MAX_GROUPS_TRIED]]
    kept: list[PresetSuggestion] = []
    for suggestion in sorted(
        found, key=lambda suggestion: (len(suggestion.paths) - 1) * len(suggestion.values), reverse=True
    ):
        # A subset of the queues of an earlier suggestion would only repeat it.
        if len(suggestion.values) > 1 and not any(other.values.items() <= suggestion.values.items() for other in kept):
            kept.append(suggestion)
    return kept


def extract_preset(spec: Spec, preset: str, paths: Sequence[str], names: Collection[str]) -> Iterator[edits.Edit]:
    """Moves shared keys into a new preset. It is listed last, so it beats the other presets as the queues' keys did."""
    shared = shared_values(spec, paths, names.__contains__)
    if unshared := [name for name in names if name not in shared]:
        raise InputError(f"These queues do not all set {unshared[0]} to the same value.")
    yield edits.AddPreset(preset=preset)
    yield from (edits.SetPresetValue(preset=preset, name=name, value=shared[name]) for name in names)
    for path in paths:
        yield attach_preset(spec, path, preset)
        yield from (edits.UnsetValue(at=Address(section=Section.QUEUE, queue=path, name=name)) for name in names)


def attach_preset(spec: Spec, path: str, preset: str) -> edits.UsePresets:
    """Returns the edit that lists the preset last on a queue, where it beats the queue's other presets."""
    others = [name for name in spec.presets_of(path) if name != preset]
    if len(others) >= MAX_PRESETS_OF_QUEUE:
        raise InputError(f"{path} already lists {MAX_PRESETS_OF_QUEUE} presets, which is the limit.")
    return edits.UsePresets(queue=path, presets=(*others, preset))


def detach_preset(spec: Spec, path: str, preset: str) -> edits.UsePresets:
    return edits.UsePresets(queue=path, presets=tuple(name for name in spec.presets_of(path) if name != preset))


def values_in_force(spec: Spec, path: str, preset: str) -> dict[str, str]:
    """Returns the preset's values that neither the queue nor a later preset overrides."""
    listed = spec.presets_of(path)[::-1]
    stronger = [spec.values_in(Section.QUEUE, path), *(spec.presets.get(x, {}) for x in listed[: listed.index(preset)])]
    return {name: text for name, text in spec.presets[preset].items() if all(name not in values for values in stronger)}


def inline_preset(spec: Spec, preset: str) -> Iterator[edits.Edit]:
    """Removes a preset, and writes its values directly into the queues that used them."""
    yield edits.RemovePreset(preset=preset)
    for path in [path for path, queue in spec.queues.items() if preset in queue.presets]:
        for name, text in values_in_force(spec, path, preset).items():
            yield edits.SetValue(at=Address(section=Section.QUEUE, queue=path, name=name), value=text)
