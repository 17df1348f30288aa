"""Adds, moves, copies, removes, stops and starts queues, and turns a dynamic queue into a static one."""

from collections.abc import Iterator, Sequence

from queueconf.core.changes.diff import all_values, same_value
from queueconf.core.edits import (
    AddQueue,
    CopyQueue,
    Edit,
    MoveQueue,
    RemoveQueue,
    SetValue,
    UnsetValue,
    apply_edits,
    prepare_all,
)
from queueconf.core.protocols.editors.hierarchy import HierarchyPlan
from queueconf.core.protocols.tree import Queue
from queueconf.core.resources.amounts import Resources
from queueconf.core.results.provenance import Source
from queueconf.core.spec.model import Address, Section, Spec
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import format_count, format_list
from queueconf.core.variables.expressions import escape_jinja
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.editors.capacities.rounding import format_amounts
from queueconf.schedulers.yarn.editors.queues.references import ReferenceUpdater
from queueconf.schedulers.yarn.files.edit_validation import prepare_edit
from queueconf.schedulers.yarn.resolve.configured_shares import CapacityType, main_capacity_type
from queueconf.schedulers.yarn.resolve.legacy_shares import child_capacity_types, children_amounts
from queueconf.schedulers.yarn.resolve.properties import KEY_FAMILIES, PROPERTIES
from queueconf.schedulers.yarn.resolve.property_row import QueueKind, field_for
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.warn.common.base import static_subtree

# A queue with such a name would share keys with its parent, or mean something else in a rule or a template.
_RESERVED = KEY_FAMILIES | {keys.ROOT, "*"}


class YarnHierarchy:
    """YARN's hierarchy editor. Each action returns its edits, with those that keep references to the queue right."""

    naming_help = ""
    moving_help = "Rules that name it follow."
    share = field_for(next(row for row in PROPERTIES if row.name == "capacity"), "capacity")

    def can_add(self, parent: Queue | None) -> bool:
        return parent is not None and not parent.dynamic

    def can_reshape(self, queue: Queue) -> bool:
        return queue.parent is not None and not queue.dynamic

    def add(self, spec: Spec, parent: str, names: Sequence[str], share: str) -> HierarchyPlan:
        tree, paths = YarnTree(spec), [f"{parent}.{name}" for name in names]
        for name in names:
            above = _check_new_child(tree, parent, name)
        shares = {"": [share] * len(names) if share else _initial_capacities(above, len(names), "")}
        # A leaf's share of a label would otherwise go to none of its new children.
        if above.is_leaf and not share:
            shares |= {label: _initial_capacities(above, len(names), label) for label in above.labels[1:]}
        additions: list[Edit] = [AddQueue(queue=path) for path in paths]
        added = _apply_prepared(spec, additions)
        # Keep a capacity that the file already has for this path, as it may for a dynamic queue.
        texts_by_address = {
            Address(section=Section.QUEUE, queue=path, name=keys.with_label(label, "capacity")): text
            for label, texts in shares.items()
            for path, text in zip(paths, texts, strict=True)
        }
        capacities = [
            SetValue(at=at, value=text) for at, text in texts_by_address.items() if share or added.text_at(at) is None
        ]
        return ReferenceUpdater(tree, _apply_prepared(added, capacities)).plan([*additions, *capacities], arrived=paths)

    def move(self, spec: Spec, path: str, to: str) -> HierarchyPlan:
        if to == path:
            raise InputError("That is where it is already.")
        tree, edit = YarnTree(spec), MoveQueue(queue=path, to=to)
        _check_new_child(tree, *to.rsplit(".", 1))
        _require_editable_parent(tree, path.rpartition(".")[0])
        return ReferenceUpdater(tree, _apply_prepared(spec, [edit]), left=path, to=to).plan([edit], arrived=[to])

    def copy(self, spec: Spec, path: str, to: str) -> HierarchyPlan:
        tree, edit = YarnTree(spec), CopyQueue(queue=path, to=to)
        _check_new_child(tree, *to.rsplit(".", 1))
        return ReferenceUpdater(tree, _apply_prepared(spec, [edit])).plan([edit], arrived=[to])

    def remove(self, spec: Spec, path: str) -> HierarchyPlan:
        tree, edit = YarnTree(spec), RemoveQueue(queue=path)
        removed = _apply_prepared(spec, [edit])
        _require_editable_parent(tree, path.rpartition(".")[0])
        return ReferenceUpdater(tree, removed, left=path).plan([edit])

    def stop(self, spec: Spec, path: str) -> HierarchyPlan:
        """Also stops the descendants that are set to RUNNING, which YARN refuses under a stopped parent."""
        top, *below = _static_queues_from(spec, path)
        return _plan_state("STOPPED", top, [queue for queue in below if queue.has_own("state") and not queue.stopped])

    def start(self, spec: Spec, path: str) -> HierarchyPlan:
        """Also sets the stopped descendants to RUNNING, since a refresh starts only a queue whose own key says so."""
        top, *below = _static_queues_from(spec, path)
        if top.parent and top.parent.stopped:
            raise InputError(f"{top.parent.path} is stopped, and nothing runs under it. Start that first.")
        return _plan_state("RUNNING", top, [queue for queue in below if queue.stopped])

    def can_make_static(self, queue: Queue) -> bool:
        return isinstance(queue, YarnQueue) and queue.is_v2_child

    def make_static(self, spec: Spec, queue: Queue) -> HierarchyPlan:
        """Lists the queue and its dynamic ancestors in the spec, each with the values that its templates gave it."""
        assert isinstance(queue, YarnQueue)
        if not queue.dynamic:
            raise InputError(f"{queue.path} is static already.")
        if not queue.is_v2_child:
            raise InputError(f"Only YARN makes the children of a {queue.parent.kind if queue.parent else ''}.")
        dynamic = [member for member in queue.lineage() if member.dynamic][::-1]
        edits: list[Edit] = []
        for member in dynamic:
            addition = prepare_edit(apply_edits(spec, edits), AddQueue(queue=member.path))
            edits += [addition, *_edits_to_keep_values(member)]
        static = YarnTree(apply_edits(spec, edits))
        followed = [
            f"Its dynamic parent {member.path} is static now too, and still creates queues." for member in dynamic[:-1]
        ]
        flagged = [
            f"{keys.MAX_QUEUE_DEPTH} now counts from {member.path}, so it reaches deeper."
            for member in dynamic
            if not member.is_leaf
        ]
        flagged += [
            f"{member.path} gets another {format_list(names)} than it had."
            for member in dynamic
            if (names := _changed_properties(member, static))
        ]
        plan = ReferenceUpdater(YarnTree(spec), static.spec).plan(edits)
        return HierarchyPlan(plan.edits, [*followed, *plan.followed], [*flagged, *plan.flagged])


def _apply_prepared(spec: Spec, planned: Sequence[Edit]) -> Spec:
    return prepare_all(prepare_edit, spec, planned)[0]


def _require_editable_parent(tree: YarnTree, path: str) -> YarnQueue:
    """Returns the static queue at `path`. Raises InputError unless its list of children can be edited."""
    queue = tree.find(path)
    if queue is None or queue.dynamic:
        raise InputError(f"There is no queue {path}. Give its full path, such as root.analytics.")
    if tree.spec.text_at(queue.address("queues")) is not None or tree.config.from_site(queue.key("queues")):
        raise InputError(
            f"The children of {path} are listed in a key of their own, which has repeats, dots or variables, or is "
            f"in {keys.SITE_FILE}. Clear its key “queues” first."
        )
    return queue


def _check_new_child(tree: YarnTree, parent: str, name: str) -> YarnQueue:
    """Returns the parent. Raises InputError unless it can take a child with this name."""
    if name in _RESERVED or name.startswith("%") or ":" in name or "." in name:
        raise InputError(f"“{name}” cannot name a queue, since it means something else in YARN's keys or rules.")
    if not name.isprintable() or " " in name:
        raise InputError(f"{name!r} holds a space or an invisible character, which few clients could ask for.")
    above = _require_editable_parent(tree, parent)
    if above.kind in (QueueKind.MANAGED, QueueKind.PLAN):
        raise InputError(f"{parent} is a {above.kind}: YARN creates its children itself, and it takes no others.")
    return above


def _initial_capacities(parent: YarnQueue, count: int, label: str) -> list[str]:
    """Returns capacities for `count` new children that leave the siblings' sum as valid as it was."""
    tree = parent.tree
    style = main_capacity_type(child_capacity_types(parent)) if parent.child_queues else None
    if style is CapacityType.ABSOLUTE or (style is None and parent.is_absolute and parent.parent):
        whole, asked = parent.configured_share(label).amounts or tree.total(label), children_amounts(parent, label)
        amounts = Resources({name: max(whole[name] - asked[name], 0) // count for name in whole})
        return [format_amounts(amounts)] * count
    if style is CapacityType.PERCENT:
        return ["0"] * count
    if tree.release.has_weights:
        return ["1w"] * count
    return ["100" if parent.configured_share(label).fraction else "0"] + ["0"] * (count - 1)


def _static_queues_from(spec: Spec, path: str) -> Iterator[YarnQueue]:
    queue = YarnTree(spec).find(path)
    if queue is None or queue.dynamic:
        raise InputError(f"There is no queue {path}.")
    return static_subtree(queue)


def _plan_state(state: str, top: YarnQueue, below: Sequence[YarnQueue]) -> HierarchyPlan:
    followed = [f"{state} is also set on {format_count(len(below), 'queue')} below it."] if below else []
    return HierarchyPlan([SetValue(at=queue.address("state"), value=state) for queue in (top, *below)], followed)


def _edits_to_keep_values(queue: YarnQueue) -> Iterator[Edit]:
    for field in queue.fields():
        resolved, at = queue.value(field.name), Address(section=Section.QUEUE, queue=queue.path, name=field.name)
        # Only a dynamic queue can be removed for being idle.
        if not field.editable or field.name.startswith(keys.V2 + "queue-auto-removal"):
            continue
        if field.name == keys.V2 + "enabled":
            yield SetValue(at=at, value="true")
        elif resolved.source in (Source.TEMPLATE, Source.DYNAMIC_DEFAULT):
            winner = resolved.winner
            text = winner.text if winner and winner.text is not None else resolved.text
            yield SetValue(at=at, value=resolved.recipe.expression or escape_jinja(text))
        elif not resolved.source.is_own and queue.key(field.name) in queue.tree.config.own:
            # YARN passed over this key on the dynamic queue, and would read it on a static one.
            yield UnsetValue(at=at)


def _changed_properties(queue: YarnQueue, static: YarnTree) -> list[str]:
    """Returns the properties whose value changes once the queue is static.

    It leaves out shares and the limits derived from them, which depend on which dynamic siblings exist.
    """
    after = all_values(static.find(queue.path) or queue)
    names = [name for name in all_values(queue) if name in after and not queue.row(name)[0].depends_on_shares]
    return [name for name in names if not same_value(queue.value(name), after[name])]
