"""Adds, moves, copies and removes roles. Only the configuration moves: frameworks and reservations keep their role."""

from collections.abc import Iterator, Sequence

from queueconf.core import edits
from queueconf.core.edits import Edit, prepare_all
from queueconf.core.protocols.editors.hierarchy import HierarchyPlan
from queueconf.core.protocols.tree import Field, Queue
from queueconf.core.spec.model import Spec
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import format_list
from queueconf.schedulers.mesos import keys, roles
from queueconf.schedulers.mesos.files.validation import prepare
from queueconf.schedulers.mesos.resolve.properties import WEIGHT
from queueconf.schedulers.mesos.resolve.role import Role
from queueconf.schedulers.mesos.resolve.tree import RoleTree


class RoleHierarchy:
    naming_help = "A name with slashes brings its ancestors."
    moving_help = "Frameworks and reservations keep the old name."
    share: Field | None = WEIGHT

    def can_add(self, parent: Queue | None) -> bool:
        return parent is None or not (parent.dynamic or parent.path == roles.DEFAULT_ROLE)

    def can_reshape(self, queue: Queue) -> bool:
        assert isinstance(queue, Role)
        return queue.path in queue.tree.spec.queues

    def add(self, spec: Spec, parent: str, names: Sequence[str], share: str) -> HierarchyPlan:
        paths = [_require_unused(spec, spec.paths.join(parent, name)) for name in names]
        planned = _add_with_ancestors(spec, paths)
        planned += [edits.SetValue(at=keys.role_address(path, keys.WEIGHT), value=share) for path in paths if share]
        after = RoleTree(prepare_all(prepare, spec, planned)[0])
        unsent = [path for path in paths if path not in after.known_to_master]
        note = (
            f"The master learns of {format_list(unsent)} only through a weight, a quota, a framework or a reservation."
        )
        return HierarchyPlan(planned, [note] if unsent else [])

    def move(self, spec: Spec, path: str, to: str) -> HierarchyPlan:
        if to == path:
            raise InputError("That is where it is already.")
        plan = _plan_move_or_copy(spec, edits.MoveQueue(queue=path, to=to))
        return plan._replace(flagged=[*plan.flagged, *_left_behind(spec, path)])

    def copy(self, spec: Spec, path: str, to: str) -> HierarchyPlan:
        return _plan_move_or_copy(spec, edits.CopyQueue(queue=path, to=to))

    def remove(self, spec: Spec, path: str) -> HierarchyPlan:
        edit = edits.RemoveQueue(queue=_require_listed(spec, path))
        return HierarchyPlan([edit], flagged=list(_left_behind(spec, path)))


def _require_listed(spec: Spec, path: str) -> str:
    if path not in spec.queues:
        raise InputError(f"No role {path} is configured.")
    return path


def _require_unused(spec: Spec, path: str) -> str:
    if why := roles.why_refused(roles.require_storable(path)):
        raise InputError(f"“{path}” cannot name a role: {why}.")
    if path in spec.queues:
        raise InputError(f"There is already a role {path}.")
    return path


def _add_with_ancestors(spec: Spec, paths: Sequence[str]) -> list[Edit]:
    wanted = dict.fromkeys(role for path in paths for role in roles.lineage(path))
    return [edits.AddQueue(queue=path) for path in wanted if path not in spec.queues]


def _plan_move_or_copy(spec: Spec, edit: edits.MoveQueue | edits.CopyQueue) -> HierarchyPlan:
    was = RoleTree(spec).queue(_require_listed(spec, edit.queue))
    planned = [*_add_with_ancestors(spec, [roles.parent_of(_require_unused(spec, edit.to))]), edit]
    now = RoleTree(prepare_all(prepare, spec, planned)[0]).queue(edit.to)
    flagged = []
    if (was.limits or was.guarantees) and was.is_nested != now.is_nested:
        outcome = "no longer a plan, and is exported"
        if now.is_nested:
            outcome = "only a plan, since the master takes none on a nested role"
        flagged.append(f"The quota of {now.path} is {outcome}.")
    if now.is_nested and now.top_level.limits and now.top_level.path != was.top_level.path:
        flagged.append(f"{now.path} comes under the limits of {now.top_level.path}: {now.top_level.limits}.")
    return HierarchyPlan(planned, flagged=flagged)


def _left_behind(spec: Spec, path: str) -> Iterator[str]:
    """Yields a warning for each thing that still uses the name of a role that is moved or removed."""
    tree = RoleTree(spec)
    if path in tree.observed:
        yield (
            f"The snapshot has {path}, so it stays in the tree. Frameworks and reservations that use the name keep it, "
            "and lose its weight and quota."
        )
    if tree.whitelist and path in tree.whitelist and path != roles.DEFAULT_ROLE:
        yield f"The master's --roles still lists {path}. Change that in Settings."
