"""What legacy queue mode demands of a parent's children together."""

from collections.abc import Iterator
from dataclasses import replace

from queueconf.core.results.findings import Finding
from queueconf.core.results.provenance import show
from queueconf.core.spec.model import Section
from queueconf.core.text.words import listing
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check.codes import finding, on_label
from queueconf.schedulers.yarn.check.gaps import size_decides
from queueconf.schedulers.yarn.java import f32, f32_sum
from queueconf.schedulers.yarn.resolve.claims import NOTHING, Style, leading_style, styles_of
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.shares import amounts_asked, child_styles
from queueconf.schedulers.yarn.resolve.special import is_broken
from queueconf.schedulers.yarn.resolve.table import Kind
from queueconf.schedulers.yarn.warn import fixes, spelling

TOLERANCE = f32(0.0005)


def refusals(parent: YarnQueue) -> Iterator[Finding]:
    # At start a childless parent is not checked. A refresh checks it, and takes no children for weights.
    is_checked = parent.listed or (parent.before and parent.kind is Kind.PARENT)
    if not (is_checked and parent.tree.is_legacy) or _has_unparsable_capacity(parent):
        return
    if not parent.tree.release.has_lenient_sums:
        yield from _strict_sums(parent)
    elif parent.kind is not Kind.PLAN:
        yield from _lenient_sums(parent)


def _strict_sums(parent: YarnQueue) -> Iterator[Finding]:
    if parent.before or parent.dynamic:
        return
    if parent.parent and parent.is_absolute and (total := _sum(parent, "")) > 0:
        remedy = "Give it a percentage" if parent.kind is Kind.PLAN else "Give it a percentage, or them amounts"
        message = (
            f"{parent.path} has absolute amounts, which this version counts as 0%, "
            f"but its children ask for {show(round(total * 100, 3))}%. {remedy}."
        )
        yield finding(parent.tree, "capacity-sum", message, parent.path, parent.key("capacity"))
        return
    differing = [child for child in parent.listed if child.is_absolute != parent.is_absolute]
    if parent.parent and differing:
        message = f"Below root, {parent.path} and {differing[0].path} must both have absolute amounts, or neither."
        yield finding(parent.tree, "mixed-capacity", message, parent.path, differing[0].key("capacity"))
        return
    for label in parent.labels:
        total, own = _sum(parent, label), parent.claim(label).fraction
        start = _adding_up(parent, label, total)
        if own > 0 and not amounts_asked(parent, "") and abs(f32(1 - total)) > TOLERANCE:
            yield _about_children(parent, "capacity-sum", f"{start}, not 100%: {_parts(parent, label)}.", label)
        elif own == 0 < total:
            yield _about_children(parent, "capacity-sum", f"{start}, but it has 0% itself.", label)
        yield from _absolute_sum(parent, label)


def _lenient_sums(parent: YarnQueue) -> Iterator[Finding]:
    children = child_styles(parent) if parent.listed else {Style.WEIGHT}
    own = styles_of([parent], parent.partitions)
    if len(children) > 1:
        yield mixed(parent)
    elif len(own) > 1 and parent.parent:
        message = f"{parent.path} has {_listing(own)} on different labels. Legacy queue mode allows one kind."
        yield finding(parent.tree, "mixed-capacity", message, parent.path, parent.key("capacity"))
    elif parent.parent and (leading_style(children) is Style.ABSOLUTE) != (leading_style(own) is Style.ABSOLUTE):
        message = (
            f"{parent.path} has {leading_style(own)} and its children have {leading_style(children)}. "
            "Below root, both or neither must be absolute."
        )
        yield _about_children(parent, "mixed-capacity", message)
    else:
        for label in sorted(parent.partitions):
            if Style.ABSOLUTE in (leading_style(children), leading_style(own)):
                yield from _absolute_sum(parent, label)
            if leading_style(children) is Style.PERCENT:
                yield from _percent_sum(parent, label, leading_style(own))


def mixed(parent: YarnQueue) -> Finding:
    examples = {style: child.name for child in parent.listed for style in styles_of([child], parent.partitions)}
    kinds = " and ".join(f"{style} ({examples.get(style, 'on a label')})" for style in sorted(child_styles(parent)))
    message = f"The children of {parent.path} mix {kinds}. Legacy queue mode allows one kind."
    return _about_children(parent, "mixed-capacity", message)


def _has_unparsable_capacity(parent: YarnQueue) -> bool:
    """That is reported already, and would make any sum wrong."""
    queues = (parent, *parent.listed)
    return any(is_broken(each.value(keys.labelled(label, "capacity"))) for each in queues for label in each.labels)


def _absolute_sum(parent: YarnQueue, label: str) -> Iterator[Finding]:
    own, asked = parent.claim(label).amounts, amounts_asked(parent, label)
    tree = parent.tree
    unsure = size_decides(tree, asked, own)
    if own and (unsure or tree.calculator.exceeds(asked, own, tree.total(label) if tree.running else NOTHING)):
        message = f"The children of {parent.path} are guaranteed {asked}{on_label(label)}, more than its own {own}."
        yield _about_children(parent, "absolute-sum", message, label, unsure)


def _sum(parent: YarnQueue, label: str) -> float:
    return f32_sum(child.claim(label).fraction for child in parent.listed)


def _percent_sum(parent: YarnQueue, label: str, own_style: Style) -> Iterator[Finding]:
    total, own = _sum(parent, label), parent.claim(label).fraction
    strict = own_style is Style.PERCENT and not parent.get("allow-zero-capacity-sum")
    start = _adding_up(parent, label, total)
    if not abs(f32(1 - total)) > TOLERANCE:
        if strict and own <= 0:
            message = f"{start}, but it has 0% itself. Give it some, or set allow-zero-capacity-sum."
            yield finding(
                parent.tree, "capacity-sum", message, parent.path, parent.key(keys.labelled(label, "capacity"))
            )
    elif abs(total) > TOLERANCE:
        yield _about_children(parent, "capacity-sum", f"{start}, not 100%: {_parts(parent, label)}.", label)
    elif strict and own > TOLERANCE:
        if label and not parent.parent:
            yield _unshared_label(parent, label, start)
        else:
            message = f"{start}, though it has a share. Give them 100%, or set allow-zero-capacity-sum."
            yield _about_children(parent, "capacity-sum", message, label)


def _unshared_label(root: YarnQueue, label: str, start: str) -> Finding:
    """Any key that names a label gives root all of it, whatever its value. Old files have such keys set to -1."""
    tree = root.tree
    naming = [key for key in tree.config.label_keys if f".{keys.LABELS}.{label}." in key]
    named = listing([f"{key.removeprefix(keys.PREFIX)}={tree.text(key)}" for key in naming])
    message = (
        f"{start}, but root has all of that label, since it is named by {named}. "
        "Remove what names it, give the children 100%, or set allow-zero-capacity-sum."
    )
    fix = None
    if all(tree.text(key).strip() in ("-1", "0") for key in naming):
        fix = fixes.change(tree, f"Remove the keys of the label {label}", remove=naming)
    return replace(finding(tree, "capacity-sum", message, root.path, naming[0], fix), unbalanced=label)


def _adding_up(parent: YarnQueue, label: str, total: float) -> str:
    return f"The capacities of {parent.path}'s children add up to {show(round(total * 100, 3))}%{on_label(label)}"


def _parts(parent: YarnQueue, label: str) -> str:
    name, parts = keys.labelled(label, "capacity"), []
    for child in parent.listed[:12]:
        is_unset = not (label or child.dynamic or child.has_own(name))
        parts.append(f"{child.name} {'not set' if is_unset else show(round(child.claim(label).fraction * 100, 3))}")
    return ", ".join([*parts, "…"] if len(parent.listed) > 12 else parts)


def _about_children(parent: YarnQueue, code: str, message: str, label: str = "", unsure: str = "") -> Finding:
    found = finding(parent.tree, code, message, parent.path, _likeliest_key(parent, label), unsure=unsure)
    return replace(found, unbalanced=label)


def _likeliest_key(parent: YarnQueue, label: str) -> str:
    """A capacity that is misspelt or missing, or else the last one that is set."""
    raw, name = parent.tree.config.raw, keys.labelled(label, "capacity")
    static = [child for child in parent.listed if not child.dynamic]
    lacking = [child for child in static if child.key(name) not in raw]
    for child in lacking:
        own = parent.tree.spec.values_in(Section.QUEUE, child.path)
        if misspelt := next((each for each in own if name in spelling.corrections(each, on_queue=True)), None):
            return child.key(misspelt)
    if lacking and not label:
        return lacking[0].key(name)
    return next((child.key(name) for child in reversed(static) if child.key(name) in raw), parent.key("queues"))


def _listing(styles: set[Style]) -> str:
    return " and ".join(sorted(styles))
