"""Tries a user's job on every leaf, and under every parent that creates queues."""

from dataclasses import replace

from queueconf.core.protocols.lookups import MOST_TRIED, AccessStatus, QueueAccess, UserAccess
from queueconf.core.results.traces import JobOutcome, JobStatus, StepResult, TraceStep, deciding_step
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Spec
from queueconf.schedulers.yarn.resolve.acls import ACL_ENABLE
from queueconf.schedulers.yarn.resolve.property_row import QueueKind
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.running_trees import busy_tree
from queueconf.schedulers.yarn.simulate import access
from queueconf.schedulers.yarn.simulate.simulation import YarnSimulation, place
from queueconf.schedulers.yarn.simulate.trace import Rejected, Trace

# Stands for the name of a queue that does not exist yet.
ANY_NAME = "NAME"


def find_queue_access(shared: YarnTree, job: Submission, prefer: str) -> UserAccess:
    queue_accesses = {each.path: _by_acls(each, job) for each in shared.walk() if each.is_leaf or each.creates_queues}
    admitted = [door for door in queue_accesses.values() if door.status is AccessStatus.UNTRIED]
    chosen = sorted(admitted, key=lambda door: prefer not in door.path.lower())[:MOST_TRIED]
    trial = _Trial(shared.spec)
    default_outcome = trial.submit(job, keep=False)
    # A new queue shrinks its siblings and all below them, so the leaves go first, and then the deeper parents.
    for door in sorted(chosen, key=lambda door: (door.creates, -len(door.path))):
        queue_accesses[door.path] = trial.tried(door, job)
    if default_outcome.placed and not default_outcome.result.surely_fails:
        path = default_outcome.created[0].rpartition(".")[0] if default_outcome.created else default_outcome.placed
        if path in queue_accesses and queue_accesses[path].status in (AccessStatus.BLOCKED, AccessStatus.DENIED):
            queue_accesses[path] = _by_rule(queue_accesses[path], default_outcome)
    enabled = shared.settings.value(ACL_ENABLE)
    acls_off = None if enabled.value else _permission(shared, shared.root.path, job)
    return UserAccess(list(queue_accesses.values()), default_outcome, acls_off, enabled.assumed)


def _by_acls(queue: YarnQueue, job: Submission) -> QueueAccess:
    creates = not queue.is_leaf
    path = f"{queue.path}.{ANY_NAME}" if creates and queue.tree.release.identifies_queues_by_path else queue.path
    permission = _permission(queue.tree, path, job)
    status = AccessStatus.DENIED if permission.result is StepResult.REJECTED else AccessStatus.UNTRIED
    return QueueAccess(queue.path, creates, status, permission)


def _by_rule(door: QueueAccess, default_outcome: JobOutcome) -> QueueAccess:
    rule = next((step for step in reversed(default_outcome.trace) if step.result is StepResult.MATCHED), None)
    permission = next((step for step in default_outcome.trace if step.result is StepResult.ALLOWED), door.permission)
    detail = f"a job that names no queue goes to {default_outcome.placed}"
    obstacle = TraceStep(StepResult.NOTED, "Only through a rule", detail, rule.address if rule else None)
    status = AccessStatus.BY_RULE if default_outcome.result.is_sure else AccessStatus.UNSURE
    return replace(door, status=status, permission=permission, obstacle=obstacle)


def _permission(tree: YarnTree, path: str, job: Submission) -> TraceStep:
    trace = Trace(tree)
    try:
        access.check_acls(tree, path, job, trace)
    except Rejected:
        return deciding_step(trace.steps)
    return trace.steps[0] if trace.steps else TraceStep(StepResult.NOTED, "No ACL is reached")


class _Trial:
    """One simulation serves every try, since each application is finished at once."""

    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self._start()

    def _start(self) -> None:
        self.tree = busy_tree(self._spec)
        self._simulation = YarnSimulation(self.tree)
        self._submitted = 0

    def submit(self, job: Submission, *, keep: bool) -> JobOutcome:
        """With `keep`, any queue that is created stays."""
        outcome = self._simulation.submit(job)
        self._submitted += 1
        if outcome.created and not keep:
            self._start()
        elif outcome.placed:
            self._simulation.finish(self._submitted)
        return outcome

    def tried(self, door: QueueAccess, job: Submission) -> QueueAccess:
        # Each new queue has a name of its own, so that no short name becomes ambiguous.
        queue, name = self.tree.find(door.path), f"unnamed{self._submitted}queue"
        assert queue
        job = job.model_copy(update={"queue": f"{door.path}.{name}" if door.creates else door.path})
        status, obstacle = AccessStatus.BLOCKED, self._diversion(queue, job)
        if obstacle is None:
            outcome = self.submit(job, keep=door.creates)
            result = outcome.result
            if not result.is_sure:
                status = AccessStatus.UNSURE
            elif result.queue == job.queue:
                status = AccessStatus.NEVER_STARTS if result.status is JobStatus.NEVER_STARTS else AccessStatus.OPEN
            if status is not AccessStatus.OPEN or result.status is JobStatus.WAITING:
                obstacle = outcome.cause
        elif doubt := self._doubt(job):
            status, obstacle = AccessStatus.UNSURE, doubt
        return replace(door, status=status, obstacle=obstacle and _anonymous(obstacle, name))

    def _doubt(self, job: Submission) -> TraceStep | None:
        trace = Trace(self.tree)
        self._simulation.note_placement_doubts(job, trace)
        return next(iter(trace.open_doubts), None)

    def _diversion(self, queue: YarnQueue, job: Submission) -> TraceStep | None:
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
            if queue.kind is QueueKind.MANAGED:
                return TraceStep(StepResult.REJECTED, "Only a placement rule can send a job to a v1 leaf")
            return None
        if target.path == job.queue or (queue.is_leaf and queue in (tree.named(target.path), tree.named(target.leaf))):
            return None
        return replace(trace.steps[-1], text=f"A rule sends the job to {target.path}", detail=trace.steps[-1].text)


def _anonymous(step: TraceStep, name: str) -> TraceStep:
    return replace(step, text=step.text.replace(name, ANY_NAME), detail=step.detail.replace(name, ANY_NAME))
