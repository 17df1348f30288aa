"""What only YARN knows about the differences between two trees."""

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
from queueconf.schedulers.yarn.resolve.acls import ACL_ENABLE
from queueconf.schedulers.yarn.resolve.key_parser import parse_key
from queueconf.schedulers.yarn.resolve.legacy_shares import weight_sum
from queueconf.schedulers.yarn.resolve.properties import PROPERTIES
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.rules import Rule
from queueconf.schedulers.yarn.resolve.scheduler_wide import SCHEDULER_WIDE
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.rollout.removals import departs

# They repeat the amounts, unless there are no nodes to give amounts.
_FRACTIONS = ("absolute-capacity", "absolute-maximum-capacity")
_MINOR = {
    "maximum-applications-per-user",
    "am-resource-limit",
    "user-am-resource-limit",
    "maximum-allocation",
}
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
    non_queue_kinds = ()

    def __init__(self, old: YarnTree, new: YarnTree) -> None:
        self._old, self._new = old, new
        self._suspects = ChangeFilter(old, new)
        self._certainty = Uncertainty(old, new)
        self._in_effect = effective_values.EffectiveValues(heeds_switch=old.get(ACL_ENABLE) != new.get(ACL_ENABLE))
        labels = new.partitions.keys() | old.partitions.keys()
        self._has_no_nodes = bool(old.size_assumed or new.size_assumed)
        amounts = ["guaranteed-resources", "maximum-resources", *(_FRACTIONS if self._has_no_nodes else ())]
        self.headline_values = [
            *(keys.with_label(x, name) for x in sorted(labels) for name in amounts),
            effective_values.SUBMITTERS,
        ]

    def names_to_compare(self, old: Queue, new: Queue) -> Sequence[str]:
        names = self._suspects.names(_own(old), _own(new))
        # Where no ancestor's limit is lower, the queue's own tells all.
        if effective_values.EFFECTIVE_PARALLEL_APPS in names and all(
            same_value(self.value(each, effective_values.EFFECTIVE_PARALLEL_APPS), each.value("max-parallel-apps"))
            for each in (old, new)
        ):
            names.remove(effective_values.EFFECTIVE_PARALLEL_APPS)
        if self._certainty.comes_or_goes(_own(old), _own(new)):
            names.append("guaranteed-resources")
        return names

    def may_differ_below(self, old: Queue, new: Queue) -> bool:
        return self._suspects.below(_own(old), _own(new))

    def value(self, queue: Queue, name: str) -> Resolved | None:
        if name in effective_values.NAMES:
            return self._in_effect.value(_own(queue), name)
        return effective_values.field_value(_own(queue), name)

    def sides(self, old: Queue | None, new: Queue | None, name: str) -> ComparedValue:
        values = ComparedValue(self.value(old, name) if old else None, self.value(new, name) if new else None)
        sides = self._certainty.sides(_own(old) if old else None, _own(new) if new else None, name, values)
        return sides._replace(harm=_harm(name, sides.after))

    def direction(self, old: Queue, new: Queue, name: str) -> Direction:
        return gain_or_loss.change_direction(_own(old), _own(new), name, self.value(old, name), self.value(new, name))

    def is_access(self, name: str) -> bool:
        return name in (effective_values.SUBMITTERS, effective_values.ADMINISTRATORS)

    def is_minor(self, name: str) -> bool:
        bare = split_label(name)[1]
        return bare in _MINOR or (bare in _FRACTIONS and not self._has_no_nodes)

    def competing_property(self, old: Queue, new: Queue, name: str) -> str:
        if name == effective_values.PRIORITY_RANK:
            policies = [each.parent and each.parent.value("ordering-policy").value for each in (old, new)]
            return "priority" * (policies == ["priority-utilization"] * 2)
        label, bare = split_label(name)
        is_contested = bare in ("absolute-capacity", "guaranteed-resources") and (
            _competition(_own(old), label, bare) != _competition(_own(new), label, bare)
        )
        return keys.with_label(label, "capacity") * is_contested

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
        return [_placement(tree, rule) for rule in tree.rules.rules]

    def reroutes(self) -> Iterable[Reroute]:
        return RerouteFinder(self._old, self._new)

    def interruption(self, old: Queue, new: Queue | None) -> str:
        gone = [each for each in _own(old).lineage() if each.parent and departs(each, self._new)]
        if gone != [old]:
            return ""
        below = "" if _own(old).is_leaf else " and every queue below it"
        return f"The rollout stops {old.path}{below}, and waits for the drain. New jobs are rejected meanwhile."


def _own(queue: Queue) -> YarnQueue:
    assert isinstance(queue, YarnQueue)
    return queue


def _harm(name: str, after: Resolved | None) -> Harm | None:
    if name in _APPLICATION_LIMITS and after and after.value == 0:
        return Harm.NO_JOBS
    return _HARMS.get(split_label(name)[1])


def _competition(queue: YarnQueue, label: str, name: str) -> object:
    """What the siblings leave to the queue, as far as its own capacity does not tell."""
    own, parent = queue.effective_share(label), queue.parent
    if parent is None or own.from_amounts != (name == "guaranteed-resources"):
        return None
    if own.from_amounts:
        is_plain = own.remark in ("", "the amounts asked for")
        return None if is_plain else round(own.relative, 5)
    weight = queue.configured_share(label).weight
    return (own.remark or None) if weight is None else round(parent.cached(weight_sum, label) - weight, 3)


def _spelt(text: str, kind: str) -> str:
    return f"<{text}>" if kind == "slot" else text


def _placement(tree: YarnTree, rule: Rule) -> PlacementSummary:
    text = "".join(_spelt(*words) for words in describe_rule(rule, tree.release))
    return PlacementSummary(
        text, nearest_existing_path(tree, rule.target.partition("%")[0].rstrip(".")), example_jobs(rule)
    )
