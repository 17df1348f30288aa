"""Finds what the master refuses in UPDATE_WEIGHTS and UPDATE_QUOTA. The master stops at one error; this finds all."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from queueconf.core.results.findings import Finding, Fix, Severity
from queueconf.core.results.provenance import Candidate
from queueconf.core.spec.model import Address
from queueconf.core.text.inputs import InputFile
from queueconf.core.text.words import format_list
from queueconf.schedulers.base.values import invalid_candidate
from queueconf.schedulers.mesos import keys, roles
from queueconf.schedulers.mesos.amounts import IN_MEGABYTES, UNKNOWN, UNLIMITED, Number, Quantities, format_amount
from queueconf.schedulers.mesos.check.codes import make_finding, set_value_fix
from queueconf.schedulers.mesos.files.documents import QUOTA_CALLS, documents_in
from queueconf.schedulers.mesos.files.read import all_statements
from queueconf.schedulers.mesos.resolve.role import Role
from queueconf.schedulers.mesos.resolve.rollup import CONSUMED
from queueconf.schedulers.mesos.resolve.tree import RoleTree, is_exported

BELOW_CONSUMPTION = "limit-below-consumption"
_SIZE = re.compile(r"\s*([0-9]{1,12}(?:\.[0-9]{1,6})?) ?([MGT])(?:i?B)?\s*", re.I)
_GROUPED = re.compile(r"\s*[1-9][0-9]{0,2}(,[0-9]{3}){1,4}(\.[0-9]{1,3})?( MB)?\s*")


def find_errors(tree: RoleTree) -> Iterator[Finding]:
    for field in tree.settings.fields():
        if fault := invalid_candidate(tree.settings.value(field.name)):
            yield bad_value(tree, "bad-value", keys.setting_address(field.name), fault)
    for role in map(tree.queue, tree.spec.queues):
        yield from _role_errors(role)
    if not tree.settings.value(keys.FORCE).value:
        fix = set_value_fix(tree, "Send the quota with force", keys.setting_address(keys.FORCE), "true")
        for at, excess in overcommitments(tree):
            yield make_finding(tree, "overcommitted", f"{excess} The master refuses that without force.", at, fix)
        for role in tree.roots:
            yield from limits_below_consumption(role, "The master refuses the whole call unless force is on.")


def _role_errors(role: Role) -> Iterator[Finding]:
    tree, whole = role.tree, role.address("")
    sent = [name for name in role.texts if is_exported(role.path, name)]
    why = roles.why_refused(role.path)
    # A bad name that comes from the parent is reported there, unless this role is sent itself.
    if why and (sent or not (role.parent and roles.why_refused(role.parent.path))):
        yield make_finding(tree, "bad-role-name", f"The master refuses the name “{role.path}”: {why}.", whole)
    if sent and tree.whitelist is not None and role.path not in tree.whitelist:
        yield make_finding(
            tree, "not-whitelisted", f"{role.path} is configured, but the master's --roles lacks it.", whole
        )
    if any(map(keys.quota_key, sent)) and not keys.takes_quota(role.path, tree.spec.version):
        message = f"Mesos {tree.spec.version} takes no quota on {role.path}. That came with 1.10."
        yield make_finding(tree, "quota-on-default-role", message, whole)
    for name in sent:
        if fault := invalid_candidate(role.value(name)):
            yield bad_value(tree, "bad-value", role.address(name), fault)
    if not role.is_nested:
        yield from guarantees_above_limits(role, "guarantee-above-limit")


def bad_value(tree: RoleTree, code: str, at: Address, fault: Candidate) -> Finding:
    subject = f"{at.name} of {at.queue}" if at.queue else at.name
    message = f"{subject}, “{(fault.text or '')[:60]}”, {fault.why}."
    return make_finding(tree, code, message, at, _respelling_fix(tree, at, fault.text or ""))


def _respelling_fix(tree: RoleTree, at: Address, text: str) -> Fix | None:
    """Returns a fix for an amount that was typed as the pages show it: “unlimited”, 1,024 MB or 4 GB."""
    if at.name.startswith(keys.LIMITS) and text.strip().lower() == UNLIMITED.word:
        return set_value_fix(tree, "Remove the limit", at, None)
    if _GROUPED.fullmatch(text):
        plain = text.replace(",", "").strip().removesuffix(" MB")
        return set_value_fix(tree, f"Write it as {plain}", at, plain)
    size = _SIZE.fullmatch(text)
    if not size or at.name.partition(".")[2] not in IN_MEGABYTES:
        return None
    amount = Number(Decimal(size[1]) * 1024 ** "MGT".index(size[2].upper()))
    return set_value_fix(tree, f"Write it in MB, as {amount}", at, str(amount))


def guarantees_above_limits(role: Role, code: str) -> Iterator[Finding]:
    for resource, amount in role.guarantees.items():
        limit = role.limits.get(resource, amount)
        if amount > limit:
            at = role.address(f"{keys.GUARANTEES}.{resource}")
            message = (
                f"{role.path} is guaranteed {format_amount(resource, amount)} of {resource}, "
                f"which is above its limit of {format_amount(resource, limit)}."
            )
            yield make_finding(
                role.tree, code, message, at, set_value_fix(role.tree, "Lower it to the limit", at, str(limit))
            )


def exceeded_limits(role: Role) -> Iterator[tuple[str, str]]:
    """Yields each resource of which the subtree consumes more than the role's own limit, with a sentence about it."""
    for resource, limit in role.limits.items():
        consumed = role.value(CONSUMED).value
        if consumed is not UNKNOWN and consumed.amount_of(resource) > limit:
            most, used = format_amount(resource, limit), format_amount(resource, consumed[resource])
            yield resource, f"{role.path} is limited to {most} of {resource}, and consumes {used} in the snapshot."


def limits_below_consumption(role: Role, outcome: str) -> Iterator[Finding]:
    for resource, excess in exceeded_limits(role):
        at, amount = role.address(f"{keys.LIMITS}.{resource}"), Number(role.value(CONSUMED).value[resource])
        fix = set_value_fix(role.tree, f"Raise it to {amount}", at, str(amount))
        yield make_finding(role.tree, BELOW_CONSUMPTION, f"{excess} {outcome}", at, fix)


def overcommitments(tree: RoleTree) -> Iterator[tuple[Address, str]]:
    """For each resource with more guaranteed than the agents have, yields its largest guarantee and a sentence."""
    if not tree.spec.usage or tree.spec.usage.capacity is None:
        return
    capacity, total = Quantities(tree.spec.usage.capacity), Quantities.total(role.guarantees for role in tree.roots)
    for resource in total.minus(capacity):
        holders = sorted(
            (role for role in tree.roots if resource in role.guarantees), key=lambda role: -role.guarantees[resource]
        )
        names = format_list([role.path for role in holders])
        yield (
            holders[0].address(f"{keys.GUARANTEES}.{resource}"),
            f"The guarantees of {names} come to {format_amount(resource, total[resource])} "
            f"of {resource}, and the agents of the snapshot have "
            f"{format_amount(resource, capacity.amount_of(resource))}.",
        )


def refused_calls(files: Sequence[InputFile]) -> Iterator[Finding]:
    """Finds quota for a nested role in a call. The master refuses that call, while an import keeps it as a plan."""
    for found, statement in all_statements(documents_in(files)):
        if found.kind in QUOTA_CALLS and roles.is_nested(statement.role):
            message = f"The master refuses the whole call, since it names the nested role {statement.role}."
            yield Finding("quota-on-nested-role", Severity.ERROR, message, statement.role, file=found.file)
