"""What one preset holds, and what becomes of that in the queues that list it."""

from dataclasses import dataclass, field

from queueconf.core.compose import ExpandedText
from queueconf.core.edits.preset_refactoring import values_in_force
from queueconf.core.protocols.tree import Field
from queueconf.web.pages.workbench.scope import Scope


@dataclass
class PresetValue:
    name: str
    # None for a key that the draft took out.
    written: str | None
    offer: ExpandedText | None
    # On the draft's base, expanded.
    before: str | None
    changed: bool
    field: Field | None
    overridden_in: list[str]
    # The queues that never read it, by the reason.
    unread: dict[str, list[str]]


@dataclass
class PresetQueue:
    path: str
    kind: str
    overrides: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)


class PresetUsage:
    def __init__(self, scope: Scope, preset: str) -> None:
        content = scope.content
        spec, composition, editor = content.spec, content.tree.composition, content.scheduler.editors.properties
        fields = {each.name: each for each in editor.all_fields(content.tree)}
        now = spec.presets[preset]
        # A preset that the draft adds is compared with itself.
        base = scope.base if scope.base and preset in scope.base.spec.presets else content
        then = base.spec.presets[preset]
        self.entries = []
        for name in now | then:
            offer = composition.expand(now[name], preset) if name in now else None
            before = base.tree.composition.expand(then[name]).text if name in then else None
            changed = now.get(name) != then.get(name) or before != (offer and offer.text)
            self.entries.append(PresetValue(name, now.get(name), offer, before, changed, fields.get(name), [], {}))
        self.users = []
        for path in composition.queues_by_preset[preset]:
            queue, taken = content.tree.find(path), values_in_force(spec, path, preset)
            user = PresetQueue(path, queue.kind if queue else "not a queue")
            for entry in self.entries[: len(now)]:
                if entry.name not in taken:
                    entry.overridden_in.append(path)
                    user.overrides.append(entry.name)
                elif queue and (why := editor.why_unread(queue, entry.name)):
                    entry.unread.setdefault(why, []).append(path)
                    user.unread.append(entry.name)
            self.users.append(user)
