"""Answers the questions that the change summary asks about two YARN trees, with the other modules of this package."""

from collections.abc import Iterable, Sequence

from queueconf.core.changes.diff import same_value
from queueconf.core.protocols.editors.comparer import ComparedValue, Direction, Harm, PlacementSummary, Reroute
from queueconf.core.protocols.tree import Queue, Tree
from queueconf.core.results.provenance import Resolved
from queueconf.core.spec.model import Address, Section
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.editors.comparison import effective_values, gain_or_loss
from queueconf.schedulers.yarn.editors.comparison.change_filter import ChangeFilter
from queueconf.schedulers.yarn.editors.comparison.gain_or_loss import split_label
from queueconf.schedulers.yarn.editors.comparison.rerouted_jobs import (
    RerouteFinder,
    example_jobs,
    nearest_existing_path,
)
from queueconf.schedulers.yarn.editors.comparison.uncertainty import Uncertainty
from queueconf.schedulers.yarn.editors.placement.sentences import describe_rule
from queueconf.schedulers.yarn.resolve.key_parser import parse_key
from queueconf.schedulers.yarn.resolve.legacy_shares import AS_CONFIGURED, weight_sum
from queueconf.schedulers.yarn.resolve.properties import PROPERTIES
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.reach import EVERYTHING
from queueconf.schedulers.yarn.resolve.rules import Rule
from queueconf.schedulers.yarn.resolve.scheduler_wide import SCHEDULER_WIDE
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.rollout.removals import is_gone_or_changes_kind

# These fractions only repeat the amounts, so they are shown only when no nodes are known.
_FRACTIONS = ("absolute-capacity", "absolute-maximum-capacity")
_MINOR = {"maximum-applications-per-user", "am-resource-limit", "user-am-resource-limit", "maximum-allocation"}
_APPLICATION_LIMITS = (
    "maximum-applications",
    "maximum-applications-per-user",
    "max-parallel-apps",
    effective_values.EFFECTIVE_PARALLEL_APPS,
)
_HARMS = {
    "state": Harm.STOP,
    keys.LABELS: Harm.ACCESS,
    **dict.fromkeys(("capacity", "absolute-capacity", "guaranteed-resources"), Harm.GUARANTEE),
}
_MODELLED = {*PROPERTIES, *SCHEDULER_WIDE.values()}


class YarnComparer:
    """YARN's tree comparer. The protocol documents each method."""

    non_queue_kinds = ()

    def __init__(self, old: YarnTree, new: YarnTree) -> None:
        self._old, self._new = old, new
        self._reach = new.config.reach_from(old.config) if old.spec.live == new.spec.live else EVERYTHING
        self._filter = ChangeFilter(old, new)
        self._uncertainty = Uncertainty(old, new)
        self._effective_values = effective_values.EffectiveValues(
            obeys_acl_enable=old.get(keys.ACL_ENABLE) != new.get(keys.ACL_ENABLE)
        )
        labels = new.partitions.keys() | old.partitions.keys()
        self._has_no_nodes = bool(old.size_assumed or new.size_assumed)
        amounts = ["guaranteed-resources", "maximum-resources", *(_FRACTIONS if self._has_no_nodes else ())]
        self.headline_values = [
            *(keys.with_label(label, name) for label in sorted(labels) for name in amounts),
            effective_values.SUBMITTERS,
        ]

    def is_unchanged(self, path: str) -> bool:
        return path not in self._reach

    def names_to_compare(self, old: Queue, new: Queue) -> Sequence[str]:
        names = self._filter.names(_as_yarn(old), _as_yarn(new))
        # If no ancestor's limit is lower, the effective limit only repeats the queue's own.
        if effective_values.EFFECTIVE_PARALLEL_APPS in names and all(
            same_value(self.value(queue, effective_values.EFFECTIVE_PARALLEL_APPS), queue.value("max-parallel-apps"))
            for queue in (old, new)
        ):
            names.remove(effective_values.EFFECTIVE_PARALLEL_APPS)
        if self._uncertainty.is_share_known_on_one_side(_as_yarn(old), _as_yarn(new)):
            names.append("guaranteed-resources")
        return names

    def may_differ_below(self, old: Queue, new: Queue) -> bool:
        return new.path in self._reach and self._filter.below(_as_yarn(old), _as_yarn(new))

    def value(self, queue: Queue, name: str) -> Resolved | None:
        if name in effective_values.NAMES:
            return self._effective_values.value(_as_yarn(queue), name)
        return effective_values.field_value(_as_yarn(queue), name)

    def sides(self, old: Queue | None, new: Queue | None, name: str) -> ComparedValue:
        values = ComparedValue(self.value(old, name) if old else None, self.value(new, name) if new else None)
        sides = self._uncertainty.sides(_as_yarn(old) if old else None, _as_yarn(new) if new else None, name, values)
        return sides._replace(harm=_harm(name, sides.after))

    def direction(self, old: Queue, new: Queue, name: str) -> Direction:
        return gain_or_loss.change_direction(
            _as_yarn(old), _as_yarn(new), name, self.value(old, name), self.value(new, name)
        )

    def is_access(self, name: str) -> bool:
        return name in (effective_values.SUBMITTERS, effective_values.ADMINISTRATORS)

    def is_minor(self, name: str) -> bool:
        bare = split_label(name)[1]
        return bare in _MINOR or (bare in _FRACTIONS and not self._has_no_nodes)

    def competing_property(self, old: Queue, new: Queue, name: str) -> str:
        if name == effective_values.PRIORITY_RANK:
            policies = [queue.parent and queue.parent.value("ordering-policy").value for queue in (old, new)]
            return "priority" if all(policy == "priority-utilization" for policy in policies) else ""
        label, bare = split_label(name)
        is_contested = bare in ("absolute-capacity", "guaranteed-resources") and (
            _siblings_influence(_as_yarn(old), label, bare) != _siblings_influence(_as_yarn(new), label, bare)
        )
        return keys.with_label(label, "capacity") if is_contested else ""

    def explain_key(self, address: Address) -> str:
        key, tree = keys.key_of(address), self._new
        entry = parse_key(key, tree.spec.queues) if address.section is not Section.OTHER else None
        if entry is None or _MODELLED.isdisjoint(entry.rows) or (entry.path and not entry.path.startswith(keys.ROOT)):
            return ""
        if not (row := entry.row_in(tree.spec.version)):
            return f"YARN {tree.spec.version} does not have this key"
        if entry.template:
            return "a template for dynamic queues"
        # A key for a path that is not listed would count for a dynamic queue of that very name.
        return f"YARN reads it only on {row.on}" if entry.path in tree.spec.queues else ""

    def placements(self, tree: Tree) -> Sequence[PlacementSummary]:
        assert isinstance(tree, YarnTree)
        return tree.until_placement_changes(
            _summarize_rule, lambda: [_summarize_rule(tree, rule) for rule in tree.rules.rules]
        )

    def reroutes(self) -> Iterable[Reroute]:
        return RerouteFinder(self._old, self._new) if self._reach.changes_placement else ()

    def interruption(self, old: Queue, new: Queue | None) -> str:
        gone = [
            above for above in _as_yarn(old).lineage() if above.parent and is_gone_or_changes_kind(above, self._new)
        ]
        if gone != [old]:
            return ""
        below = "" if _as_yarn(old).is_leaf else " and every queue below it"
        return f"The rollout stops {old.path}{below}, and waits for the drain. New jobs are rejected meanwhile."


def _as_yarn(queue: Queue) -> YarnQueue:
    assert isinstance(queue, YarnQueue)
    return queue


def _harm(name: str, after: Resolved | None) -> Harm | None:
    if name in _APPLICATION_LIMITS and after and after.value == 0:
        return Harm.NO_JOBS
    return _HARMS.get(split_label(name)[1])


def _siblings_influence(queue: YarnQueue, label: str, name: str) -> object:
    """Returns a value that changes when the siblings move the queue's share, or None if they have no say in it."""
    own, parent = queue.effective_share(label), queue.parent
    if parent is None or own.from_amounts != (name == "guaranteed-resources"):
        return None
    if own.from_amounts:
        is_plain = own.remark in ("", AS_CONFIGURED)
        return None if is_plain else round(own.relative, 5)
    weight = queue.configured_share(label).weight
    return (own.remark or None) if weight is None else round(parent.cached(weight_sum, label) - weight, 3)


def _summarize_rule(tree: YarnTree, rule: Rule) -> PlacementSummary:
    text = "".join(map(str, describe_rule(rule, tree.release)))
    return PlacementSummary(
        text, nearest_existing_path(tree, rule.target.partition("%")[0].rstrip(".")), example_jobs(rule)
    )
