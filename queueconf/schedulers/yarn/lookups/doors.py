"""Tries a user's job on every leaf, and under every parent that creates queues."""

from dataclasses import replace

from queueconf.core.protocols.lookups import MOST_TRIED, Access, Door, Reach
from queueconf.core.results.traces import JobStatus, Outcome, Step, StepResult, cause_in
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Spec
from queueconf.schedulers.yarn.resolve.access import ACLS_ON
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.table import Kind
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate import access
from queueconf.schedulers.yarn.simulate.running import busy
from queueconf.schedulers.yarn.simulate.simulation import YarnSimulation, place
from queueconf.schedulers.yarn.simulate.trace import Rejected, Trace

# Stands for the name of a queue that does not exist yet.
ANY_NAME = "NAME"


def access_of(shared: YarnTree, job: Submission, prefer: str) -> Access:
    doors = {each.path: _by_acls(each, job) for each in shared.walk() if each.is_leaf or each.creates_queues}
    admitted = [door for door in doors.values() if door.reach is Reach.UNTRIED]
    chosen = sorted(admitted, key=lambda door: prefer not in door.path.lower())[:MOST_TRIED]
    trial = _Trial(shared.spec)
    landing = trial.submit(job, keep=False)
    # A new queue shrinks its siblings and all below them, so the leaves go first, and then the deeper parents.
    for door in sorted(chosen, key=lambda door: (door.creates, -len(door.path))):
        doors[door.path] = trial.tried(door, job)
    if landing.placed and not landing.result.surely_fails:
        path = landing.created[0].rpartition(".")[0] if landing.created else landing.placed
        if path in doors and doors[path].reach in (Reach.BLOCKED, Reach.DENIED):
            doors[path] = _by_rule(doors[path], landing)
    enabled = shared.settings.value(ACLS_ON)
    unguarded = None if enabled.value else _permission(shared, shared.root.path, job)
    return Access(list(doors.values()), landing, unguarded, enabled.assumed)


def _by_acls(queue: YarnQueue, job: Submission) -> Door:
    creates = not queue.is_leaf
    path = f"{queue.path}.{ANY_NAME}" if creates and queue.tree.release.goes_by_path else queue.path
    permission = _permission(queue.tree, path, job)
    reach = Reach.DENIED if permission.verdict is StepResult.REJECTED else Reach.UNTRIED
    return Door(queue.path, creates, reach, permission)


def _by_rule(door: Door, landing: Outcome) -> Door:
    rule = next((step for step in reversed(landing.trace) if step.verdict is StepResult.MATCHED), None)
    permission = next((step for step in landing.trace if step.verdict is StepResult.ALLOWED), door.permission)
    detail = f"a job that names no queue goes to {landing.placed}"
    obstacle = Step(StepResult.NOTED, "Only through a rule", detail, rule.address if rule else None)
    reach = Reach.BY_RULE if landing.result.is_sure else Reach.UNSURE
    return replace(door, reach=reach, permission=permission, obstacle=obstacle)


def _permission(tree: YarnTree, path: str, job: Submission) -> Step:
    trace = Trace(tree)
    try:
        access.check_acls(tree, path, job, trace)
    except Rejected:
        return cause_in(trace.steps)
    return trace.steps[0] if trace.steps else Step(StepResult.NOTED, "No ACL is reached")


class _Trial:
    """One simulation serves every try, since each application is finished at once."""

    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self._start()

    def _start(self) -> None:
        self.tree = busy(self._spec)
        self._simulation = YarnSimulation(self.tree)
        self._submitted = 0

    def submit(self, job: Submission, *, keep: bool) -> Outcome:
        """With `keep`, any queue that is created stays."""
        outcome = self._simulation.submit(job)
        self._submitted += 1
        if outcome.created and not keep:
            self._start()
        elif outcome.placed:
            self._simulation.finish(self._submitted)
        return outcome

    def tried(self, door: Door, job: Submission) -> Door:
        # Each new queue has a name of its own, so that no short name becomes ambiguous.
        queue, name = self.tree.find(door.path), f"unnamed{self._submitted}queue"
        assert queue
        job = job.model_copy(update={"queue": f"{door.path}.{name}" if door.creates else door.path})
        reach, obstacle = Reach.BLOCKED, self._diversion(queue, job)
        if obstacle is None:
            outcome = self.submit(job, keep=door.creates)
            result = outcome.result
            if not result.is_sure:
                reach = Reach.UNSURE
            elif result.queue == job.queue:
                reach = Reach.NEVER_STARTS if result.status is JobStatus.NEVER_STARTS else Reach.OPEN
            if reach is not Reach.OPEN or result.status is JobStatus.WAITING:
                obstacle = outcome.cause
        elif doubt := self._doubt(job):
            reach, obstacle = Reach.UNSURE, doubt
        return replace(door, reach=reach, obstacle=obstacle and _anonymous(obstacle, name))

    def _doubt(self, job: Submission) -> Step | None:
        trace = Trace(self.tree)
        self._simulation.note_unknowns(job, trace)
        return next(iter(trace.open_doubts), None)

    def _diversion(self, queue: YarnQueue, job: Submission) -> Step | None:
        """Asks the rules alone, since submitting would create the queue that they name."""
        tree, trace = self.tree, Trace(self.tree)
        try:
            target = place(tree, job, trace)
        except Rejected:
            last = trace.steps[-1]
            return replace(
                last, text="A rule rejects the job", detail="; ".join(filter(None, (last.text, last.detail)))
            )
        if target is None:
            if queue.kind is Kind.MANAGED:
                return Step(StepResult.REJECTED, "Only a placement rule can send a job to a v1 leaf")
            return None
        if target.path == job.queue or (queue.is_leaf and queue in (tree.named(target.path), tree.named(target.leaf))):
            return None
        return replace(trace.steps[-1], text=f"A rule sends the job to {target.path}", detail=trace.steps[-1].text)


def _anonymous(step: Step, name: str) -> Step:
    return replace(step, text=step.text.replace(name, ANY_NAME), detail=step.detail.replace(name, ANY_NAME))
