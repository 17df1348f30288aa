"""What the master accepts, or may accept, and someone would regret."""

from collections.abc import Iterator
from dataclasses import replace

from queueconf.core.results.findings import Finding, Severity
from queueconf.core.spec.model import Address
from queueconf.core.text.words import did_you_mean
from queueconf.schedulers.base.values import invalid_candidate
from queueconf.schedulers.mesos import keys, roles
from queueconf.schedulers.mesos.amounts import USUAL_RESOURCES, Quantities, spelled
from queueconf.schedulers.mesos.check.codes import change, finding
from queueconf.schedulers.mesos.check.refusals import (
    bad_value,
    exceeded,
    guarantees_above_limits,
    limits_below_consumption,
    overcommitments,
)
from queueconf.schedulers.mesos.resolve.role import Role
from queueconf.schedulers.mesos.resolve.tree import RoleTree

_MISFIT = "plan-does-not-fit"


def warnings(tree: RoleTree) -> Iterator[Finding]:
    for name in sorted(tree.spec.settings.keys() - {keys.FORCE, keys.WHITELIST}):
        yield _unread(tree, keys.setting(name), [keys.FORCE, keys.WHITELIST])
    for role in map(tree.queue, tree.spec.queues):
        for name in role.texts:
            yield from _of_key(role, name)
        yield from _of_plan(role) if role.is_nested else _of_limits(role)
    if tree.settings.value(keys.FORCE).value:
        for at, excess in overcommitments(tree):
            message = f"{excess} With force the master takes that, and roles without a guarantee may get none of it."
            yield finding(tree, "forced-overcommit", message, at)


def _unread(tree: RoleTree, at: Address, real: list[str]) -> Finding:
    message = f"Mesos has no {at.name}, so it is not exported.{did_you_mean(at.name.lower(), real)}"
    return finding(tree, "unread-key", message, at, change(tree, "Remove it", at, None))


def _of_key(role: Role, name: str) -> Iterator[Finding]:
    tree, at = role.tree, role.address(name)
    if not keys.is_role_key(name):
        yield _unread(tree, at, [each.name for each in role.fields() if each.editable])
    if not (key := keys.quota_key(name)):
        return
    capacity = tree.spec.usage and tree.spec.usage.capacity
    real = [*USUAL_RESOURCES, *(capacity or ())]
    if key[1] == "ports":
        yield finding(tree, "unknown-resource", f"{role.path} has quota on ports, and only scalars are supported.", at)
    elif key[1] not in real and ((hint := did_you_mean(key[1].lower(), real)) or capacity):
        lack = "no agent of the snapshot has" if capacity else "is none of the usual resources"
        yield finding(tree, "unknown-resource", f"{role.path} has quota on {key[1]}, which {lack}.{hint}", at)
    value = role.value(name)
    if value.source.is_own and float(keys.number(role.texts[name])) != float(value.value):
        message = f"The master keeps three decimals, so {name} of {role.path} is {value.text}."
        yield finding(tree, "rounded", message, at, change(tree, f"Write {value.text}", at, value.text))


def _of_limits(role: Role) -> Iterator[Finding]:
    tree = role.tree
    if tree.settings.value(keys.FORCE).value:
        outcome = "With force the master takes that. It stops no task, and offers no more until consumption falls."
        for each in limits_below_consumption(role, outcome):
            yield replace(each, severity=Severity.WARNING)
    for resource in ("cpus", "mem"):
        if role.limits.get(resource) == 0:
            at = role.address(f"{keys.LIMITS}.{resource}")
            message = f"A limit of 0 gives {role.path} no {resource} at all. For no limit, leave it unset."
            yield finding(tree, "zero-limit", message, at, change(tree, "Remove the limit", at, None))


def _of_plan(role: Role) -> Iterator[Finding]:
    tree, planned = role.tree, [name for name in role.texts if keys.quota_key(name)]
    if not planned:
        return
    bound = f"Only the limits of {role.top.path} bind it." if role.top.limits else "No limit binds it."
    message = f"The quota of {role.path} is only a plan: the master takes none on a nested role, so it is not exported."
    yield finding(tree, "planned-quota", f"{message} {bound}", role.address(""))
    for name in planned:
        if fault := invalid_candidate(role.value(name)):
            yield bad_value(tree, _MISFIT, role.address(name), fault)
    yield from guarantees_above_limits(role, _MISFIT)
    misfits = {resource: f"By its plan, {excess}" for resource, excess in exceeded(role)}
    for above in map(tree.queue, roles.lineage(role.path)[:-1]):
        for resource in role.limits.less(above.limits).keys() & above.limits.keys():
            limit = spelled(resource, above.limits[resource])
            misfits[resource] = f"{role.path} plans a limit on {resource} above that of {above.path}, {limit}."
    for resource in sorted(misfits):
        yield finding(tree, _MISFIT, misfits[resource], role.address(f"{keys.LIMITS}.{resource}"))


def uncovered_plans(tree: RoleTree) -> Iterator[Finding]:
    """The master has this rule too, though it cannot come into play while nested quota is refused."""
    promised: dict[str, list[Quantities]] = {}
    for role in map(tree.queue, tree.spec.queues):
        if role.is_nested and role.guarantees:
            promised.setdefault(roles.parent_of(role.path), []).append(role.guarantees)
    for path, parts in promised.items():
        parent, total = tree.queue(path), Quantities.total(parts)
        for resource in total.less(parent.guarantees):
            amounts = spelled(resource, total[resource]), spelled(resource, parent.guarantees.of(resource))
            message = (
                f"The roles below {path} plan guarantees of {amounts[0]} of {resource}, and its own is {amounts[1]}."
            )
            yield finding(tree, _MISFIT, message, parent.address(f"{keys.GUARANTEES}.{resource}"))
