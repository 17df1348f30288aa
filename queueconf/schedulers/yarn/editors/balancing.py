"""The sum of a parent's children, and the values that make it exact."""

from collections import Counter
from collections.abc import Collection, Iterator
from fractions import Fraction

from queueconf.core.protocols.editors.shares import Balance
from queueconf.core.resources.amounts import Resources, format_amount
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import counted
from queueconf.schedulers.yarn.editors.apportion import amounts_text, decimal_parts, decimal_text, resource_parts
from queueconf.schedulers.yarn.editors.asks import Ask, Form, asks_of, forms_of
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.table import Kind

_DIGITS = 4
_NO_SIZE = "The cluster's size is only assumed, so there is nothing to measure the amounts against."
_MIXED = (
    "Absolute amounts are served first, percentages apply to what they leave, and weights share the rest. "
    "So there is no one sum, and only the kind that is served last can be filled in: lock the other rows."
)


def balance(parent: YarnQueue, label: str) -> Balance:
    asks = asks_of(parent, label)
    forms, notes = [each for each in forms_of(asks) if each is not Form.UNREADABLE], list(_notes(parent, label, asks))
    if any(each.form is Form.UNREADABLE for each in asks):
        # Only a percentage in legacy mode does not depend on what its siblings ask for.
        known = (Form.NOTHING, Form.PERCENT) if parent.tree.is_legacy else (Form.NOTHING,)
        unknown = {each.queue.path for each in asks if each.form not in known}
        total = " + ".join([*(_total(form, asks) for form in forms), "unknown"])
        return Balance(total, "Not every capacity can be read", has_target=False, notes=notes, unknown=unknown)
    if len(forms) > 1 or forms == [Form.VECTOR]:
        total = " + ".join(_total(form, asks) for form in forms)
        if parent.tree.is_legacy:
            return Balance(total, "Legacy queue mode allows one kind", has_target=False, notes=notes)
        room = parent.allotment(label).guaranteed
        given = Resources.total(child.allotment(label).guaranteed for child in parent.listed)
        return Balance(total, f"of {room}", _beyond(room, given), notes=[*notes, _MIXED])
    form = forms[0] if forms else _usual_form(parent)
    total = _total(form, asks)
    if form is Form.WEIGHT:
        dynamic = sum(child.claim(label).weight or 0 for child in parent.listed if child.dynamic)
        beside = f"and {dynamic:g}w of dynamic queues" if dynamic else "Weights need no particular sum"
        return Balance(total, beside, has_target=False, notes=notes)
    if form is Form.PERCENT:
        left = 100 - _sum(form, asks)
        rest = f"{decimal_text(abs(left))}%"
        return Balance(total, f"of {parent.name}", rest * (left > 0), rest * (left < 0), notes=notes)
    if (amounts := _room(parent, label)) is None:
        return Balance(total, "in an assumed cluster", has_target=False, notes=[*notes, _NO_SIZE])
    asked = Resources.total(each.amounts for each in asks)
    return Balance(total, f"of {amounts}", _beyond(amounts, asked), _beyond(asked, amounts), notes=notes)


def root_needs_key(parent: YarnQueue, label: str) -> bool:
    """Before Hadoop 3.4, root has nothing of a label until a key of its own names it."""
    return parent.parent is None and label not in parent.labels and not parent.tree.release.indexes_labels


def _notes(parent: YarnQueue, label: str, asks: list[Ask]) -> Iterator[str]:
    if root_needs_key(parent, label):
        yield (
            f"Hadoop {parent.tree.spec.version} gives no queue any of {label} until root has a capacity on it. "
            "Saving a share here also sets that to 100."
        )
    if not parent.tree.total(label):
        yield "This partition has no nodes, so no queue gets any resources from it."
    elif parent.parent and not parent.allotment(label).guaranteed:
        yield f"{parent.path} is guaranteed nothing of this partition, so it has nothing to hand down."
    if parent.kind is Kind.MANAGED:
        yield "Its leaves take their capacity from its leaf-queue-template."
    elif parent.has_v2 and parent.tree.is_legacy and asks and Form.WEIGHT not in forms_of(asks) and not label:
        yield "It is set to create queues, which it can do only while its children have weights."


def _sum(form: Form, asks: list[Ask]) -> Fraction:
    return sum((each.number for each in asks if each.form is form), Fraction(0))


def _total(form: Form, asks: list[Ask]) -> str:
    if form is Form.VECTOR:
        return counted(sum(each.form is form for each in asks), "vector")
    if form is Form.ABSOLUTE:
        return str(Resources.total(each.amounts for each in asks))
    return decimal_text(_sum(form, asks)) + ("w" if form is Form.WEIGHT else "%")


def _beyond(more: Resources, less: Resources) -> str:
    return ", ".join(format_amount(name, more[name] - less[name]) for name in more if more[name] > less[name])


def _room(parent: YarnQueue, label: str) -> Resources | None:
    """What absolute children are measured against, unless that is only assumed."""
    own = parent.claim(label).amounts if parent.parent else None
    if own and (parent.tree.is_legacy or parent.tree.size_assumed):
        return own
    return None if parent.tree.size_assumed else parent.allotment(label).guaranteed


def _usual_form(parent: YarnQueue) -> Form:
    """For a partition on which no child asks for anything yet."""
    elsewhere = (form for label in sorted(parent.partitions) for form in forms_of(asks_of(parent, label)))
    needed = Form.ABSOLUTE if parent.parent and parent.is_absolute else Form.PERCENT
    writable = (each for each in elsewhere if each not in (Form.VECTOR, Form.UNREADABLE))
    return next(writable, Form.WEIGHT if parent.has_v2 else needed)


def fill(parent: YarnQueue, label: str, locked: Collection[str], *, equally: bool) -> dict[str, str]:
    asks = asks_of(parent, label)
    fixed, free = ([each for each in asks if (each.queue.path in locked) is wanted] for wanted in (True, False))
    if not free:
        raise InputError("Every row is locked. Unlock those that may change.")
    for each in fixed if equally else asks:
        if each.form is Form.UNREADABLE:
            raise InputError(f"The capacity of {each.queue.name} cannot be read. Correct it first.")
    if (most := Counter(each.queue.name for each in free).most_common(1)[0])[1] > 1:
        raise InputError(f"{most[0]} is listed more than once, and counts each time. Lock it, or list it once.")
    form = _form_to_fill(parent, fixed, free, equally=equally)
    if form is Form.WEIGHT and not equally:
        raise InputError("Weights fit whatever their sum, so there is nothing to scale.")
    if not equally and not any(each.number or each.amounts for each in free):
        raise InputError("The unlocked rows are all 0, so there is nothing to scale. Split equally instead.")
    if form is Form.ABSOLUTE:
        return _fill_amounts(parent, label, fixed, free, equally=equally)
    total = 100 - _sum(form, fixed)
    if form is Form.WEIGHT:
        # Keeping their sum keeps the shares of the locked and the dynamic queues.
        total = _sum(form, free) * bool(_sum(form, fixed) or parent.has_v2) or Fraction(len(free))
    elif total < 0:
        raise InputError(f"The locked rows alone add up to {_total(form, fixed)}. Lower one, or unlock it.")
    parts = decimal_parts(total, [Fraction(1) if equally else each.number for each in free], _DIGITS)
    return {
        each.queue.path: decimal_text(part) + "w" * (form is Form.WEIGHT)
        for each, part in zip(free, parts, strict=True)
        if part != each.number or each.form not in (form, Form.NOTHING)
    }


def _form_to_fill(parent: YarnQueue, fixed: list[Ask], free: list[Ask], *, equally: bool) -> Form:
    kept, own = forms_of(fixed), [each for each in forms_of(free) if each is not Form.UNREADABLE]
    if parent.tree.is_legacy:
        # An equal split reads nothing of the unlocked rows, so it can end a mix.
        forms = (kept or own) if equally else forms_of([*fixed, *free])
        if len(forms) > 1 or forms == [Form.VECTOR]:
            raise InputError(
                "Legacy queue mode needs percentages, weights or absolute amounts alone. "
                "Lock a row of the kind that you want, unlock the others, and split equally."
            )
        return forms[0] if forms else _usual_form(parent)
    if Form.VECTOR in own:
        raise InputError("A row with a share for each resource cannot be filled in. Lock it, or give it one figure.")
    served = [form for form in (Form.ABSOLUTE, Form.PERCENT, Form.VECTOR, Form.WEIGHT) if form in (*kept, *own)]
    last = served[-1] if served else _usual_form(parent)
    if last is Form.VECTOR or own not in ([], [last]):
        raise InputError(f"The unlocked rows cannot be balanced against {last}. Lock all but the kind served last.")
    return last


def _fill_amounts(parent: YarnQueue, label: str, fixed: list[Ask], free: list[Ask], *, equally: bool) -> dict[str, str]:
    room, taken = _room(parent, label), Resources.total(each.amounts for each in fixed)
    if room is None:
        raise InputError(f"{_NO_SIZE} Give it on the Nodes page.")
    # A resource that the parent leaves open is no limit.
    if excess := _beyond(Resources({name: taken[name] for name in room}), room):
        raise InputError(f"The locked rows alone ask for {excess} too much. Lower one, or unlock it.")
    left = Resources({name: room[name] - taken[name] for name in room})
    parts = resource_parts(left, [left if equally else each.amounts for each in free])
    amounts = (
        Resources({**each.amounts, **dict.fromkeys(room, 0), **part}) for each, part in zip(free, parts, strict=True)
    )
    return {
        each.queue.path: amounts_text(new)
        for each, new in zip(free, amounts, strict=True)
        if new != each.amounts or each.form not in (Form.ABSOLUTE, Form.NOTHING)
    }
