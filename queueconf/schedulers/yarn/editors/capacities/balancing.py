"""The sum of a parent's children, and the values that make it exact."""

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
    asks = child_capacities(parent, label)
    forms, notes = (
        [each for each in modes_used(asks) if each is not CapacityMode.UNREADABLE],
        list(_notes(parent, label, asks)),
    )
    if any(each.form is CapacityMode.UNREADABLE for each in asks):
        # Only a percentage in legacy mode does not depend on what its siblings ask for.
        known = (CapacityMode.NOTHING, CapacityMode.PERCENT) if parent.tree.is_legacy else (CapacityMode.NOTHING,)
        unknown = {each.queue.path for each in asks if each.form not in known}
        total = " + ".join([*(_total(form, asks) for form in forms), "unknown"])
        return ShareBalance(total, "Not every capacity can be read", has_target=False, notes=notes, unknown=unknown)
    if len(forms) > 1 or forms == [CapacityMode.VECTOR]:
        total = " + ".join(_total(form, asks) for form in forms)
        if parent.tree.is_legacy:
            return ShareBalance(total, "Legacy queue mode allows one kind", has_target=False, notes=notes)
        room = parent.effective_share(label).guaranteed
        given = Resources.total(child.effective_share(label).guaranteed for child in parent.child_queues)
        return ShareBalance(total, f"of {room}", _beyond(room, given), notes=[*notes, _MIXED])
    form = forms[0] if forms else _usual_form(parent)
    total = _total(form, asks)
    if form is CapacityMode.WEIGHT:
        dynamic = sum(child.configured_share(label).weight or 0 for child in parent.child_queues if child.dynamic)
        beside = f"and {dynamic:g}w of dynamic queues" if dynamic else "Weights need no particular sum"
        return ShareBalance(total, beside, has_target=False, notes=notes)
    if form is CapacityMode.PERCENT:
        left = 100 - _sum(form, asks)
        rest = f"{format_decimal(abs(left))}%"
        return ShareBalance(total, f"of {parent.name}", rest * (left > 0), rest * (left < 0), notes=notes)
    if (amounts := _room(parent, label)) is None:
        return ShareBalance(total, "in an assumed cluster", has_target=False, notes=[*notes, _NO_SIZE])
    asked = Resources.total(each.amounts for each in asks)
    return ShareBalance(total, f"of {amounts}", _beyond(amounts, asked), _beyond(asked, amounts), notes=notes)


def root_lacks_label_capacity(parent: YarnQueue, label: str) -> bool:
    """Before Hadoop 3.4, root has nothing of a label until a key of its own names it."""
    return parent.parent is None and label not in parent.labels and not parent.tree.release.indexes_labels


def _notes(parent: YarnQueue, label: str, asks: list[ConfiguredCapacity]) -> Iterator[str]:
    if root_lacks_label_capacity(parent, label):
        yield (
            f"Hadoop {parent.tree.spec.version} gives no queue any of {label} until root has a capacity on it. "
            "Saving a share here also sets that to 100."
        )
    if not parent.tree.total(label):
        yield "This partition has no nodes, so no queue gets any resources from it."
    elif parent.parent and not parent.effective_share(label).guaranteed:
        yield f"{parent.path} is guaranteed nothing of this partition, so it has nothing to hand down."
    if parent.kind is QueueKind.MANAGED:
        yield "Its leaves take their capacity from its leaf-queue-template."
    elif parent.has_v2 and parent.tree.is_legacy and asks and CapacityMode.WEIGHT not in modes_used(asks) and not label:
        yield "It is set to create queues, which it can do only while its children have weights."


def _sum(form: CapacityMode, asks: list[ConfiguredCapacity]) -> Fraction:
    return sum((each.number for each in asks if each.form is form), Fraction(0))


def _total(form: CapacityMode, asks: list[ConfiguredCapacity]) -> str:
    if form is CapacityMode.VECTOR:
        return format_count(sum(each.form is form for each in asks), "vector")
    if form is CapacityMode.ABSOLUTE:
        return str(Resources.total(each.amounts for each in asks))
    return format_decimal(_sum(form, asks)) + ("w" if form is CapacityMode.WEIGHT else "%")


def _beyond(more: Resources, less: Resources) -> str:
    return ", ".join(format_amount(name, more[name] - less[name]) for name in more if more[name] > less[name])


def _room(parent: YarnQueue, label: str) -> Resources | None:
    """What absolute children are measured against, unless that is only assumed."""
    own = parent.configured_share(label).amounts if parent.parent else None
    if own and (parent.tree.is_legacy or parent.tree.size_assumed):
        return own
    return None if parent.tree.size_assumed else parent.effective_share(label).guaranteed


def _usual_form(parent: YarnQueue) -> CapacityMode:
    """For a partition on which no child asks for anything yet."""
    elsewhere = (form for label in sorted(parent.partitions) for form in modes_used(child_capacities(parent, label)))
    needed = CapacityMode.ABSOLUTE if parent.parent and parent.is_absolute else CapacityMode.PERCENT
    writable = (each for each in elsewhere if each not in (CapacityMode.VECTOR, CapacityMode.UNREADABLE))
    return next(writable, CapacityMode.WEIGHT if parent.has_v2 else needed)


def fill(parent: YarnQueue, label: str, locked: Collection[str], *, equally: bool) -> dict[str, str]:
    asks = child_capacities(parent, label)
    fixed, free = ([each for each in asks if (each.queue.path in locked) is wanted] for wanted in (True, False))
    if not free:
        raise InputError("Every row is locked. Unlock those that may change.")
    for each in fixed if equally else asks:
        if each.form is CapacityMode.UNREADABLE:
            raise InputError(f"The capacity of {each.queue.name} cannot be read. Correct it first.")
    if (most := Counter(each.queue.name for each in free).most_common(1)[0])[1] > 1:
        raise InputError(f"{most[0]} is listed more than once, and counts each time. Lock it, or list it once.")
    form = _form_to_fill(parent, fixed, free, equally=equally)
    if form is CapacityMode.WEIGHT and not equally:
        raise InputError("Weights fit whatever their sum, so there is nothing to scale.")
    if not equally and not any(each.number or each.amounts for each in free):
        raise InputError("The unlocked rows are all 0, so there is nothing to scale. Split equally instead.")
    if form is CapacityMode.ABSOLUTE:
        return _fill_amounts(parent, label, fixed, free, equally=equally)
    total = 100 - _sum(form, fixed)
    if form is CapacityMode.WEIGHT:
        # Keeping their sum keeps the shares of the locked and the dynamic queues.
        total = _sum(form, free) * bool(_sum(form, fixed) or parent.has_v2) or Fraction(len(free))
    elif total < 0:
        raise InputError(f"The locked rows alone add up to {_total(form, fixed)}. Lower one, or unlock it.")
    parts = split_decimal(total, [Fraction(1) if equally else each.number for each in free], _DIGITS)
    return {
        each.queue.path: format_decimal(part) + "w" * (form is CapacityMode.WEIGHT)
        for each, part in zip(free, parts, strict=True)
        if part != each.number or each.form not in (form, CapacityMode.NOTHING)
    }


def _form_to_fill(
    parent: YarnQueue, fixed: list[ConfiguredCapacity], free: list[ConfiguredCapacity], *, equally: bool
) -> CapacityMode:
    kept, own = modes_used(fixed), [each for each in modes_used(free) if each is not CapacityMode.UNREADABLE]
    if parent.tree.is_legacy:
        # An equal split reads nothing of the unlocked rows, so it can end a mix.
        forms = (kept or own) if equally else modes_used([*fixed, *free])
        if len(forms) > 1 or forms == [CapacityMode.VECTOR]:
            raise InputError(
                "Legacy queue mode needs percentages, weights or absolute amounts alone. "
                "Lock a row of the kind that you want, unlock the others, and split equally."
            )
        return forms[0] if forms else _usual_form(parent)
    if CapacityMode.VECTOR in own:
        raise InputError("A row with a share for each resource cannot be filled in. Lock it, or give it one figure.")
    served = [
        form
        for form in (CapacityMode.ABSOLUTE, CapacityMode.PERCENT, CapacityMode.VECTOR, CapacityMode.WEIGHT)
        if form in (*kept, *own)
    ]
    last = served[-1] if served else _usual_form(parent)
    if last is CapacityMode.VECTOR or own not in ([], [last]):
        raise InputError(f"The unlocked rows cannot be balanced against {last}. Lock all but the kind served last.")
    return last


def _fill_amounts(
    parent: YarnQueue, label: str, fixed: list[ConfiguredCapacity], free: list[ConfiguredCapacity], *, equally: bool
) -> dict[str, str]:
    room, taken = _room(parent, label), Resources.total(each.amounts for each in fixed)
    if room is None:
        raise InputError(f"{_NO_SIZE} Give it on the Nodes page.")
    # A resource that the parent leaves open is no limit.
    if excess := _beyond(Resources({name: taken[name] for name in room}), room):
        raise InputError(f"The locked rows alone ask for {excess} too much. Lower one, or unlock it.")
    left = Resources({name: room[name] - taken[name] for name in room})
    parts = split_resources(left, [left if equally else each.amounts for each in free])
    amounts = (
        Resources({**each.amounts, **dict.fromkeys(room, 0), **part}) for each, part in zip(free, parts, strict=True)
    )
    return {
        each.queue.path: format_amounts(new)
        for each, new in zip(free, amounts, strict=True)
        if new != each.amounts or each.form not in (CapacityMode.ABSOLUTE, CapacityMode.NOTHING)
    }
