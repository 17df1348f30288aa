"""Finds the owned subtrees that a change touches, and moves ownerships along with their queues on publishing."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from queueconf.core.changes.impact import ConcernKind, QueueConcern
from queueconf.core.changes.impact.owner_concerns import most_serious_first, summarize, summary_parts
from queueconf.core.edits.moves import QueueMoves
from queueconf.core.protocols.tree import Tree, lineage
from queueconf.core.text.words import format_list
from queueconf.evaluation import cache
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.changes.models import Change


@dataclass
class OwnedSubtree:
    """A subtree of queues with its owners, and what a change does to it."""

    path: str
    # The names of the users and groups that own it. `owners` has the users, with the members of those groups.
    holders: list[str] = field(default_factory=list)
    owners: set[User] = field(default_factory=set)
    concerns: list[QueueConcern] = field(default_factory=list)

    @property
    def needs_approval(self) -> bool:
        return needs_owner(self.concerns)

    @cached_property
    def summary(self) -> str:
        return summarize(self.concerns)

    @property
    def parts(self) -> list[str]:
        return summary_parts(self.concerns)


class OwnerSummary:
    """All that a change does to the subtrees of one owner."""

    def __init__(self, subtrees: Sequence[OwnedSubtree]) -> None:
        self.needs_approval = any(subtree.needs_approval for subtree in subtrees)
        self.concerns = most_serious_first(concern for subtree in subtrees for concern in subtree.concerns)
        self.opening = f"You own {format_list([subtree.path for subtree in subtrees])}. With this change,"
        self.parts = summary_parts(self.concerns)
        self.sentence = f"{self.opening} {summarize(self.concerns)}."


ConcernsByPlace = Mapping[str, Sequence[QueueConcern]]


def concerns_by_place(change: Change) -> ConcernsByPlace:
    """Returns, for each path that could be owned, what the change does within that subtree.

    A queue that moves counts for both its old place and its new one.
    """
    # Asked for first, so that waiting for it holds up no other request for this value.
    impact = change.impact
    key = "concerns", change.base.digest, change.digest, change.edits_json
    return cache.get(key, lambda: _group_by_place(change, impact.concerns), lambda found: 300 * len(found))


def _group_by_place(change: Change, concerns: Sequence[QueueConcern]) -> ConcernsByPlace:
    old, new = change.base.content.tree, change.content.tree
    moves = QueueMoves(change.edits, change.content.spec.paths)
    by_place: dict[str, list[QueueConcern]] = {}
    for concern in concerns:
        now = _paths_up_to_root(new, concern.after)
        formerly = {was for path in now if (was := moves.before(path)) and moves.surviving_path(was) == path}
        for path in _paths_up_to_root(old, concern.before) | now | formerly:
            by_place.setdefault(path, []).append(concern)
    return by_place


def needs_owner(concerns: Sequence[QueueConcern]) -> bool:
    """Returns whether an owner must approve. If a subtree only gains, they are merely notified."""
    return any(concern.kind is not ConcernKind.GAINS for concern in concerns)


def touched_subtrees(
    change: Change, find_concerns: Callable[[Change], ConcernsByPlace] = concerns_by_place
) -> list[OwnedSubtree]:
    """Returns the owned subtrees that the change touches, first those that need an owner's approval."""
    subtrees: dict[str, OwnedSubtree] = {}
    for ownership in change.cluster.ownerships.with_members():
        subtree = subtrees.setdefault(ownership.path, OwnedSubtree(ownership.path))
        subtree.holders.append(ownership.holder)
        subtree.owners.update(ownership.members)
    if not subtrees:
        return []
    concerns = find_concerns(change)
    for path, subtree in subtrees.items():
        subtree.concerns.extend(concerns.get(path, ()))
    touched = (subtree for subtree in subtrees.values() if subtree.concerns)
    return sorted(touched, key=lambda subtree: not subtree.needs_approval)


def move_ownerships(change: Change) -> None:
    """Updates the ownerships of the queues that a change moves, or whose path it gives to another queue."""
    moves = QueueMoves(change.edits, change.content.spec.paths)
    old, new = change.base.content.spec.queues, change.content.spec.queues
    for ownership in change.cluster.ownerships.select_related("user", "group"):
        path = ownership.path
        new_path = moves.surviving_path(path) if path in old else ""
        if new_path in new and new_path != path:
            summary = f"kept {ownership.holder} as an owner of {path}, which is now {new_path}"
            ownership.path = new_path
            ownership.save()
        elif new_path not in new and path in new and moves.before(path) not in ("", path):
            summary = f"removed {ownership.holder} as an owner of {path}, since another queue took that path"
            ownership.delete()
        else:
            continue
        record_event(None, "move-owner", summary, cluster=change.cluster, change_number=change.number)


def _paths_up_to_root(tree: Tree, path: str) -> set[str]:
    """Returns the path and those of its ancestors.

    It asks both the path and the tree: a dynamic queue that does not exist yet is in no tree, and the path of a Grid
    Engine queue instance need not name its parents.
    """
    return {*tree.composition.spec.paths.upward(path), *(queue.path for queue in lineage(tree.find(path)))}
