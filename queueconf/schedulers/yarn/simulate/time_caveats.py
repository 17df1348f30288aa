"""Warns of what a real cluster does as time passes and the simulation does not.

It would move capacity between v1 leaves, and kill applications at the end of their lifetime.
"""

import heapq

from queueconf.core.text.words import format_count, format_list
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check.monitors import why_not_running
from queueconf.schedulers.yarn.resolve.property_row import RM_PACKAGE
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.applications import Application, ApplicationTracker
from queueconf.schedulers.yarn.simulate.trace import Trace

V1_POLICY = RM_PACKAGE + "scheduler.capacity.QueueManagementDynamicEditPolicy"
LIFETIME = "default-application-lifetime"


class TimeCaveats:
    def __init__(self, tree: YarnTree, applications: ApplicationTracker) -> None:
        self._tree = tree
        self._applications = applications
        self._deadlines: list[tuple[int, int]] = []
        self._has_v1_leaves = any((queue := tree.find(each.path)) and queue.is_v1_leaf for each in tree.spec.live or ())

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
            detail = f"that is not modelled, so finish submission {format_list([str(each.number) for each in overdue])} yourself"
            trace.doubt(text, detail, overdue[0].leaf.deciding_key(LIFETIME))
