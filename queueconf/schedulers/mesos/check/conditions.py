"""What the master checks against its agents, where the snapshot does not tell. Force skips those checks."""

from collections.abc import Iterator

from queueconf.core.results.findings import Finding, Severity
from queueconf.core.text.words import format_list
from queueconf.schedulers.mesos import keys
from queueconf.schedulers.mesos.amounts import UNKNOWN, Quantities
from queueconf.schedulers.mesos.resolve.role import Role
from queueconf.schedulers.mesos.resolve.rollup import CONSUMED
from queueconf.schedulers.mesos.resolve.tree import RoleTree


def conditions(tree: RoleTree) -> Iterator[Finding]:
    if tree.settings.value(keys.FORCE).value:
        return
    if limited := [role.path for role in tree.roots if _has_unchecked_limit(role)]:
        yield Finding(
            "unchecked-limits",
            Severity.WARNING,
            f"The master refuses a limit that is below consumption, and that of {format_list(limited)} is not known. "
            "Bring a saved reply of /roles as the usage snapshot.",
            condition=f"the consumption of {format_list(limited)} is within the limits",
        )
    guaranteed = Quantities.total(role.guarantees for role in tree.roots)
    if guaranteed and (tree.spec.usage is None or tree.spec.usage.capacity is None):
        yield Finding(
            "unchecked-guarantees",
            Severity.WARNING,
            "The master refuses guarantees that are more than its agents have, and their size is not known. "
            "Bring a saved reply of /slaves as the usage snapshot.",
            condition=f"the agents have at least {guaranteed}",
        )


def _has_unchecked_limit(role: Role) -> bool:
    if not role.limits:
        return False
    consumed = role.value(CONSUMED)
    # A figure that is known can still count too little of a shared volume.
    return consumed.value is UNKNOWN or (bool(consumed.assumed) and "disk" in role.limits)
