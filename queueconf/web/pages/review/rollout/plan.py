"""A plan as templates/review/rollout/plan.html shows it, on the rollout page and on a change's."""

import hashlib
from functools import cached_property
from typing import NamedTuple

from django.http import HttpRequest

from queueconf.core.bundle import IntermediateRevisions
from queueconf.core.results.rollout import RolloutPlan, RolloutStep, split_commands
from queueconf.evaluation.evaluated_spec import evaluate_spec
from queueconf.evaluation.key_changes import KeyChange, have_same_keys, key_changes_by_step
from queueconf.evaluation.plans import plan_between
from queueconf.web.apps.clusters.models import Revision
from queueconf.web.apps.live.models import Connection
from queueconf.web.apps.rollout.deployed import carried_revisions, deployed_revision
from queueconf.web.common.locations import Location, parse_whole_number
from queueconf.web.pages.common.downloads import is_unapproved
from queueconf.web.pages.review.rollout.start import Start, chosen_start, earlier_start, usual_start
from queueconf.web.pages.workbench.scope import Scope

BACK = "back"
REVISIONS_SEARCHED = 10
LONGEST_VALUE = 200


class ShownStep(NamedTuple):
    number: int
    step: RolloutStep
    alterations: list[KeyChange]
    can_be_abandoned: bool

    @property
    def longest_value(self) -> int:
        return LONGEST_VALUE

    @property
    def has_long_value(self) -> bool:
        """The list of steps cuts it short, and the step's own page does not."""
        return any(len(text or "") > LONGEST_VALUE for each in self.alterations for text in (each.before, each.after))

    @property
    def lines(self) -> list[list[tuple[str, bool]]]:
        """Its aim, and then each thing to do."""
        return [split_commands(self.step, line) for line in self.step.text.splitlines() if line]


class Way:
    """One direction of a rollout."""

    def __init__(self, scope: Scope, start: Start, name: str, after: int = 0) -> None:
        """`after` is the step of the way there at which the way back sets out, if not at the end."""
        self.is_back = name == BACK
        target, live = scope.content, start.content.spec.live
        if start.file and live is not None and live != target.spec.live:
            # A plan goes by the target's saved reply, but one that came with the file is the fresher.
            target = evaluate_spec(target.spec.model_copy(update={"live": live}))
        if start.file and (usage := start.content.spec.usage):
            target = evaluate_spec(target.spec.model_copy(update={"usage": usage}))
        halfway = plan_between(start.content, target).intermediate_specs.get(after) if self.is_back and after else None
        self.after = after if halfway else 0
        if halfway:
            target = evaluate_spec(halfway)
        self._ends = (target, start.content) if self.is_back else (start.content, target)
        # A download must be of the plan that was on the screen, though a draft may have been edited since.
        self.mark = hashlib.sha256(f"{start.content.digest} {scope.content.digest}".encode()).hexdigest()[:16]
        state = start.state | {"way": BACK * self.is_back, "after": str(self.after or ""), "plan": self.mark}
        self.downloads = Location(scope.page("rollout-download").path, state)

    @cached_property
    def plan(self) -> RolloutPlan:
        return plan_between(*self._ends)

    @cached_property
    def steps(self) -> list[ShownStep]:
        pairs = zip(self.plan.steps, key_changes_by_step(*self._ends), strict=True)
        halfway = {} if self.is_back else self.plan.intermediate_specs
        return [ShownStep(number, *pair, number in halfway) for number, pair in enumerate(pairs, 1)]


class Rollout:
    def __init__(self, request: HttpRequest, scope: Scope) -> None:
        # Always the rollout page's own address, so that links from a change's page lead there.
        state = Location.from_request(request, "from", "file", "way", "after").state
        self.here = here = Location(scope.page("rollout").path, state)
        self.target = scope.change or scope.revision
        self.revision = scope.change.revision if scope.change else scope.revision
        self.deployed = deployed_revision(scope.cluster)
        self.is_chosen = bool(here["from"] or here["file"])
        self.is_deployed = self.revision is not None and self.revision == self.deployed
        self._scope = scope

        start = chosen_start(scope, here) if self.is_chosen else usual_start(scope, self.deployed)
        # Once a revision is deployed nothing is left of the way there, but the way back still has an end.
        self.origin = earlier_start(self.deployed) if self.deployed and self.is_over else start
        self.start = start = self.origin if here["way"] == BACK else start
        self.way = Way(scope, start, here["way"], parse_whole_number(here["after"])) if start else None
        self.way_back = Way(scope, self.origin, BACK) if self.origin and here["way"] != BACK else None
        reached = self.revision or scope.revision
        self.undoes_later = bool(start and start.revision and start.revision.number > reached.number)

    @property
    def is_over(self) -> bool:
        return self.is_deployed and not self.is_chosen

    @property
    def destination(self) -> Revision | None:
        """Where the steps on the screen lead, if that is a revision."""
        if self.here["way"] != BACK:
            return self.revision
        return self.start.revision if self.start else None

    @cached_property
    def carried(self) -> IntermediateRevisions | None:
        if not (self.start and self.start.revision and self.way) or self.way.is_back:
            return None
        scope = self._scope
        last = scope.change.base.number if scope.change else scope.revision.number - 1
        return carried_revisions(self.start.revision, last, self.way.plan)

    @cached_property
    def revision_to_mark(self) -> Revision | None:
        """The revision that the live file shows the cluster to run, where the mark says otherwise."""
        if not (self.start and self.start.file):
            return None
        running = self.start.content
        if self.deployed and have_same_keys(running, self.deployed.content):
            return None
        recent = self._scope.cluster.revisions.order_by("-number")[:REVISIONS_SEARCHED]
        candidates = [self.revision, *recent] if self.revision else recent
        return next((each for each in candidates if have_same_keys(running, each.content)), None)

    @property
    def ends(self) -> str:
        assert self.way
        if not self.way.is_back:
            return f"from {self.start} to {self.target}"
        halfway = f"step {self.way.after} of the way to " * bool(self.way.after)
        return f"back from {halfway}{self.target} to {self.start}"

    @property
    def is_unapproved(self) -> bool:
        leads_back = self.start and self.way and self.way.is_back and is_unapproved(self.start.revision)
        return is_unapproved(self.revision) or bool(leads_back)

    @property
    def can_be_applied(self) -> bool:
        """Whether the cluster took changes through its API when it was last read."""
        connection = Connection.of(self._scope.cluster)
        return bool(connection and connection.reading and connection.reading.keys is not None)
