"""Adds up the capacities of a parent's children, and finds the values that make the sum exact."""

from collections import Counter
from collections.abc import Collection, Iterator
from fractions import Fraction

from queueconf.core.protocols.editors.shares import ShareBalance
from queueconf.core.resources.amounts import Resources, format_amount
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import format_count
from queueconf.schedulers.yarn.editors.capacities.configured import (
    CapacityMode,
    ConfiguredCapacity,
    child_capacities,
    modes_used,
)
from queueconf.schedulers.yarn.editors.capacities.rounding import (
    format_amounts,
    format_decimal,
    split_decimal,
    split_resources,
)
from queueconf.schedulers.yarn.resolve.property_row import QueueKind
from queueconf.schedulers.yarn.resolve.queue import YarnQueue

_DIGITS = 4
_NO_SIZE = "The cluster's size is only assumed, so there is nothing to measure the amounts against."
_MIXED = (
    "Absolute amounts are served first, percentages apply to what they leave, and weights share the rest. "
    "So there is no one sum, and only the kind that is served last can be filled in: lock the other rows."
)


def balance(parent: YarnQueue, label: str) -> ShareBalance:
    """Sums up what the children are configured with on a label, and what is left over or too much."""
    capacities = child_capacities(parent, label)
    modes, notes = _readable_modes(capacities), list(_notes(parent, label, capacities))
    if any(child.mode is CapacityMode.UNREADABLE for child in capacities):
        # Only a percentage in legacy mode does not depend on what its siblings ask for.
        known = (CapacityMode.NOTHING, CapacityMode.PERCENT) if parent.tree.is_legacy else (CapacityMode.NOTHING,)
        unknown = {child.queue.path for child in capacities if child.mode not in known}
        total = " + ".join([*(_format_sum(mode, capacities) for mode in modes), "unknown"])
        return ShareBalance(total, "Not every capacity can be read", has_target=False, notes=notes, unknown=unknown)
    if len(modes) > 1 or modes == [CapacityMode.VECTOR]:
        total = " + ".join(_format_sum(mode, capacities) for mode in modes)
        if parent.tree.is_legacy:
            return ShareBalance(total, "Legacy queue mode allows one kind", has_target=False, notes=notes)
        room = parent.effective_share(label).guaranteed
        given = Resources.total(queue.effective_share(label).guaranteed for queue in parent.child_queues)
        return ShareBalance(total, f"of {room}", _format_excess(room, given), notes=[*notes, _MIXED])
    mode = modes[0] if modes else _default_mode(parent)
    total = _format_sum(mode, capacities)
    if mode is CapacityMode.WEIGHT:
        dynamic = sum(queue.configured_share(label).weight or 0 for queue in parent.child_queues if queue.dynamic)
        beside = f"and {dynamic:g}w of dynamic queues" if dynamic else "Weights need no particular sum"
        return ShareBalance(total, beside, has_target=False, notes=notes)
    if mode is CapacityMode.PERCENT:
        left = 100 - _sum(mode, capacities)
        rest = f"{format_decimal(abs(left))}%"
        return ShareBalance(total, f"of {parent.name}", rest if left > 0 else "", rest if left < 0 else "", notes=notes)
    if (amounts := _parent_amounts(parent, label)) is None:
        return ShareBalance(total, "in an assumed cluster", has_target=False, notes=[*notes, _NO_SIZE])
    asked = Resources.total(child.amounts for child in capacities)
    return ShareBalance(
        total, f"of {amounts}", _format_excess(amounts, asked), _format_excess(asked, amounts), notes=notes
    )


def root_lacks_label_capacity(parent: YarnQueue, label: str) -> bool:
    """Before Hadoop 3.4, root gets none of a label unless it has a capacity key for that label."""
    return parent.parent is None and label not in parent.labels and not parent.tree.release.indexes_labels


def _notes(parent: YarnQueue, label: str, capacities: list[ConfiguredCapacity]) -> Iterator[str]:
    if root_lacks_label_capacity(parent, label):
        yield (
            f"Hadoop {parent.tree.spec.version} gives no queue any of {label} until root has a capacity on it. "
            "Saving a share here also sets that to 100."
        )
    if not parent.tree.total(label):
        yield "This partition has no nodes, so no queue gets any resources from it."
    elif parent.parent and not parent.effective_share(label).guaranteed:
        yield f"{parent.path} is guaranteed nothing of this partition, so it has nothing to hand down."
    lacks_weights = capacities and CapacityMode.WEIGHT not in modes_used(capacities)
    if parent.kind is QueueKind.MANAGED:
        yield "Its leaves take their capacity from its leaf-queue-template."
    elif parent.has_v2 and parent.tree.is_legacy and not label and lacks_weights:
        yield "It is set to create queues, which it can do only while its children have weights."


def _readable_modes(capacities: list[ConfiguredCapacity]) -> list[CapacityMode]:
    return [mode for mode in modes_used(capacities) if mode is not CapacityMode.UNREADABLE]


def _sum(mode: CapacityMode, capacities: list[ConfiguredCapacity]) -> Fraction:
    return sum((child.number for child in capacities if child.mode is mode), Fraction(0))


def _format_sum(mode: CapacityMode, capacities: list[ConfiguredCapacity]) -> str:
    if mode is CapacityMode.VECTOR:
        return format_count(sum(1 for child in capacities if child.mode is mode), "vector")
    if mode is CapacityMode.ABSOLUTE:
        return str(Resources.total(child.amounts for child in capacities))
    return format_decimal(_sum(mode, capacities)) + ("w" if mode is CapacityMode.WEIGHT else "%")


def _format_excess(more: Resources, less: Resources) -> str:
    return ", ".join(format_amount(name, more[name] - less[name]) for name in more if more[name] > less[name])


def _parent_amounts(parent: YarnQueue, label: str) -> Resources | None:
    """Returns the amounts that absolute children divide, or None if they depend on an assumed cluster size."""
    own = parent.configured_share(label).amounts if parent.parent else None
    if own and (parent.tree.is_legacy or parent.tree.size_assumed):
        return own
    return None if parent.tree.size_assumed else parent.effective_share(label).guaranteed


def _default_mode(parent: YarnQueue) -> CapacityMode:
    """Chooses the mode for a partition on which no child has a capacity yet."""
    elsewhere = (mode for label in sorted(parent.partitions) for mode in modes_used(child_capacities(parent, label)))
    needed = CapacityMode.ABSOLUTE if parent.parent and parent.is_absolute else CapacityMode.PERCENT
    writable = (mode for mode in elsewhere if mode not in (CapacityMode.VECTOR, CapacityMode.UNREADABLE))
    return next(writable, CapacityMode.WEIGHT if parent.has_v2 else needed)


def fill(parent: YarnQueue, label: str, locked: Collection[str], *, equally: bool) -> dict[str, str]:
    """Returns, by path, new capacities for the unlocked children that make the sum exact: equal ones, or scaled."""
    capacities = child_capacities(parent, label)
    kept = [child for child in capacities if child.queue.path in locked]
    free = [child for child in capacities if child.queue.path not in locked]
    if not free:
        raise InputError("Every row is locked. Unlock those that may change.")
    for child in kept if equally else capacities:
        if child.mode is CapacityMode.UNREADABLE:
            raise InputError(f"The capacity of {child.queue.name} cannot be read. Correct it first.")
    [(name, count)] = Counter(child.queue.name for child in free).most_common(1)
    if count > 1:
        raise InputError(f"{name} is listed more than once, and counts each time. Lock it, or list it once.")
    mode = _mode_to_fill(parent, kept, free, equally=equally)
    if mode is CapacityMode.WEIGHT and not equally:
        raise InputError("Weights fit whatever their sum, so there is nothing to scale.")
    if not equally and not any(child.number or child.amounts for child in free):
        raise InputError("The unlocked rows are all 0, so there is nothing to scale. Split equally instead.")
    if mode is CapacityMode.ABSOLUTE:
        return _fill_amounts(parent, label, kept, free, equally=equally)
    total = 100 - _sum(mode, kept)
    if mode is CapacityMode.WEIGHT:
        # Keeping their sum keeps the shares of the locked and the dynamic queues.
        keeps_sum = _sum(mode, free) and (_sum(mode, kept) or parent.has_v2)
        total = _sum(mode, free) if keeps_sum else Fraction(len(free))
    elif total < 0:
        raise InputError(f"The locked rows alone add up to {_format_sum(mode, kept)}. Lower one, or unlock it.")
    parts = split_decimal(total, [Fraction(1) if equally else child.number for child in free], _DIGITS)
    return {
        child.queue.path: format_decimal(part) + ("w" if mode is CapacityMode.WEIGHT else "")
        for child, part in zip(free, parts, strict=True)
        if part != child.number or child.mode not in (mode, CapacityMode.NOTHING)
    }


def _mode_to_fill(
    parent: YarnQueue, locked: list[ConfiguredCapacity], free: list[ConfiguredCapacity], *, equally: bool
) -> CapacityMode:
    """Chooses the mode in which the unlocked children are written. Raises InputError if no one mode will do."""
    locked_modes, free_modes = modes_used(locked), _readable_modes(free)
    if parent.tree.is_legacy:
        # An equal split reads nothing of the unlocked rows, so it can end a mix.
        modes = (locked_modes or free_modes) if equally else modes_used([*locked, *free])
        if len(modes) > 1 or modes == [CapacityMode.VECTOR]:
            raise InputError(
                "Legacy queue mode needs percentages, weights or absolute amounts alone. "
                "Lock a row of the kind that you want, unlock the others, and split equally."
            )
        return modes[0] if modes else _default_mode(parent)
    if CapacityMode.VECTOR in free_modes:
        raise InputError("A row with a share for each resource cannot be filled in. Lock it, or give it one figure.")
    served = [
        mode
        for mode in (CapacityMode.ABSOLUTE, CapacityMode.PERCENT, CapacityMode.VECTOR, CapacityMode.WEIGHT)
        if mode in (*locked_modes, *free_modes)
    ]
    last = served[-1] if served else _default_mode(parent)
    if last is CapacityMode.VECTOR or free_modes not in ([], [last]):
        raise InputError(f"The unlocked rows cannot be balanced against {last}. Lock all but the kind served last.")
    return last


def _fill_amounts(
    parent: YarnQueue, label: str, locked: list[ConfiguredCapacity], free: list[ConfiguredCapacity], *, equally: bool
) -> dict[str, str]:
    room, taken = _parent_amounts(parent, label), Resources.total(child.amounts for child in locked)
    if room is None:
        raise InputError(f"{_NO_SIZE} Give it on the Nodes page.")
    # A resource that the parent leaves open is no limit.
    if excess := _format_excess(Resources({name: taken[name] for name in room}), room):
        raise InputError(f"The locked rows alone ask for {excess} too much. Lower one, or unlock it.")
    left = Resources({name: room[name] - taken[name] for name in room})
    parts = split_resources(left, [left if equally else child.amounts for child in free])
    amounts = (
        Resources({**child.amounts, **dict.fromkeys(room, 0), **part}) for child, part in zip(free, parts, strict=True)
    )
    return {
        child.queue.path: format_amounts(new)
        for child, new in zip(free, amounts, strict=True)
        if new != child.amounts or child.mode not in (CapacityMode.ABSOLUTE, CapacityMode.NOTHING)
    }
