"""The applications that a ResourceManager holds: the limits that they fill, and which of them wait."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from queueconf.core.provenance import Source
from queueconf.core.simulation import StepResult
from queueconf.core.words import counted
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.settings import key_for
from queueconf.schedulers.yarn.resolve.special import is_broken
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.containers import Container
from queueconf.schedulers.yarn.simulate.trace import Trace

# What can have a limit on parallel applications: a queue, or a user by name.
Holder = YarnQueue | str


@dataclass(eq=False)
class Application:
    number: int
    user: str
    leaf: YarnQueue
    container: Container
    waits: bool = False

    @property
    def holders(self) -> list[Holder]:
        return [self.user, *self.leaf.lineage()]


def parallel_limit_of(tree: YarnTree, user: str) -> tuple[int | None, str]:
    """With its key. None where the text does not parse."""
    if user and (key := f"{keys.PREFIX}user.{user}.max-parallel-apps") in tree.config.raw:
        return java.parse_whole(tree.text(key)), key
    for_all = tree.settings.value("user.max-parallel-apps")
    return None if is_broken(for_all) else for_all.value, key_for("user.max-parallel-apps")


class Applications:
    def __init__(self, tree: YarnTree) -> None:
        self._tree = tree
        self.unfinished: dict[int, Application] = {}
        # A saved reply does not say whose applications it counts. A queue's count has its descendants' in it.
        self._of_unknown_users: Counter[Holder] = Counter()
        for leaf in filter(None, (tree.find(each.path) for each in tree.spec.live or ())):
            if leaf.is_leaf:
                self._of_unknown_users.update(dict.fromkeys(leaf.lineage(), max(leaf.applications - leaf.held_back, 0)))
        self._running = self._of_unknown_users.copy()
        self._running_by_user: Counter[tuple[YarnQueue, str]] = Counter()
        self._waiting: defaultdict[Holder, dict[int, Application]] = defaultdict(dict)

    def check_room(self, leaf: YarnQueue, user: str, trace: Trace) -> None:
        if leaf.is_v1_leaf and self._tree.release.has_full_v1_leaves:
            return
        if leaf.applications >= (most := leaf.get("maximum-applications")):
            limit = leaf.value("maximum-applications")
            detail = f"it allows {most:,} applications" + f": {limit.note}" * (limit.source is Source.DERIVED)
            trace.reject(f"{leaf.path} is full", detail, leaf.key("maximum-applications"))
        own, most = self._running_by_user[leaf, user], leaf.get("maximum-applications-per-user")
        if own + self._of_unknown_users[leaf] >= most:
            detail, key = f"it allows one user {most:,} applications", leaf.deciding_key("user-limit-factor")
            if own >= most:
                trace.reject(f"{leaf.path} is full for {user}", detail, key)
            trace.add(StepResult.NOTED, f"{leaf.path} may be full for {user}", f"{detail}; {self._doubt(leaf)}", key)

    def add(self, application: Application, trace: Trace) -> None:
        user, leaf, root = application.user, application.leaf, self._tree.root
        most, key = parallel_limit_of(self._tree, user)
        if most is None:
            trace.crash("The user's max-parallel-apps is not a whole number.", key)
        full = self._first_full(application)
        if full is None and self._running[user] + self._of_unknown_users[root] >= most:
            trace.add(
                StepResult.NOTED, "It may have to wait", f"{user} may run {most:,} at once; {self._doubt(root)}", key
            )
        self.unfinished[application.number] = application
        for queue in leaf.lineage():
            queue.applications += 1
        if full is None:
            self._count_running(application, 1)
            trace.add(StepResult.ACCEPTED, f"Accepted in {leaf.path}")
            return
        application.waits = True
        leaf.held_back += 1
        for holder in application.holders:
            self._waiting[holder][application.number] = application
        why = f"{user} may run {most:,}"
        if isinstance(full, YarnQueue):
            why, key = f"{full.path} runs {full.get('max-parallel-apps'):,}", full.deciding_key("max-parallel-apps")
        trace.add(StepResult.ACCEPTED, f"Accepted in {leaf.path}", f"it waits, since {why} at once", key)

    def remove(self, application: Application) -> list[Application]:
        """Returns the waiting applications that now run, which YARN takes oldest first."""
        del self.unfinished[application.number]
        for queue in application.leaf.lineage():
            queue.applications -= 1
        if application.waits:
            self._stop_waiting(application)
            return []
        freed = [holder for holder in application.holders if self._is_full(holder)]
        self._count_running(application, -1)
        started = []
        for each in heapq.merge(*map(self._in_line, freed), key=lambda each: each.number):
            if each not in started and self._first_full(each) is None:
                self._count_running(each, 1)
                started.append(each)
        for each in started:
            self._stop_waiting(each)
        return started

    def _in_line(self, holder: Holder) -> Iterator[Application]:
        for application in self._waiting[holder].values():
            if self._is_full(holder):
                return
            yield application

    def _stop_waiting(self, application: Application) -> None:
        application.waits = False
        application.leaf.held_back -= 1
        for holder in application.holders:
            del self._waiting[holder][application.number]

    def _count_running(self, application: Application, change: int) -> None:
        for holder in application.holders:
            self._running[holder] += change
        self._running_by_user[application.leaf, application.user] += change

    def _first_full(self, application: Application) -> Holder | None:
        return next(filter(self._is_full, application.holders), None)

    def _is_full(self, holder: Holder) -> bool:
        most = parallel_limit_of(self._tree, holder)[0] if isinstance(holder, str) else holder.get("max-parallel-apps")
        return most is not None and self._running[holder] >= most

    def _doubt(self, queue: YarnQueue) -> str:
        count = counted(self._of_unknown_users[queue], "application")
        return f"the saved reply has {count} in {queue.path} and names no user, so none is counted as theirs"
