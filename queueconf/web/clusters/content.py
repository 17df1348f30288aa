"""A spec with what follows from it, shared among requests by digest."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from queueconf.core.findings import Finding, Severity
from queueconf.core.spec import Spec
from queueconf.schedulers.registry import scheduler_for
from queueconf.web.cache import Cache

# Above this many queues a page does not wait for the whole tree to be checked.
CHECKED_AT_ONCE = 300


@dataclass(frozen=True)
class Checks:
    findings: Sequence[Finding]
    errors: int
    warnings: int
    # The worst severity of each queue that has a finding.
    worst: dict[str, Severity]

    @classmethod
    def of(cls, findings: Sequence[Finding]) -> "Checks":
        standing = [finding for finding in findings if not finding.waived]
        counts = Counter(finding.severity for finding in standing)
        worst = {finding.queue: finding.severity for finding in reversed(standing)}
        return cls(findings, counts[Severity.ERROR], counts[Severity.WARNING], worst)


class Content:
    def __init__(self, spec: Spec, digest: str) -> None:
        self.spec = spec
        self.digest = digest
        self.scheduler = scheduler_for(spec)
        self.tree = self.scheduler.resolve(spec)
        self._checks: Checks | None = None

    @property
    def scheduler_title(self) -> str:
        return f"{self.scheduler.title} {self.spec.version}"

    @property
    def checks(self) -> Checks:
        if self._checks is None:
            self._checks = Checks.of(self.tree.findings())
        return self._checks

    @property
    def checks_if_quick(self) -> Checks | None:
        return self.checks if len(self.spec.queues) <= CHECKED_AT_ONCE else self._checks


def _weight(content: Content) -> int:
    """In queues. Even a small spec counts for something, and a large file counts whatever it holds."""
    return max(500, len(content.spec.queues), sum(len(file.text) for file in content.spec.files) // 1000)


_contents: Cache[Content] = Cache(capacity=20_000, weigh=_weight)


def content_for(digest: str, load: Callable[[], Spec]) -> Content:
    return _contents.get(digest, lambda: Content(load(), digest))


def content_of(spec: Spec) -> Content:
    return content_for(spec.digest(), lambda: spec)
