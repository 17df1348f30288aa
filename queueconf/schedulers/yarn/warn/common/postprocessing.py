"""Prepares the checks' warnings for display: merges repeats, and tries each fix before it is offered.

A fix may bring a value into force that YARN refuses, and is then dropped.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from queueconf.core.edits import Edit, SetChildren, SetValue, UnsetValue, apply_edits
from queueconf.core.results.findings import Fix, Severity
from queueconf.core.spec.model import Waiver
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.check import startup
from queueconf.schedulers.yarn.keys import PREFIX
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.warn.common.base import DraftWarning, static_subtree

MOST_REPEATS = 3
# Each trial reads every key again. Once this many keys were read in all, further fixes are not offered.
KEYS_TO_READ = 150_000
_TAKE_ANY_NUMBER = ("user-limit-factor", "maximum-am-resource-percent")


def merge_repeats(drafts: Iterable[DraftWarning], waivers: Iterable[Waiver]) -> Iterator[DraftWarning]:
    """Merges each large group of warnings that have one cause.

    A warning that is waived by itself stays apart, so that its waiver neither lapses nor spreads.
    """
    waived = {waiver.subject for waiver in waivers}
    groups: dict[tuple[str, ...], dict[tuple[str, ...], DraftWarning]] = {}
    seen = set()
    for draft in drafts:
        if (subject := draft.subject) not in seen:
            seen.add(subject)
            groups.setdefault(subject if draft.cause is None else (draft.code, draft.cause), {})[subject] = draft
    for group in groups.values():
        # The merged warning can have the very subject of its first member.
        if waived and (len(group) <= MOST_REPEATS or _merge(list(group.values())).subject not in waived):
            yield from (group.pop(subject) for subject in list(group) if subject in waived)
        rest = list(group.values())
        yield from rest if len(rest) <= MOST_REPEATS else [_merge(rest)]


def _merge(group: Sequence[DraftWarning]) -> DraftWarning:
    first, *others = group
    queues = [draft.queue for draft in group]
    # A queue's path says enough where each has the same key.
    by_queue = len({draft.key.removeprefix(PREFIX + draft.queue) for draft in group}) == 1
    places = [draft.queue if by_queue else draft.key.removeprefix(PREFIX) for draft in others]
    fixes = [draft.fix for draft in group if draft.fix]
    fix = None
    if len(fixes) == len(group):
        same = all(other.label == fixes[0].label for other in fixes)
        label = f"{fixes[0].label}, in all {len(group):,}" if same else f"{fixes[0].label}, and likewise for the rest"
        fix = Fix(label, tuple(edit for part in fixes for edit in part.edits))
    message = f"{first.message} Likewise for {format_list(places)}."
    return first._replace(message=message, queue=_common_ancestor(queues), fix=fix)


def _common_ancestor(paths: Sequence[str]) -> str:
    """Returns the nearest path that is above all of these, and so is never one of them."""
    levels = zip(*(parent.split(".") for parent in {path.rpartition(".")[0] for path in paths}), strict=False)
    return ".".join(names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels))


def drop_unsafe_fixes(tree: YarnTree, drafts: Iterable[DraftWarning]) -> Iterator[DraftWarning]:
    """Yields the warnings, without the fixes that add an error or that there was no time to try."""
    trials = KEYS_TO_READ // (len(tree.config.raw) + 500) + 1
    for draft in drafts:
        if draft.fix and not all(map(_is_harmless, draft.fix.edits)):
            trials -= 1
            if trials < 0 or _adds_errors(tree, draft.fix):
                draft = draft._replace(fix=None)
        yield draft


def _is_harmless(edit: Edit) -> bool:
    """Whether the edit cannot add an error, and so needs no trial."""
    if isinstance(edit, UnsetValue):
        # Fixes remove only keys that are not read, but even such a key makes its label count.
        return keys.LABELS not in edit.at.name
    if not isinstance(edit, SetValue) or "${" in edit.value:
        return False
    if edit.at.name == "maximum-applications":
        return java.parse_integer(edit.value) is not None
    return edit.at.name in keys.ACL_NAMES or (
        edit.at.name in _TAKE_ANY_NUMBER and java.parse_float(edit.value) is not None
    )


def _adds_errors(tree: YarnTree, fix: Fix) -> bool:
    paths = {edit.at.queue or keys.ROOT for edit in fix.edits if isinstance(edit, SetValue | UnsetValue)}
    paths.update(edit.queue for edit in fix.edits if isinstance(edit, SetChildren))

    def try_fix() -> bool:
        try:
            after = _errors_near(YarnTree(tree.config.for_spec(apply_edits(tree.spec, fix.edits))), paths)
        except InputError:
            return True
        return bool(after) and not after <= _errors_near(tree, paths)

    return tree.until_placement_changes(fix, try_fix, paths)


def _errors_near(tree: YarnTree, paths: set[str]) -> set[tuple[str, str]]:
    """Returns the errors that a change to these queues can cause: on them, below them, or in the sums above them."""
    tops = [queue for path in paths if (queue := tree.find(path))]
    below = {queue for top in tops for queue in static_subtree(top)}
    found = list(startup.scheduler_findings(tree))
    for queue in below.union(*(top.lineage() for top in tops)):
        found += startup.queue_findings(queue)
    return {(error.code, error.queue) for error in found if error.severity is Severity.ERROR or error.prevents_verdict}
