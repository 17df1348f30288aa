"""A warning as a check first states it, and the merging of those that have one cause."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from queueconf.core.results.findings import Fix
from queueconf.core.spec.model import Waiver
from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn.keys import PREFIX

MOST_REPEATS = 3


class DraftWarning(NamedTuple):
    code: str
    message: str
    queue: str = ""
    key: str = ""
    fix: Fix | None = None
    # Concerns with the same code and cause are merged. None keeps this one apart.
    cause: str | None = None
    site: bool = False
    # What must hold of a file that was not supplied. It follows "provided that".
    condition: str = ""

    @property
    def subject(self) -> tuple[str, str, str]:
        return self.code, self.queue, self.key


def merge_repeats(concerns: Iterable[DraftWarning], waivers: Iterable[Waiver]) -> Iterator[DraftWarning]:
    """One that is waived by itself stays apart, so that its waiver neither lapses nor spreads."""
    waived = {waiver.subject for waiver in waivers}
    groups: dict[tuple[str, ...], dict[tuple[str, ...], DraftWarning]] = {}
    seen = set()
    for each in concerns:
        if each.subject not in seen:
            seen.add(each.subject)
            groups.setdefault(each.subject if each.cause is None else (each.code, each.cause), {})[each.subject] = each
    for group in groups.values():
        # The merged warning can have the very subject of its first member.
        if len(group) <= MOST_REPEATS or _as_one(list(group.values())).subject not in waived:
            yield from (group.pop(subject) for subject in list(group) if subject in waived)
        rest = list(group.values())
        yield from rest if len(rest) <= MOST_REPEATS else [_as_one(rest)]


def _as_one(group: Sequence[DraftWarning]) -> DraftWarning:
    first, *others = group
    queues = [each.queue for each in group]
    # A queue's path says enough where each has the same key.
    by_queue = len({each.key.removeprefix(PREFIX + each.queue) for each in group}) == 1
    places = [each.queue if by_queue else each.key.removeprefix(PREFIX) for each in others]
    fixes = [each.fix for each in group if each.fix]
    fix = None
    if len(fixes) == len(group):
        same = all(each.label == fixes[0].label for each in fixes)
        label = f"{fixes[0].label}, in all {len(group):,}" if same else f"{fixes[0].label}, and likewise for the rest"
        fix = Fix(label, tuple(edit for each in fixes for edit in each.edits))
    message = f"{first.message} Likewise for {format_list(places)}."
    return first._replace(message=message, queue=_above(queues), fix=fix)


def _above(paths: Sequence[str]) -> str:
    """The nearest path that is above them all, which is never one of theirs."""
    shared = []
    for parts in zip(*(path.split(".")[:-1] for path in paths), strict=False):
        if len(set(parts)) > 1:
            break
        shared.append(parts[0])
    return ".".join(shared)
