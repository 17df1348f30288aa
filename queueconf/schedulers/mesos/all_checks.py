"""Gathers Mesos's checks, for a tree of roles to run."""

from queueconf.schedulers.base.tree import Checks
from queueconf.schedulers.mesos import keys
from queueconf.schedulers.mesos.check.errors import find_errors
from queueconf.schedulers.mesos.check.warnings import find_warnings

CHECKS = Checks(find_errors=find_errors, find_warnings=find_warnings, key_of=keys.key_of)
