"""A spec with what follows from it, shared among requests by digest."""

import gc
from collections.abc import Callable
from functools import cached_property

from queueconf.core.protocols.capabilities import Refreshes, RunsJobs, require, taking
from queueconf.core.protocols.editors import offered
from queueconf.core.protocols.editors.hierarchy import StopsQueues
from queueconf.core.protocols.editors.rules import Rulebook
from queueconf.core.protocols.editors.templates import Catalogue
from queueconf.core.protocols.refresh import why_no_verdict
from queueconf.core.protocols.sizing import size_assumed
from queueconf.core.results.provenance import Assumption
from queueconf.core.simulation import scenarios
from queueconf.core.simulation.scenarios import Result
from queueconf.core.spec.model import Spec
from queueconf.evaluation.cache import Cache
from queueconf.evaluation.checks import Checks, Refresh
from queueconf.schedulers.registry import scheduler_for

# Above this many queues a page does not wait for the whole tree to be checked.
CHECKED_AT_ONCE = 300


class Content:
    def __init__(self, spec: Spec, digest: str) -> None:
        self.spec = spec
        self.digest = digest
        self.scheduler = scheduler_for(spec)
        self.tree = self.scheduler.resolve(spec)
        self._checks: Checks | None = None
        # By the digest of what it is compared with.
        self._refreshes: dict[str, Refresh] = {}
        self._dropped: dict[str, list[Result]] = {}

    @property
    def size(self) -> int:
        return len(self.spec.queues) + len(self.spec.live or ())

    @property
    def scheduler_title(self) -> str:
        return f"{self.scheduler.title} {self.spec.version}"

    @property
    def size_assumed(self) -> frozenset[Assumption]:
        return size_assumed(self.tree)

    @property
    def runner(self) -> RunsJobs:
        return require(self.scheduler, RunsJobs)

    @property
    def stops_queues(self) -> bool:
        return isinstance(self.scheduler.editors.hierarchy, StopsQueues)

    @property
    def taking(self) -> str:
        return taking(self.scheduler)

    @property
    def verdict_sentence(self) -> str:
        return self.checks.verdict.sentence(self.scheduler.title, self.taking)

    @cached_property
    def rulebook(self) -> Rulebook:
        return offered(self.scheduler.editors.rules).read(self.tree)

    @cached_property
    def catalogue(self) -> Catalogue:
        return offered(self.scheduler.editors.templates).catalogue(self.tree)

    @cached_property
    def scenarios(self) -> list[Result]:
        """None are run if the scheduler would not start."""
        return scenarios.run_all(self.scheduler, self.spec) if self.spec.scenarios and not self.tree.errors() else []

    def scenarios_of(self, old: "Content") -> list[Result]:
        """Those that `old` has and this has not, run on this."""
        if old.digest not in self._dropped:
            dropped = [each for each in old.spec.scenarios if each not in self.spec.scenarios]
            self._dropped[old.digest] = [scenarios.run(self.scheduler, self.spec, each) for each in dropped]
        return self._dropped[old.digest]

    @property
    def checks(self) -> Checks:
        if self._checks is None:
            findings = [*scenarios.broken(self.scenarios), *self.tree.findings()]
            self._checks = Checks.of(self.tree.verdict(), findings)
            self._free_walked_trees()
        return self._checks

    @property
    def checks_if_quick(self) -> Checks | None:
        return self.checks if self.size <= CHECKED_AT_ONCE else self._checks

    def refresh_from(self, old: "Content") -> Refresh | None:
        """None for a scheduler that has no such thing."""
        if not isinstance(self.scheduler, Refreshes):
            return None
        if old.digest not in self._refreshes:
            self._refreshes[old.digest] = self._refresh(old)
        return self._refreshes[old.digest]

    def is_quick_to_refresh_from(self, old: "Content") -> bool:
        is_known = old.digest in self._refreshes or not isinstance(self.scheduler, Refreshes)
        return is_known or max(self.size, old.size) <= CHECKED_AT_ONCE

    def _refresh(self, old: "Content") -> Refresh:
        if why := why_no_verdict(self.scheduler, old.spec, old.tree, self.spec):
            return Refresh.without_verdict(why)
        start = self.checks
        findings = require(self.scheduler, Refreshes).refresh(old.spec, self.spec).findings_without_advice()
        self._free_walked_trees()
        return Refresh.of(findings, start, assumed=self.spec.live is None and old.spec.live is None)

    def _free_walked_trees(self) -> None:
        """They are cycles. Left to itself, Python would let several pile up, and then pause some quick request."""
        if self.size > CHECKED_AT_ONCE:
            gc.collect()


def _weight(content: Content) -> int:
    """In queues. Even a small spec counts for something, and a large file counts whatever it holds."""
    return max(500, content.size, sum(len(file.text) for file in content.spec.files) // 1000)


_contents: Cache[Content] = Cache(capacity=20_000, weigh=_weight)


def content_for(digest: str, load: Callable[[], Spec]) -> Content:
    return _contents.get(digest, lambda: Content(load(), digest))


def content_of(spec: Spec) -> Content:
    return content_for(spec.digest(), lambda: spec)
