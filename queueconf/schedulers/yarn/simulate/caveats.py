"""Adds doubts to a trace where input is missing, or where the real cluster does something that is not modelled."""

import heapq
from collections import defaultdict

from queueconf.core.spec.events import Submission
from queueconf.core.text.words import format_count, format_list
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check.monitors import why_not_running
from queueconf.schedulers.yarn.resolve.properties import PROPERTIES
from queueconf.schedulers.yarn.resolve.property_row import RM_PACKAGE
from queueconf.schedulers.yarn.resolve.scheduler_wide import SCHEDULER_WIDE
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate import placement
from queueconf.schedulers.yarn.simulate.applications import Application, ApplicationTracker
from queueconf.schedulers.yarn.simulate.trace import Trace
from queueconf.schedulers.yarn.values.types import is_custom_class

V1_POLICY = RM_PACKAGE + "scheduler.capacity.QueueManagementDynamicEditPolicy"
LIFETIME = "default-application-lifetime"

# Every property is taken to affect jobs, unless it is known not to.
_IRRELEVANT_GROUPS = ("Scheduling", "Reservations", "Tuning")
_IRRELEVANT_NAMES = ("yarn.admin.acl", ".ha.", "recovery", "preemption", "store.class", "am-resource-percent")
# These put in doubt only the jobs that an ACL would reject, or that come after a wait.
_DOUBTED_ELSEWHERE = (keys.ACL_ENABLE, *keys.ACL_NAMES, keys.MONITOR_ENABLE, "monitor.policies")
_RELEVANT_ENDINGS = tuple(
    row.name.rpartition("<user>")[2]
    for row in (*PROPERTIES, *SCHEDULER_WIDE.values())
    if row.group not in _IRRELEVANT_GROUPS
    and not any(part in row.name for part in (*_IRRELEVANT_NAMES, *_DOUBTED_ELSEWHERE))
)


class TimeCaveats:
    """Notes what a real cluster does as time passes and the simulation does not.

    It would move capacity between v1 leaves, and kill applications at the end of their lifetime.
    """

    def __init__(self, tree: YarnTree, applications: ApplicationTracker) -> None:
        self._tree = tree
        self._applications = applications
        self._deadlines: list[tuple[int, int]] = []
        self._has_v1_leaves = any((queue := tree.find(live.path)) and queue.is_v1_leaf for live in tree.spec.live or ())

    def accepted(self, application: Application, now: int) -> None:
        self._has_v1_leaves |= application.leaf.is_v1_leaf
        if (lifetime := application.leaf.get(LIFETIME)) > 0:
            heapq.heappush(self._deadlines, (now + lifetime, application.number))

    def note(self, now: int, trace: Trace) -> None:
        if self._has_v1_leaves and not why_not_running(self._tree, V1_POLICY):
            detail = (
                "QueueManagementDynamicEditPolicy would move it from idle leaves to busy ones, which is not modelled"
            )
            trace.doubt("Each v1 leaf keeps the capacity that it has", detail, keys.MONITOR_POLICIES)
        overdue = []
        while self._deadlines and self._deadlines[0][0] <= now:
            if application := self._applications.unfinished.get(heapq.heappop(self._deadlines)[1]):
                overdue.append(application)
                self._applications.note_unsure(application.number, application.user, application.leaf.path)
        if overdue:
            text = (
                f"YARN may have killed {format_count(len(overdue), 'application')} at the end of the queue's lifetime"
            )
            numbers = format_list([str(application.number) for application in overdue])
            detail = f"that is not modelled, so finish submission {numbers} yourself"
            trace.doubt(text, detail, overdue[0].leaf.deciding_key(LIFETIME))


class UnknownVariables:
    """Puts a job in doubt if a key that affects it holds a ${variable} that no given file defines."""

    def __init__(self, tree: YarnTree) -> None:
        self._tree = tree
        # Maps a listed queue to such keys on or below it. The scheduler-wide keys are under "".
        self._keys: defaultdict[str, list[str]] = defaultdict(list)
        for key in tree.config.unresolved:
            if key.endswith(_RELEVANT_ENDINGS):
                self._keys[keys.address_of(key, tree.spec).queue].append(key)

    def note(self, path: str, trace: Trace) -> None:
        for key in self._keys.get(path, ()):
            detail = f"no given file defines it, and {key.removeprefix(keys.PREFIX)} uses it"
            trace.doubt(f"${{{self._tree.config.unresolved[key]}}} is unknown", detail, key)


def doubt_unmodelled_settings(tree: YarnTree, job: Submission, trace: Trace) -> None:
    for key, effect in tree.settings.unmodelled_keys().items():
        # An authorizer is asked only where ACLs are checked.
        if key != keys.AUTHORIZER:
            trace.doubt(effect, "that is not modelled", key)
    for name in filter(is_custom_class, tree.get(keys.RULE_CLASSES)):
        trace.doubt(
            f"{name} may place or reject it", "that rule is not part of Hadoop, and is left out", keys.RULE_CLASSES
        )
    if tree.rules.missing_file and (job.queue in ("", placement.DEFAULT_QUEUE) or tree.get(placement.OVERRIDE)):
        trace.doubt("The rules are unknown", f"{tree.rules.missing_file} was not imported", keys.JSON_FILE)
    if _may_use_application_rules(tree, job):
        detail = f"{keys.RULE_CLASSES} was not given, and is assumed not to list app-name"
        trace.doubt("The rules by application name may be in use", detail, keys.RULE_CLASSES)


def _may_use_application_rules(tree: YarnTree, job: Submission) -> bool:
    """Whether app-name rules might place the job. Before 3.4 they count only if the site lists their class."""
    if tree.release.has_rule_engine or not (
        tree.text(keys.APP_NAME_RULES) and tree.settings.value(keys.RULE_CLASSES).assumed
    ):
        return False
    # A rule for a group rejects a user who has none, whatever they ask for.
    return not (job.queue.startswith(keys.ROOT + ".") and job.groups) or bool(tree.get(placement.OVERRIDE))


def doubt_tag_placement(tree: YarnTree, job: Submission, trace: Trace) -> None:
    enable, listed, lowercase = (
        keys.TAG_PLACEMENT + name for name in ("enable", "username.whitelist", "force-lowercase")
    )
    needed = [enable, listed] if tree.get(enable) else [enable]
    if tree.get(enable) and any(tag != tag.lower() for tag in job.tags):
        needed.append(lowercase)
    if unknown := next((key for key in needed if tree.settings.value(key).assumed), None):
        detail = f"{unknown} was not given, and Hadoop's default is assumed"
        trace.doubt("The rules may run for the user in its userid= tag", detail, unknown)
