"""Works out which queues use a preset, and which of them override its values or never read them."""

from typing import NamedTuple

from queueconf.core.compose import ExpandedText
from queueconf.core.edits.preset_refactoring import values_in_force
from queueconf.core.protocols.tree import Field
from queueconf.web.pages.workbench.scope import Scope


class PresetValue(NamedTuple):
    """One key of the preset."""

    name: str
    # As it is written, and with its expressions worked out. Both are None for a key that the draft took out.
    written: str | None
    expanded: ExpandedText | None
    # The expanded text on the draft's base.
    before: str | None
    changed: bool
    # None for a key that is no known property.
    field: Field | None
    overridden_in: list[str]
    # The paths of the queues that never read it, by the reason.
    unread_by: dict[str, list[str]]


class PresetQueue(NamedTuple):
    """A queue that lists the preset, with the names of the keys that have no effect on it."""

    path: str
    kind: str
    overridden: list[str]
    unread: list[str]


class PresetUsage:
    """The values of one preset, and the queues that list it."""

    def __init__(self, scope: Scope, preset: str) -> None:
        content = scope.content
        composition, editor = content.tree.composition, content.scheduler.editors.properties
        fields = {field.name: field for field in editor.all_fields(content.tree)}
        # A preset that the draft adds is compared with itself.
        base = scope.base if scope.base and preset in scope.base.spec.presets else content
        texts, old_texts = content.spec.presets[preset], base.spec.presets[preset]
        self.values = []
        for name in texts | old_texts:
            expanded = composition.expand(texts[name], preset) if name in texts else None
            before = base.tree.composition.expand(old_texts[name]).text if name in old_texts else None
            changed = texts.get(name) != old_texts.get(name) or before != (expanded and expanded.text)
            self.values.append(PresetValue(name, texts.get(name), expanded, before, changed, fields.get(name), [], {}))
        self.queues = []
        for path in composition.queues_by_preset[preset]:
            queue, in_force = content.tree.find(path), values_in_force(content.spec, path, preset)
            row = PresetQueue(path, queue.kind if queue else "not a queue", [], [])
            for value in (value for value in self.values if value.name in texts):
                if value.name not in in_force:
                    value.overridden_in.append(path)
                    row.overridden.append(value.name)
                elif queue and (reason := editor.why_unread(queue, value.name)):
                    value.unread_by.setdefault(reason, []).append(path)
                    row.unread.append(value.name)
            self.queues.append(row)
