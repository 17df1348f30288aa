"""Writes a dynamic queue into the spec, with the values that it had."""

from collections.abc import Iterator

from queueconf.core.changes.diff import all_values, same_value
from queueconf.core.edits import AddQueue, Edit, SetValue, UnsetValue, apply_edits
from queueconf.core.protocols.editors.hierarchy import HierarchyPlan
from queueconf.core.results.provenance import Source
from queueconf.core.spec.model import Address, Section, Spec
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import format_list
from queueconf.core.variables.expressions import escape_jinja
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.editors.queues.references import ReferenceUpdater
from queueconf.schedulers.yarn.files.edit_validation import prepare_edit
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.templates import MAX_QUEUE_DEPTH
from queueconf.schedulers.yarn.resolve.tree import YarnTree


def plan_making_static(spec: Spec, queue: YarnQueue) -> HierarchyPlan:
    if not queue.dynamic:
        raise InputError(f"{queue.path} is static already.")
    if not queue.is_v2_child:
        raise InputError(f"Only YARN makes the children of a {queue.parent.kind if queue.parent else ''}.")
    made = [each for each in queue.lineage() if each.dynamic][::-1]
    edits: list[Edit] = []
    for each in made:
        addition = prepare_edit(apply_edits(spec, edits), AddQueue(queue=each.path))
        edits += [addition, *_own_keys(each)]
    static = YarnTree(apply_edits(spec, edits))
    followed = [f"Its dynamic parent {each.path} is static now too, and still creates queues." for each in made[:-1]]
    flagged = [
        f"{MAX_QUEUE_DEPTH} now counts from {each.path}, so it reaches deeper." for each in made if not each.is_leaf
    ]
    flagged += [
        f"{each.path} gets another {format_list(names)} than it had."
        for each in made
        if (names := _differing(each, static))
    ]
    plan = ReferenceUpdater(YarnTree(spec), static.spec).plan(edits)
    return HierarchyPlan(plan.edits, [*followed, *plan.followed], [*flagged, *plan.flagged])


def _own_keys(queue: YarnQueue) -> Iterator[Edit]:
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


def _differing(queue: YarnQueue, static: YarnTree) -> list[str]:
    """Shares, and the limits that follow from them, depend on which dynamic siblings exist."""
    after = all_values(static.find(queue.path) or queue)
    names = [name for name in all_values(queue) if name in after and not queue.row(name)[0].depends_on_shares]
    return [name for name in names if not same_value(queue.value(name), after[name])]
