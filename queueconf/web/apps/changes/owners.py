"""Whose subtrees a change touches."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from queueconf.core.changes.impact import ConcernKind, QueueConcern
from queueconf.core.changes.impact.owner_summary import most_serious_first, summarize, summary_parts
from queueconf.core.edits.moves import QueueMoves
from queueconf.core.protocols.tree import Tree, lineage
from queueconf.core.text.words import format_list
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.changes.models import Change


@dataclass
class Subtree:
    path: str
    holders: list[str] = field(default_factory=list)
    owners: set[User] = field(default_factory=set)
    concerns: list[QueueConcern] = field(default_factory=list)

    @property
    def needs_approval(self) -> bool:
        return any(each.kind is not ConcernKind.GAINS for each in self.concerns)

    @cached_property
    def summary(self) -> str:
        return summarize(self.concerns)

    @property
    def parts(self) -> list[str]:
        return summary_parts(self.concerns)


class OwnerSummary:
    """All that a change does to the subtrees of one owner."""

    def __init__(self, subtrees: Sequence[Subtree]) -> None:
        self.needs_approval = any(each.needs_approval for each in subtrees)
        self.concerns = most_serious_first(stake for each in subtrees for stake in each.concerns)
        self.opening = f"You own {format_list([each.path for each in subtrees])}. With this change,"
        self.parts = summary_parts(self.concerns)
        self.sentence = f"{self.opening} {summarize(self.concerns)}."


def touched_subtrees(change: Change) -> list[Subtree]:
    """Those that need an approval first. A queue counts for the owners of both its old place and its new one."""
    subtrees: dict[str, Subtree] = {}
    for ownership in change.cluster.ownerships.with_members():
        subtree = subtrees.setdefault(ownership.path, Subtree(ownership.path))
        subtree.holders.append(ownership.holder)
        subtree.owners.update(ownership.members)
    if not subtrees:
        return []
    old, new = change.base.content.tree, change.content.tree
    moves = QueueMoves(change.edits, change.content.spec.paths)
    moved_to = {now: path for path in subtrees if (now := moves.surviving_path(path))}
    for stake in change.impact.concerns:
        places = {*_lineage(old, stake.before), *_lineage(new, stake.after)}
        places.update(moved_to[path] for path in _lineage(new, stake.after) if path in moved_to)
        for path in places & subtrees.keys():
            subtrees[path].concerns.append(stake)
    return sorted((each for each in subtrees.values() if each.concerns), key=lambda each: not each.needs_approval)


def follow_moves(change: Change) -> Sequence[str]:
    """A part of publishing. Says what became of owners, as clauses."""
    moves = QueueMoves(change.edits, change.content.spec.paths)
    old, new = change.base.content.spec.queues, change.content.spec.queues
    said = []
    for each in change.cluster.ownerships.select_related("user", "group"):
        now = moves.surviving_path(each.path) if each.path in old else ""
        if now in new and now != each.path:
            said.append(f"kept {each.holder} as an owner of {each.path}, which is now {now}")
            each.path = now
            each.save()
        elif now not in new and each.path in new and moves.before(each.path) not in ("", each.path):
            said.append(f"removed {each.holder} as an owner of {each.path}, since another queue took that path")
            each.delete()
    return said


def _lineage(tree: Tree, path: str) -> set[str]:
    """A future queue is in no tree, and the path of a queue's instance need not name its parents."""
    return {*tree.composition.spec.paths.upward(path), *(each.path for each in lineage(tree.find(path)))}
