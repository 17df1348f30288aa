"""Finds what the master accepts although it is probably a mistake, and what cannot be checked without a snapshot."""

from collections.abc import Iterator
from dataclasses import replace

from queueconf.core.results.findings import Finding, Severity
from queueconf.core.spec.model import Address
from queueconf.core.text.words import did_you_mean, format_list
from queueconf.schedulers.base.values import invalid_candidate
from queueconf.schedulers.mesos import keys, roles
from queueconf.schedulers.mesos.amounts import UNKNOWN, USUAL_RESOURCES, Quantities, format_amount
from queueconf.schedulers.mesos.check.codes import make_finding, set_value_fix
from queueconf.schedulers.mesos.check.errors import (
    bad_value,
    exceeded_limits,
    guarantees_above_limits,
    limits_below_consumption,
    overcommitments,
)
from queueconf.schedulers.mesos.resolve.role import Role
from queueconf.schedulers.mesos.resolve.rollup import CONSUMED
from queueconf.schedulers.mesos.resolve.tree import RoleTree

_PLAN_DOES_NOT_FIT = "plan-does-not-fit"


def find_warnings(tree: RoleTree) -> Iterator[Finding]:
    is_forced = tree.settings.value(keys.FORCE).value
    if not is_forced:
        yield from _unchecked_conditions(tree)
    for name in sorted(tree.spec.settings.keys() - {keys.FORCE, keys.WHITELIST}):
        yield _unread_key(tree, keys.setting_address(name), [keys.FORCE, keys.WHITELIST])
    for role in map(tree.queue, tree.spec.queues):
        for name in role.texts:
            yield from _key_warnings(role, name)
        yield from _plan_warnings(role) if role.is_nested else _limit_warnings(role)
    if is_forced:
        for at, excess in overcommitments(tree):
            message = f"{excess} With force the master takes that, and roles without a guarantee may get none of it."
            yield make_finding(tree, "forced-overcommit", message, at)
    yield from _uncovered_plans(tree)


def _unread_key(tree: RoleTree, at: Address, known: list[str]) -> Finding:
    message = f"Mesos has no {at.name}, so it is not exported.{did_you_mean(at.name.lower(), known)}"
    return make_finding(tree, "unread-key", message, at, set_value_fix(tree, "Remove it", at, None))


def _key_warnings(role: Role, name: str) -> Iterator[Finding]:
    tree, at = role.tree, role.address(name)
    if not keys.is_role_key(name):
        yield _unread_key(tree, at, [field.name for field in role.fields() if field.editable])
    key = keys.quota_key(name)
    if not key:
        return
    resource, capacity = key[1], tree.spec.usage and tree.spec.usage.capacity
    known = [*USUAL_RESOURCES, *(capacity or ())]
    hint = "" if resource in known else did_you_mean(resource.lower(), known)
    if resource == "ports":
        yield make_finding(
            tree, "unknown-resource", f"{role.path} has quota on ports, and only scalars are supported.", at
        )
    elif resource not in known and (hint or capacity):
        lack = "no agent of the snapshot has" if capacity else "is none of the usual resources"
        yield make_finding(tree, "unknown-resource", f"{role.path} has quota on {resource}, which {lack}.{hint}", at)
    value = role.value(name)
    if value.source.is_own and float(keys.parse_number(role.texts[name])) != float(value.value):
        message = f"The master keeps three decimals, so {name} of {role.path} is {value.text}."
        yield make_finding(tree, "rounded", message, at, set_value_fix(tree, f"Write {value.text}", at, value.text))


def _limit_warnings(role: Role) -> Iterator[Finding]:
    tree = role.tree
    if tree.settings.value(keys.FORCE).value:
        outcome = "With force the master takes that. It stops no task, and offers no more until consumption falls."
        for error in limits_below_consumption(role, outcome):
            yield replace(error, severity=Severity.WARNING)
    for resource in ("cpus", "mem"):
        if role.limits.get(resource) == 0:
            at = role.address(f"{keys.LIMITS}.{resource}")
            message = f"A limit of 0 gives {role.path} no {resource} at all. For no limit, leave it unset."
            yield make_finding(tree, "zero-limit", message, at, set_value_fix(tree, "Remove the limit", at, None))


def _plan_warnings(role: Role) -> Iterator[Finding]:
    """Checks a nested role's quota. The master takes none there, so it is only a plan, and errors are warnings."""
    tree, planned = role.tree, [name for name in role.texts if keys.quota_key(name)]
    if not planned:
        return
    bound = f"Only the limits of {role.top_level.path} bind it." if role.top_level.limits else "No limit binds it."
    message = f"The quota of {role.path} is only a plan: the master takes none on a nested role, so it is not exported."
    yield make_finding(tree, "planned-quota", f"{message} {bound}", role.address(""))
    for name in planned:
        if fault := invalid_candidate(role.value(name)):
            yield bad_value(tree, _PLAN_DOES_NOT_FIT, role.address(name), fault)
    yield from guarantees_above_limits(role, _PLAN_DOES_NOT_FIT)
    misfits = {resource: f"By its plan, {excess}" for resource, excess in exceeded_limits(role)}
    for above in map(tree.queue, roles.lineage(role.path)[:-1]):
        for resource in role.limits.minus(above.limits).keys() & above.limits.keys():
            limit = format_amount(resource, above.limits[resource])
            misfits[resource] = f"{role.path} plans a limit on {resource} above that of {above.path}, {limit}."
    for resource in sorted(misfits):
        yield make_finding(tree, _PLAN_DOES_NOT_FIT, misfits[resource], role.address(f"{keys.LIMITS}.{resource}"))


def _uncovered_plans(tree: RoleTree) -> Iterator[Finding]:
    """Finds nested roles whose planned guarantees come to more than their parent's.
    The master has this rule too, though it cannot apply while nested quota is refused.
    """
    promised: dict[str, list[Quantities]] = {}
    for role in map(tree.queue, tree.spec.queues):
        if role.is_nested and role.guarantees:
            promised.setdefault(roles.parent_of(role.path), []).append(role.guarantees)
    for path, parts in promised.items():
        parent, total = tree.queue(path), Quantities.total(parts)
        for resource in total.minus(parent.guarantees):
            planned = format_amount(resource, total[resource])
            own = format_amount(resource, parent.guarantees.amount_of(resource))
            message = f"The roles below {path} plan guarantees of {planned} of {resource}, and its own is {own}."
            yield make_finding(tree, _PLAN_DOES_NOT_FIT, message, parent.address(f"{keys.GUARANTEES}.{resource}"))


def _unchecked_conditions(tree: RoleTree) -> Iterator[Finding]:
    """Warns of the master's checks that cannot be made without a usage snapshot. With force, it skips them."""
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
    # Even a known figure may be too low for disk, since a shared volume counts once for each of its users.
    return consumed.value is UNKNOWN or (bool(consumed.assumed) and "disk" in role.limits)
