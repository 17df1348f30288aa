"""Prepares a rollout plan for templates/review/rollout/plan.html, which the Rollout page and a change's page show."""

import hashlib
from functools import cached_property
from typing import NamedTuple

from django.http import HttpRequest

from queueconf.core.bundle import IntermediateRevisions
from queueconf.core.results.rollout import RolloutPlan, RolloutStep, split_commands
from queueconf.evaluation.evaluated_spec import evaluate_spec
from queueconf.evaluation.plans import KeyChange, have_same_keys, key_changes_by_step, plan_between
from queueconf.web.apps.clusters.models import Revision
from queueconf.web.apps.live.models import Connection
from queueconf.web.apps.rollout.actions import carried_revisions, deployed_revision
from queueconf.web.common.locations import Location, parse_whole_number
from queueconf.web.pages.common.downloads import is_unapproved
from queueconf.web.pages.review.rollout.start import RolloutStart, default_start, earlier_start, requested_start
from queueconf.web.pages.workbench.scope import Scope

# How many of the latest revisions a live file is compared with.
REVISIONS_SEARCHED = 10


def has_long_value(key_changes: list[KeyChange]) -> bool:
    """Whether a list of steps cuts one of these values short. The templates show 200 characters."""
    return any(len(text or "") > 200 for change in key_changes for text in (change.before, change.after))


class NumberedStep(NamedTuple):
    """One step of a plan, with the keys that it changes."""

    number: int
    step: RolloutStep
    key_changes: list[KeyChange]
    # Whether there is a way back from right after this step.
    can_be_abandoned: bool

    @property
    def is_cut_short(self) -> bool:
        """Whether the step's own page has more than the list of steps, which shows 6 keys and 12 queues."""
        return len(self.key_changes) > 6 or len(self.step.queues) > 12 or has_long_value(self.key_changes)

    @property
    def lines(self) -> list[list[tuple[str, bool]]]:
        """The step's aim, then each thing to do. A line is a list of (text, whether that text is a command)."""
        return [split_commands(self.step, line) for line in self.step.text.splitlines() if line]


class RolloutWay:
    """The plan in one direction: from `start` to the scope's content, or back."""

    def __init__(self, scope: Scope, start: RolloutStart, *, is_back: bool, after: int = 0) -> None:
        """For a way back, `after` is the step after which the rollout was abandoned. 0 means that it was completed."""
        self.is_back = is_back
        target, snapshot = scope.content, start.content.spec.live
        if start.file and snapshot is not None and snapshot != target.spec.live:
            # A plan uses the target's scheduler snapshot, but one that came with the live file is fresher.
            target = evaluate_spec(target.spec.model_copy(update={"live": snapshot}))
        if start.file and (usage := start.content.spec.usage):
            target = evaluate_spec(target.spec.model_copy(update={"usage": usage}))
        halfway = plan_between(start.content, target).intermediate_specs.get(after) if is_back and after else None
        self.after = after if halfway else 0
        if halfway:
            target = evaluate_spec(halfway)
        self._ends = (target, start.content) if is_back else (start.content, target)
        # A download must be of the plan that was on the screen, though a draft may have been edited since.
        self.digest = hashlib.sha256(f"{start.content.digest} {scope.content.digest}".encode()).hexdigest()[:16]
        query = start.query | {"way": "back" if is_back else "", "after": str(self.after or ""), "plan": self.digest}
        self.download_url = Location(scope.page("rollout-download").path, query)

    @cached_property
    def plan(self) -> RolloutPlan:
        return plan_between(*self._ends)

    @cached_property
    def steps(self) -> list[NumberedStep]:
        pairs = zip(self.plan.steps, key_changes_by_step(*self._ends), strict=True)
        halfway = {} if self.is_back else self.plan.intermediate_specs
        return [NumberedStep(number, *pair, number in halfway) for number, pair in enumerate(pairs, 1)]


class RolloutPage:
    """The rollout that a URL asks for: where it starts, which way it goes, and what to warn of."""

    def __init__(self, request: HttpRequest, scope: Scope) -> None:
        # This is the rollout page's URL even on a change's page, so that links from there lead to it.
        query = Location.from_request(request, "from", "file", "way", "after").state
        self.here = here = Location(scope.page("rollout").path, query)
        self.is_back = here["way"] == "back"
        self.target = scope.change or scope.revision
        # None for a change that is not published.
        self.revision = scope.change.revision if scope.change else scope.revision
        self.deployed = deployed_revision(scope.cluster)
        self.has_requested_start = bool(here["from"] or here["file"])
        self.is_deployed = self.revision is not None and self.revision == self.deployed
        self.is_finished = self.is_deployed and not self.has_requested_start
        self._scope = scope

        start = requested_start(scope, here) if self.has_requested_start else default_start(scope, self.deployed)
        # Where the way back leads. Once the revision is deployed, that is what the cluster ran before it.
        self.origin = earlier_start(self.deployed) if self.deployed and self.is_finished else start
        self.start = start = self.origin if self.is_back else start
        # The direction on screen, and the way back if that is not it.
        self.way = (
            RolloutWay(scope, start, is_back=self.is_back, after=parse_whole_number(here["after"])) if start else None
        )
        self.way_back = RolloutWay(scope, self.origin, is_back=True) if self.origin and not self.is_back else None
        reached = self.revision or scope.revision
        self.undoes_later_revisions = bool(start and start.revision and start.revision.number > reached.number)

    @property
    def destination(self) -> Revision | None:
        """The revision that the steps on screen lead to, or None if they lead to a draft or a live file."""
        if not self.is_back:
            return self.revision
        return self.start.revision if self.start else None

    @cached_property
    def intermediate_revisions(self) -> IntermediateRevisions | None:
        """The revisions between the start and the target, which this rollout takes along."""
        if not (self.start and self.start.revision and self.way) or self.is_back:
            return None
        scope = self._scope
        last = scope.change.base.number if scope.change else scope.revision.number - 1
        return carried_revisions(self.start.revision, last, self.way.plan)

    @cached_property
    def revision_to_mark(self) -> Revision | None:
        """The revision that has the live file's keys, if it is not the one marked as deployed."""
        if not (self.start and self.start.file):
            return None
        running = self.start.content
        if self.deployed and have_same_keys(running, self.deployed.content):
            return None
        recent = self._scope.cluster.revisions.order_by("-number")[:REVISIONS_SEARCHED]
        candidates = [self.revision, *recent] if self.revision else recent
        return next((revision for revision in candidates if have_same_keys(running, revision.content)), None)

    @property
    def description(self) -> str:
        """Says where the steps lead, such as "from revision 3 to revision 4"."""
        if not self.is_back:
            return f"from {self.start} to {self.target}"
        if self.way and self.way.after:
            return f"back from step {self.way.after} of the way to {self.target} to {self.start}"
        return f"back from {self.target} to {self.start}"

    @property
    def is_unapproved(self) -> bool:
        """Whether a download would hold content that was not published with its approvals."""
        return is_unapproved(self.revision) or (self.is_back and is_unapproved(self.destination))

    @property
    def can_be_applied(self) -> bool:
        """Whether the cluster took changes through its API when it was last read."""
        connection = Connection.for_cluster(self._scope.cluster)
        return bool(connection and connection.reading and connection.reading.keys is not None)
