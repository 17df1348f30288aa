"""Defines what every check takes and gives: the TreeFacts that it reads, and the DraftWarning that it yields.

A check of the whole tree runs again after every edit, so it leaves what is slow to a function with one of the
decorators below. That runs only where the edit reaches, and may read only what resolve/reach.py allows.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from queueconf.core.results.findings import Fix
from queueconf.core.results.verdicts import Verdict
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check import startup
from queueconf.schedulers.yarn.check.uncertainty import why_unsure
from queueconf.schedulers.yarn.resolve.key_parser import TEMPLATES, ParsedKey, parse_key
from queueconf.schedulers.yarn.resolve.property_row import Property, QueueKind
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.rules import Rule
from queueconf.schedulers.yarn.resolve.scheduler_wide import SCHEDULER_WIDE
from queueconf.schedulers.yarn.resolve.special_lookups import has_invalid_value
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.values.types import BadValue, IgnoredValue
from queueconf.schedulers.yarn.warn.common.job_probe import JobProbe

_NEVER_IN_A_PATH = {keys.LABELS, keys.V1[:-1], keys.V2[:-1], "user-settings", "*", "", *TEMPLATES}
_SHARES = ("capacity", "maximum-capacity", "maximum-am-resource-percent")
_LIMITS = ("user-limit-factor", "minimum-user-limit-percent", "maximum-applications")


T = TypeVar("T")


class DraftWarning(NamedTuple):
    """A warning before it is merged with its repeats and becomes a Finding."""

    code: str
    message: str
    queue: str = ""
    key: str = ""
    fix: Fix | None = None
    # Warnings with the same code and cause are merged. With None, this one never is.
    cause: str | None = None
    # Whether the key is in yarn-site.xml.
    site: bool = False
    # What must be true of a file that was not supplied. It completes "provided that …".
    condition: str = ""
    # The placement rule that the message opens with, if the rules page shows the warning beside it.
    rule: Rule | None = None

    @property
    def subject(self) -> tuple[str, str, str]:
        """What a waiver names."""
        return self.code, self.queue, self.key


class _StaticQueues(Mapping[str, YarnQueue]):
    """A tree's static queues by path, parents first. Each is made only when it is asked for."""

    def __init__(self, tree: YarnTree) -> None:
        self._tree, self._paths = tree, tree.config.layout.parents

    def __getitem__(self, path: str) -> YarnQueue:
        if queue := path in self._paths and self._tree.find(path):
            return queue
        raise KeyError(path)

    def __contains__(self, path: object) -> bool:
        return path in self._paths

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths)

    def __len__(self) -> int:
        return len(self._paths)


class OwnedKeys(NamedTuple):
    """The scheduler's keys that start with one static queue's path and with no longer one, or with none."""

    entries: list[ParsedKey]
    # Those that this Hadoop version reads, without those of queues that cannot exist.
    in_use: list[ParsedKey]
    # The keys that end in no real property.
    unparsed: list[str]


class TreeFacts:
    """A tree with its keys parsed, and cached answers about its queues."""

    def __init__(self, tree: YarnTree) -> None:
        self.tree = tree
        self.raw = tree.config.raw
        self.queues: Mapping[str, YarnQueue] = _StaticQueues(tree)
        self.variables = tree.config.variables
        self._owned_keys: dict[str, OwnedKeys] = {}
        self._refused: dict[str, bool] = {}

    @cached_property
    def probe(self) -> JobProbe:
        return JobProbe(self.tree)

    def keys_of(self, path: str) -> OwnedKeys:
        """Returns a static queue's keys. For "" it returns those of no queue, and the site keys that YARN reads."""
        if path not in self._owned_keys:
            config = self.tree.config
            owned = OwnedKeys([], [] if path else list(self._site_entries()), [])
            for key in (key for key in config.index.keys_by_owner.get(path, ()) if key not in self.variables):
                if not (entry := parse_key(key, config.layout.parents)):
                    owned.unparsed.append(key)
                    continue
                owned.entries.append(entry)
                if entry.row_in(config.spec.version) and self._may_be_read(entry):
                    owned.in_use.append(entry)
            self._owned_keys[path] = owned
        return self._owned_keys[path]

    def _may_be_read(self, entry: ParsedKey) -> bool:
        return entry.path in self.queues or not entry.path or bool(entry.template) or self.may_exist(entry.path)

    def _site_entries(self) -> Iterator[ParsedKey]:
        for key, row in SCHEDULER_WIDE.items():
            if key.startswith("yarn.") and key in self.raw and (self.tree.config.from_site(key) or not row.site_only):
                yield ParsedKey(key, "", "", key, "", (row,))

    def is_running_leaf(self, queue: YarnQueue) -> bool:
        return queue.is_leaf and not self.is_stopped(queue)

    def is_stopped(self, queue: YarnQueue) -> bool:
        """A quick `queue.stopped`, which resolves nothing unless a state key is set."""
        return self._has_state_key(queue) and queue.stopped

    def _has_state_key(self, queue: YarnQueue) -> bool:
        return queue.key("state") in self.raw or (queue.parent is not None and self._has_state_key(queue.parent))

    def nearest_static(self, path: str) -> YarnQueue | None:
        """Returns the static queue at this path, or else the nearest one above it."""
        return self.queues.get(self.static_path(path))

    def static_path(self, path: str) -> str:
        """Returns the path of the static queue that a warning about `path` is shown on, or ""."""
        return self.tree.config.layout.nearest(path)

    def creatable_levels(self, queue: YarnQueue) -> int:
        """Returns how many levels of dynamic queues YARN may create below the queue."""
        if queue.kind is QueueKind.MANAGED:
            return 1
        return int(queue.as_written(keys.MAX_QUEUE_DEPTH).value) if queue.creates_queues else 0

    def may_exist(self, path: str) -> bool:
        """Whether a queue at this path is static or could be created."""
        above = self.nearest_static(path)
        if above is None or path == above.path:
            return above is not None
        below = path[len(above.path) + 1 :].split(".")
        return len(below) <= self.creatable_levels(above) and _NEVER_IN_A_PATH.isdisjoint(below)

    def parsed(self, key: str, row: Property, label: str = "") -> Any:
        """Returns the key's parsed value, or None if YARN refuses or ignores its text."""
        try:
            return row.type.parse(self.tree.text(key), self.tree.parse_context._replace(label=label))
        except (BadValue, IgnoredValue):
            return None

    def value_of(self, entry: ParsedKey) -> Any:
        row = entry.row_in(self.tree.spec.version)
        return self.parsed(entry.key, row, entry.label) if row else None

    def needs_environment(self, key: str) -> bool:
        """Whether the value has a ${variable} that only the ResourceManager's environment can define."""
        text = self.raw.get(key, "")
        return "${" in text and bool(self.tree.config.unknown_variables(text))

    def is_refused(self, queue: YarnQueue) -> bool:
        """Whether there is an error about this queue or its children's shares, which a warning would only echo."""
        if queue.is_leaf:
            # There are many leaves, and of their errors only a number that does not parse falsifies other figures.
            names = (*_LIMITS, *(keys.with_label(label, name) for label in queue.labels for name in _SHARES))
            return any(
                queue.key(name) in self.raw and has_invalid_value(queue.value_of_any_alike(name)) for name in names
            )
        if queue.path not in self._refused:
            self._refused[queue.path] = Verdict.from_findings(startup.queue_findings(queue)).refuses
        return self._refused[queue.path]

    def is_reliable(self, queue: YarnQueue) -> bool:
        """Whether the queue's figures hold: there is no error on it or above it, and they need no missing file."""
        return not any(map(self.is_refused, queue.lineage())) and not why_unsure(self.tree, queue.path)


def for_each_queue(check: Callable[[TreeFacts, YarnQueue], Iterable[T]]) -> Callable[[TreeFacts], Sequence[T]]:
    """Turns a check of one static queue into a check of the tree."""

    def on_tree(facts: TreeFacts) -> Sequence[T]:
        return facts.tree.for_each_queue(lambda queue: () if queue.dynamic else check(facts, queue), check)

    return on_tree


def for_each_owner(check: Callable[[TreeFacts, OwnedKeys], Iterable[T]]) -> Callable[[TreeFacts], Sequence[T]]:
    """Turns a check of one queue's keys into a check of the tree. It gets the keys of no queue first."""
    on_queues = for_each_queue(lambda facts, queue: check(facts, facts.keys_of(queue.path)))
    return lambda facts: [*check(facts, facts.keys_of("")), *on_queues(facts)]


def for_each_key(
    *names: str,
) -> Callable[[Callable[[TreeFacts, ParsedKey], Iterable[T]]], Callable[[TreeFacts], Sequence[T]]]:
    """Turns a check of one key that is in use into a check of the tree. With `names`, it gets only those properties."""

    def decorate(check: Callable[[TreeFacts, ParsedKey], Iterable[T]]) -> Callable[[TreeFacts], Sequence[T]]:
        @for_each_owner
        def on_owned_keys(facts: TreeFacts, owned: OwnedKeys) -> Iterator[T]:
            for entry in owned.in_use:
                if not names or entry.rows[0].name in names:
                    yield from check(facts, entry)

        return on_owned_keys

    return decorate


def about_placement(check: Callable[[TreeFacts], Iterable[T]]) -> Callable[[TreeFacts], Sequence[T]]:
    """Marks a check that reads only the scheduler-wide keys, and which queues there are and of what kind."""
    return lambda facts: facts.tree.until_placement_changes(check, lambda: list(check(facts)))


def static_subtree(top: YarnQueue) -> Iterator[YarnQueue]:
    """Yields the queue and its static descendants, parents first."""
    waiting = [top]
    while waiting:
        yield (queue := waiting.pop())
        if not queue.is_leaf:
            waiting += (child for child in reversed(queue.children) if not child.dynamic)
