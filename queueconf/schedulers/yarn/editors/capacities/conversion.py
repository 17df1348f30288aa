"""Writes the capacities of a subtree in another style, from what each queue gets now."""

from collections import defaultdict
from fractions import Fraction

from queueconf.core.edits import apply_edits
from queueconf.core.protocols.editors.shares import Conversion, ShareRewrite
from queueconf.core.resources.amounts import MEMORY, Resources
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check import siblings
from queueconf.schedulers.yarn.editors.capacities import rounding
from queueconf.schedulers.yarn.editors.capacities.configured import (
    CAPACITY,
    MAXIMUM,
    CapacityMode,
    ConfiguredCapacity,
    child_capacities,
    modes_used,
    slot_of,
)
from queueconf.schedulers.yarn.editors.capacities.conversion_obstacles import child_labels, find_obstacles, list_paths
from queueconf.schedulers.yarn.editors.capacities.rounding import format_amounts, format_decimal
from queueconf.schedulers.yarn.resolve import v1_parents
from queueconf.schedulers.yarn.resolve.legacy_shares import fractions_at_parse
from queueconf.schedulers.yarn.resolve.property_row import QueueKind
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.values.capacity import Capacity

# About as many as a 32-bit float holds.
_DIGITS = 6
_ZERO_SUM = "allow-zero-capacity-sum"

_KEEPS_WEIGHTS = "v2 queue creation needs weights, so the children and templates of {} stay as they are."
_NEW_WEIGHTS = "Queues that {} creates have the weight 1 unless a template says otherwise. Compare the new weights."
_V1_CONVERTED = "The leaf-queue-template of {} is converted too. Drift is listed only for leaves in a saved reply."
_V1_KEPT = "The leaf-queue-template of {} stays in percentages, since v1 leaves cannot have weights."
_HANDS_OUT = "Part of {} is not handed out now. Its children will share all of it."
_BY_MEMORY = "Below {}, one figure will stand for all resources. It is worked out from memory."
_RAISED = "The maximum of {} is raised to the guarantee, since YARN would refuse a lower one."
_ALL_ZERO = "The children of {} add up to 0 on a partition, and get nothing there before or after."
_ALLOWS_ZERO = f"A zero sum in percentages needs {_ZERO_SUM}, so it is set on {{}}. YARN reads it only at a restart."


def convert(top: YarnQueue, target: CapacityMode) -> Conversion:
    return find_obstacles(top, target) or _Converter(top, target).run()


class _Converter:
    def __init__(self, top: YarnQueue, target: CapacityMode) -> None:
        self.top, self.tree, self.target = top, top.tree, target
        self.rewrites: dict[str, ShareRewrite] = {}
        # The queues that each note is about.
        self.noted: dict[str, list[str]] = defaultdict(list)
        # The guarantee and the maximum that a queue is given in amounts, by path and label.
        self.given: dict[tuple[str, str], tuple[Resources, Resources]] = {}

    def run(self) -> Conversion:
        static = [queue for queue in self.top.subtree() if not queue.dynamic]
        for queue in static:
            for label in child_labels(queue):
                self._children(queue, label)
            if queue.kind is QueueKind.MANAGED and queue is not self.top:
                self._v1_template(queue)
        if self.target is CapacityMode.PERCENT and self.tree.is_legacy and self.rewrites:
            if self.tree.release.has_lenient_sums:
                self._allow_zero_sums(static)
            else:
                self._raise_maxima(static[1:])
        notes = [note.format(list_paths(paths)) for note, paths in self.noted.items()]
        if self.target is not CapacityMode.WEIGHT and (
            v2 := [each.path for each in static if self._keeps_weights(each)]
        ):
            notes.insert(0, _KEEPS_WEIGHTS.format(list_paths(v2)))
        return Conversion(list(self.rewrites.values()), notes=notes)

    def _write(self, queue: YarnQueue, name: str, text: str) -> None:
        if self.tree.text(queue.key(name)) != text:
            self.rewrites[queue.key(name)] = ShareRewrite(slot_of(queue, name), text)

    def _keeps_weights(self, parent: YarnQueue) -> bool:
        asks = child_capacities(parent, "") if parent.has_v2 else None
        return asks is not None and (not asks or CapacityMode.WEIGHT in modes_used(asks))

    def _children(self, parent: YarnQueue, label: str) -> None:
        asks = [each for each in child_capacities(parent, label) if label in each.queue.labels]
        if self.target is not CapacityMode.WEIGHT and self._keeps_weights(parent):
            return
        if self.target is CapacityMode.ABSOLUTE:
            self._to_amounts(parent, label, asks)
            return
        if modes_used(asks) == [self.target]:
            return
        for each, number in zip(asks, self._numbers(parent, label, asks), strict=True):
            name = keys.with_label(label, CAPACITY)
            if number or each.queue.has_own(name):
                self._write(each.queue, name, format_decimal(number) + "w" * (self.target is CapacityMode.WEIGHT))
            if self.tree.is_legacy and each.queue.is_absolute:
                self._percent_maximum(parent, each.queue, label)
        if parent.has_v2 and self.target is CapacityMode.WEIGHT:
            self.noted[_NEW_WEIGHTS].append(parent.path)

    def _numbers(self, parent: YarnQueue, label: str, asks: list[ConfiguredCapacity]) -> list[Fraction]:
        forms, total, parts = modes_used(asks), Fraction(100), [each.number for each in asks]
        if forms in ([], [CapacityMode.PERCENT]):
            return parts
        if forms != [CapacityMode.WEIGHT]:
            # What they ask for says more than what they get where there are no nodes.
            got = [each.queue.effective_share(label).guaranteed[MEMORY] for each in asks]
            parts = [Fraction(each) for each in (got if any(got) else [each.amounts[MEMORY] for each in asks])]
            self.noted[_BY_MEMORY].append(parent.path)
            if 0 < sum(got) < (room := parent.effective_share(label).guaranteed[MEMORY]) - len(asks):
                if self.target is CapacityMode.PERCENT and not self.tree.is_legacy:
                    total = rounding.round_to_digits(Fraction(100 * sum(got), room), _DIGITS)
                else:
                    self.noted[_HANDS_OUT].append(parent.path)
        if not any(parts):
            self.noted[_ALL_ZERO].append(parent.path)
        return rounding.split_decimal(total, parts, _DIGITS)

    def _percent_maximum(self, parent: YarnQueue, queue: YarnQueue, label: str) -> None:
        """In legacy mode, a maximum counts only if it is of the same kind as the capacity."""
        own, above = (each.effective_share(label).maximum[MEMORY] for each in (queue, parent))
        name, wanted = keys.with_label(label, MAXIMUM), _percent(own / above if above else 1)
        written: Capacity = queue.get(name)
        if written.brackets or written.percent != float(wanted):
            self._write(queue, name, wanted)

    def _to_amounts(self, parent: YarnQueue, label: str, asks: list[ConfiguredCapacity]) -> None:
        above = parent.effective_share(label)
        room, ceiling = self.given.get((parent.path, label), (above.guaranteed, above.maximum))
        got = [each.queue.effective_share(label).guaranteed for each in asks]
        # Percentages may add up to a little over 100, and amounts may not.
        fitted = Resources({name: min(amount, room[name]) for name, amount in Resources.total(got).items()})
        for each, amounts in zip(asks, rounding.split_resources(fitted, got), strict=True):
            queue, name = each.queue, keys.with_label(label, MAXIMUM)
            had = queue.effective_share(label).maximum
            most = Resources({part: max(amounts[part], min(had[part], ceiling[part])) for part in ceiling})
            self.given[queue.path, label] = amounts, most
            if each.form is CapacityMode.ABSOLUTE:
                continue
            self._write(queue, keys.with_label(label, CAPACITY), format_amounts(amounts))
            # The template of a v1 parent is measured against that parent's own maximum.
            if self.tree.is_legacy and (most != ceiling or queue.get(name).brackets or queue.kind is QueueKind.MANAGED):
                self._write(queue, name, format_amounts(most))
                if any(most[part] > had[part] for part in most):
                    self.noted[_RAISED].append(queue.path)

    def _v1_template(self, parent: YarnQueue) -> None:
        for label in v1_parents.template_labels(parent):
            if parent.key(keys.with_label(label, CAPACITY)) not in self.rewrites:
                continue
            claim, written = v1_parents.template_share(parent, label), v1_parents.template_capacities(parent, label)
            fractions = claim.fraction, claim.maximum_fraction
            for index, name in enumerate((CAPACITY, MAXIMUM)[: 1 + self.tree.is_legacy]):
                key = f"{keys.V1_TEMPLATE}.{keys.with_label(label, name)}"
                if self.target is CapacityMode.ABSOLUTE:
                    share, whole = Fraction(_percent(fractions[index])) / 100, self.given[parent.path, label][index]
                    self._write(parent, key, format_amounts(Resources({x: int(whole[x] * share) for x in whole})))
                elif parent.is_absolute and written[index].amounts:
                    self._write(parent, key, _percent(fractions[index] or index))
                else:
                    continue
                self.noted[_V1_CONVERTED].append(parent.path)
            if self.target is CapacityMode.WEIGHT:
                self.noted[_V1_KEPT].append(parent.path)

    def _so_far(self) -> YarnTree:
        return YarnTree(apply_edits(self.tree.spec, Conversion(list(self.rewrites.values())).edits))

    def _allow_zero_sums(self, parents: list[YarnQueue]) -> None:
        """The new sums are exact, so a refusal is of children with nothing, or of a parent with nothing."""
        before, after = YarnTree(self.tree.spec), self._so_far()
        for parent in parents:
            if _sum_is_refused(after.find(parent.path)) and not _sum_is_refused(before.find(parent.path)):
                self._write(parent, _ZERO_SUM, "true")
                self.noted[_ALLOWS_ZERO].append(parent.path)

    def _raise_maxima(self, queues: list[YarnQueue]) -> None:
        """The version without lenient sums has no tolerance here, so a step is added for its rounding."""
        after = self._so_far()
        for queue in queues:
            for label in queue.labels:
                new = after.find(queue.path)
                assert new
                assert new.parent
                (fraction, most), above = fractions_at_parse(new, label), fractions_at_parse(new.parent, label)[1]
                if fraction > most and above:
                    self._write(queue, keys.with_label(label, MAXIMUM), _percent(fraction / above * 1.00001))
                    self.noted[_RAISED].append(queue.path)


def _sum_is_refused(parent: YarnQueue | None) -> bool:
    return parent is not None and any(each.code == "capacity-sum" for each in siblings.check_children(parent))


def _percent(fraction: float) -> str:
    within = min(fraction, 1) if fraction > 0 else 0
    return format_decimal(rounding.round_to_digits(Fraction(within) * 100, _DIGITS))
