"""Splits a typed 1,[@gpu=4],[node1=8] as an import does, so that a spec has one key for each host and group."""

import re
from collections import Counter

from queueconf.core.edits import Edit, SetPresetValue, SetValue
from queueconf.core.spec.model import Section, Spec
from queueconf.core.text.inputs import InputError
from queueconf.core.variables.expressions import EXPRESSION
from queueconf.schedulers.gridengine.attributes import PER_HOST
from queueconf.schedulers.gridengine.keys import Key, is_group, set_key_edit
from queueconf.schedulers.gridengine.values.overrides import split_leniently

# Stands in for each expression while a text is split. No validated text holds a NUL.
_MASK = "\0"


def expand_edit(spec: Spec, edit: Edit) -> list[Edit]:
    """Returns one edit for each part of the value. Other overrides stay, since its form does not show them."""
    match edit:
        case SetValue(at=place) if place.section is Section.QUEUE and "@" not in place.queue:
            texts = _expand_line(spec.values_in(Section.QUEUE, place.queue), place.name.strip(), edit.value)
            return [set_key_edit(name, text, path=place.queue) for name, text in texts.items()] or [edit]
        case SetPresetValue(value=str(whole)):
            texts = _expand_line(spec.presets.get(edit.preset, {}), edit.name, whole)
            return [SetPresetValue(preset=edit.preset, name=name, value=text) for name, text in texts.items()] or [edit]
    return [edit]


def expand_spec(spec: Spec) -> Spec:
    queues = {
        path: queue if is_group(path) else queue.model_copy(update={"set": _expand_values(queue.set)})
        for path, queue in spec.queues.items()
    }
    presets = {name: _expand_values(values) for name, values in spec.presets.items()}
    return spec.model_copy(update={"queues": queues, "presets": presets})


def _expand_line(held: dict[str, str], attribute: str, text: str) -> dict[str, str]:
    """Returns the keys and texts that one line sets, or {} if it has no overrides.
    A host that has an override already keeps the letter case that it has there.
    """
    parts = _split_keys(attribute, text)
    if not parts:
        return {}
    [(commonest, times)] = Counter(name.lower() for name, _ in parts).most_common(1)
    if times > 1:
        raise InputError(f"This gives {commonest} more than once, which qmaster refuses.")
    spellings = {name.lower(): name for name in held if Key.parse(name).attribute == attribute}
    return {spellings.get(name.lower(), name): text for name, text in parts}


def _expand_values(values: dict[str, str]) -> dict[str, str]:
    """Gives each override a key of its own. One that is there twice becomes a repeat, and so an error."""
    found: dict[str, str] = {}
    for name, text in values.items():
        (_, found[name]), *overrides = _split_keys(name, text) or [(name, text)]
        for label, part in overrides:
            key = Key.parse(label)
            while str(key) in values or str(key) in found:
                key = key._replace(repeat=max(key.repeat, 1) + 1)
            found[str(key)] = part
    return found


def _split_keys(attribute: str, text: str) -> list[tuple[str, str]]:
    """Returns keys and texts, the default first, or [] for a text that stays whole. It never splits an expression."""
    if attribute not in PER_HOST or "[" not in text or _MASK in text:
        return []
    default, overrides = split_leniently(attribute, EXPRESSION.sub(_MASK, text))
    if not (default and overrides) or any(_MASK in target for target, _ in overrides):
        return []
    expressions = (found[0] for found in EXPRESSION.finditer(text))
    return [
        (str(Key(attribute, target)), re.sub(_MASK, lambda _: next(expressions), part))
        for target, part in [(None, default), *overrides]
    ]
