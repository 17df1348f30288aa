"""Updates the hostlists, overrides and subordinate lists that name a queue or a group which is renamed or removed."""

from collections.abc import Iterator
from dataclasses import replace

from queueconf.core.edits import Edit, apply_edits
from queueconf.core.protocols.editors.hierarchy import HierarchyPlan
from queueconf.core.spec.model import Spec
from queueconf.core.variables.expressions import has_expression
from queueconf.schedulers.gridengine.keys import HOSTLIST, NONE, Key, is_group, set_key_edit
from queueconf.schedulers.gridengine.resolve.config import CellConfig
from queueconf.schedulers.gridengine.values.overrides import join_overrides, split_leniently
from queueconf.schedulers.gridengine.values.parsers import RefusedValue, split_items
from queueconf.schedulers.gridengine.values.subordinates import parse_subordinates


def update_references(spec: Spec, old: str, new: str) -> HierarchyPlan:
    """Returns the edits that replace the name `old` with `new`, or drop it if that is "". `spec` lacks `old`."""
    edits, followed = list[Edit](), []
    holders = [(path, "", queue.set) for path, queue in spec.queues.items()]
    for path, preset, values in holders + [("", name, values) for name, values in spec.presets.items()]:
        for name, text in values.items():
            after = _updated_key(Key.parse(name), text, old, new)
            if after == (name, text):
                continue
            if not after or after[0] != name:
                edits.append(set_key_edit(name, None, path=path, preset=preset))
            outcome = "is removed"
            if after:
                edits.append(set_key_edit(*after, path=path, preset=preset))
                outcome = f"now names {new}" if new else f"no longer names {old}"
            followed.append(f"{name} of {path or f'the preset {preset}'} {outcome}.")
    return HierarchyPlan(edits, followed, list(_remaining_references(CellConfig(apply_edits(spec, edits)), old, new)))


def _updated_key(key: Key, text: str, old: str, new: str) -> tuple[str, str] | None:
    """Returns a key's name and text after the rename, or None if it is an override for a group that is removed."""

    def target(name: str) -> str:
        return new if is_group(old) and name.lower() == old.lower() else name

    def value(text: str) -> str:
        if key.attribute == HOSTLIST and any(target(item) != item for item in split_items(text)):
            return " ".join(filter(None, map(target, split_items(text)))) or NONE
        return _updated_subordinates(text, old, new) if key.attribute == "subordinate_list" else text

    if key.target and not target(key.target):
        return None
    name = str(key._replace(target=key.target and target(key.target)))
    if has_expression(text):
        return name, text
    default, overrides = split_leniently(key.attribute, text)
    after = value(default), [(target(item), value(override)) for item, override in overrides if target(item)]
    return name, text if after == (default, overrides) else join_overrides(*after)


def _updated_subordinates(text: str, old: str, new: str) -> str:
    try:
        listed = parse_subordinates(text)
    except RefusedValue:
        return text
    if old not in listed.queues:
        return text
    members = (member._replace(queue=new) if member.queue == old else member for member in listed.members)
    return str(replace(listed, members=tuple(member for member in members if member.queue)))


def _remaining_references(config: CellConfig, old: str, new: str) -> Iterator[str]:
    """Yields a warning for each reference that is still there, because it comes from an expression."""
    if is_group(old) and old.lower() == new.lower():
        return
    for path in config.spec.queues:
        names = [*config.groups.members[path], *config.override_targets(path)] if is_group(old) else []
        if old.lower() in names or old in config.subordinates.get(path, ()):
            yield f"{path} still names {old}, through an expression. Change that by hand."
