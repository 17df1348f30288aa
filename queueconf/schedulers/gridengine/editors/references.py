"""Makes hostlists, overrides and subordinate lists follow a queue or a group that is renamed or removed."""

from collections.abc import Iterator
from dataclasses import replace

from queueconf.core.edits import Edit, apply_edits
from queueconf.core.protocols.editors.hierarchy import HierarchyPlan
from queueconf.core.spec.model import Spec
from queueconf.core.variables.expressions import has_expression
from queueconf.schedulers.gridengine.keys import HOSTLIST, NONE, Key, edit_of, is_group
from queueconf.schedulers.gridengine.resolve.config import Config
from queueconf.schedulers.gridengine.resolve.entries import parts_of
from queueconf.schedulers.gridengine.values.overrides import join
from queueconf.schedulers.gridengine.values.refusal import Refusal
from queueconf.schedulers.gridengine.values.subordinates import subordinates
from queueconf.schedulers.gridengine.values.words import items


def following(spec: Spec, old: str, new: str) -> HierarchyPlan:
    """`spec` no longer has `old`. `new` is "" if it was removed."""
    edits, followed = list[Edit](), []
    holders = [(path, "", queue.set) for path, queue in spec.queues.items()]
    for path, preset, values in holders + [("", name, values) for name, values in spec.presets.items()]:
        for name, text in values.items():
            if (after := _followed(Key.parse(name), text, old, new)) == (name, text):
                continue
            if not after or after[0] != name:
                edits.append(edit_of(name, None, path=path, preset=preset))
            edits += [edit_of(*after, path=path, preset=preset)] if after else []
            outcome = f"now names {new}" if new else f"no longer names {old}" if after else "is removed"
            followed.append(f"{name} of {path or f'the preset {preset}'} {outcome}.")
    return HierarchyPlan(edits, followed, list(_left(Config(apply_edits(spec, edits)), old, new)))


def _followed(key: Key, text: str, old: str, new: str) -> tuple[str, str] | None:
    def target(name: str) -> str:
        return new if is_group(old) and name.lower() == old.lower() else name

    def value(text: str) -> str:
        if key.attribute == HOSTLIST and any(target(each) != each for each in items(text)):
            return " ".join(filter(None, map(target, items(text)))) or NONE
        return _subordinates(text, old, new) if key.attribute == "subordinate_list" else text

    if key.target and not target(key.target):
        return None
    name = str(key._replace(target=key.target and target(key.target)))
    if has_expression(text):
        return name, text
    default, overrides = parts_of(key.attribute, text)
    after = value(default), [(target(each), value(its)) for each, its in overrides if target(each)]
    return name, text if after == (default, overrides) else join(*after)


def _subordinates(text: str, old: str, new: str) -> str:
    try:
        listed = subordinates(text)
    except Refusal:
        return text
    members = (each._replace(queue=new) if each.queue == old else each for each in listed.members)
    return str(replace(listed, members=tuple(each for each in members if each.queue))) if old in listed.queues else text


def _left(config: Config, old: str, new: str) -> Iterator[str]:
    for path in config.spec.queues if old.lower() != new.lower() or not is_group(old) else ():
        names = [*config.groups.members[path], *config.targets(path)] if is_group(old) else []
        if old.lower() in names or old in config.subordinates.get(path, ()):
            yield f"{path} still names {old}, through an expression. Change that by hand."
