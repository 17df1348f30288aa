"""Lists the code of every finding, and makes findings. Programs rely on the codes, so never rename or reuse one."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from queueconf.core import compose
from queueconf.core.results.findings import Finding, Fix, Severity
from queueconf.core.simulation import scenarios
from queueconf.core.spec.model import Section
from queueconf.schedulers.yarn.check import uncertainty, warning_codes
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree


class CodeInfo(NamedTuple):
    severity: Severity
    meaning: str


_ERRORS = {
    "bad-value": "A value that YARN reads at start does not parse.",
    "out-of-range": "A percentage is outside 0 to 100, or a weight outside 0 to 10000.",
    "bad-state": "A state is neither RUNNING nor STOPPED.",
    "unknown-policy": "A policy or calculator is not one that YARN has for this kind of queue.",
    "unknown-resource": "A maximum allocation or a capacity vector names a resource that the cluster does not have.",
    "bad-label-key": "A key has `accessible-node-labels.` without a queue before it, or a label and property after.",
    "allocation-range": "The cluster's minimum allocation is not positive, or is above its maximum.",
    "resource-types": "A resource type's name, unit or type is not allowed, or the calculator cannot count it.",
    "no-queues": "Root has no children and creates none.",
    "reservable-parent": "A parent is marked reservable.",
    "running-under-stopped": "A queue is set to RUNNING under a parent that is not running.",
    "labels-beyond-parent": "A queue may use labels that its parent may not.",
    "default-label-inaccessible": "A leaf's default label is one that it may not use.",
    "allocation-above-cluster": "A queue's largest container is larger than the cluster's.",
    "lifetime-above-maximum": "The default application lifetime is above the maximum.",
    "user-weight-range": "A user's weight is negative, or too large for the leaf's user limit.",
    "guarantee-above-maximum": "A guarantee is above the maximum. Since 3.4, only on absolute and plan queues.",
    "maximum-above-parent": "An absolute maximum is above the parent's.",
    "mixed-capacity": "Percentages, weights and absolute amounts are mixed in legacy queue mode.",
    "absolute-sum": "Children's absolute guarantees add up to more than their parent's.",
    "capacity-sum": "Children's percentages do not add up to what their parent needs.",
    "label-not-on-parent": "A queue has absolute amounts on a label that its parent has no key for.",
    "bad-v1-template": "A leaf-queue-template does not suit its parent's kind of capacity, labels or maximum.",
    "bad-rule": "A placement rule cannot be read.",
    "bad-rule-target": "A placement rule names a queue that cannot take applications.",
    "refresh-removes-queue": "A refresh would remove, rename or move a queue that is not stopped.",
    "refresh-changes-kind": "A refresh would turn a queue into a kind that it cannot become.",
    "refresh-shrinks-allocation": "A refresh would make a leaf's largest container smaller.",
    "refresh-v1-parent": "A v1 parent cannot be refreshed as root, or with the children that it has.",
}
_WARNINGS = {
    "unknown-variable": "A value uses a `${variable}` that no given file defines.",
    "conflicting-files": "A site key is set where parts of the ResourceManager would see different values.",
    "jobs-not-modelled": "A site key, such as Ranger's authorizer, changes what becomes of jobs in an unknown way.",
    "lost-on-refresh": "The queues rest on a key of core-site.xml, which a start reads and a refresh does not.",
    "unlisted-resource": "The nodes or a capacity have a resource that `yarn.resource-types` does not list.",
    "stale-reply": "The saved reply has a dynamic queue that this configuration would not create.",
}
# These findings mean that queueconf cannot tell the verdict, unless they come with a condition.
_WITHOUT_VERDICT = ("not-modelled", "not-supplied", "unknown-variable", "conflicting-files")
# Errors in what only queueconf reads: presets, expressions and scenarios.
SPEC_ERRORS = compose.ERRORS | {scenarios.BROKEN_CODE: scenarios.BROKEN_MEANING}
CODES = {
    **{name: CodeInfo(Severity.ERROR, meaning) for name, meaning in (_ERRORS | SPEC_ERRORS).items()},
    **{
        name: CodeInfo(Severity.WARNING, meaning)
        for name, meaning in (warning_codes.MEANINGS | _WARNINGS | compose.WARNINGS).items()
    },
}


def make_finding(
    tree: YarnTree,
    code: str,
    message: str,
    queue: str = "",
    key: str = "",
    fix: Fix | None = None,
    *,
    site: bool = False,
    condition: str = "",
    unsure: str = "",
) -> Finding:
    """Makes a finding that points at the file and line of `key`.

    An error becomes a warning if it holds only under a `condition`, or if there is a reason to be `unsure` of it.
    """
    found = _with_origin(tree, Finding(code, CODES[code].severity, message, queue, key, fix=fix), site=site)
    if condition:
        return replace(found, severity=Severity.WARNING, condition=condition)
    if found.severity is Severity.ERROR and (why := unsure or uncertainty.why_unsure(tree, queue, code, key)):
        message = f"{message} That is not sure, since {why}."
        return replace(found, severity=Severity.WARNING, message=message, prevents_verdict=True)
    return replace(found, prevents_verdict=True) if code in _WITHOUT_VERDICT else found


def _with_origin(tree: YarnTree, finding: Finding, *, site: bool) -> Finding:
    if not finding.key:
        return finding
    origin = tree.config.origin(finding.key, site=site)
    return replace(finding, address=origin.address, file=origin.file, line=origin.line, preset=origin.recipe.preset)


def with_current_lines(tree: YarnTree, saved: Iterable[Finding]) -> Iterator[Finding]:
    """Points saved findings at this tree's files. They may be from a file that has the same keys on other lines."""
    for finding in saved:
        yield _with_origin(tree, finding, site=bool(finding.address and finding.address.section is Section.SITE))


def queue_finding(
    queue: YarnQueue, code: str, name: str, message: str, *, condition: str = "", unsure: str = ""
) -> Finding:
    """Makes a finding about one property of a queue, which points at the key that decides its value."""
    return make_finding(
        queue.tree, code, message, queue.path, queue.deciding_key(name), condition=condition, unsure=unsure
    )


def on_label(label: str) -> str:
    return f" on the label {label}" if label else ""
