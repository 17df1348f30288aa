"""Defines YarnTree: a spec's queues and settings, as the ResourceManager holds them after a start or a refresh."""

import threading
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

from queueconf.core.resources.amounts import MEMORY, VCORES, Resources
from queueconf.core.results.provenance import Assumption, FormulaInput, Resolved
from queueconf.core.spec.model import Spec
from queueconf.schedulers.yarn import java, keys, releases
from queueconf.schedulers.yarn.resolve import calculator, queue_kinds, resource_types
from queueconf.schedulers.yarn.resolve.config import NO_ENVIRONMENT, NO_RESOURCE_TYPES, NO_SITE, Config
from queueconf.schedulers.yarn.resolve.properties import BY_VERSION
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.reach import EVERYTHING, Reach
from queueconf.schedulers.yarn.resolve.rules import RuleSet, read_rules
from queueconf.schedulers.yarn.resolve.settings import Settings
from queueconf.schedulers.yarn.values import types

ASSUMED_PARTITION = Resources({MEMORY: 1024 * 1024, VCORES: 256})
NO_NODES = Assumption(
    "nodes",
    f"No cluster size was given. Each partition is assumed to have {ASSUMED_PARTITION}, "
    "or exactly what root's children ask for in absolute amounts.",
)
NO_LIVE_QUEUES = Assumption(
    "live", "No reply of the ResourceManager was given, so it is assumed to have no dynamic queues or applications yet."
)


# For code that hands back the same subclass of tree that it was given.
AnyTree = TypeVar("AnyTree", bound="YarnTree")
T = TypeVar("T")


class YarnTree:
    """The queues are made on first use, so looking at one costs only its ancestors and their siblings."""

    def __init__(
        self, source: Spec | Config, running: "YarnTree | None" = None, parsed: "YarnTree | None" = None
    ) -> None:
        """Builds the tree after a start, or with `running` one of the two stages of a refresh.

        In a refresh YARN first parses the file into a tree of its own: pass `running` alone. It then merges that tree
        into the running one: pass it as `parsed` too. Trees of one spec can share its keys: pass another's `config` as
        `source`.
        """
        config = source if isinstance(source, Config) else Config(source)
        self.config = config.on_refresh() if running else config
        self.spec = spec = self.config.spec
        self.lock = threading.RLock()
        self.running = running
        self.parsed = parsed
        self.release = releases.RELEASES[spec.version]
        # The per-queue properties that this version has, by name.
        self.rows = BY_VERSION[spec.version]
        self.composition = self.config.composition
        self.settings: Settings = Settings(self.config, running.settings if running else None)
        # Counts the changes to the tree, so that each queue knows when its shares are stale.
        self.generation: int = 0
        # Counts the changes other than adding a queue. After one of these, sums over children start again.
        self.structure_version: int = 0
        self.is_legacy: bool = self.get("legacy-queue-mode.enabled")
        is_dominant = self.get("resource-calculator") == calculator.DOMINANT
        # Maps each assumed resource to a key that needs it. Only the dominant calculator allows custom resources.
        self.assumed_resources = resource_types.assumed_resources(self.config, self.is_legacy) if is_dominant else {}
        names = dict.fromkeys([MEMORY, VCORES, *(self.get(keys.RESOURCE_TYPES) or ()), *self.assumed_resources])
        self.parse_context = types.ParseContext(tuple(names), release=self.release)
        units = running.calculator.units if running else resource_types.configured_units(self.config, [*names][2:])
        self.calculator: calculator.ResourceCalculator = calculator.ResourceCalculator(
            is_dominant, self.parse_context.resource_names, units
        )
        self.size_assumed = frozenset([] if spec.nodes else [NO_NODES])
        # For `YarnQueue.value_of_any_alike`: by name, kind of queue and text.
        self.values_by_text: dict[tuple[str, str, str | None], Resolved] = {}
        self.root = YarnQueue(self, None, keys.ROOT)
        self.roots = [self.root]
        self._by_path = {keys.ROOT: self.root}
        # The paths of the queues that have had dynamic children, other than a plan queue's default one.
        self.dynamic_parents: dict[str, None] = dict(running.dynamic_parents) if running and parsed else {}
        self._opened: set[str] = set()
        # After a refresh, the queues that it is checked for. The others are as a start with the same file has them.
        self.reach = Reach()
        # By path, the queue that YARN no longer finds, since it made a second one there.
        self.hidden_queues: dict[str, YarnQueue] = {}
        # By path, the kinds of dynamic queue whose templates were copied there, in order. The copies outlast the queue.
        self.applied_templates: dict[str, list[queue_kinds.CreationMethod]] = {}

    def get(self, name: str) -> Any:
        return self.settings.value(name).value

    def input(self, name: str) -> FormulaInput:
        return FormulaInput("", name, self.settings.value(name))

    def text(self, key: str) -> str:
        """Returns a key's expanded value, or "" if it is not set or cannot be expanded."""
        return self.config.text_or_empty(key)

    def is_true(self, key: str) -> bool:
        return key in self.config.raw and java.trim(self.text(key)).lower() == "true"

    def find(self, path: str) -> YarnQueue | None:
        if path not in self._by_path and path not in self.hidden_queues:
            if parent := self.config.layout.parents.get(path):
                self._by_path[path] = self._find_listed(parent).listed_child(path[len(parent) + 1 :])
            else:
                self._find_dynamic_above(path)
        return self._by_path.get(path)

    def _find_listed(self, path: str) -> YarnQueue:
        parent = self.config.layout.parents[path]
        return self._find_listed(parent).listed_child(path[len(parent) + 1 :]) if parent else self.root

    def _find_dynamic_above(self, path: str) -> None:
        """Lists the dynamic queues on the way to a path that `add` did not make: a plan's, or those from a refresh."""
        # A name may itself hold dots, so this tries every prefix.
        for prefix in (path[:end] for end, character in enumerate(path) if character == "."):
            above = self._find_listed(prefix) if prefix in self.config.layout.parents else self._by_path.get(prefix)
            if above and prefix not in self._opened and (above.is_plan or prefix in self.dynamic_parents):
                dynamic = (child for child in above.child_queues if child.dynamic)
                self._by_path |= {child.path: child for child in dynamic if child.path not in self.hidden_queues}
                self._opened.add(prefix)

    @property
    def found_queues(self) -> Collection[YarnQueue]:
        """The queues that were looked up by path or added. Nothing alters any others, apart from their ancestors."""
        return list(self._by_path.values())

    def walk(self, reach: Reach = EVERYTHING) -> Iterator[YarnQueue]:
        waiting = [self.root]
        while waiting:
            queue = waiting.pop()
            if queue.path in reach.subtrees:
                yield from queue.subtree()
            elif queue.path in reach.single_queues:
                yield queue
                waiting += reversed(queue.children)

    @property
    def is_as_started(self) -> bool:
        """Whether nothing has happened since the start, so that the keys alone decide everything about the tree."""
        return self.running is None and self.generation == 0

    def for_each_queue(self, check: Callable[[YarnQueue], Iterable[T]], name: Hashable = None) -> Sequence[T]:
        """Returns what `check` yields for all queues, and runs it only on those for which that is not known.

        It must read only what reach.py says that a queue's checks depend on, and yield no queue. Its results are saved
        under `name`, or else under the function itself.
        """

        def run(reach: Reach) -> dict[str, list[T]]:
            found: dict[str, list[T]] = {}
            for queue in self.walk(reach):
                holder = queue.parent if queue.parent and queue.dynamic else queue
                found.setdefault(holder.path, []).extend(check(queue))
            return found

        if not self.is_as_started:
            return [result for queue in self.walk() for result in check(queue)]
        return self.config.results.by_queue(name or check, run, self.config.layout)

    def until_placement_changes(self, name: Hashable, work: Callable[[], T], paths: Collection[str] = ()) -> T:
        """Returns `work()`, which may read the rules, each queue's path and kind, and the subtrees at `paths`."""
        return (
            self.config.results.until_placement_changes(name, lambda: (work(), paths)) if self.is_as_started else work()
        )

    @property
    def switched_queues(self) -> Iterator[YarnQueue]:
        """The static queues that create queues or are plan queues, and perhaps a few others."""
        return map(self._find_listed, self.config.index.switched_paths)

    @cached_property
    def paths_by_name(self) -> dict[str, tuple[str, ...]]:
        paths = dict(self.config.layout.paths_by_name)
        plans = [queue for queue in self.switched_queues if queue.is_plan]
        for parent in dict.fromkeys(filter(None, [*plans, *map(self.find, self.dynamic_parents)])):
            for child in (child for child in parent.children if child.dynamic):
                paths[child.name] = (*paths.get(child.name, ()), child.path)
        paths.pop(keys.ROOT, None)
        return paths

    def named(self, name: str) -> YarnQueue | None:
        """Finds a queue by its full path, or by a short name that only one queue has."""
        paths = () if name.partition(".")[0] == keys.ROOT else self.paths_by_name.get(name, ())
        return self.find(paths[0] if len(paths) == 1 else name)

    def is_ambiguous(self, name: str) -> bool:
        return len(self.paths_by_name.get(name, ())) > 1

    def note_templates(self, queue: YarnQueue) -> None:
        """Records that YARN has copied the leaf or parent templates into the keys of this queue's path."""
        if queue.is_v2_child:
            earlier = self.applied_templates.get(queue.path, ())
            others = [method for method in earlier if method is not queue.creation_method]
            queue.path_had_other_kind = bool(others)
            self.applied_templates[queue.path] = [*others, queue.creation_method]

    def add(self, queue: YarnQueue) -> None:
        """Adds a dynamic queue. If its path is taken, the older queue stays in the tree but can no longer be found."""
        assert queue.parent
        self.note_templates(queue)
        paths_by_name = self.paths_by_name
        if older := self.find(queue.path):
            self.hidden_queues.setdefault(queue.path, older)
        elif queue.name != keys.ROOT:
            paths_by_name[queue.name] = (*paths_by_name.get(queue.name, ()), queue.path)
        self.dynamic_parents[queue.parent.path] = None
        queue.parent.child_queues.append(queue)
        self._by_path[queue.path] = queue
        self.generation += 1

    def remove(self, queue: YarnQueue) -> None:
        assert queue.parent
        if queue.name != keys.ROOT:
            self.paths_by_name[queue.name] = tuple(
                path for path in self.paths_by_name[queue.name] if path != queue.path
            )
        queue.parent.child_queues.remove(queue)
        del self._by_path[queue.path]
        self.invalidate_shares()

    def invalidate_shares(self) -> None:
        self.generation += 1
        self.structure_version += 1

    @cached_property
    def rules(self) -> RuleSet:
        return self.config.results.until_placement_changes(read_rules, lambda: (read_rules(self), ()))

    @cached_property
    def partitions(self) -> Mapping[str, Resources]:
        if not self.spec.nodes:
            return {label: self._assumed_total(label) for label in self.root.labels}
        given = self.spec.partitions()
        return {
            label: Resources({name: given.get(label, Resources())[name] for name in self.parse_context.resource_names})
            for label in sorted({*given, *self.root.labels})
        }

    def _assumed_total(self, label: str) -> Resources:
        static = [child for child in self.root.child_queues if not child.dynamic]
        return Resources.total(child.configured_share(label).amounts for child in static) or ASSUMED_PARTITION

    def total(self, label: str) -> Resources:
        return self.partitions.get(label, Resources())

    @cached_property
    def whole_cluster(self) -> Resources:
        return Resources.total(self.partitions.values())

    @cached_property
    def minimum_allocation(self) -> Resources:
        if self.running:
            return self.running.minimum_allocation
        return Resources(
            {name: self.settings.allocation(name, "minimum").value for name in self.parse_context.resource_names}
        )

    @cached_property
    def maximum_allocation(self) -> Resources:
        return Resources({name: self.cluster_maximum(name).value for name in self.parse_context.resource_names})

    def cluster_maximum(self, resource: str, *, site_only: bool = False) -> Resolved:
        """Resolves the cluster's maximum allocation of one resource.

        Queues inherit the scheduler's view of it, but containers are also held to the site's, which `site_only` gives.
        """
        return self.settings.allocation(resource, "maximum", site_only=site_only)

    @cached_property
    def assumptions(self) -> Sequence[Assumption]:
        raw, switches = self.config.raw, (keys.V1 + "enabled", keys.V2 + "enabled")
        found = list(self.size_assumed)
        if self.spec.live is None and (self.running or any(self.is_true(key) for key in raw if key.endswith(switches))):
            found.append(NO_LIVE_QUEUES)
        if not self.config.site.whole:
            found.append(NO_SITE)
        elif not self.config.knows_resource_types:
            found.append(NO_RESOURCE_TYPES)
        if any(self.config.unknown_variables(text) for text in self.config.with_variables.values()):
            found.append(NO_ENVIRONMENT)
        return found
