"""Tracks the applications in a simulation, and applies the limits on how many may be submitted and run at once."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from queueconf.core.results.provenance import Source
from queueconf.core.results.traces import JobStatus, StepResult
from queueconf.core.text.words import format_count
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.resolve import sizing, special_lookups
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.containers import Container
from queueconf.schedulers.yarn.simulate.trace import Trace, with_ancestors

MAX_APPS, MAX_APPS_PER_USER = "maximum-applications", "maximum-applications-per-user"
# While no nodes are given, the cluster is taken to be at most so many times the size that is assumed.
SIZE_MARGIN = 10

# What can have a limit on parallel applications: a queue, or a user by name.
LimitScope = YarnQueue | str


@dataclass(eq=False)
class Application:
    """An accepted submission. `waits` is true while a max-parallel-apps limit keeps it from running."""

    number: int
    user: str
    leaf: YarnQueue
    container: Container
    waits: bool = False
    # Its status at the time of submission.
    status: JobStatus = JobStatus.ACCEPTED

    @property
    def limit_scopes(self) -> list[LimitScope]:
        return [self.user, *self.leaf.lineage()]


def _scope_key(scope: LimitScope) -> tuple[str, str]:
    return ("user", scope) if isinstance(scope, str) else ("queue", scope.path)


def user_parallel_limit(tree: YarnTree, user: str) -> tuple[int | None, str]:
    """Returns a user's max-parallel-apps, or None if it does not parse, and the key that sets it."""
    if user and (key := f"{keys.PREFIX}user.{user}.max-parallel-apps") in tree.config.raw:
        return java.parse_integer(tree.text(key)), key
    for_all = tree.settings.value("user.max-parallel-apps")
    return None if special_lookups.has_invalid_value(for_all) else for_all.value, keys.key_for("user.max-parallel-apps")


class ApplicationTracker:
    """Counts the unfinished applications of each queue and user, and starts waiting ones as others finish."""

    def __init__(self, tree: YarnTree) -> None:
        self._tree = tree
        # The custom resources that capacities name, and that the cluster may or may not count.
        self._unknown_resources = (
            [] if tree.config.knows_resource_types else [*tree.config.custom_resources_in("capacity")]
        )
        self.unfinished: dict[int, Application] = {}
        # A saved reply does not say whose applications it counts. A queue's count has its descendants' in it.
        self._of_unknown_users: Counter[LimitScope] = Counter()
        for leaf in filter(None, (tree.find(live.path) for live in tree.spec.live or ())):
            if leaf.is_leaf:
                self._of_unknown_users.update(dict.fromkeys(leaf.lineage(), max(leaf.applications - leaf.held_back, 0)))
        self._running = self._of_unknown_users.copy()
        self._running_by_user: Counter[tuple[YarnQueue, str]] = Counter()
        # The jobs whose results are not sure, and which may or may not count towards each limit.
        # They are kept by name, since such a job's queue may not exist here.
        self._unsure: Counter[tuple[str, str]] = Counter()
        self._scopes_of_unsure: dict[int, list[tuple[str, str]]] = {}
        self._waiting: defaultdict[LimitScope, dict[int, Application]] = defaultdict(dict)

    def check_room(self, leaf: YarnQueue, user: str, trace: Trace) -> None:
        """Rejects the job if the leaf has reached maximum-applications, in all or for this user."""
        if leaf.is_v1_leaf and self._tree.release.has_full_v1_leaves:
            return
        limit = leaf.value(MAX_APPS)
        self.doubt_count(leaf, leaf.applications, limit.value, trace)
        if leaf.applications >= (maximum := limit.value):
            self._doubt_share(leaf, MAX_APPS, trace)
            formula = f": {limit.note}" if limit.source is Source.DERIVED else ""
            trace.reject(f"{leaf.path} is full", f"it allows {maximum:,} applications{formula}", leaf.key(MAX_APPS))
        own, maximum = self._running_by_user[leaf, user], leaf.get(MAX_APPS_PER_USER)
        self.doubt_count(leaf, own, maximum, trace)
        if own + self._of_unknown_users[leaf] >= maximum:
            detail, key = f"it allows one user {maximum:,} applications", leaf.deciding_key("user-limit-factor")
            if own >= maximum:
                self._doubt_share(leaf, MAX_APPS_PER_USER, trace)
                trace.reject(f"{leaf.path} is full for {user}", detail, key)
            trace.may_reject(
                f"{leaf.path} may be full for {user}", f"{detail}; {self._describe_unknown_users(leaf)}", key
            )
        for name, count in ((MAX_APPS, leaf.applications), (MAX_APPS_PER_USER, own)):
            if count >= leaf.get(name) // SIZE_MARGIN and (why := self._why_share_decides(leaf, name)):
                trace.may_reject(f"The {name} of {leaf.path} may be lower", why, leaf.key(MAX_APPS))
                break

    def add(self, application: Application, trace: Trace) -> None:
        user, leaf, root = application.user, application.leaf, self._tree.root
        limit, key = user_parallel_limit(self._tree, user)
        if limit is None:
            trace.crash("The user's max-parallel-apps is not a whole number.", key)
        full = self._first_full(application)
        if full is None and self._running[user] + self._of_unknown_users[root] >= limit:
            trace.doubt(
                "It may have to wait", f"{user} may run {limit:,} at once; {self._describe_unknown_users(root)}", key
            )
        if self._scopes_of_unsure:
            for scope in application.limit_scopes:
                self.doubt_count(scope, self._running[scope], self._parallel_limit(scope), trace)
        self.unfinished[application.number] = application
        for queue in leaf.lineage():
            queue.applications += 1
        if full is None:
            self._count_running(application, 1)
        else:
            application.waits = True
            leaf.held_back += 1
            for scope in application.limit_scopes:
                self._waiting[scope][application.number] = application
        application.status, why, key = self._status(application, full)
        trace.add(StepResult.ACCEPTED, f"Accepted in {leaf.path}", why, key)

    def _status(self, application: Application, full: LimitScope | None) -> tuple[JobStatus, str, str]:
        """Returns whether the application runs, waits or never starts, with the reason and the key to change."""
        if obstacle := application.container.obstacle:
            return JobStatus.NEVER_STARTS, f"it never starts, since {obstacle.cause}", obstacle.key
        if full is None:
            return JobStatus.ACCEPTED, "", ""
        closed = next(filter(self._allows_none, application.limit_scopes), None)
        scope = closed or full
        if isinstance(scope, str):
            limit, key = user_parallel_limit(self._tree, scope)
            why = f"{scope} may run {limit:,} at once"
        else:
            why = f"{scope.path} runs {scope.get('max-parallel-apps'):,} at once"
            key = scope.deciding_key("max-parallel-apps")
        if closed:
            return JobStatus.NEVER_STARTS, f"it never starts, since {why}", key
        return JobStatus.WAITING, f"it waits, since {why}", key

    def note_unsure(self, number: int, user: str, path: str) -> None:
        """Records a job whose result is not sure, and which therefore may or may not count towards limits."""
        self.forget_unsure(number)
        self._scopes_of_unsure[number] = [
            _scope_key(user),
            *(("queue", queue_path) for queue_path in with_ancestors(path)),
        ]
        self._unsure.update(self._scopes_of_unsure[number])

    def forget_unsure(self, number: int) -> None:
        self._unsure.subtract(self._scopes_of_unsure.pop(number, ()))

    def doubt_count(self, scope: LimitScope, count: int, limit: int | None, trace: Trace) -> None:
        """Adds a doubt if earlier jobs, whose results are not sure, decide whether a limit is reached."""
        kind, name = _scope_key(scope)
        unsure = self._unsure[kind, name]
        if unsure and limit is not None and limit > 0 and count - unsure < limit <= count + unsure:
            detail = f"whether {name} has reached {limit:,} depends on earlier jobs whose results are not sure"
            trace.doubt("A limit on applications may be reached", detail)

    def miscounts_user(self, application: Application) -> bool:
        """Whether finishing it makes YARN count one application too few for a user who has others in the leaf."""
        has_others = self._running_by_user[application.leaf, application.user] > 0
        return application.waits and has_others and not self._tree.release.keeps_user_records

    def finish(self, application: Application) -> list[Application]:
        """Like `remove`, but as in YARN a waiting application lowers its user's count, though it never raised it."""
        if application.waits:
            self._running_by_user[application.leaf, application.user] -= 1
        return self.remove(application)

    def remove(self, application: Application) -> list[Application]:
        """Removes an application, and returns the waiting ones that now run. YARN starts the oldest first."""
        del self.unfinished[application.number]
        for queue in application.leaf.lineage():
            queue.applications -= 1
        if application.waits:
            self._stop_waiting(application)
            return []
        freed = [scope for scope in application.limit_scopes if self._is_full(scope)]
        self._count_running(application, -1)
        started = []
        for waiting in heapq.merge(*map(self._waiting_in, freed), key=lambda waiting: waiting.number):
            if waiting not in started and self._first_full(waiting) is None:
                self._count_running(waiting, 1)
                started.append(waiting)
        for waiting in started:
            self._stop_waiting(waiting)
        return started

    def _waiting_in(self, scope: LimitScope) -> Iterator[Application]:
        for application in self._waiting[scope].values():
            if self._is_full(scope):
                return
            yield application

    def _stop_waiting(self, application: Application) -> None:
        application.waits = False
        application.leaf.held_back -= 1
        for scope in application.limit_scopes:
            del self._waiting[scope][application.number]

    def _count_running(self, application: Application, change: int) -> None:
        for scope in application.limit_scopes:
            self._running[scope] += change
        self._running_by_user[application.leaf, application.user] += change

    def _first_full(self, application: Application) -> LimitScope | None:
        return next(filter(self._is_full, application.limit_scopes), None)

    def _is_full(self, scope: LimitScope) -> bool:
        limit = self._parallel_limit(scope)
        return limit is not None and self._running[scope] >= limit

    def _allows_none(self, scope: LimitScope) -> bool:
        limit = self._parallel_limit(scope)
        return limit is not None and limit <= 0

    def _parallel_limit(self, scope: LimitScope) -> int | None:
        return user_parallel_limit(self._tree, scope)[0] if isinstance(scope, str) else scope.get("max-parallel-apps")

    def _describe_unknown_users(self, queue: YarnQueue) -> str:
        count = format_count(self._of_unknown_users[queue], "application")
        return f"the saved reply has {count} in {queue.path} and names no user, so none is counted as theirs"

    def _why_share_decides(self, leaf: YarnQueue, name: str) -> str:
        """Returns why a limit that follows from the leaf's share is not known for sure, or "" if it is."""
        limit = leaf.value(name)
        if limit.assumed & self._tree.size_assumed and not sizing.is_fraction_known(leaf, ""):
            return "it follows from the cluster's size, which is assumed"
        if self._unknown_resources and not leaf.has_own(MAX_APPS):
            return f"its share may follow from {self._unknown_resources[0]}, and the resource types were not given"
        return ""

    def _doubt_share(self, leaf: YarnQueue, name: str, trace: Trace) -> None:
        if why := self._why_share_decides(leaf, name):
            trace.doubt(f"The {name} of {leaf.path} may be higher", why)
