"""Whether YARN takes a step, and starts with either end of a plan, at less cost than resolving both anew."""

from collections.abc import Iterator

from queueconf.core.results.findings import Finding, Severity
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check import startup
from queueconf.schedulers.yarn.check.codes import CODES
from queueconf.schedulers.yarn.checked_tree import CheckedYarnTree
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree

_BY_A_REFRESH = {
    name for name, code in CODES.items() if name.startswith("refresh-") and code.severity is Severity.ERROR
}


class StartedTree(CheckedYarnTree):
    """It never gets a dynamic queue, so its checks can use the values that it has worked out."""

    def _at_start(self) -> YarnTree:
        return self


def refresh_errors(refreshed: CheckedYarnTree) -> list[Finding]:
    """A plan also goes around a refusal that is only likely."""
    if not refreshed.verdict().cannot_tell:
        return list(refreshed.errors())
    return [
        each for each in refreshed.findings_without_advice() if each.prevents_verdict and each.code in _BY_A_REFRESH
    ]


def also_starts(tree: YarnTree, valid: YarnTree) -> bool:
    """Only a queue that differs from the valid tree's can be at fault."""
    findings = [*tree.composition.errors(), *startup.scheduler_findings(tree)]
    findings += (each for queue in _differing(tree, valid) for each in startup.queue_findings(queue))
    return not any(each.severity is Severity.ERROR for each in findings)


def _differing(tree: YarnTree, other: YarnTree) -> Iterator[YarnQueue]:
    """A queue's checks read its own keys, its ancestors', its children's and those of the whole scheduler."""
    raw, other_raw = tree.config.raw, other.config.raw
    changed = (key for key in raw | other_raw if raw.get(key) != other_raw.get(key) or "${" in raw.get(key, ""))
    owners = {keys.locate_key(key, tree.spec.queues)[1] for key in changed}
    is_all = "" in owners or _whole(tree) != _whole(other)
    for queue in tree.walk():
        near = [*queue.lineage(), *queue.children]
        if is_all or any(each.path in owners or "." in each.name for each in near):
            yield queue


def _whole(tree: YarnTree) -> tuple[object, ...]:
    return tree.spec.version, tree.config.site, tree.root.labels
