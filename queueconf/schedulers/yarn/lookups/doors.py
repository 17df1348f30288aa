"""Tries a user's job on every leaf, and under every parent that creates queues."""

from dataclasses import replace

from queueconf.core.events import Submission
from queueconf.core.lookups import Access, Door, Reach
from queueconf.core.simulation import Outcome, Step, Verdict
from queueconf.core.spec import Spec
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.table import Kind
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate import access, old_mappings, placement
from queueconf.schedulers.yarn.simulate.running import busy
from queueconf.schedulers.yarn.simulate.simulation import YarnSimulation
from queueconf.schedulers.yarn.simulate.trace import Rejected, Trace

# Stands for the name of a queue that does not exist yet.
ANY_NAME = "NAME"


def access_of(spec: Spec, user: str, groups: tuple[str, ...]) -> Access:
    job = Submission(user=user, groups=groups)
    trial = _Trial(spec)
    landing = trial.submit(job, keep=False)
    queues = list(trial.tree.walk())
    doors = {each.path: trial.leaf(each.path, job) for each in queues if each.is_leaf}
    # A new queue shrinks its siblings and all below them, so the deeper parents go first.
    parents = [each.path for each in reversed(queues) if each.creates_queues]
    doors |= {path: trial.parent(path, job) for path in parents}
    if landing.placed:
        path = landing.created[0].rpartition(".")[0] if landing.created else landing.placed
        if path in doors and doors[path].reach is not Reach.OPEN:
            doors[path] = _by_rule(doors[path], landing)
    enabled = trial.tree.settings.value(access.ACLS_ON)
    unguarded = None if enabled.value else _permission(trial.tree, trial.tree.root.path, job)
    return Access([doors[each.path] for each in queues if each.path in doors], landing, unguarded, enabled.assumed)


def _by_rule(door: Door, landing: Outcome) -> Door:
    rule = next((step for step in reversed(landing.trace) if step.verdict is Verdict.MATCHED), None)
    permission = next((step for step in landing.trace if step.verdict is Verdict.ALLOWED), door.permission)
    detail = f"a job that names no queue goes to {landing.placed}"
    obstacle = Step(Verdict.NOTED, "Only through a rule", detail, rule.address if rule else None)
    return replace(door, reach=Reach.BY_RULE, permission=permission, obstacle=obstacle)


def _permission(tree: YarnTree, path: str, job: Submission) -> Step:
    trace = Trace(tree)
    try:
        access.check_acls(tree, path, job, trace)
    except Rejected:
        return trace.steps[-1]
    return trace.steps[-1] if trace.steps else Step(Verdict.NOTED, "No ACL is reached")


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

    def leaf(self, path: str, job: Submission) -> Door:
        return self._door(path, path, job)

    def parent(self, path: str, job: Submission) -> Door:
        # A name of its own, so that no short name becomes ambiguous.
        name = f"unnamed{self._submitted}queue"
        door = self._door(path, f"{path}.{name}", job)
        obstacle = door.obstacle and _anonymous(door.obstacle, name)
        return replace(door, permission=_anonymous(door.permission, name), obstacle=obstacle)

    def _door(self, path: str, wanted: str, job: Submission) -> Door:
        queue, creates = self.tree.find(path), path != wanted
        assert queue
        permission = _permission(self.tree, wanted if self.tree.release.goes_by_path else path, job)
        if permission.verdict is Verdict.REJECTED:
            return Door(path, creates, Reach.DENIED, permission)
        job = job.model_copy(update={"queue": wanted})
        if diversion := self._diversion(queue, job):
            return Door(path, creates, Reach.BLOCKED, permission, diversion)
        outcome = self.submit(job, keep=creates)
        last = outcome.trace[-1]
        if outcome.placed == wanted:
            return Door(path, creates, Reach.OPEN, permission, last if outcome.waits else None)
        return Door(path, creates, Reach.BLOCKED, permission, last)

    def _diversion(self, queue: YarnQueue, job: Submission) -> Step | None:
        """Asks the rules alone, since submitting would create the queue that they name."""
        tree, trace = self.tree, Trace(self.tree)
        try:
            target = (placement.place if tree.release.has_rule_engine else old_mappings.place)(tree, job, trace)
        except Rejected:
            last = trace.steps[-1]
            return replace(
                last, text="A rule rejects the job", detail="; ".join(filter(None, (last.text, last.detail)))
            )
        if target is None:
            if queue.kind is Kind.MANAGED:
                return Step(Verdict.REJECTED, "Only a placement rule can send a job to a v1 leaf")
            return None
        if target.path == job.queue or (queue.is_leaf and queue in (tree.named(target.path), tree.named(target.leaf))):
            return None
        return replace(trace.steps[-1], text=f"A rule sends the job to {target.path}", detail=trace.steps[-1].text)


def _anonymous(step: Step, name: str) -> Step:
    address = None if step.address and name in step.address.queue + step.address.name else step.address
    return Step(step.verdict, step.text.replace(name, ANY_NAME), step.detail.replace(name, ANY_NAME), address)
