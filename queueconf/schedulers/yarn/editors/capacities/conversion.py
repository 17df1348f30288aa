"""Rewrites the capacities of a subtree as percentages, weights or amounts, keeping what each queue gets now."""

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
    share_field,
)
from queueconf.schedulers.yarn.editors.capacities.conversion_checks import child_labels, format_paths
from queueconf.schedulers.yarn.editors.capacities.rounding import format_amounts, format_decimal
from queueconf.schedulers.yarn.resolve import v1_parents
from queueconf.schedulers.yarn.resolve.legacy_shares import fractions_at_parse
from queueconf.schedulers.yarn.resolve.property_row import QueueKind
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.values.capacity import Capacity

# About as many significant digits as a 32-bit float holds.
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


class CapacityConverter:
    """Collects the rewritten keys and the notes of one conversion."""

    def __init__(self, top: YarnQueue, target: CapacityMode) -> None:
        self.top, self.tree, self.target = top, top.tree, target
        self.rewrites: dict[str, ShareRewrite] = {}
        # The queues that each note is about.
        self.paths_by_note: dict[str, list[str]] = defaultdict(list)
        # The guarantee and the maximum that a queue is given in amounts, by path and label.
        self.new_amounts: dict[tuple[str, str], tuple[Resources, Resources]] = {}

    def run(self) -> Conversion:
        static = [queue for queue in self.top.subtree() if not queue.dynamic]
        for queue in static:
            for label in child_labels(queue):
                self._convert_children(queue, label)
            if queue.kind is QueueKind.MANAGED and queue is not self.top:
                self._convert_v1_template(queue)
        if self.target is CapacityMode.PERCENT and self.tree.is_legacy and self.rewrites:
            if self.tree.release.has_lenient_sums:
                self._allow_zero_sums(static)
            else:
                self._raise_maxima(static[1:])
        notes = [note.format(format_paths(paths)) for note, paths in self.paths_by_note.items()]
        if v2 := [parent.path for parent in static if self._keeps_weights(parent)]:
            notes.insert(0, _KEEPS_WEIGHTS.format(format_paths(v2)))
        return Conversion(list(self.rewrites.values()), notes=notes)

    def _write(self, queue: YarnQueue, name: str, text: str) -> None:
        if self.tree.text(queue.key(name)) != text:
            self.rewrites[queue.key(name)] = ShareRewrite(share_field(queue, name), text)

    def _keeps_weights(self, parent: YarnQueue) -> bool:
        """Whether the parent creates v2 queues, so that its children cannot be converted from weights."""
        if self.target is CapacityMode.WEIGHT or not parent.has_v2:
            return False
        capacities = child_capacities(parent, "")
        return not capacities or CapacityMode.WEIGHT in modes_used(capacities)

    def _convert_children(self, parent: YarnQueue, label: str) -> None:
        capacities = [child for child in child_capacities(parent, label) if label in child.queue.labels]
        if self._keeps_weights(parent):
            return
        if self.target is CapacityMode.ABSOLUTE:
            self._convert_to_amounts(parent, label, capacities)
            return
        if modes_used(capacities) == [self.target]:
            return
        for child, number in zip(capacities, self._percentages_or_weights(parent, label, capacities), strict=True):
            name = keys.with_label(label, CAPACITY)
            if number or child.queue.has_own(name):
                self._write(
                    child.queue, name, format_decimal(number) + ("w" if self.target is CapacityMode.WEIGHT else "")
                )
            if self.tree.is_legacy and child.queue.is_absolute:
                self._convert_maximum_to_percent(parent, child.queue, label)
        if parent.has_v2 and self.target is CapacityMode.WEIGHT:
            self.paths_by_note[_NEW_WEIGHTS].append(parent.path)

    def _percentages_or_weights(
        self, parent: YarnQueue, label: str, capacities: list[ConfiguredCapacity]
    ) -> list[Fraction]:
        modes, total, parts = modes_used(capacities), Fraction(100), [child.number for child in capacities]
        if modes in ([], [CapacityMode.PERCENT]):
            return parts
        if modes != [CapacityMode.WEIGHT]:
            # Without nodes every child gets 0, so the configured amounts are used instead.
            memory = [child.queue.effective_share(label).guaranteed[MEMORY] for child in capacities]
            parts = list(map(Fraction, memory if any(memory) else [child.amounts[MEMORY] for child in capacities]))
            self.paths_by_note[_BY_MEMORY].append(parent.path)
            if 0 < sum(memory) < (room := parent.effective_share(label).guaranteed[MEMORY]) - len(capacities):
                if self.target is CapacityMode.PERCENT and not self.tree.is_legacy:
                    total = rounding.round_to_digits(Fraction(100 * sum(memory), room), _DIGITS)
                else:
                    self.paths_by_note[_HANDS_OUT].append(parent.path)
        if not any(parts):
            self.paths_by_note[_ALL_ZERO].append(parent.path)
        return rounding.split_decimal(total, parts, _DIGITS)

    def _convert_maximum_to_percent(self, parent: YarnQueue, queue: YarnQueue, label: str) -> None:
        """In legacy mode, a maximum counts only if it is of the same kind as the capacity."""
        own, above = (member.effective_share(label).maximum[MEMORY] for member in (queue, parent))
        name, wanted = keys.with_label(label, MAXIMUM), _format_percent(own / above if above else 1)
        written: Capacity = queue.get(name)
        if written.brackets or written.percent != float(wanted):
            self._write(queue, name, wanted)

    def _convert_to_amounts(self, parent: YarnQueue, label: str, capacities: list[ConfiguredCapacity]) -> None:
        above = parent.effective_share(label)
        room, ceiling = self.new_amounts.get((parent.path, label), (above.guaranteed, above.maximum))
        guarantees = [child.queue.effective_share(label).guaranteed for child in capacities]
        # Percentages may add up to a little over 100, and amounts may not.
        fitted = Resources({name: min(amount, room[name]) for name, amount in Resources.total(guarantees).items()})
        for child, amounts in zip(capacities, rounding.split_resources(fitted, guarantees), strict=True):
            queue, name = child.queue, keys.with_label(label, MAXIMUM)
            old_maximum = queue.effective_share(label).maximum
            maximum = Resources({part: max(amounts[part], min(old_maximum[part], ceiling[part])) for part in ceiling})
            self.new_amounts[queue.path, label] = amounts, maximum
            if child.mode is CapacityMode.ABSOLUTE:
                continue
            self._write(queue, keys.with_label(label, CAPACITY), format_amounts(amounts))
            # The template of a v1 parent is measured against that parent's own maximum.
            if self.tree.is_legacy and (
                maximum != ceiling or queue.get(name).brackets or queue.kind is QueueKind.MANAGED
            ):
                self._write(queue, name, format_amounts(maximum))
                if any(maximum[part] > old_maximum[part] for part in maximum):
                    self.paths_by_note[_RAISED].append(queue.path)

    def _convert_v1_template(self, parent: YarnQueue) -> None:
        for label in v1_parents.template_labels(parent):
            if parent.key(keys.with_label(label, CAPACITY)) not in self.rewrites:
                continue
            claim, written = v1_parents.template_share(parent, label), v1_parents.template_capacities(parent, label)
            fractions = claim.fraction, claim.maximum_fraction
            for index, name in enumerate((CAPACITY, MAXIMUM) if self.tree.is_legacy else (CAPACITY,)):
                key = f"{keys.V1_TEMPLATE}.{keys.with_label(label, name)}"
                if self.target is CapacityMode.ABSOLUTE:
                    share = Fraction(_format_percent(fractions[index])) / 100
                    whole = self.new_amounts[parent.path, label][index]
                    amounts = Resources({part: int(whole[part] * share) for part in whole})
                    self._write(parent, key, format_amounts(amounts))
                elif parent.is_absolute and written[index].amounts:
                    self._write(parent, key, _format_percent(fractions[index] or (1 if name == MAXIMUM else 0)))
                else:
                    continue
                self.paths_by_note[_V1_CONVERTED].append(parent.path)
            if self.target is CapacityMode.WEIGHT:
                self.paths_by_note[_V1_KEPT].append(parent.path)

    def _converted_tree(self) -> YarnTree:
        return YarnTree(apply_edits(self.tree.spec, Conversion(list(self.rewrites.values())).edits))

    def _allow_zero_sums(self, parents: list[YarnQueue]) -> None:
        """Sets allow-zero-capacity-sum where needed. The new sums are exact, so only a zero can be refused."""
        before, after = YarnTree(self.tree.spec), self._converted_tree()
        for parent in parents:
            if _sum_is_refused(after.find(parent.path)) and not _sum_is_refused(before.find(parent.path)):
                self._write(parent, _ZERO_SUM, "true")
                self.paths_by_note[_ALLOWS_ZERO].append(parent.path)

    def _raise_maxima(self, queues: list[YarnQueue]) -> None:
        """Raises each maximum that is below its guarantee, with a small margin, since Hadoop 3.3 has no tolerance."""
        after = self._converted_tree()
        for queue in queues:
            for label in queue.labels:
                new = after.find(queue.path)
                assert new
                assert new.parent
                (fraction, most), above = fractions_at_parse(new, label), fractions_at_parse(new.parent, label)[1]
                if fraction > most and above:
                    self._write(queue, keys.with_label(label, MAXIMUM), _format_percent(fraction / above * 1.00001))
                    self.paths_by_note[_RAISED].append(queue.path)


def _sum_is_refused(parent: YarnQueue | None) -> bool:
    return parent is not None and any(error.code == "capacity-sum" for error in siblings.check_children(parent))


def _format_percent(fraction: float) -> str:
    within = min(fraction, 1) if fraction > 0 else 0
    return format_decimal(rounding.round_to_digits(Fraction(within) * 100, _DIGITS))
