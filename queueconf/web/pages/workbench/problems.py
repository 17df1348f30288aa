"""A page's findings, of a start and of a refresh, as people work through them."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from queueconf.core.results.findings import Finding, Severity
from queueconf.core.spec.model import Waiver
from queueconf.evaluation.checks import Refresh
from queueconf.evaluation.content import Content

IN_PANEL = 12
OF_ONE_CODE_IN_PANEL = 3


class Problem(NamedTuple):
    finding: Finding
    # A start does not have it.
    on_refresh: bool = False

    @property
    def id(self) -> str:
        """Names it in a form. A place in the list would not, since lists are filtered."""
        return _id(*self.finding.subject, self.finding.message)

    @property
    def subject(self) -> str:
        """Shared with the waiver that would set it aside."""
        return _id(*self.finding.subject)

    @property
    def is_error(self) -> bool:
        return self.finding.severity is Severity.ERROR


class Waived(NamedTuple):
    waiver: Waiver
    # Empty once the waiver matches no warning.
    problems: Sequence[Problem]

    @property
    def subject(self) -> str:
        return _id(*self.waiver.subject)


class Problems:
    def __init__(self, content: Content, refresh: Refresh | None) -> None:
        self.start, self.refresh = content.checks, refresh
        self._waivers = content.spec.waivers
        found = [Problem(each) for each in self.start.findings]
        found += [Problem(each, on_refresh=True) for each in (refresh.checks.findings if refresh else ())]
        # A start's errors block publishing, so they lead. A refresh's warnings are about this very change.
        self.all = sorted(found, key=lambda each: (not each.is_error, each.is_error == each.on_refresh))
        self.standing = [each for each in self.all if not each.finding.waived]
        # The worst severity of each queue that has a problem.
        self.worst = {each.finding.queue: each.finding.severity for each in reversed(self.standing)}
        self.errors = sum(each.is_error for each in self.standing)
        self.warnings = len(self.standing) - self.errors

    @cached_property
    def sample(self) -> list[Problem]:
        return sample_of(self.standing)

    @property
    def beyond_sample(self) -> int:
        return len(self.standing) - len(self.sample)

    @cached_property
    def waived(self) -> list[Waived]:
        """Those that match nothing come first, since they want attention."""
        matches: dict[tuple[str, str, str], list[Problem]] = {}
        for each in self.all:
            if each.finding.waived:
                matches.setdefault(each.finding.subject, []).append(each)
        listed = [Waived(waiver, matches.get(waiver.subject, ())) for waiver in self._waivers]
        return sorted(listed, key=lambda each: bool(each.problems))

    @property
    def lapsed(self) -> list[Waived]:
        return [each for each in self.waived if not each.problems]


def sample_of(problems: Sequence[Problem]) -> list[Problem]:
    """A few of each code, so that one common cause does not crowd out the rest."""
    if len(problems) <= IN_PANEL:
        return list(problems)
    seen: Counter[str] = Counter()
    sample = []
    for each in problems:
        seen[each.finding.code] += 1
        if seen[each.finding.code] <= OF_ONE_CODE_IN_PANEL:
            sample.append(each)
    return sample[:IN_PANEL]


def only_in(content: Content, other: Content) -> list[Problem]:
    """What stands in `content` and does not in `other`. A message whose figures moved is the same problem."""
    known = {each.subject for each in other.checks.standing}
    return [Problem(each) for each in content.checks.standing if each.subject not in known]


def _id(*parts: str) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
