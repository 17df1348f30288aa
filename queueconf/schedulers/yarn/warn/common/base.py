"""Defines what every check takes and gives: the TreeFacts that it reads, and the DraftWarning that it yields."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from queueconf.core.results.findings import Fix
from queueconf.core.results.verdicts import Verdict
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check import startup
from queueconf.schedulers.yarn.check.uncertainty import why_unsure
from queueconf.schedulers.yarn.resolve.config import VARIABLE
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


class TreeFacts:
    """A tree with its keys parsed into `entries`, and cached answers about its queues."""

    def __init__(self, tree: YarnTree) -> None:
        self.tree = tree
        self.raw = tree.config.raw
        # The static queues by path, parents first.
        self.queues = {queue.path: queue for queue in tree.walk() if not queue.dynamic}
        self.variables = {name for text in self.raw.values() if "${" in text for name in VARIABLE.findall(text)}
        self.entries: list[ParsedKey] = []
        # The keys with the scheduler's prefix that end in no real property.
        self.unparsed_keys: list[str] = []
        for key in self.raw:
            if key.startswith(keys.PREFIX) and key not in self.variables:
                if entry := parse_key(key, self.queues):
                    self.entries.append(entry)
                else:
                    self.unparsed_keys.append(key)
        self._refused: dict[str, bool] = {}
        self._leaf_values: dict[tuple[str, str | None], Any] = {}

    @cached_property
    def running_leaves(self) -> list[YarnQueue]:
        return [queue for queue in self.queues.values() if queue.is_leaf and not self.is_stopped(queue)]

    @cached_property
    def probe(self) -> JobProbe:
        return JobProbe(self.tree)

    @cached_property
    def in_use(self) -> list[ParsedKey]:
        """The entries that this Hadoop version reads, without those of queues that cannot exist."""
        known = (entry for entry in self.entries if entry.row_in(self.tree.spec.version))
        return [entry for entry in known if not entry.path or entry.template or self.may_exist(entry.path)]

    @cached_property
    def by_name(self) -> dict[str, list[ParsedKey]]:
        """The entries in use and the site keys that YARN reads, by property name."""
        entries: dict[str, list[ParsedKey]] = {}
        for entry in self.in_use:
            entries.setdefault(entry.rows[0].name, []).append(entry)
        for key, row in SCHEDULER_WIDE.items():
            is_read = self.tree.config.from_site(key) or not row.site_only
            if key.startswith("yarn.") and key in self.raw and is_read:
                entries[key] = [ParsedKey(key, "", "", key, "", (row,))]
        return entries

    def entries_named(self, *names: str) -> list[ParsedKey]:
        return [entry for name in names for entry in self.by_name.get(name, ())]

    @cached_property
    def templates(self) -> list[ParsedKey]:
        return [entry for entry in self.in_use if entry.template]

    def is_stopped(self, queue: YarnQueue) -> bool:
        """A quick `queue.stopped`, which resolves nothing unless a state key is set."""
        return any(ancestor.key("state") in self.raw for ancestor in queue.lineage()) and queue.stopped

    def nearest_static(self, path: str) -> YarnQueue | None:
        """Returns the static queue at this path, or else the nearest one above it."""
        while path and path not in self.queues:
            path = path.rpartition(".")[0]
        return self.queues.get(path)

    def static_path(self, path: str) -> str:
        """Returns the path of the static queue that a warning about `path` is shown on, or ""."""
        return queue.path if (queue := self.nearest_static(path)) else ""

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

    def leaf_value(self, leaf: YarnQueue, name: str) -> Any:
        """Returns a property that is not inherited. Leaves with the same text share one resolution, for speed."""
        text = name, self.raw.get(leaf.key(name))
        if text not in self._leaf_values:
            self._leaf_values[text] = leaf.get(name)
        return self._leaf_values[text]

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
            return any(queue.key(name) in self.raw and has_invalid_value(queue.value(name)) for name in names)
        if queue.path not in self._refused:
            self._refused[queue.path] = Verdict.from_findings(startup.queue_findings(queue)).refuses
        return self._refused[queue.path]

    def is_reliable(self, queue: YarnQueue) -> bool:
        """Whether the queue's figures hold: there is no error on it or above it, and they need no missing file."""
        return not any(map(self.is_refused, queue.lineage())) and not why_unsure(self.tree, queue.path)


def static_subtree(top: YarnQueue) -> Iterator[YarnQueue]:
    """Yields the queue and its static descendants, parents first."""
    waiting = [top]
    while waiting:
        yield (queue := waiting.pop())
        if not queue.is_leaf:
            waiting += (child for child in reversed(queue.children) if not child.dynamic)
