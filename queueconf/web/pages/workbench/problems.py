"""A page's findings, of a start and of a refresh, as people work through them."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from queueconf.core.results.findings import Finding, Severity
from queueconf.core.spec.model import Waiver
from queueconf.evaluation.checks import RefreshCheck
from queueconf.evaluation.evaluated_spec import EvaluatedSpec

MOST_IN_PANEL = 12
MOST_OF_ONE_CODE = 3


class Problem(NamedTuple):
    finding: Finding
    # A start does not have it.
    on_refresh: bool = False

    @property
    def id(self) -> str:
        """Names it in a form. A place in the list would not, since lists are filtered."""
        return _short_hash(*self.finding.subject, self.finding.message)

    @property
    def subject(self) -> str:
        """Shared with the waiver that would set it aside."""
        return _short_hash(*self.finding.subject)

    @property
    def is_error(self) -> bool:
        return self.finding.severity is Severity.ERROR


class AppliedWaiver(NamedTuple):
    waiver: Waiver
    # Empty once the waiver matches no warning.
    problems: Sequence[Problem]

    @property
    def subject(self) -> str:
        return _short_hash(*self.waiver.subject)


class Problems:
    def __init__(self, content: EvaluatedSpec, refresh: RefreshCheck | None) -> None:
        self.start, self.refresh = content.checks, refresh
        self._waivers = content.spec.waivers
        found = [Problem(each) for each in self.start.findings]
        found += [Problem(each, on_refresh=True) for each in (refresh.checks.findings if refresh else ())]
        # A start's errors block publishing, so they lead. A refresh's warnings are about this very change.
        self.all = sorted(found, key=lambda each: (not each.is_error, each.is_error == each.on_refresh))
        self.unwaived = [each for each in self.all if not each.finding.waived]
        # The worst severity of each queue that has a problem.
        self.worst = {each.finding.queue: each.finding.severity for each in reversed(self.unwaived)}
        self.errors = sum(each.is_error for each in self.unwaived)
        self.warnings = len(self.unwaived) - self.errors

    @cached_property
    def sample(self) -> list[Problem]:
        return sample_problems(self.unwaived)

    @property
    def beyond_sample(self) -> int:
        return len(self.unwaived) - len(self.sample)

    @cached_property
    def waived(self) -> list[AppliedWaiver]:
        """Those that match nothing come first, since they want attention."""
        matches: dict[tuple[str, str, str], list[Problem]] = {}
        for each in self.all:
            if each.finding.waived:
                matches.setdefault(each.finding.subject, []).append(each)
        listed = [AppliedWaiver(waiver, matches.get(waiver.subject, ())) for waiver in self._waivers]
        return sorted(listed, key=lambda each: bool(each.problems))

    @property
    def lapsed(self) -> list[AppliedWaiver]:
        return [each for each in self.waived if not each.problems]


def sample_problems(problems: Sequence[Problem]) -> list[Problem]:
    """A few of each code, so that one common cause does not crowd out the rest."""
    if len(problems) <= MOST_IN_PANEL:
        return list(problems)
    seen: Counter[str] = Counter()
    sample = []
    for each in problems:
        seen[each.finding.code] += 1
        if seen[each.finding.code] <= MOST_OF_ONE_CODE:
            sample.append(each)
    return sample[:MOST_IN_PANEL]


def problems_only_in(content: EvaluatedSpec, other: EvaluatedSpec) -> list[Problem]:
    """What stands in `content` and does not in `other`. A message whose figures moved is the same problem."""
    known = {each.subject for each in other.checks.unwaived}
    return [Problem(each) for each in content.checks.unwaived if each.subject not in known]


def _short_hash(*parts: str) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
