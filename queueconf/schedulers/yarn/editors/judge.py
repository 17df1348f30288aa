"""What only YARN knows about the differences between two trees."""

from collections.abc import Iterable, Sequence

from queueconf.core.changes.diff import same_value
from queueconf.core.protocols.editors.properties import Direction, Harm, Placement, Reroute, Sides
from queueconf.core.protocols.scheduler import Queue, Tree
from queueconf.core.results.provenance import Resolved
from queueconf.core.spec.model import Address, Section
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.editors import directions, in_effect
from queueconf.schedulers.yarn.editors.certainty import Certainty
from queueconf.schedulers.yarn.editors.directions import split_label
from queueconf.schedulers.yarn.editors.reroutes import Reroutes, example_jobs, nearest_path
from queueconf.schedulers.yarn.editors.rule_sentences import sentence
from queueconf.schedulers.yarn.editors.suspects import Suspects
from queueconf.schedulers.yarn.resolve.access import ACLS_ON
from queueconf.schedulers.yarn.resolve.properties import PROPERTIES
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.rules import Rule
from queueconf.schedulers.yarn.resolve.scheduler_wide import SCHEDULER_WIDE
from queueconf.schedulers.yarn.resolve.shares import weight_sum
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.rollout.departures import departs
from queueconf.schedulers.yarn.warn.anatomy import entry_for

# They repeat the amounts, unless there are no nodes to give amounts.
_FRACTIONS = ("absolute-capacity", "absolute-maximum-capacity")
_MINOR = {
    "maximum-applications-per-user",
    "am-resource-limit",
    "user-am-resource-limit",
    "maximum-allocation",
}
_APPLICATION_LIMITS = ("maximum-applications", "maximum-applications-per-user", "max-parallel-apps", in_effect.PARALLEL)
_HARMS = {
    "state": Harm.STOP,
    keys.LABELS: Harm.ACCESS,
    **dict.fromkeys(("capacity", "absolute-capacity", "guaranteed-resources"), Harm.GUARANTEE),
}
_MODELLED = {*PROPERTIES, *SCHEDULER_WIDE.values()}


class YarnJudge:
    counted_apart = ()

    def __init__(self, old: YarnTree, new: YarnTree) -> None:
        self._old, self._new = old, new
        self._suspects = Suspects(old, new)
        self._certainty = Certainty(old, new)
        self._in_effect = in_effect.InEffect(heeds_switch=old.get(ACLS_ON) != new.get(ACLS_ON))
        labels = new.partitions.keys() | old.partitions.keys()
        self._has_no_nodes = bool(old.size_assumed or new.size_assumed)
        amounts = ["guaranteed-resources", "maximum-resources", *(_FRACTIONS if self._has_no_nodes else ())]
        self.essentials = [*(keys.labelled(x, name) for x in sorted(labels) for name in amounts), in_effect.SUBMITTERS]

    def suspects(self, old: Queue, new: Queue) -> Sequence[str]:
        names = self._suspects.names(_own(old), _own(new))
        # Where no ancestor's limit is lower, the queue's own tells all.
        if in_effect.PARALLEL in names and all(
            same_value(self.value(each, in_effect.PARALLEL), each.value("max-parallel-apps")) for each in (old, new)
        ):
            names.remove(in_effect.PARALLEL)
        if self._certainty.comes_or_goes(_own(old), _own(new)):
            names.append("guaranteed-resources")
        return names

    def may_differ_below(self, old: Queue, new: Queue) -> bool:
        return self._suspects.below(_own(old), _own(new))

    def value(self, queue: Queue, name: str) -> Resolved | None:
        if name in in_effect.NAMES:
            return self._in_effect.value(_own(queue), name)
        return in_effect.field_value(_own(queue), name)

    def sides(self, old: Queue | None, new: Queue | None, name: str) -> Sides:
        values = Sides(self.value(old, name) if old else None, self.value(new, name) if new else None)
        sides = self._certainty.sides(_own(old) if old else None, _own(new) if new else None, name, values)
        return sides._replace(harm=_harm(name, sides.after))

    def direction(self, old: Queue, new: Queue, name: str) -> Direction:
        return directions.direction(_own(old), _own(new), name, self.value(old, name), self.value(new, name))

    def is_access(self, name: str) -> bool:
        return name in (in_effect.SUBMITTERS, in_effect.ADMINISTRATORS)

    def is_minor(self, name: str) -> bool:
        bare = split_label(name)[1]
        return bare in _MINOR or (bare in _FRACTIONS and not self._has_no_nodes)

    def contested(self, old: Queue, new: Queue, name: str) -> str:
        if name == in_effect.RANK:
            policies = [each.parent and each.parent.value("ordering-policy").value for each in (old, new)]
            return "priority" * (policies == ["priority-utilization"] * 2)
        label, bare = split_label(name)
        is_contested = bare in ("absolute-capacity", "guaranteed-resources") and (
            _competition(_own(old), label, bare) != _competition(_own(new), label, bare)
        )
        return keys.labelled(label, "capacity") * is_contested

    def remark(self, address: Address) -> str:
        key, tree = keys.key_of(address), self._new
        entry = entry_for(key, tree.spec.queues) if address.section is not Section.OTHER else None
        if entry is None or _MODELLED.isdisjoint(entry.rows) or (entry.path and not entry.path.startswith(keys.ROOT)):
            return ""
        if not (row := entry.row_in(tree.spec.version)):
            return f"YARN {tree.spec.version} does not have this key"
        if entry.template:
            return "a template for dynamic queues"
        # A key for a path that is not listed would count for a dynamic queue of that very name.
        return f"YARN reads it only on {row.on}" if entry.path in tree.spec.queues else ""

    def placements(self, tree: Tree) -> Sequence[Placement]:
        assert isinstance(tree, YarnTree)
        return [_placement(tree, rule) for rule in tree.rules.rules]

    def reroutes(self) -> Iterable[Reroute]:
        return Reroutes(self._old, self._new)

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
    own, parent = queue.allotment(label), queue.parent
    if parent is None or own.from_amounts != (name == "guaranteed-resources"):
        return None
    if own.from_amounts:
        is_plain = own.remark in ("", "the amounts asked for")
        return None if is_plain else round(own.relative, 5)
    weight = queue.claim(label).weight
    return (own.remark or None) if weight is None else round(parent.changing(weight_sum, label) - weight, 3)


def _spelt(text: str, kind: str) -> str:
    return f"<{text}>" if kind == "slot" else text


def _placement(tree: YarnTree, rule: Rule) -> Placement:
    text = "".join(_spelt(*words) for words in sentence(rule, tree.release))
    return Placement(text, nearest_path(tree, rule.target.partition("%")[0].rstrip(".")), example_jobs(rule))
