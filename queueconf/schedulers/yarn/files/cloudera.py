"""Maps Cloudera Manager's own setting names, such as yarn_acl_enable, to Hadoop's keys."""

import re

from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.scheduler_wide import SCHEDULER_WIDE

_KEYS = (*(name for name in SCHEDULER_WIDE if name.startswith("yarn.")), keys.PREFIX + "resource-calculator")
KEY_BY_NAME = {re.sub(r"[.-]", "_", key): key for key in _KEYS}

# The Fair Scheduler's settings are in most templates, and change nothing here.
_MAY_MATTER = re.compile(
    r"yarn_scheduler_(?!fair_|increment_)|yarn_(acl|admin_acl|node_labels?|resource_types)"
    r"|(yarn_)?resourcemanager_(scheduler_|monitor_capacity|recovery_enabled|work_preserving|ha_)|resource_types$"
)


def may_matter(name: str) -> bool:
    """Whether a name sounds like a setting of the scheduler."""
    return bool(_MAY_MATTER.match(name))
