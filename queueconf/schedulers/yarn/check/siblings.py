"""Checks that a parent's children have one capacity type and add up correctly, as legacy queue mode demands."""

from collections.abc import Iterator
from dataclasses import replace

from queueconf.core.results.findings import Finding
from queueconf.core.results.provenance import format_value
from queueconf.core.spec.model import Section
from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.check import fixes, spelling, uncertainty
from queueconf.schedulers.yarn.check.codes import make_finding, on_label
from queueconf.schedulers.yarn.resolve import legacy_shares, special_lookups
from queueconf.schedulers.yarn.resolve.configured_shares import (
    NO_RESOURCES,
    CapacityType,
    capacity_types_of,
    main_capacity_type,
)
from queueconf.schedulers.yarn.resolve.property_row import QueueKind
from queueconf.schedulers.yarn.resolve.queue import YarnQueue

TOLERANCE = java.f32(0.0005)


def check_children(parent: YarnQueue) -> Iterator[Finding]:
    # At start a childless parent is not checked. A refresh checks it, as if it had children with weights.
    is_checked = parent.child_queues or (parent.before_refresh and parent.kind is QueueKind.PARENT)
    if not (is_checked and parent.tree.is_legacy) or _has_unparsable_capacity(parent):
        return
    if not parent.tree.release.has_lenient_sums:
        yield from _check_sums_before_3_4(parent)
    elif not parent.is_plan:
        yield from _check_sums(parent)


def _check_sums_before_3_4(parent: YarnQueue) -> Iterator[Finding]:
    if parent.before_refresh or parent.dynamic:
        return
    if parent.parent and parent.is_absolute and (total := _children_fraction(parent, "")) > 0:
        remedy = "Give it a percentage" if parent.is_plan else "Give it a percentage, or them amounts"
        message = (
            f"{parent.path} has absolute amounts, which this version counts as 0%, "
            f"but its children ask for {_as_percent(total)}%. {remedy}."
        )
        yield make_finding(parent.tree, "capacity-sum", message, parent.path, parent.key("capacity"))
        return
    differing = [child for child in parent.child_queues if child.is_absolute != parent.is_absolute]
    if parent.parent and differing:
        message = f"Below root, {parent.path} and {differing[0].path} must both have absolute amounts, or neither."
        yield make_finding(parent.tree, "mixed-capacity", message, parent.path, differing[0].key("capacity"))
        return
    for label in parent.labels:
        total, own = _children_fraction(parent, label), parent.configured_share(label).fraction
        start = _describe_sum(parent, label, total)
        if own > 0 and not legacy_shares.children_amounts(parent, "") and abs(java.f32(1 - total)) > TOLERANCE:
            yield _children_finding(
                parent, "capacity-sum", f"{start}, not 100%: {_list_capacities(parent, label)}.", label
            )
        elif own == 0 and total > 0:
            yield _children_finding(parent, "capacity-sum", f"{start}, but it has 0% itself.", label)
        yield from _check_absolute_sum(parent, label)


def _check_sums(parent: YarnQueue) -> Iterator[Finding]:
    children = legacy_shares.child_capacity_types(parent) if parent.child_queues else {CapacityType.WEIGHT}
    own = capacity_types_of([parent], parent.partitions)
    own_type, child_type = main_capacity_type(own), main_capacity_type(children)
    if len(children) > 1:
        yield mixed_capacity_finding(parent)
    elif len(own) > 1 and parent.parent:
        message = (
            f"{parent.path} has {' and '.join(sorted(own))} on different labels. Legacy queue mode allows one kind."
        )
        yield make_finding(parent.tree, "mixed-capacity", message, parent.path, parent.key("capacity"))
    elif parent.parent and (child_type is CapacityType.ABSOLUTE) != (own_type is CapacityType.ABSOLUTE):
        message = (
            f"{parent.path} has {own_type} and its children have {child_type}. "
            "Below root, both or neither must be absolute."
        )
        yield _children_finding(parent, "mixed-capacity", message)
    else:
        for label in sorted(parent.partitions):
            if CapacityType.ABSOLUTE in (child_type, own_type):
                yield from _check_absolute_sum(parent, label)
            if child_type is CapacityType.PERCENT:
                yield from _check_percent_sum(parent, label, own_type)


def mixed_capacity_finding(parent: YarnQueue) -> Finding:
    examples = {
        capacity_type: child.name
        for child in parent.child_queues
        for capacity_type in capacity_types_of([child], parent.partitions)
    }
    kinds = " and ".join(
        f"{capacity_type} ({examples.get(capacity_type, 'on a label')})"
        for capacity_type in sorted(legacy_shares.child_capacity_types(parent))
    )
    message = f"The children of {parent.path} mix {kinds}. Legacy queue mode allows one kind."
    return _children_finding(parent, "mixed-capacity", message)


def _has_unparsable_capacity(parent: YarnQueue) -> bool:
    """Whether a capacity here does not parse. That has its own error, and would make any sum wrong."""
    queues = (parent, *parent.child_queues)
    return any(
        special_lookups.has_invalid_value(queue.value_of_any_alike(keys.with_label(label, "capacity")))
        for queue in queues
        for label in queue.labels
    )


def _check_absolute_sum(parent: YarnQueue, label: str) -> Iterator[Finding]:
    own, asked = parent.configured_share(label).amounts, legacy_shares.children_amounts(parent, label)
    tree = parent.tree
    unsure = uncertainty.why_size_decides(tree, asked, own)
    if own and (unsure or tree.calculator.exceeds(asked, own, tree.total(label) if tree.running else NO_RESOURCES)):
        message = f"The children of {parent.path} are guaranteed {asked}{on_label(label)}, more than its own {own}."
        yield _children_finding(parent, "absolute-sum", message, label, unsure)


def _children_fraction(parent: YarnQueue, label: str) -> float:
    return java.f32_sum(child.configured_share(label).fraction for child in parent.child_queues)


def _check_percent_sum(parent: YarnQueue, label: str, own_type: CapacityType) -> Iterator[Finding]:
    total, own = _children_fraction(parent, label), parent.configured_share(label).fraction
    strict = own_type is CapacityType.PERCENT and not parent.get("allow-zero-capacity-sum")
    start = _describe_sum(parent, label, total)
    # This is not written with <=, so that a sum of NaN counts as 100%.
    if not abs(java.f32(1 - total)) > TOLERANCE:
        if strict and own <= 0:
            message = f"{start}, but it has 0% itself. Give it some, or set allow-zero-capacity-sum."
            yield make_finding(
                parent.tree, "capacity-sum", message, parent.path, parent.key(keys.with_label(label, "capacity"))
            )
    elif abs(total) > TOLERANCE:
        yield _children_finding(parent, "capacity-sum", f"{start}, not 100%: {_list_capacities(parent, label)}.", label)
    elif strict and own > TOLERANCE:
        if label and not parent.parent:
            yield _unshared_label_finding(parent, label, start)
        else:
            message = f"{start}, though it has a share. Give them 100%, or set allow-zero-capacity-sum."
            yield _children_finding(parent, "capacity-sum", message, label)


def _unshared_label_finding(root: YarnQueue, label: str, start: str) -> Finding:
    """Reports a label that root has and its children do not share out.

    Any key that names a label gives root all of it, whatever the key's value. Old files have such keys set to -1.
    """
    tree = root.tree
    naming = [key for key in tree.config.index.label_keys if f".{keys.LABELS}.{label}." in key]
    named = format_list([f"{key.removeprefix(keys.PREFIX)}={tree.text(key)}" for key in naming])
    message = (
        f"{start}, but root has all of that label, since it is named by {named}. "
        "Remove what names it, give the children 100%, or set allow-zero-capacity-sum."
    )
    fix = None
    if all(tree.text(key).strip() in ("-1", "0") for key in naming):
        fix = fixes.change_keys(tree, f"Remove the keys of the label {label}", remove=naming)
    return replace(make_finding(tree, "capacity-sum", message, root.path, naming[0], fix), unbalanced=label)


def _describe_sum(parent: YarnQueue, label: str, total: float) -> str:
    return f"The capacities of {parent.path}'s children add up to {_as_percent(total)}%{on_label(label)}"


def _list_capacities(parent: YarnQueue, label: str) -> str:
    name, parts = keys.with_label(label, "capacity"), []
    for child in parent.child_queues[:12]:
        is_unset = not (label or child.dynamic or child.has_own(name))
        parts.append(f"{child.name} {'not set' if is_unset else _as_percent(child.configured_share(label).fraction)}")
    return ", ".join([*parts, "…"] if len(parent.child_queues) > 12 else parts)


def _as_percent(fraction: float) -> str:
    return format_value(round(fraction * 100, 3))


def _children_finding(parent: YarnQueue, code: str, message: str, label: str = "", unsure: str = "") -> Finding:
    found = make_finding(parent.tree, code, message, parent.path, _likeliest_key(parent, label), unsure=unsure)
    return replace(found, unbalanced=label)


def _likeliest_key(parent: YarnQueue, label: str) -> str:
    """Returns the key to blame for a wrong sum: a misspelt or missing capacity, or else the last one set."""
    raw, name = parent.tree.config.raw, keys.with_label(label, "capacity")
    static = [child for child in parent.child_queues if not child.dynamic]
    lacking = [child for child in static if child.key(name) not in raw]
    for child in lacking:
        own = parent.tree.spec.values_in(Section.QUEUE, child.path)
        if misspelt := next((written for written in own if name in spelling.corrections(written, on_queue=True)), None):
            return child.key(misspelt)
    if lacking and not label:
        return lacking[0].key(name)
    return next((child.key(name) for child in reversed(static) if child.key(name) in raw), parent.key("queues"))
