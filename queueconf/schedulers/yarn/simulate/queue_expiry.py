"""Removes idle v2 queues, as Hadoop's AutoCreatedQueueDeletionPolicy does.

It sweeps once in each expiration time. A sweep marks the empty queues. The next one removes those that are empty
again and had no submission for longer than that time, and unmarks the rest.
"""

import heapq
from collections.abc import Iterable

from queueconf.core.results.traces import StepResult
from queueconf.core.text.words import format_count
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check.monitors import (
    AUTO_REMOVAL,
    DELETION_POLICY,
    EXPIRATION_TIME,
    may_run,
    why_not_running,
)
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.special_lookups import has_invalid_value
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.trace import Trace
from queueconf.schedulers.yarn.simulate.unsure_queues import UnsureQueues


class ExpiryMonitor:
    """Runs the sweeps, assuming that the first was at second 0."""

    def __init__(self, tree: YarnTree) -> None:
        self._tree = tree
        # The queues that may be empty. A sweep looks at no others, so quiet time costs nothing.
        self._watched: dict[YarnQueue, None] = {}
        self._marked: set[str] = set()
        self.last_submission: dict[YarnQueue, int] = {}
        self.watch(tree.find(live.path) for live in tree.spec.live or ())

    def watch(self, queues: Iterable[YarnQueue | None]) -> None:
        self._watched |= {queue: None for queue in queues if queue and queue.is_v2_child}

    def run(self, start: int, end: int, trace: Trace) -> list[str]:
        """Runs the sweeps after `start` and up to `end`. Returns the paths that are gone."""
        if AUTO_REMOVAL not in self._tree.rows:
            return []
        period = self._tree.settings.value(EXPIRATION_TIME)
        if obstacle := why_not_running(self._tree, DELETION_POLICY):
            trace.add(StepResult.NOTED, "Idle dynamic queues are not removed", *obstacle)
            return []
        if has_invalid_value(period) or period.value <= 0:
            detail = "the ResourceManager would not start, since the expiration time is no whole number above 0"
            trace.add(StepResult.NOTED, "Idle dynamic queues are not removed", detail, keys.key_for(EXPIRATION_TIME))
            return []
        text = f"YARN looks for idle dynamic queues every {format_count(period.value, 'second')}"
        detail = "it is assumed to have looked at second 0; a queue goes once it was empty twice in a row"
        trace.add(StepResult.NOTED, text, detail, keys.key_for(EXPIRATION_TIME))
        removed = []
        for now in range(start - start % period.value + period.value, end + 1, period.value):
            if not self._watched:
                break
            removed += self._sweep(now, period.value, trace)
        return removed

    def _sweep(self, now: int, period: int, trace: Trace) -> list[str]:
        empty = [candidate for candidate in self._watched if not (candidate.applications or candidate.child_queues)]
        self._watched = {candidate: None for candidate in empty if self._is_removable(candidate, trace)}
        due = [candidate for candidate in self._watched if candidate.path in self._marked]
        self._marked = {candidate.path for candidate in self._watched} - self._marked
        removed = []
        for queue in due:
            if queue not in self.last_submission or now - self.last_submission[queue] > period:
                removed += self._remove(queue, now, trace)
        return removed

    def _is_removable(self, queue: YarnQueue, trace: Trace) -> bool:
        if self._tree.find(queue.path) is not queue:
            return False  # YARN has made a second queue at this path, and sweeps only that one.
        if not queue.get(AUTO_REMOVAL):
            trace.add(
                StepResult.NOTED,
                f"{queue.path} is empty, but stays",
                "its removal is off",
                queue.deciding_key(AUTO_REMOVAL),
            )
        return bool(queue.get(AUTO_REMOVAL))

    def _remove(self, queue: YarnQueue, now: int, trace: Trace) -> list[str]:
        tree, detail = self._tree, f"at second {now:,}, having no {'applications' if queue.is_leaf else 'children'}"
        del self._watched[queue]
        self.last_submission.pop(queue, None)
        tree.remove(queue)
        self.watch([queue.parent])
        if len(namesakes := tree.paths_by_name.get(queue.name, ())) == 1:
            detail += f"; the name {queue.name} now means {namesakes[0]}"
        if is_left := queue.path in tree.hidden_queues:
            detail += "; an older queue with this path keeps its share, though no job can reach it"
        trace.add(StepResult.REMOVED, f"{queue.path} expires", detail, keys.key_for(EXPIRATION_TIME))
        return [] if is_left else [queue.path]


class IdleLeafTracker:
    """Tracks when each idle leaf may have expired, and when it surely has.

    A real sweep comes at any point of its period, so for a while the leaf may or may not exist.
    """

    def __init__(self, tree: YarnTree, unsure: UnsureQueues) -> None:
        self._tree = tree
        self._unsure = unsure
        # 0 if queues surely never expire.
        self._period = tree.get(EXPIRATION_TIME) if AUTO_REMOVAL in tree.rows and may_run(tree, DELETION_POLICY) else 0
        self._obstacle = why_not_running(tree, DELETION_POLICY)
        self._idle_since: dict[str, int] = {}
        # A heap of (second, whether the leaf is surely or only possibly gone by then, path, when it became idle).
        self._deadlines: list[tuple[int, bool, str, int]] = []
        for live in tree.spec.live or ():
            self.watch(tree.find(live.path), 0, idle_for=self._period)

    def watch(self, queue: YarnQueue | None, now: int, *, idle_for: int = 0) -> None:
        if self._period <= 0 or not (queue and queue.is_v2_child and queue.get(AUTO_REMOVAL)):
            return
        if queue.applications or queue.child_queues:
            return
        self._idle_since[queue.path] = now
        heapq.heappush(self._deadlines, (now + self._period - idle_for, False, queue.path, now))
        if not self._obstacle:
            # Each dynamic level needs one sweep to be marked and one to be removed. A stale mark can cost one more.
            sweeps = 1 + 2 * sum(1 for holder in queue.lineage() if holder.is_v2_child)
            heapq.heappush(self._deadlines, (now + sweeps * self._period, True, queue.path, now))

    def used(self, path: str) -> None:
        self._idle_since.pop(path, None)

    def pass_until(self, now: int) -> None:
        while self._deadlines and self._deadlines[0][0] <= now:
            _, is_gone, path, since = heapq.heappop(self._deadlines)
            if self._idle_since.get(path) != since:
                continue
            if is_gone:
                self._unsure.settle_as_gone(path)
            elif self._obstacle:
                self._unsure.add(path, f"{path} may have expired: {self._obstacle[0]}")
            else:
                self._unsure.add(path, f"whether {path} has expired yet depends on when YARN looks for idle queues")
