"""Finds where a user may submit, by trying a job in every leaf and under every parent that creates queues."""

from dataclasses import replace

from queueconf.core.protocols.lookups import MOST_TRIED, AccessStatus, QueueAccess, UserAccess
from queueconf.core.results.traces import JobOutcome, JobStatus, StepResult, TraceStep, deciding_step
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Spec
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.property_row import QueueKind
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.running_trees import busy_tree
from queueconf.schedulers.yarn.simulate import access
from queueconf.schedulers.yarn.simulate.simulation import YarnSimulation, place
from queueconf.schedulers.yarn.simulate.trace import Rejected, Trace

# Stands for the name of a queue that does not exist yet.
ANY_NAME = "NAME"


def find_queue_access(tree: YarnTree, job: Submission, prefer: str) -> UserAccess:
    candidates = {
        queue.path: _access_by_acls(queue, job) for queue in tree.walk() if queue.is_leaf or queue.creates_queues
    }
    admitted = [candidate for candidate in candidates.values() if candidate.status is AccessStatus.UNTRIED]
    chosen = sorted(admitted, key=lambda candidate: prefer not in candidate.path.lower())[:MOST_TRIED]
    trial = _TrialSimulation(tree.spec)
    default_outcome = trial.submit(job, keep=False)
    # A new queue shrinks its siblings and all below them, so the leaves go first, and then the deeper parents.
    for candidate in sorted(chosen, key=lambda candidate: (candidate.creates, -len(candidate.path))):
        candidates[candidate.path] = trial.try_queue(candidate, job)
    if default_outcome.placed and not default_outcome.result.surely_fails:
        path = default_outcome.created[0].rpartition(".")[0] if default_outcome.created else default_outcome.placed
        if path in candidates and candidates[path].status in (AccessStatus.BLOCKED, AccessStatus.DENIED):
            candidates[path] = _access_by_rule(candidates[path], default_outcome)
    enabled = tree.settings.value(keys.ACL_ENABLE)
    acls_off = None if enabled.value else _acl_verdict(tree, tree.root.path, job)
    return UserAccess(list(candidates.values()), default_outcome, acls_off, enabled.assumed)


def _access_by_acls(queue: YarnQueue, job: Submission) -> QueueAccess:
    creates = not queue.is_leaf
    path = f"{queue.path}.{ANY_NAME}" if creates and queue.tree.release.identifies_queues_by_path else queue.path
    permission = _acl_verdict(queue.tree, path, job)
    status = AccessStatus.DENIED if permission.result is StepResult.REJECTED else AccessStatus.UNTRIED
    return QueueAccess(queue.path, creates, status, permission)


def _access_by_rule(candidate: QueueAccess, outcome: JobOutcome) -> QueueAccess:
    rule = next((step for step in reversed(outcome.trace) if step.result is StepResult.MATCHED), None)
    permission = next((step for step in outcome.trace if step.result is StepResult.ALLOWED), candidate.permission)
    detail = f"a job that names no queue goes to {outcome.placed}"
    obstacle = TraceStep(StepResult.NOTED, "Only through a rule", detail, rule.address if rule else None)
    status = AccessStatus.BY_RULE if outcome.result.is_sure else AccessStatus.UNSURE
    return replace(candidate, status=status, permission=permission, obstacle=obstacle)


def _acl_verdict(tree: YarnTree, path: str, job: Submission) -> TraceStep:
    trace = Trace(tree)
    try:
        access.check_acls(tree, path, job, trace)
    except Rejected:
        return deciding_step(trace.steps)
    return trace.steps[0] if trace.steps else TraceStep(StepResult.NOTED, "No ACL is reached")


class _TrialSimulation:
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

    def try_queue(self, candidate: QueueAccess, job: Submission) -> QueueAccess:
        # Each new queue has a name of its own, so that no short name becomes ambiguous.
        queue, name = self.tree.find(candidate.path), f"unnamed{self._submitted}queue"
        assert queue
        job = job.model_copy(update={"queue": f"{candidate.path}.{name}" if candidate.creates else candidate.path})
        status, obstacle = AccessStatus.BLOCKED, self._diversion(queue, job)
        if obstacle is None:
            outcome = self.submit(job, keep=candidate.creates)
            result = outcome.result
            if not result.is_sure:
                status = AccessStatus.UNSURE
            elif result.queue == job.queue:
                status = AccessStatus.NEVER_STARTS if result.status is JobStatus.NEVER_STARTS else AccessStatus.OPEN
            if status is not AccessStatus.OPEN or result.status is JobStatus.WAITING:
                obstacle = outcome.cause
        else:
            trace = Trace(self.tree)
            self._simulation.note_placement_doubts(job, trace)
            if doubt := next(iter(trace.open_doubts), None):
                status, obstacle = AccessStatus.UNSURE, doubt
        if obstacle:
            text, detail = obstacle.text.replace(name, ANY_NAME), obstacle.detail.replace(name, ANY_NAME)
            obstacle = replace(obstacle, text=text, detail=detail)
        return replace(candidate, status=status, obstacle=obstacle)

    def _diversion(self, queue: YarnQueue, job: Submission) -> TraceStep | None:
        """Returns the step at which the rules keep the job from the queue, or None.

        It runs only the rules, since submitting would create the queue that they name.
        """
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
