"""Lists the codes of the findings with what each means, and builds findings and their fixes."""

from queueconf.core.edits import set_or_unset
from queueconf.core.results.findings import Finding, Fix, Severity
from queueconf.core.spec.model import Address
from queueconf.schedulers.mesos import keys
from queueconf.schedulers.mesos.resolve.tree import RoleTree

ERRORS = {
    "bad-role-name": "A role has a name that the master refuses.",
    "bad-value": "A weight is not above 0, an amount is negative or too large, or a text is no number.",
    "not-whitelisted": "A role has a weight or a quota, and the master's `--roles` does not list it.",
    "quota-on-default-role": "`*` has a quota, which needs 1.10.",
    "quota-on-nested-role": "A call that `queueconf check` was given names a nested role. An export never does.",
    "guarantee-above-limit": "A role is guaranteed more of a resource than its limit.",
    "overcommitted": "The guarantees are more than the agents have, and `force` is off.",
    "limit-below-consumption": "A limit is below what the subtree consumes. With `force` it is only a warning.",
}
WARNINGS = {
    "unchecked-limits": "No snapshot tells what a role with a limit consumes, so the verdict has a condition.",
    "unchecked-guarantees": "No snapshot tells what the agents have, so the verdict has a condition.",
    "forced-overcommit": "The guarantees are more than the agents have, and `force` is on.",
    "planned-quota": "A nested role has quota, which is only a plan.",
    "plan-does-not-fit": "Planned quota is invalid, above its own limit or an ancestor's, or below consumption.",
    "zero-limit": "A limit of 0 on cpus or mem lets the subtree run nothing.",
    "unknown-resource": "A quota names a resource that is no scalar of any agent.",
    "rounded": "An amount has more than three decimals, and the master rounds it.",
    "unread-key": "A key is none of a role's or of the settings, so it is not exported.",
}


def make_finding(tree: RoleTree, code: str, message: str, at: Address, fix: Fix | None = None) -> Finding:
    severity = Severity.ERROR if code in ERRORS else Severity.WARNING
    if not at.name:
        return Finding(code, severity, message, at.queue, fix=fix)
    preset = tree.composition.recipe(at).preset
    return Finding(code, severity, message, at.queue, keys.key_of(at), at, fix=fix, preset=preset)


def set_value_fix(tree: RoleTree, label: str, at: Address, text: str | None) -> Fix | None:
    """Returns a fix that sets or clears a value, or None if that would cut its link to a preset or an expression."""
    if any(tree.composition.recipe(at)):
        return None
    return Fix(label, (set_or_unset(at, text),))
