"""Gathers Mesos's checks, for a tree of roles to run."""

from queueconf.schedulers.base.tree import Checks
from queueconf.schedulers.mesos import keys
from queueconf.schedulers.mesos.check.errors import find_errors
from queueconf.schedulers.mesos.check.warnings import find_warnings, unchecked_conditions, uncovered_plans

CHECKS = Checks(
    find_errors=find_errors,
    find_warnings=lambda tree: [*unchecked_conditions(tree), *find_warnings(tree), *uncovered_plans(tree)],
    key_of=keys.key_of,
)
