"""Adds, renames, copies and removes queues and host groups. What is below a queue follows from its hostlist."""

from collections.abc import Sequence

from queueconf.core.compose import Composition
from queueconf.core.edits import AddQueue, CopyQueue, MoveQueue, RemoveQueue, SetValue
from queueconf.core.protocols.editors.hierarchy import HierarchyPlan
from queueconf.core.protocols.tree import Queue
from queueconf.core.spec.model import Spec
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.gridengine.editors.references import update_references
from queueconf.schedulers.gridengine.files.validation import prepare
from queueconf.schedulers.gridengine.keys import is_group, queue_address
from queueconf.schedulers.gridengine.resolve import univa


class GridHierarchy:
    share = None
    naming_help = "A name that starts with @ makes a host group."
    moving_help = "Hostlists, overrides and subordinate lists that name it follow."

    def can_add(self, parent: Queue | None) -> bool:
        return parent is None

    def can_reshape(self, queue: Queue) -> bool:
        return queue.parent is None

    def add(self, spec: Spec, parent: str, names: Sequence[str], share: str) -> HierarchyPlan:
        if parent:
            raise InputError("What is below a queue follows from its hostlist. Edit that instead.")
        for name in names:
            _require_unused_name(spec, name)
        edits = [prepare(spec, AddQueue(queue=name)) for name in names]
        # Univa's qmaster expects its own attributes in a new queue too.
        in_use = {key for queue in Composition(spec).plain.queues.values() for key in queue.set}
        edits += [
            SetValue(at=queue_address(name, key), value=univa.DEFAULTS[key])
            for name in names
            if not is_group(name)
            for key in univa.attributes_in(in_use)
        ]
        return HierarchyPlan(edits, flagged=[f"{name} has no hosts until you set its hostlist." for name in names])

    def move(self, spec: Spec, path: str, to: str) -> HierarchyPlan:
        _require_listed(spec, path)
        _require_unused_name(spec, to, besides=path)
        edit = prepare(spec, MoveQueue(queue=path, to=to))
        edits, followed, flagged = update_references(edit.apply(spec), path, to)
        note = f"qmaster cannot rename: it gets {to}, and {path} is removed. Jobs that ask for {path} must follow."
        return HierarchyPlan([edit, *edits], followed, [*flagged, note])

    def copy(self, spec: Spec, path: str, to: str) -> HierarchyPlan:
        _require_listed(spec, path)
        _require_unused_name(spec, to)
        note = f"{to} is on the same hosts as {path}, so their slots add up there."
        return HierarchyPlan([prepare(spec, CopyQueue(queue=path, to=to))], flagged=[] if is_group(path) else [note])

    def remove(self, spec: Spec, path: str) -> HierarchyPlan:
        _require_listed(spec, path)
        edit = RemoveQueue(queue=path)
        edits, followed, flagged = update_references(edit.apply(spec), path, "")
        return HierarchyPlan([edit, *edits], followed, flagged)


def _require_listed(spec: Spec, path: str) -> None:
    if path not in spec.queues:
        raise InputError(f"{path} is neither a cluster queue nor a host group. Edit the hostlist that brings it in.")


def _require_unused_name(spec: Spec, name: str, besides: str = "") -> None:
    for path in spec.queues:
        if path == name or (is_group(name) and path != besides and path.lower() == name.lower()):
            raise InputError(f"There is already a {'host group' if is_group(name) else 'queue'} {path}.")
