"""Defines `Impact`, the result of comparing two specs, and its parts.

They hold only text and numbers, and refer to no resolved tree, so an impact is small enough to cache.
"""

import hashlib
import json
import math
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
    """A resolved value or a key that differs. `before` or `after` is None on a side that lacks it."""

    name: str
    before: str | None
    after: str | None
    # `before` and `after` as JSON would hold them.
    plain: tuple[object, object]
    direction: Direction
    # Whether the key of this name was changed, directly or through a preset or a variable.
    edited: bool = False
    # The first few edits that cause it. Empty if it could not be traced.
    causes: tuple[SpecDifference, ...] = ()
    note: str = ""
    # It follows from the queue's other effects, and need not be shown at first.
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
    # The loss as a fraction of all that the cluster had of that resource.
    fraction: float = 0.0
    # Such as "−102.4 GiB", or "40% → 30%" where no nodes were given.
    figure: str = ""
    # Completes "The queue loses …".
    words: str = ""
    partition: str = ""


NO_LOSS = GuaranteeLoss()


class ImpactGroup(StrEnum):
    """How a queue fares overall. Reports list the groups in this order."""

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
    """What a change does to one queue. `before` and `after` are its paths. Path and kind are "" on a
    side without it.
    """

    before: str
    after: str
    kind_before: str
    kind_after: str
    effects: tuple[Effect, ...]
    edited: bool = False
    dynamic: bool = False
    # For a dynamic queue that is yet to be created: the old and new path of the listed queue that would create it.
    creator: tuple[str, str] | None = None
    loss: GuaranteeLoss = NO_LOSS
    move: MoveKind | None = None
    # A sentence, if the rollout has to stop and drain the queue.
    interruption: str = ""

    @property
    def path(self) -> str:
        return self.after or self.before

    def first(self, direction: Direction) -> Effect | None:
        """Returns the first effect in this direction, preferring one that is not minor."""
        found = [effect for effect in self.effects if effect.direction is direction]
        return min(found, key=lambda effect: effect.minor, default=None)

    @property
    def doubtful(self) -> Effect | None:
        """The first effect of which it cannot be told whether it is a loss."""
        return min((effect for effect in self.effects if effect.doubt), key=lambda effect: effect.minor, default=None)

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
    """A placement rule that is added or removed. One that changes its position appears as both."""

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
    """A job of a saved scenario that ends differently after the change."""

    scenario: str
    # Its position among the scenario's submissions, from 1.
    number: int
    user: str
    before: JobResult
    after: JobResult
    why: str


class JobImpact(NamedTuple):
    """What a change does to the jobs of the saved scenarios."""

    total: int = 0
    moved: tuple[MovedJob, ...] = ()
    # Why the scenarios could not be run, if so.
    why_not_run: str = ""
    # Whether the scheduler has a simulator.
    are_modelled: bool = True
    # How many jobs seem to end as before, but have a result that is not sure.
    unsure: int = 0


class ShareChange(NamedTuple):
    """A queue's guaranteed fraction of a partition, before and after."""

    path: str
    name: str
    before: float
    after: float
    # A queue that is a leaf on one side and a parent on the other is listed among its own children, with this set.
    leaf_side: Literal["before", "after"] | None = None

    @property
    def has_moved(self) -> bool:
        return not math.isclose(self.before, self.after, rel_tol=1e-5)

    @property
    def drawn(self) -> tuple[float, float]:
        """The fractions to draw, before and after. On a side where the queue has children, they take its place."""
        return 0 if self.leaf_side == "after" else self.before, 0 if self.leaf_side == "before" else self.after


class ConcernKind(StrEnum):
    """Why a change concerns a queue's owners, most serious first. All but GAINS need an owner's approval."""

    REMOVED = "removed"
    STOPPED = "stopped"
    LOSES_ACCESS = "loses-access"
    LOSES_JOBS = "loses-jobs"
    MOVED = "moved"
    LOSES_GUARANTEE = "loses"
    LIMITED = "limited"
    OPENED = "opened"
    # It cannot be told whether it loses.
    MAY_LOSE = "may-lose"
    # Something changes that is neither better nor worse.
    AFFECTED = "affected"
    EDITED = "edited"
    GAINS = "gains"


class QueueConcern(NamedTuple):
    """One reason to tell a queue's owners of a change. `before` and `after` are its paths, or "" on a
    side without it.
    """

    before: str
    after: str
    kind: ConcernKind
    # Completes "The queue …".
    why: str
    # The fraction of the cluster that the queue loses.
    size: float = 0.0

    @property
    def path(self) -> str:
        return self.before or self.after

    @property
    def sentence(self) -> str:
        return f"{self.path} {self.why}"


@dataclass(frozen=True)
class Impact:
    """Everything that a change does."""

    # The scheduler's word for a queue.
    noun: str
    non_queue_kinds: tuple[str, ...]
    has_shares: bool
    # Differences in what the checks rest on: version, nodes, site keys, snapshots, scenarios and waivers.
    premises: tuple[SpecDifference, ...]
    # The scheduler-wide values and keys that differ.
    settings: tuple[Effect, ...]
    # The properties that only the old version has, and those that only the new one has.
    old_only_properties: tuple[str, ...]
    new_only_properties: tuple[str, ...]
    # The verbatim files that differ.
    files: tuple[Effect, ...]
    # Comments and layout. They have no effect on the scheduler, but are part of what is approved.
    layout: tuple[LayoutChange, ...]
    # Removed subtrees that look like added ones, from old path to new.
    possible_moves: Mapping[str, str]
    rules: tuple[RuleChange, ...]
    reroutes: tuple[Reroute, ...]
    jobs: JobImpact
    # The change's only difference, if it has just one.
    sole_cause: tuple[SpecDifference, ...]
    # One for each affected queue: by group, and the largest loss first.
    rows: tuple[QueueImpact, ...]
    concerns: tuple[QueueConcern, ...]
    # By partition and then by parent: the children's shares, wherever one changes in the subtree. "" holds the roots.
    shares: Mapping[str, Mapping[str, tuple[ShareChange, ...]]]
    assumptions: tuple[Assumption, ...]

    @property
    def is_empty(self) -> bool:
        return not (self.premises or self.settings or self.files or self.rules or self.jobs.moved or self.rows)

    @cached_property
    def queues(self) -> tuple[QueueImpact, ...]:
        """The affected queues, without the dynamic ones that are yet to be created."""
        return tuple(row for row in self.rows if not row.creator)

    @cached_property
    def counts(self) -> dict[str, int]:
        """How many of `queues` there are, by the word for each, such as "queue" or "host"."""
        kinds = (row.kind_after or row.kind_before for row in self.queues)
        found = Counter(kind if kind in self.non_queue_kinds else self.noun for kind in kinds)
        return {word: found[word] for word in (self.noun, *self.non_queue_kinds) if found[word]}

    @cached_property
    def largest_loss(self) -> QueueImpact | None:
        """The queue that loses most of its guarantee. In a tie between a parent and a descendant, it is the latter."""
        losers = [row for row in self.queues if row.loss.figure]
        return max(losers, key=lambda row: (row.loss.fraction, len(row.before)), default=None)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the effects, which tells whether an approval still holds after a rebase.

        It leaves out their causes, and whatever merely depends on the rest of the cluster.
        """
        rows = sorted(self.rows, key=lambda row: (row.before, row.after))
        facts = [
            sorted(((premise.subject, premise.before, premise.after) for premise in self.premises), key=str),
            _effect_facts(self.settings),
            _effect_facts(self.files),
            [(change.file, change.changed) for change in self.layout],
            [self.old_only_properties, self.new_only_properties],
            [(rule.is_added, rule.text, rule.queue) for rule in self.rules],
            [reroute for reroute in self.reroutes if not reroute.doubt],
            self.jobs.why_not_run,
            sorted((job.scenario, job.number, f"{job.before} → {job.after}") for job in self.jobs.moved),
            [(row.before, row.after, row.kind_before, row.kind_after, _effect_facts(row.effects)) for row in rows],
        ]
        return hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()


def _effect_facts(effects: tuple[Effect, ...]) -> list[object]:
    ordered = sorted(effects, key=lambda effect: effect.name)
    return [(effect.name, effect.plain, effect.direction, effect.edited) for effect in ordered]
