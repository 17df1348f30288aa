"""Tries a fix before it is offered: a value that comes into force may be one that YARN refuses."""

from collections.abc import Iterable, Iterator

from queueconf.core.edits import Edit, SetChildren, SetValue, UnsetValue, apply_edits
from queueconf.core.results.findings import Fix, Severity
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.check import startup
from queueconf.schedulers.yarn.resolve.templates import ACL_NAMES
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.warn.common.draft_warning import DraftWarning
from queueconf.schedulers.yarn.warn.common.tree_facts import static_subtree

# A trial reads every key again. Past this many in all, a fix waits until earlier warnings are dealt with.
KEYS_TO_READ = 150_000
_ANY_NUMBER = ("user-limit-factor", "maximum-am-resource-percent")


def drop_unsafe_fixes(tree: YarnTree, concerns: Iterable[DraftWarning]) -> Iterator[DraftWarning]:
    trials = KEYS_TO_READ // (len(tree.config.raw) + 500) + 1
    for each in concerns:
        if each.fix and not all(map(_is_harmless, each.fix.edits)):
            trials -= 1
            if trials < 0 or _adds_errors(tree, each.fix):
                each = each._replace(fix=None)
        yield each


def _is_harmless(edit: Edit) -> bool:
    if isinstance(edit, UnsetValue):
        # Fixes remove only keys that are not read, but even such a key makes its label count.
        return keys.LABELS not in edit.at.name
    if not isinstance(edit, SetValue) or "${" in edit.value:
        return False
    if edit.at.name == "maximum-applications":
        return java.parse_integer(edit.value) is not None
    return edit.at.name in ACL_NAMES or (edit.at.name in _ANY_NUMBER and java.parse_float(edit.value) is not None)


def _adds_errors(tree: YarnTree, fix: Fix) -> bool:
    paths = {edit.at.queue or keys.ROOT for edit in fix.edits if isinstance(edit, SetValue | UnsetValue)}
    paths.update(edit.queue for edit in fix.edits if isinstance(edit, SetChildren))
    try:
        after = _errors(YarnTree(apply_edits(tree.spec, fix.edits)), paths)
    except InputError:
        return True
    return bool(after) and not after <= _errors(tree, paths)


def _errors(tree: YarnTree, paths: set[str]) -> set[tuple[str, str]]:
    """Those that a change to these queues can cause: on them, below them, or in the sums above them."""
    tops = [queue for path in paths if (queue := tree.find(path))]
    below = {queue for top in tops for queue in static_subtree(top)}
    found = list(startup.scheduler_findings(tree))
    for queue in below.union(*(top.lineage() for top in tops)):
        found += startup.queue_findings(queue)
    return {(each.code, each.queue) for each in found if each.severity is Severity.ERROR or each.prevents_verdict}
