"""Submits the smallest possible job to an idle leaf, with the simulator's code, and reports what stops it."""

import math
from enum import Enum, auto
from typing import NamedTuple

from queueconf.core.results.provenance import Source
from queueconf.core.results.traces import JobStatus, TraceStep
from queueconf.core.spec.events import Submission
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.applications import Application, ApplicationTracker, user_parallel_limit
from queueconf.schedulers.yarn.simulate.container_fit import ContainerObstacle, missing_label_obstacle
from queueconf.schedulers.yarn.simulate.containers import DEFAULT_LABEL, Container, ContainerChecker
from queueconf.schedulers.yarn.simulate.trace import Rejected, Trace
from queueconf.schedulers.yarn.values.acl import Acl

APPLICATIONS, PARALLEL = "maximum-applications", "max-parallel-apps"


class JobStage(Enum):
    """The stages at which a job can be stopped, in the order in which it meets them."""

    REQUEST = auto()
    ACCESS = auto()
    APPLICATION_LIMIT = auto()
    PARALLEL_LIMIT = auto()
    ALLOCATION = auto()


class JobObstacle(NamedTuple):
    """What keeps every job from running in a leaf."""

    stage: JobStage
    # Why the job stops, as a clause, and the key to change.
    cause: str
    key: str
    # The partition that the job was bound for.
    label: str = ""
    # A clause such as ", if …", when the obstacle depends on a site key that was not supplied.
    condition: str = ""
    # Whether an application limit is the one for each user, and not the leaf's own.
    is_per_user: bool = False


class JobProbe:
    """Tries jobs on one tree, and leaves no application behind."""

    def __init__(self, tree: YarnTree) -> None:
        self._tree = tree
        self._containers = ContainerChecker(tree)
        self._applications = ApplicationTracker(tree)
        self._job = Submission(user=_least_limited_user(tree))
        self._labels_on_nodes = {group.label for group in tree.spec.nodes if group.count}
        unmodelled = tree.settings.unmodelled_keys()
        self._checks_acls = (
            tree.get(keys.ACL_ENABLE) and keys.AUTHORIZER not in unmodelled and not _admits_someone(tree.root)
        )
        self._knows_labels = unmodelled.keys() <= {keys.AUTHORIZER}

    def obstacle(self, leaf: YarnQueue, label: str = "") -> JobObstacle | None:
        """Returns None if a job can run. With no label it gets the leaf's default. The leaf's state is ignored."""
        trace = Trace(self._tree)
        if label and self._tree.spec.nodes and label not in self._labels_on_nodes:
            # Its nodes may only have been left out, but a key that is missing is missing on any nodes.
            return _missing_label_capacity(leaf, label)
        job = self._job.model_copy(update={"label": label}) if label else self._job
        try:
            container = self._containers.check(leaf, job, trace)
        except Rejected:
            step = trace.steps[-1]
            cause = f"{step.text[0].lower()}{step.text[1:]} ({step.detail})"
            return JobObstacle(JobStage.REQUEST, cause, _key_of(step), label or leaf.get(DEFAULT_LABEL) or "")
        if self._checks_acls and not _admits_someone(leaf):
            cause = "no ACL, on the queue or above it, lets anyone submit"
            condition = ""
            if not self._tree.config.knows(keys.AUTHORIZER):
                condition = f", if {keys.SITE_FILE} names no other authorizer"
            return JobObstacle(JobStage.ACCESS, cause, leaf.key(keys.SUBMIT_ACL), condition=condition)
        return self._application_limit(leaf, trace) or self._after_acceptance(leaf, container, trace)

    def _application_limit(self, leaf: YarnQueue, trace: Trace) -> JobObstacle | None:
        if (most := self._tree.get(APPLICATIONS)) <= 0:
            cause = f"the cluster's application limit is {most}"
            return JobObstacle(JobStage.APPLICATION_LIMIT, cause, keys.key_for(APPLICATIONS))
        try:
            self._applications.check_room(leaf, self._job.user, trace)
        except Rejected:
            # The limit may follow from the assumed size of the cluster.
            if trace.open_doubts and one_users_fraction(leaf) > 0:
                return None
            whose, limit = "its", leaf.value(APPLICATIONS)
            if is_per_user := limit.value > 0:
                whose, limit = "each user's", leaf.value(APPLICATIONS + "-per-user")
            cause = f"{whose} application limit is {limit.value}"
            if limit.source is Source.DERIVED:
                cause = f"{whose} application limit comes to {limit.value} ({limit.note})"
            return JobObstacle(JobStage.APPLICATION_LIMIT, cause, leaf.key(APPLICATIONS), is_per_user=is_per_user)
        return None

    def _after_acceptance(self, leaf: YarnQueue, asked: Container, trace: Trace) -> JobObstacle | None:
        container = self._containers.fit(asked, leaf, trace)
        application = Application(1, self._job.user, leaf, container)
        try:
            self._applications.add(application, trace)
        except Rejected:
            cause = f"a user's {PARALLEL} is not a whole number, so the first job brings the ResourceManager down"
            return JobObstacle(JobStage.PARALLEL_LIMIT, cause, _key_of(trace.steps[-1]))
        self._applications.remove(application)
        if container.obstacle:
            # A site key may send the job to another partition than the one that it asks for.
            is_sure = asked.label or self._knows_labels
            return _allocation_obstacle(container.obstacle, container.label or "") if is_sure else None
        if application.status is JobStatus.NEVER_STARTS:
            key = _key_of(trace.steps[-1])
            cause = f"{key.removeprefix(keys.PREFIX)} is {self._tree.text(key).strip()}, so each waits for ever"
            return JobObstacle(JobStage.PARALLEL_LIMIT, cause, key)
        return None


def user_limit_factor(tree: YarnTree, factor: float) -> float:
    """Returns infinity for -1, in the releases where that means no limit."""
    return math.inf if factor == -1 and tree.release.has_unlimited_factor else factor


def one_users_fraction(leaf: YarnQueue) -> float:
    """Returns the fraction of the leaf's application limit that one user may take."""
    factor = leaf.get("user-limit-factor")
    if factor == -1 and leaf.tree.release.has_unlimited_factor:
        return 1
    return float(min(leaf.get("minimum-user-limit-percent") / 100 * factor, 1))


def _least_limited_user(tree: YarnTree) -> str:
    """Returns the user with the highest max-parallel-apps. A limit of their own beats a general limit of 0."""
    head, tail = keys.PREFIX + "user.", "." + PARALLEL
    named = (
        key[len(head) : -len(tail)]
        for key in tree.config.index.keys_by_owner.get("", ())
        if key.startswith(head) and key.endswith(tail)
    )
    return max(["anyone", *filter(None, named)], key=lambda user: user_parallel_limit(tree, user)[0] or 0)


def _admits_someone(leaf: YarnQueue) -> bool:
    """Whether any ACL lets anyone submit. A dynamic queue's own count too: they admit the job that creates it."""
    at_creation = [
        queue.get(name) for queue in leaf.lineage() if queue.dynamic for name in (keys.SUBMIT_ACL, keys.ADMINISTER_ACL)
    ]
    return any(acl != Acl() for acl in (leaf.value(keys.SUBMIT_ACL).effective.value, *at_creation))


def _key_of(step: TraceStep) -> str:
    return keys.key_of(step.address) if step.address else ""


def _missing_label_capacity(leaf: YarnQueue, label: str) -> JobObstacle | None:
    lacking = [queue for queue in leaf.lineage() if label not in queue.labels]
    is_closed = leaf.tree.is_legacy and not leaf.effective_share(label).maximum_fraction
    return _allocation_obstacle(missing_label_obstacle(lacking[-1], label), label) if lacking and is_closed else None


def _allocation_obstacle(found: ContainerObstacle, label: str) -> JobObstacle:
    return JobObstacle(JobStage.ALLOCATION, found.cause, found.key, label, found.condition)
