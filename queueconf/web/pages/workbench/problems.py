"""Gathers the errors and warnings that a page shows: those of a fresh start, and those that only a refresh has."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from queueconf.core.results.findings import Finding, Severity
from queueconf.core.spec.model import Waiver
from queueconf.evaluation.check_results import RefreshCheck
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.pages.workbench.badge import Badge

MAX_IN_PANEL = 12
MAX_OF_ONE_CODE = 3


class Problem(NamedTuple):
    """A finding, as pages show it."""

    finding: Finding
    # True if a refresh of the running scheduler has it, and a fresh start does not.
    on_refresh: bool = False

    @property
    def id(self) -> str:
        """Identifies the problem in a form. An index would not, since lists are filtered."""
        return _short_hash(*self.finding.subject, self.finding.message)

    @property
    def subject_id(self) -> str:
        """Identifies its code, queue and key. The waiver that would hide it has the same `subject_id`."""
        return _short_hash(*self.finding.subject)

    @property
    def is_error(self) -> bool:
        return self.finding.severity is Severity.ERROR

    @property
    def badge(self) -> Badge:
        text = f"{self.finding.label} on refresh" if self.on_refresh else self.finding.label
        return Badge(text, "red" if self.is_error else "amber")

    @property
    def link_text(self) -> str:
        """Names what the finding is about, for the link that leads there."""
        finding = self.finding
        if finding.address:
            return " › ".join(filter(None, [finding.address.queue, finding.address.name]))
        if finding.scenario:
            return "See the trace"
        if finding.layer:
            return f"layer {finding.layer}"
        return f"preset {finding.preset}" if finding.preset else finding.queue


class AppliedWaiver(NamedTuple):
    """A waiver with the warnings that it hides, which may be none."""

    waiver: Waiver
    problems: Sequence[Problem]

    @property
    def subject_id(self) -> str:
        return _short_hash(*self.waiver.subject)


class Problems:
    """All problems of one configuration, the most pressing first, and its waivers."""

    def __init__(self, content: EvaluatedSpec, refresh: RefreshCheck | None) -> None:
        self.start, self.refresh = content.checks, refresh
        self._waivers = content.spec.waivers
        found = [Problem(finding) for finding in self.start.findings]
        found += [Problem(finding, on_refresh=True) for finding in (refresh.checks.findings if refresh else ())]
        self.all = sorted(found, key=_sort_key)
        self.unwaived = [problem for problem in self.all if not problem.finding.waived]
        # The first problem of a queue is its worst, so it is written last.
        self.worst_by_queue = {problem.finding.queue: problem.finding.severity for problem in reversed(self.unwaived)}
        self.errors = sum(1 for problem in self.unwaived if problem.is_error)
        self.warnings = len(self.unwaived) - self.errors

    def of_queue(self, path: str) -> list[Problem]:
        return [problem for problem in self.unwaived if problem.finding.queue == path]

    @property
    def needs_rollout_steps(self) -> bool:
        """Whether the change is sound in itself, but a single refresh would be refused or give warnings."""
        if self.refresh and self.refresh.verdict.accepts:
            return self.refresh.checks.warnings > 0
        return not self.start.errors

    @cached_property
    def sample(self) -> list[Problem]:
        return sample_problems(self.unwaived)

    @property
    def count_beyond_sample(self) -> int:
        return len(self.unwaived) - len(self.sample)

    @cached_property
    def waivers(self) -> list[AppliedWaiver]:
        """Waivers that match no warning come first, since they need attention."""
        by_subject: dict[tuple[str, str, str], list[Problem]] = {}
        for problem in self.all:
            if problem.finding.waived:
                by_subject.setdefault(problem.finding.subject, []).append(problem)
        waivers = [AppliedWaiver(waiver, by_subject.get(waiver.subject, ())) for waiver in self._waivers]
        return sorted(waivers, key=lambda waiver: bool(waiver.problems))

    @property
    def unused_waivers(self) -> list[AppliedWaiver]:
        return [waiver for waiver in self.waivers if not waiver.problems]


def sample_problems(problems: Sequence[Problem]) -> list[Problem]:
    """Picks a few problems of each code, so that one common cause does not crowd out the rest."""
    if len(problems) <= MAX_IN_PANEL:
        return list(problems)
    counts: Counter[str] = Counter()
    sample = []
    for problem in problems:
        counts[problem.finding.code] += 1
        if counts[problem.finding.code] <= MAX_OF_ONE_CODE:
            sample.append(problem)
    return sample[:MAX_IN_PANEL]


def problems_only_in(content: EvaluatedSpec, other: EvaluatedSpec) -> list[Problem]:
    """Returns the unwaived problems that `content` has and `other` has not, whatever their messages say."""
    known = {finding.subject for finding in other.checks.unwaived}
    return [Problem(finding) for finding in content.checks.unwaived if finding.subject not in known]


def _sort_key(problem: Problem) -> tuple[int, bool]:
    """A start's errors lead, as they block publishing. Among warnings a refresh's lead, as the change causes them."""
    return (0, problem.on_refresh) if problem.is_error else (1, not problem.on_refresh)


def _short_hash(*parts: str) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]
