"""Puts a job in doubt if a key that affects it holds a ${variable} that no given file defines."""

from collections import defaultdict

from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.properties import PROPERTIES
from queueconf.schedulers.yarn.resolve.scheduler_wide import SCHEDULER_WIDE
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.trace import Trace

# Every row of the tables counts, unless it is known not to.
_GROUPS_WITHOUT_BEARING = ("Scheduling", "Reservations", "Tuning")
_WITHOUT_BEARING = ("yarn.admin.acl", ".ha.", "recovery", "preemption", "store.class", "am-resource-percent")
# These put in doubt only the jobs that an ACL would reject, or that come after a wait.
_JUDGED_WHERE_READ = (keys.ACL_ENABLE, *keys.ACL_NAMES, keys.MONITOR_ENABLE, "monitor.policies")
_BEARING = tuple(
    row.name.rpartition("<user>")[2]
    for row in (*PROPERTIES, *SCHEDULER_WIDE.values())
    if row.group not in _GROUPS_WITHOUT_BEARING
    and not any(part in row.name for part in (*_WITHOUT_BEARING, *_JUDGED_WHERE_READ))
)


class UnknownVariables:
    def __init__(self, tree: YarnTree) -> None:
        self._tree = tree
        # By the listed queue that they are set on or below. The scheduler-wide ones are under "".
        self._keys: defaultdict[str, list[str]] = defaultdict(list)
        for key in tree.config.unresolved:
            if key.endswith(_BEARING):
                self._keys[keys.address_of(key, tree.spec).queue].append(key)

    def note(self, path: str, trace: Trace) -> None:
        for key in self._keys.get(path, ()):
            detail = f"no given file defines it, and {key.removeprefix(keys.PREFIX)} uses it"
            trace.doubt(f"${{{self._tree.config.unresolved[key]}}} is unknown", detail, key)
