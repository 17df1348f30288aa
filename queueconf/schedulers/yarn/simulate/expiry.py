"""Removes idle v2 queues, as AutoCreatedQueueDeletionPolicy does.

It sweeps once in each expiration time. A sweep marks the empty queues. The next one removes those that are empty
again and had no submission for longer than that time, and unmarks the rest.
"""

from collections.abc import Iterable

from queueconf.core.simulation import StepResult
from queueconf.core.words import counted
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.settings import key_for
from queueconf.schedulers.yarn.resolve.special import is_broken
from queueconf.schedulers.yarn.resolve.table import RM
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.monitors import why_not_running
from queueconf.schedulers.yarn.simulate.trace import Trace

POLICY = RM + "scheduler.capacity.AutoCreatedQueueDeletionPolicy"
EXPIRATION = keys.V2 + "queue-expiration-time"
REMOVAL = keys.V2 + "queue-auto-removal.enable"


class Expiry:
    def __init__(self, tree: YarnTree) -> None:
        self._tree = tree
        # The queues that may be empty. A sweep looks at no others, so quiet time costs nothing.
        self._watched: dict[YarnQueue, None] = {}
        self._marked: set[str] = set()
        self.last_submission: dict[YarnQueue, int] = {}
        self.watch(tree.find(each.path) for each in tree.spec.live or ())

    def watch(self, queues: Iterable[YarnQueue | None]) -> None:
        self._watched |= {queue: None for queue in queues if queue and queue.is_v2_child}

    def run(self, start: int, end: int, trace: Trace) -> list[str]:
        """The sweeps after `start` and up to `end`. Returns the paths that are gone."""
        if REMOVAL not in self._tree.rows:
            return []
        period = self._tree.settings.value(EXPIRATION)
        if obstacle := why_not_running(self._tree, POLICY):
            trace.add(StepResult.NOTED, "Idle dynamic queues are not removed", *obstacle)
            return []
        if is_broken(period) or period.value <= 0:
            detail = "the ResourceManager would not start, since the expiration time is no whole number above 0"
            trace.add(StepResult.NOTED, "Idle dynamic queues are not removed", detail, key_for(EXPIRATION))
            return []
        text = f"YARN looks for idle dynamic queues every {counted(period.value, 'second')}"
        detail = "it is assumed to have looked at second 0; a queue goes once it was empty twice in a row"
        trace.add(StepResult.NOTED, text, detail, key_for(EXPIRATION))
        removed = []
        for now in range(start - start % period.value + period.value, end + 1, period.value):
            if not self._watched:
                break
            removed += self._sweep(now, period.value, trace)
        return removed

    def _sweep(self, now: int, period: int, trace: Trace) -> list[str]:
        empty = [each for each in self._watched if not (each.applications or each.listed)]
        self._watched = {each: None for each in empty if self._may_go(each, trace)}
        due = [each for each in self._watched if each.path in self._marked]
        self._marked = {each.path for each in self._watched} - self._marked
        removed = []
        for queue in due:
            if queue not in self.last_submission or now - self.last_submission[queue] > period:
                removed += self._remove(queue, now, trace)
        return removed

    def _may_go(self, queue: YarnQueue, trace: Trace) -> bool:
        if self._tree.find(queue.path) is not queue:
            return False  # YARN has made a second queue at this path, and sweeps only that one.
        if not queue.get(REMOVAL):
            trace.add(
                StepResult.NOTED, f"{queue.path} is empty, but stays", "its removal is off", queue.deciding_key(REMOVAL)
            )
        return bool(queue.get(REMOVAL))

    def _remove(self, queue: YarnQueue, now: int, trace: Trace) -> list[str]:
        tree, detail = self._tree, f"at second {now:,}, having no {'applications' if queue.is_leaf else 'children'}"
        del self._watched[queue]
        self.last_submission.pop(queue, None)
        tree.remove(queue)
        self.watch([queue.parent])
        if len(namesakes := tree.paths_by_name.get(queue.name, [])) == 1:
            detail += f"; the name {queue.name} now means {namesakes[0]}"
        if is_left := queue.path in tree.hidden:
            detail += "; an older queue with this path keeps its share, though no job can reach it"
        trace.add(StepResult.REMOVED, f"{queue.path} expires", detail, key_for(EXPIRATION))
        return [] if is_left else [queue.path]
