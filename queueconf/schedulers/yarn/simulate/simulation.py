"""Simulates a ResourceManager that takes events in order: submissions, finished applications and passing time.

An accepted application counts towards its limits until it is finished.
"""

import contextlib
from dataclasses import replace
from typing import Generic

from queueconf.core.results.findings import Finding
from queueconf.core.results.traces import EventOutcome, JobOutcome, JobResult, JobStatus, StepResult
from queueconf.core.spec.events import Submission
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.check import uncertainty
from queueconf.schedulers.yarn.resolve import special_lookups, targets
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import AnyTree, YarnTree
from queueconf.schedulers.yarn.simulate import access, caveats, placement, placement_3_3, queue_creation, unsure_queues
from queueconf.schedulers.yarn.simulate.applications import (
    MAX_APPS,
    MAX_APPS_PER_USER,
    SIZE_MARGIN,
    Application,
    ApplicationTracker,
)
from queueconf.schedulers.yarn.simulate.containers import Container, ContainerChecker
from queueconf.schedulers.yarn.simulate.queue_expiry import ExpiryMonitor, IdleLeafTracker
from queueconf.schedulers.yarn.simulate.trace import Rejected, Trace, with_ancestors


def place(tree: YarnTree, job: Submission, trace: Trace) -> targets.Target | None:
    """Runs the placement rules of the tree's Hadoop version. Returns None if no rule chose a queue."""
    if tree.release.has_rule_engine:
        return placement.place(tree, job, trace)
    return placement_3_3.place(tree, job, trace)


def _destination_path(tree: YarnTree, name: str, target: targets.Target | None) -> str:
    """Returns the full path of the queue that a job is heading for, or "" if not even its first segment exists."""
    if queue := tree.named(name):
        return queue.path
    try:
        return targets.full_path(tree, targets.trim_path(target.path if target else name))
    except targets.UnusableTarget:
        return ""


def _job_result(application: Application | None, trace: Trace) -> JobResult:
    if application:
        return JobResult(application.status, application.leaf.path, application.container.label or "")
    return JobResult(JobStatus.FATAL if trace.steps[-1].result is StepResult.FATAL else JobStatus.REJECTED)


class YarnSimulation(Generic[AnyTree]):
    """A simulation adds queues and applications to its `tree`, so never share that."""

    def __init__(self, tree: AnyTree) -> None:
        self.tree = tree
        self._why_unsure = uncertainty.why_unsure(tree, "")
        self._groups: dict[str, tuple[str, ...]] = {}
        self.applications = ApplicationTracker(tree)
        self._containers = ContainerChecker(tree)
        self._expiry = ExpiryMonitor(tree)
        self._variables = caveats.UnknownVariables(tree)
        self._unsure_queues = unsure_queues.UnsureQueues(tree)
        self._idle_leaves = IdleLeafTracker(tree, self._unsure_queues)
        # By path, what may have kept YARN from building a queue. That puts each job in it in doubt.
        self._possible_refusals: dict[str, list[Finding]] = {}
        self._time_caveats = caveats.TimeCaveats(tree, self.applications)
        # One entry for each submission so far.
        self._was_accepted: list[bool] = []
        self._now = 0
        # Set once YARN has miscounted a user. Whether it then crashes depends on the AM limit, which is not modelled.
        self.may_crash = False

    def submit(self, submission: Submission) -> JobOutcome:
        self._groups[submission.user] = submission.groups
        trace, accepted = Trace(self.tree), None
        with contextlib.suppress(Rejected):
            accepted = self._submit(submission, trace)
        self._was_accepted.append(accepted is not None)
        self._expiry.watch(trace.new_queues)
        if deciding := self._unsure_queues.find_deciding_queue(submission, trace.destination, accepted):
            trace.doubt_before_result(f"It depends on whether {deciding[0]} exists", deciding[1])
        result = _job_result(accepted, trace)
        possibilities = None
        if trace.possible_rejections and not trace.open_doubts:
            possibilities = (result, JobResult(JobStatus.REJECTED))
        if trace.possible_rejections or trace.open_doubts:
            result = result._replace(is_sure=False)
            if accepted:
                trace.steps[-1] = replace(trace.steps[-1], text=f"On these assumptions it lands in {result.queue}")
        self._remember(submission, result, trace)
        waits = accepted is not None and accepted.waits
        return JobOutcome(submission, result, tuple(trace.created), tuple(trace.steps), waits, possibilities)

    def _remember(self, job: Submission, result: JobResult, trace: Trace) -> None:
        """Records which queues and counts this job leaves sure or unsure for later ones."""
        number, path = len(self._was_accepted), result.queue or trace.destination
        self._possible_refusals |= {queue.path: trace.possible_refusals for queue in trace.new_queues}
        if result.queue or not result.is_sure:
            self._idle_leaves.used(path)
        if not result.is_sure:
            nearest = next(filter(None, map(self.tree.find, with_ancestors(path))), self.tree.root)
            self.applications.note_unsure(number, job.user, path or keys.ROOT)
            if path and (nearest.dynamic or nearest.creates_queues):
                self._unsure_queues.add(path, f"the result of submission {number} is not sure")
        elif result.queue:
            for sure_path in with_ancestors(path):
                self._unsure_queues.settle(sure_path)
        if not result.queue:
            for queue in trace.new_queues:
                self._idle_leaves.watch(queue, self._now)
        if trace.new_queues and trace.may_end_earlier:
            self._unsure_queues.add(
                trace.new_queues[-1].path, f"submission {number} may have been rejected before creating it"
            )

    def finish(self, number: int) -> EventOutcome:
        trace = Trace(self.tree)
        self.applications.forget_unsure(number)
        if application := self.applications.unfinished.get(number):
            text = f"The application of submission {number} finishes in {application.leaf.path}"
            trace.add(StepResult.FINISHED, text, "it was still waiting" if application.waits else "")
            if self.applications.miscounts_user(application):
                self._why_unsure = (
                    f"YARN miscounts the applications of {application.user}, which can bring it down later"
                )
                trace.doubt(f"The next steps may not hold, since {self._why_unsure}")
                self.may_crash = True
            for started in self.applications.finish(application):
                text = f"The application of submission {started.number} now runs in {started.leaf.path}"
                trace.add(StepResult.ALLOWED, text, f"of those that waited, {started.user}'s was the oldest that could")
            self._expiry.watch([application.leaf])
            self._idle_leaves.watch(application.leaf, self._now)
        else:
            why = "it has not been made"
            if 0 < number <= len(self._was_accepted):
                why = "it has finished already" if self._was_accepted[number - 1] else "it was rejected"
            trace.add(StepResult.SKIPPED, f"Submission {number} has no application to finish", why)
        return EventOutcome((), tuple(trace.steps))

    def wait(self, seconds: int) -> EventOutcome:
        trace, start = Trace(self.tree), self._now
        self._now += seconds
        trace.add(StepResult.NOTED, f"Time passes from second {start:,} to second {self._now:,}")
        removed = self._expiry.run(start, self._now, trace)
        self._idle_leaves.pass_until(self._now)
        self._time_caveats.note(self._now, trace)
        return EventOutcome(tuple(removed), tuple(trace.steps))

    def note_placement_doubts(self, job: Submission, trace: Trace) -> None:
        """Notes the missing input that puts in doubt even where the rules send the job."""
        if self._why_unsure:
            trace.doubt(f"These steps may not hold, since {self._why_unsure}")
        else:
            self._variables.note("", trace)
        caveats.doubt_unmodelled_settings(self.tree, job, trace)

    def _submit(self, job: Submission, trace: Trace) -> Application:
        """Takes a job through the ResourceManager's steps in order. Raises Rejected at the step that turns it away."""
        tree, by_path = self.tree, self.tree.release.identifies_queues_by_path
        requested = job.queue or placement.DEFAULT_QUEUE
        self.note_placement_doubts(job, trace)
        target = place(tree, self._placed_as(job, trace), trace)
        if target is None:
            trace.add(
                StepResult.NOTED, f"It goes to the requested queue, {requested}", "" if job.queue else "none was named"
            )
        # The name that the application carries from here on. Before 3.4 that is all that the scheduler looks up.
        carried = requested
        if target and target.leaf.lower() != requested.lower():
            carried = target.path if by_path else target.leaf
        name = target.path if target and by_path else carried
        trace.destination = _destination_path(tree, name, target)
        if trace.destination:
            for path in with_ancestors(trace.destination):
                self._variables.note(path, trace)
        existing = tree.named(carried)
        container = self._containers.check(existing, job, trace)
        if existing:
            access.check_priority(existing, job, trace)
        if by_path:
            access.check_acls(tree, name, job, trace)
        elif acl_queue := existing or (tree.named(target.parent) if target else None):
            access.check_acls(tree, acl_queue.path, job, trace)
        if not tree.release.creates_queue_before_checks:
            self._check_room(trace)
        self._unsure_queues.note_room(trace.destination, trace)
        leaf = self._find_or_create_leaf(name, target, trace)
        for queue in leaf.lineage():
            if queue not in trace.new_queues:
                for refusal in self._possible_refusals.get(queue.path, ()):
                    queue_creation.note_possible_refusal(refusal, trace)
        self._check_room(trace)
        application = self._admit(leaf, name, job.user, container, trace)
        if container.label is None and tree.named(name) is None:
            # To get its default label YARN looks the queue up again, by the name that the application carries.
            self.applications.remove(application)
            trace.steps.pop()
            why = targets.why_not_found(tree, name) if tree.is_ambiguous(name) else f"only {leaf.path} names it"
            trace.reject(f"YARN does not find {name} after creating it", why)
        return application

    def _check_room(self, trace: Trace) -> None:
        if special_lookups.has_invalid_value(self.tree.settings.value(MAX_APPS)):
            trace.crash("The scheduler-wide maximum-applications is not a number.", keys.PREFIX + MAX_APPS)
        root, limit = self.tree.root, self.tree.get(MAX_APPS)
        self.applications.doubt_count(root, root.applications, limit, trace)
        if root.applications >= limit:
            trace.reject("The cluster is full", f"it allows {limit:,} applications", keys.PREFIX + MAX_APPS)

    def _placed_as(self, job: Submission, trace: Trace) -> Submission:
        """Returns the submission that the rules see. A trusted submitter's userid= tag makes them run for that user."""
        tree, switch = self.tree, keys.TAG_PLACEMENT + "enable"
        if tree.rules.rules and any(tag.lower().startswith("userid=") for tag in job.tags):
            caveats.doubt_tag_placement(tree, job, trace)
        if not tree.get(switch) or job.user not in (tree.get(keys.TAG_PLACEMENT + "username.whitelist") or ()):
            return job
        tags = sorted(tag.lower() if tree.get(keys.TAG_PLACEMENT + "force-lowercase") else tag for tag in job.tags)
        user = next(
            (parts[1] for tag in tags if len(parts := java.split(tag, "=")) == 2 and parts[0] == "userid"), None
        )
        if user is None:
            return job
        other = job.model_copy(update={"user": user, "groups": self._groups.get(user, ())})
        text, trial = f"The tag names the user {user}", Trace(tree)
        try:
            target = place(tree, other, trial)
        except Rejected:
            trace.reject(text, f"a rule rejects that user: {trial.steps[-1].text}")
        path = target.path if target else ""
        acls = (found.acl for found in access.existing_acls(tree, path) if found.name == keys.SUBMIT_ACL)
        if not any(acl.admits(job.user, job.groups) for acl in acls):
            why = f"{job.user} may not submit to {path}" if path else "no rule places that user"
            trace.add(StepResult.SKIPPED, text, why, switch)
            return job
        groups = "with the groups of their last submission" if user in self._groups else "assuming they have no groups"
        trace.add(StepResult.MATCHED, text, f"the rules run for that user, {groups}", switch)
        return other

    def _find_or_create_leaf(self, name: str, target: targets.Target | None, trace: Trace) -> YarnQueue:
        tree = self.tree
        if (queue := tree.named(name)) and queue.is_plan:
            name += "-default"
            queue = tree.named(name)
        if queue is None:
            queue = self._create_leaf(name, target, trace)
        elif target and target.parent and queue.parent and queue.parent is not tree.named(target.parent):
            text = f"YARN looks up only the leaf's name, and finds {queue.path}"
            if queue.is_v1_leaf:
                trace.reject(text, "that is a v1 leaf of another parent")
            if not queue.is_reservation:
                trace.add(StepResult.NOTED, text)
        if not queue.is_leaf:
            trace.reject(f"{queue.path} is not a leaf", "only leaves take applications")
        if queue.is_v1_leaf and target is None:
            trace.reject(f"{queue.path} cannot be requested", "only a placement rule can send a job to a v1 leaf")
        return queue

    def _create_leaf(self, name: str, target: targets.Target | None, trace: Trace) -> YarnQueue:
        tree = self.tree
        if target is None and tree.release.identifies_queues_by_path and not targets.has_empty_part(name):
            target = targets.Target.of(name)
        if target is None or not target.parent:
            trace.reject("No queue can take it", targets.why_not_found(tree, name))
        queue = queue_creation.create_queue(tree, target, trace)
        if tree.named(name) is None and tree.release.creates_queue_before_checks:
            queue = queue_creation.create_queue(tree, target, trace)
        return queue

    def _admit(self, leaf: YarnQueue, name: str, user: str, container: Container, trace: Trace) -> Application:
        for queue in leaf.lineage():
            if queue.name == name and not (queue is leaf or leaf.is_reservation):
                trace.reject(
                    f"{queue.path} is not a leaf", f"only leaves take applications, and it too is called {name}"
                )
            if queue.stopped:
                detail = "as the saved reply has it" if queue.live_state else ""
                trace.reject(f"{queue.path} is stopped", detail, queue.deciding_key("state"))
            if queue is leaf:
                if leaf.applications >= leaf.get(MAX_APPS_PER_USER) // SIZE_MARGIN and not leaf.has_own(MAX_APPS):
                    self._unsure_queues.note_shares(leaf, trace)
                self.applications.check_room(leaf, user, trace)
        application = Application(len(self._was_accepted) + 1, user, leaf, self._containers.fit(container, leaf, trace))
        self.applications.add(application, trace)
        self._expiry.last_submission[leaf] = self._now
        self._time_caveats.accepted(application, self._now)
        return application
