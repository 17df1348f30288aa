"""Gathers Mesos's checks, for a tree of roles to run."""

from queueconf.schedulers.base.tree import Checks
from queueconf.schedulers.mesos import keys
from queueconf.schedulers.mesos.check.conditions import conditions
from queueconf.schedulers.mesos.check.refusals import refusals
from queueconf.schedulers.mesos.check.warnings import uncovered_plans, warnings

CHECKS = Checks(
    find_errors=refusals,
    find_warnings=lambda tree: [*conditions(tree), *warnings(tree), *uncovered_plans(tree)],
    key_of=keys.key_of,
)
