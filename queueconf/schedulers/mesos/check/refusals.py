"""The master's checks of UPDATE_WEIGHTS and UPDATE_QUOTA. It stops at the first that fails, and these go on."""

import re
from collections.abc import Iterator
from decimal import Decimal

from queueconf.core.results.findings import Finding, Fix
from queueconf.core.results.provenance import Candidate
from queueconf.core.spec.model import Address
from queueconf.core.text.words import format_list
from queueconf.schedulers.base.values import invalid_candidate
from queueconf.schedulers.mesos import keys, roles
from queueconf.schedulers.mesos.amounts import IN_MEGABYTES, UNKNOWN, UNLIMITED, Number, Quantities, spelled
from queueconf.schedulers.mesos.check.codes import change, finding
from queueconf.schedulers.mesos.resolve.role import Role
from queueconf.schedulers.mesos.resolve.rollup import CONSUMED
from queueconf.schedulers.mesos.resolve.tree import RoleTree, is_exported

BELOW_CONSUMPTION = "limit-below-consumption"
_SIZE = re.compile(r"\s*([0-9]{1,12}(?:\.[0-9]{1,6})?) ?([MGT])(?:i?B)?\s*", re.I)
_GROUPED = re.compile(r"\s*[1-9][0-9]{0,2}(,[0-9]{3}){1,4}(\.[0-9]{1,3})?( MB)?\s*")


def refusals(tree: RoleTree) -> Iterator[Finding]:
    for field in tree.settings.fields():
        if fault := invalid_candidate(tree.settings.value(field.name)):
            yield bad_value(tree, "bad-value", keys.setting(field.name), fault)
    for role in map(tree.queue, tree.spec.queues):
        yield from _of_role(role)
    if not tree.settings.value(keys.FORCE).value:
        fix = change(tree, "Send the quota with force", keys.setting(keys.FORCE), "true")
        for at, excess in overcommitments(tree):
            yield finding(tree, "overcommitted", f"{excess} The master refuses that without force.", at, fix)
        for role in tree.roots:
            yield from limits_below_consumption(role, "The master refuses the whole call unless force is on.")


def _of_role(role: Role) -> Iterator[Finding]:
    tree, whole = role.tree, role.address("")
    sent = [name for name in role.texts if is_exported(role.path, name)]
    if (why := roles.fault(role.path)) and (sent or not (role.parent and roles.fault(role.parent.path))):
        yield finding(tree, "bad-role-name", f"The master refuses the name “{role.path}”: {why}.", whole)
    if sent and tree.whitelist is not None and role.path not in tree.whitelist:
        yield finding(tree, "not-whitelisted", f"{role.path} is configured, but the master's --roles lacks it.", whole)
    if any(map(keys.quota_key, sent)) and not keys.takes_quota(role.path, tree.spec.version):
        message = f"Mesos {tree.spec.version} takes no quota on {role.path}. That came with 1.10."
        yield finding(tree, "quota-on-default-role", message, whole)
    for name in sent:
        if fault := invalid_candidate(role.value(name)):
            yield bad_value(tree, "bad-value", role.address(name), fault)
    if not role.is_nested:
        yield from guarantees_above_limits(role, "guarantee-above-limit")


def bad_value(tree: RoleTree, code: str, at: Address, fault: Candidate) -> Finding:
    message = f"{at.name}{f' of {at.queue}' * bool(at.queue)}, “{(fault.text or '')[:60]}”, {fault.why}."
    return finding(tree, code, message, at, _respelled(tree, at, fault.text or ""))


def _respelled(tree: RoleTree, at: Address, text: str) -> Fix | None:
    """The pages themselves show amounts in these ways."""
    if at.name.startswith(keys.LIMITS) and text.strip().lower() == UNLIMITED.word:
        return change(tree, "Remove the limit", at, None)
    if _GROUPED.fullmatch(text):
        plain = text.replace(",", "").strip().removesuffix(" MB")
        return change(tree, f"Write it as {plain}", at, plain)
    if at.name.partition(".")[2] not in IN_MEGABYTES or not (size := _SIZE.fullmatch(text)):
        return None
    amount = Number(Decimal(size[1]) * 1024 ** "MGT".index(size[2].upper()))
    return change(tree, f"Write it in MB, as {amount}", at, str(amount))


def guarantees_above_limits(role: Role, code: str) -> Iterator[Finding]:
    for resource, amount in role.guarantees.items():
        if amount > (limit := role.limits.get(resource, amount)):
            at = role.address(f"{keys.GUARANTEES}.{resource}")
            message = (
                f"{role.path} is guaranteed {spelled(resource, amount)} of {resource}, "
                f"which is above its limit of {spelled(resource, limit)}."
            )
            yield finding(role.tree, code, message, at, change(role.tree, "Lower it to the limit", at, str(limit)))


def exceeded(role: Role) -> Iterator[tuple[str, str]]:
    """Each resource of which the subtree consumes more than the role's own limit, with that in words."""
    if not role.limits or (consumed := role.value(CONSUMED).value) is UNKNOWN:
        return
    for resource, limit in role.limits.items():
        if consumed.of(resource) > limit:
            amounts = spelled(resource, limit), spelled(resource, consumed[resource])
            yield (
                resource,
                f"{role.path} is limited to {amounts[0]} of {resource}, and consumes {amounts[1]} in the snapshot.",
            )


def limits_below_consumption(role: Role, outcome: str) -> Iterator[Finding]:
    for resource, excess in exceeded(role):
        at, amount = role.address(f"{keys.LIMITS}.{resource}"), Number(role.value(CONSUMED).value[resource])
        fix = change(role.tree, f"Raise it to {amount}", at, str(amount))
        yield finding(role.tree, BELOW_CONSUMPTION, f"{excess} {outcome}", at, fix)


def overcommitments(tree: RoleTree) -> Iterator[tuple[Address, str]]:
    """Each is put down to the largest guarantee."""
    if not tree.spec.usage or tree.spec.usage.capacity is None:
        return
    capacity, total = Quantities(tree.spec.usage.capacity), Quantities.total(each.guarantees for each in tree.roots)
    for resource in total.less(capacity):
        holders = sorted((x for x in tree.roots if resource in x.guarantees), key=lambda x: -x.guarantees[resource])
        names = format_list([each.path for each in holders])
        yield (
            holders[0].address(f"{keys.GUARANTEES}.{resource}"),
            f"The guarantees of {names} come to {spelled(resource, total[resource])} "
            f"of {resource}, and the agents of the snapshot have {spelled(resource, capacity.of(resource))}.",
        )
