"""What a change does, in text and numbers. Nothing here refers to a tree, so it can be kept."""

import hashlib
import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Literal, NamedTuple

from queueconf.core.changes.readable_diff import SpecDifference
from queueconf.core.protocols.editors.comparer import Direction, Harm, Reroute
from queueconf.core.results.provenance import Assumption
from queueconf.core.results.traces import JobResult
from queueconf.core.spec.events import Submission


class Effect(NamedTuple):
    """A value or a key that differs. Before or after is None where there is no such thing."""

    name: str
    before: str | None
    after: str | None
    # The same two, as JSON would hold them.
    plain: tuple[object, object]
    direction: Direction
    # Whether the key of this name differs, be it through a preset or a variable.
    edited: bool = False
    # The first few. None where it could not be traced.
    causes: tuple[SpecDifference, ...] = ()
    note: str = ""
    # It follows from the others, and need not be shown at first.
    minor: bool = False
    # More people may use or administer the queue: a gain for them, and a loss of protection for its owners.
    opens: bool = False
    # Why it cannot be told whether this is a loss, as a clause.
    doubt: str = ""
    # What a loss amounts to, where that is more than a tighter limit.
    harm: Harm | None = None
    # Whether the number before, and the one after, stands for no limit.
    unlimited: tuple[bool, bool] = (False, False)


class GuaranteeLoss(NamedTuple):
    """Of a guarantee."""

    # Of all that the cluster had of that resource.
    part: float = 0.0
    # Such as "−102.4 GiB", or "40% → 30%" where no nodes were given.
    figure: str = ""
    # Completes "The queue loses …".
    words: str = ""
    partition: str = ""


NO_LOSS = GuaranteeLoss()


class ImpactGroup(StrEnum):
    """In display order."""

    LOSES = "loses"
    EDITED = "edited"
    UNCLEAR = "unclear"
    GAINS = "gains"
    # Only its children's order or some rounding differs.
    SLIGHT = "slight"


class MoveKind(StrEnum):
    RENAMED = "renamed"
    MOVED = "moved"
    # Its path changes only because an ancestor's does.
    CARRIED = "carried"


@dataclass(frozen=True)
class QueueImpact:
    """One queue. Its path and kind are "" on a side that has no such queue."""

    before: str
    after: str
    kind_before: str
    kind_after: str
    effects: tuple[Effect, ...]
    edited: bool = False
    dynamic: bool = False
    # For a queue that is yet to be created, the listed one that it would be created under, before and after.
    creator: tuple[str, str] | None = None
    loss: GuaranteeLoss = NO_LOSS
    move: MoveKind | None = None
    # That it is stopped and drained on the way, in a sentence.
    interruption: str = ""

    @property
    def path(self) -> str:
        return self.after or self.before

    def first(self, direction: Direction) -> Effect | None:
        found = [each for each in self.effects if each.direction is direction]
        return min(found, key=lambda each: each.minor, default=None)

    @property
    def doubtful(self) -> Effect | None:
        return min((each for each in self.effects if each.doubt), key=lambda each: each.minor, default=None)

    @cached_property
    def group(self) -> ImpactGroup:
        if self.first(Direction.LOSS):
            return ImpactGroup.LOSES
        if self.edited:
            return ImpactGroup.EDITED
        if self.first(Direction.UNCLEAR):
            return ImpactGroup.UNCLEAR
        return ImpactGroup.GAINS if self.first(Direction.GAIN) else ImpactGroup.SLIGHT


class RuleChange(NamedTuple):
    """A placement rule that comes or goes. One that changes its place does both."""

    is_added: bool
    number: int
    text: str
    queue: str
    jobs: tuple[Submission, ...]


class LayoutChange(NamedTuple):
    """What differs in a file besides its keys and values: comments, descriptions, order, spacing and final marks."""

    file: str
    # As in a unified diff. A gap is a bare "@".
    lines: tuple[str, ...]

    @property
    def changed(self) -> list[str]:
        return [line for line in self.lines if line.startswith(("+", "-"))]


class MovedJob(NamedTuple):
    scenario: str
    # Among the scenario's submissions, from 1.
    number: int
    user: str
    before: JobResult
    after: JobResult
    why: str


class JobImpact(NamedTuple):
    total: int = 0
    moved: tuple[MovedJob, ...] = ()
    # Why they could not be run.
    why_not_run: str = ""
    # Whether the scheduler has a simulator for them.
    are_modelled: bool = True
    # How many of the others cannot be told to end as before.
    unsure: int = 0


class ShareChange(NamedTuple):
    """A queue's guaranteed fraction of a partition."""

    path: str
    name: str
    before: float
    after: float
    # For a queue that is listed among its own children, since it has them on one side only: the other side.
    leaf_side: Literal["before", "after"] | None = None

    @property
    def drawn(self) -> tuple[float, float]:
        """Before and after. On a side where it has children, they take its place."""
        return 0 if self.leaf_side == "after" else self.before, 0 if self.leaf_side == "before" else self.after


class ConcernKind(StrEnum):
    """The gravest first. All but a gain need an owner's approval."""

    REMOVED = "removed"
    STOPPED = "stopped"
    LOSES_ACCESS = "loses-access"
    LOSES_JOBS = "loses-jobs"
    MOVED = "moved"
    # Some of its guarantee.
    LOSES_GUARANTEE = "loses"
    LIMITED = "limited"
    OPENED = "opened"
    # It cannot be told whether it loses.
    MAY_LOSE = "may-lose"
    # By something that is neither better nor worse.
    AFFECTED = "affected"
    EDITED = "edited"
    GAINS = "gains"


class QueueConcern(NamedTuple):
    """Why those who look after a queue should know of the change. A path is "" on a side with no such queue."""

    before: str
    after: str
    kind: ConcernKind
    # Completes "The queue …".
    why: str
    # The part of the cluster that the queue loses.
    size: float = 0.0

    @property
    def path(self) -> str:
        return self.before or self.after

    @property
    def sentence(self) -> str:
        return f"{self.path} {self.why}"


@dataclass(frozen=True)
class Impact:
    # The scheduler's word for a queue.
    noun: str
    non_queue_kinds: tuple[str, ...]
    has_shares: bool
    # Differences in version, nodes, site keys, saved reply, scenarios and waivers.
    premises: tuple[SpecDifference, ...]
    # The scheduler-wide values and keys.
    settings: tuple[Effect, ...]
    # The properties that only the old version has, and those that only the new one has.
    old_only_properties: tuple[str, ...]
    new_only_properties: tuple[str, ...]
    # What differs in the files beside the main one, apart from keys.
    files: tuple[Effect, ...]
    # It has no effect on the scheduler, and is approved all the same.
    layout: tuple[LayoutChange, ...]
    # The subtrees that are removed and match one that is added: its path, by theirs.
    possible_moves: Mapping[str, str]
    rules: tuple[RuleChange, ...]
    reroutes: tuple[Reroute, ...]
    jobs: JobImpact
    # Where only one thing was authored differently.
    sole_cause: tuple[SpecDifference, ...]
    # By group, and the largest loss first.
    rows: tuple[QueueImpact, ...]
    concerns: tuple[QueueConcern, ...]
    # By partition and then by parent, for each parent with a share that moves somewhere below it. "" holds the roots.
    shares: Mapping[str, Mapping[str, tuple[ShareChange, ...]]]
    assumptions: tuple[Assumption, ...]

    @property
    def is_empty(self) -> bool:
        return not (self.premises or self.settings or self.files or self.rules or self.jobs.moved or self.rows)

    @cached_property
    def queues(self) -> tuple[QueueImpact, ...]:
        """Without those that are yet to be created."""
        return tuple(row for row in self.rows if not row.creator)

    @cached_property
    def counts(self) -> dict[str, int]:
        """Of `queues`, by the word for each."""
        kinds = (row.kind_after or row.kind_before for row in self.queues)
        found = Counter(kind if kind in self.non_queue_kinds else self.noun for kind in kinds)
        return {word: found[word] for word in (self.noun, *self.non_queue_kinds) if found[word]}

    @cached_property
    def largest_loss(self) -> QueueImpact | None:
        """Where a parent loses just what one queue below it does, that queue."""
        losers = [row for row in self.queues if row.loss.figure]
        return max(losers, key=lambda row: (row.loss.part, len(row.before)), default=None)

    @cached_property
    def fingerprint(self) -> str:
        """Of the effects alone. It leaves out their causes, and whatever merely depends on the rest of the cluster."""
        rows = sorted(self.rows, key=lambda row: (row.before, row.after))
        told = [
            sorted(((each.subject, each.before, each.after) for each in self.premises), key=str),
            _told(self.settings),
            _told(self.files),
            [(each.file, each.changed) for each in self.layout],
            [self.old_only_properties, self.new_only_properties],
            [(each.is_added, each.text, each.queue) for each in self.rules],
            [each for each in self.reroutes if not each.doubt],
            self.jobs.why_not_run,
            sorted((each.scenario, each.number, f"{each.before} → {each.after}") for each in self.jobs.moved),
            [(row.before, row.after, row.kind_before, row.kind_after, _told(row.effects)) for row in rows],
        ]
        return hashlib.sha256(json.dumps(told, sort_keys=True).encode()).hexdigest()


def _told(effects: tuple[Effect, ...]) -> list[object]:
    return [(each.name, each.plain, each.direction, each.edited) for each in sorted(effects, key=lambda x: x.name)]
