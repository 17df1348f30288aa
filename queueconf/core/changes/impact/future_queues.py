"""Compares the dynamic queues that do not exist yet, by temporarily creating an example of each kind in both trees."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import nullcontext

from queueconf.core.changes.impact.model import QueueImpact
from queueconf.core.changes.impact.pairing import QueuePair
from queueconf.core.changes.impact.queue_comparison import QueueComparer, text_effect
from queueconf.core.protocols.editors.comparer import Direction
from queueconf.core.protocols.editors.templates import CreationPreview, TemplatesEditor
from queueconf.core.protocols.tree import Queue, Tree
from queueconf.core.results.traces import StepResult


def future_queue_impacts(editor: TemplatesEditor, comparer: QueueComparer) -> Iterator[QueueImpact]:
    """Yields what changes for the queues that would be created under each parent that creates queues."""
    pairing = comparer.pairing
    creators: list[tuple[Queue | None, Queue]] = [
        (old, new)
        for old, new in pairing.pairs
        if old and new and not (old.dynamic and new.dynamic)
        if (old.creates_queues or new.creates_queues) and comparer.tree_comparer.may_differ_below(old, new)
    ]
    creators += [(old, new) for old, new in pairing.pairs if not old and new and new.creates_queues and not new.dynamic]
    if not creators:
        return
    before, after = _example_suffixes(editor, pairing.old), _example_suffixes(editor, pairing.new)
    for old, new in creators:
        seen: set[str] = set()
        for suffix in dict.fromkeys([*after[new.path], *(before[old.path] if old else ())]):
            comparer.cause_finder.trial_path = new.path + suffix
            with (
                editor.trial(pairing.new, new.path + suffix) as now,
                editor.trial(pairing.old, old.path + suffix) if old else nullcontext() as was,
            ):
                rows = list(_compare_example(comparer, old, new, suffix, was, now))
            yield from (row for row in rows if row.path not in seen)
            seen.update(row.path for row in rows)
    comparer.cause_finder.trial_path = ""


def _example_suffixes(editor: TemplatesEditor, tree: Tree) -> dict[str, list[str]]:
    """Maps each listed parent to path suffixes that name one example of each kind of leaf that it can create."""
    catalogue = editor.catalogue(tree)
    suffixes: dict[str, list[str]] = defaultdict(list)
    hosts = [path for path, mode in catalogue.mode_by_path.items() if mode]
    for host in dict.fromkeys([*hosts, *(path for template in catalogue.templates for path in template.reaches)]):
        parent, listed = catalogue.parent(host), host
        while listed not in catalogue.mode_by_path:
            listed = tree.composition.spec.paths.parent(listed)
        suffixes[listed] += [leaf.removeprefix(listed) for leaf in (parent.leaf, *(parent.nested or ())[1:])]
    return suffixes


def _compare_example(
    comparer: QueueComparer,
    old: Queue | None,
    new: Queue,
    suffix: str,
    was: CreationPreview | None,
    now: CreationPreview,
) -> Iterator[QueueImpact]:
    """Compares one example leaf, and any dynamic parent that is created with it, while both trials last."""
    creator = old.path if old else "", new.path
    was_possible, is_possible = bool(was and was.result is StepResult.CREATED), now.result is StepResult.CREATED
    if old and was_possible and not is_possible:
        fate = "refused" if now.result is StepResult.REJECTED else "brings the scheduler down"
        causes = comparer.cause_finder.causes_of_creation(is_possible=False)
        effect = text_effect("creation", "possible", fate, Direction.LOSS, causes)._replace(note=now.steps[-1].detail)
        if comparer.pairing.new.verdict().cannot_tell:
            doubt = "the new configuration has no verdict"
            effect = effect._replace(direction=Direction.UNCLEAR, doubt=doubt, note=f"cannot tell, since {doubt}")
        yield QueueImpact(old.path + suffix, new.path + suffix, "leaf", "", (effect,), dynamic=True, creator=creator)
    elif is_possible and not was_possible:
        if row := comparer.compare(QueuePair(None, now.tree.find(new.path + suffix)), creator):
            yield row
    elif is_possible:
        queue = now.tree.find(new.path + suffix)
        while queue and queue is not new and not comparer.pairing.has(queue):
            if row := comparer.compare(comparer.pairing.pair_of(queue), creator):
                yield row
            queue = queue.parent
