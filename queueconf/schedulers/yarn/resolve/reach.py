"""Works out which queues a change of keys can reach. Every other queue keeps its values and its findings.

A queue depends on its own keys, its ancestors' and the scheduler's, and on its siblings' and its ancestors' siblings'
only through their capacities. Its checks may also look at the queues below it.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from queueconf.core.spec.paths import DOTTED_KEYS
from queueconf.schedulers.yarn import java, keys

if TYPE_CHECKING:
    from queueconf.schedulers.yarn.resolve.config import Config

# Only placing a job reads these, and no queue does.
_RULE_KEYS = {
    keys.MAPPINGS,
    keys.JSON_RULES,
    keys.JSON_FILE,
    keys.APP_NAME_RULES,
    *map(keys.key_for, ("mapping-rule-format", "queue-mappings-override.enable")),
}
# The properties that decide which queues exist, and of what kind they are.
_SHAPING = ("queues", "reservable", keys.V1 + "enabled", keys.V2 + "enabled")
# Percentages that add up this closely pass YARN's check in any order.
_PERCENT_SLACK = 0.005


@dataclass(frozen=True)
class Reach:
    """A part of a tree, by path: some whole subtrees, and single queues, which include all their ancestors."""

    subtrees: frozenset[str] = frozenset()
    single_queues: frozenset[str] = frozenset()
    # Whether the placement rules differ, or the queues that they may find.
    changes_placement: bool = False

    @classmethod
    def of(
        cls, subtrees: Iterable[str] = (), queues: Iterable[str] = (), *, changes_placement: bool = False
    ) -> "Reach":
        tops = frozenset(subtrees)
        singles = {above for path in (*tops, *queues) for above in DOTTED_KEYS.upward(path)}
        return cls(tops, frozenset(singles), changes_placement)

    def __or__(self, other: "Reach") -> "Reach":
        return Reach(
            self.subtrees | other.subtrees,
            self.single_queues | other.single_queues,
            self.changes_placement or other.changes_placement,
        )

    def __contains__(self, path: str) -> bool:
        return path in self.single_queues or not self.subtrees.isdisjoint(DOTTED_KEYS.upward(path))

    @property
    def is_everything(self) -> bool:
        return keys.ROOT in self.subtrees


EVERYTHING = Reach.of([keys.ROOT], changes_placement=True)


def reach_between(old: "Config", new: "Config") -> Reach:
    """Returns the queues, of either tree, that may differ. It may name too many, but never too few."""
    if _surroundings(old) != _surroundings(new) or (old.spec.layers != new.spec.layers and _has_bad_text(old, new)):
        return EVERYTHING
    changed = _changed_keys(old, new)
    if any(key in old.variables or "${" in old.raw.get(key, "") + new.raw.get(key, "") for key in changed):
        return EVERYTHING
    if _cluster_wide_traits(old) != _cluster_wide_traits(new):
        return EVERYTHING
    if old.layout.has_confusing_names or new.layout.has_confusing_names:
        return EVERYTHING
    # One of the other files may hold the rules.
    return _reach_of_keys(changed, old, new) | Reach(changes_placement=old.spec.files[1:] != new.spec.files[1:])


def _reach_of_keys(changed: set[str], old: "Config", new: "Config") -> Reach:
    subtrees = set() if old.layout is new.layout else old.layout.parents.keys() ^ new.layout.parents.keys()
    # The parents whose children may divide their share differently.
    dividing = set()
    changes_placement = not changed.isdisjoint(_RULE_KEYS)
    for key in changed - _RULE_KEYS:
        path = max(old.layout.owner(key), new.layout.owner(key), key=len)
        if not path:
            return EVERYTHING
        name = key.removeprefix(keys.queue_key(path, ""))
        changes_placement |= name in _SHAPING
        if name == "queues" and path in old.layout.child_names and path in new.layout.child_names:
            dividing.add(path)
        else:
            subtrees.add(path)
        if path != keys.ROOT and _may_move_siblings(name, new):
            dividing.add(DOTTED_KEYS.parent(path))
    subtrees.update(_with_reordered_keys(old, new))
    subtrees |= {parent for parent in dividing if not _keeps_percent_sums(parent, old, new)}
    # One of root's findings lists the keys of a label, in the order of the file.
    return Reach.of(subtrees, [keys.ROOT, *dividing], changes_placement=changes_placement)


def _surroundings(config: "Config") -> tuple[object, ...]:
    """Returns what every queue may depend on, besides the keys of capacity-scheduler.xml."""
    spec, missing_files = config.spec, [include.href for include in config.imported.missing]
    return spec.version, spec.nodes, spec.site, config.site, config.core_site_keys, missing_files


def _has_bad_text(*configs: "Config") -> bool:
    """Whether an expression fails. Its key then stays as it is written, whatever the layers say."""
    return any(any(config.composition.errors()) for config in configs)


def _cluster_wide_traits(config: "Config") -> tuple[object, ...]:
    """Returns what a key of any queue tells YARN, or queueconf, about the whole cluster."""
    labels = {label for own in config.index.labels_by_path.values() for label in own}
    resources = [[*config.custom_resources_in(ending)] for ending in ("capacity", ".capacity", ".maximum-allocation")]
    return labels, resources, config.has_weight_vector, list(config.unresolved)


def _changed_keys(old: "Config", new: "Config") -> set[str]:
    """Returns the keys whose text differs, or that get it from another preset or expression."""
    before = old.own
    changed = {key for key, text in new.own.items() if before.get(key) != text}
    return changed.union(before.keys() - new.own.keys(), _rewritten_keys(old, new))


def _rewritten_keys(old: "Config", new: "Config") -> Iterator[str]:
    was, now = old.spec, new.spec
    for prefix, before, after in (("", was.other, now.other), (keys.PREFIX, was.settings, now.settings)):
        yield from (prefix + name for name, _ in before.items() ^ after.items())
    presets = {name for name in was.presets | now.presets if was.presets.get(name) != now.presets.get(name)}
    for path, queue in now.queues.items():
        earlier = was.queues.get(path)
        if earlier is None or (earlier is queue and not presets):
            continue
        if earlier.set != queue.set:
            yield from (keys.queue_key(path, name) for name, _ in earlier.set.items() ^ queue.set.items())
        if earlier.presets != queue.presets or not presets.isdisjoint(queue.presets):
            yield from (keys.queue_key(path, name) for name in new.composition.plain.queues[path].set)
    # Which queue of the spec holds a key depends on the queues that it lists, even on those that YARN never builds.
    for path in was.queues.keys() ^ now.queues.keys():
        yield keys.queue_key(path, "capacity")


def _with_reordered_keys(old: "Config", new: "Config") -> Iterator[str]:
    """Yields the queues whose keys are in another order. A warning about several of them names the first."""
    if old.index is not new.index:
        before = old.index.keys_by_owner
        yield from (path for path, own in new.index.keys_by_owner.items() if path and own != before.get(path))


def _may_move_siblings(name: str, config: "Config") -> bool:
    if name == "maximum-capacity":
        return not _is_surely_legacy(config)
    return name in ("capacity", "reservable", keys.V1 + "enabled") or name.startswith(keys.LABELS + ".")


def _is_surely_legacy(config: "Config") -> bool:
    return config.raw.get(keys.key_for("legacy-queue-mode.enabled"), "true") == "true"


def _keeps_percent_sums(parent: str, old: "Config", new: "Config") -> bool:
    """Whether the children have percentages that add up on both sides. Then none of them depends on another."""
    if not _is_surely_legacy(new) or keys.queue_key(parent, keys.V1 + "enabled") in new.raw:
        return False
    labels = _fully_divided_labels(parent, old)
    return labels is not None and labels == _fully_divided_labels(parent, new)


def _fully_divided_labels(parent: str, config: "Config") -> set[str] | None:
    """Returns the labels on which the children's percentages add up to 100, or None if there is any other capacity."""
    totals: dict[str, float] = {}
    for child in (f"{parent}.{name}" for name in config.layout.child_names.get(parent, ())):
        for label in config.index.labels_by_path.get(child, ("",)):
            percent = java.parse_float(config.raw.get(keys.queue_key(child, keys.with_label(label, "capacity")), "0"))
            if percent is None or not 0 <= percent <= 100:
                return None
            totals[label] = totals.get(label, 0) + percent
    divided = {label for label, total in totals.items() if total}
    return divided if all(abs(totals[label] - 100) < _PERCENT_SLACK for label in divided) else None
