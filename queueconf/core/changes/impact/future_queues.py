"""What the dynamic queues that are yet to be created would get."""

from collections import defaultdict
from collections.abc import Iterator

from queueconf.core.changes.impact.model import QueueImpact
from queueconf.core.changes.impact.pairing import QueuePair
from queueconf.core.changes.impact.queue_comparison import QueueComparer, text_effect
from queueconf.core.protocols.editors.comparer import Direction
from queueconf.core.protocols.editors.templates import CreationPreview, TemplatesEditor
from queueconf.core.protocols.tree import Queue, Tree
from queueconf.core.results.traces import StepResult

CREATION = "creation"


def future_rows(editor: TemplatesEditor, comparer: QueueComparer) -> Iterator[QueueImpact]:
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
    before, after = _leaves(editor, pairing.old), _leaves(editor, pairing.new)
    for old, new in creators:
        seen: set[str] = set()
        for ending in dict.fromkeys([*after[new.path], *(before[old.path] if old else ())]):
            comparer.tracer.trying = new.path + ending
            with editor.trial(pairing.new, new.path + ending) as now:
                if old is None:
                    rows = list(_rows(comparer, None, new, ending, None, now))
                else:
                    with editor.trial(pairing.old, old.path + ending) as was:
                        rows = list(_rows(comparer, old, new, ending, was, now))
            yield from (row for row in rows if row.path not in seen)
            seen.update(row.path for row in rows)
    comparer.tracer.trying = ""


def _leaves(editor: TemplatesEditor, tree: Tree) -> dict[str, list[str]]:
    """By listed parent, what follows its path in that of each kind of leaf that it could have."""
    catalogue = editor.catalogue(tree)
    endings: dict[str, list[str]] = defaultdict(list)
    hosts = [path for path, mode in catalogue.mode_by_path.items() if mode]
    for host in dict.fromkeys([*hosts, *(path for each in catalogue.templates for path in each.reaches)]):
        parent, listed = catalogue.parent(host), host
        while listed not in catalogue.mode_by_path:
            listed = tree.composition.spec.paths.parent(listed)
        endings[listed] += [leaf.removeprefix(listed) for leaf in (parent.leaf, *(parent.nested or ())[1:])]
    return endings


def _rows(
    comparer: QueueComparer,
    old: Queue | None,
    new: Queue,
    ending: str,
    was: CreationPreview | None,
    now: CreationPreview,
) -> Iterator[QueueImpact]:
    creator = old.path if old else "", new.path
    could, can = bool(was and was.result is StepResult.CREATED), now.result is StepResult.CREATED
    if old and could and not can:
        fate = "refused" if now.result is StepResult.REJECTED else "brings the scheduler down"
        effect = text_effect(CREATION, "possible", fate, Direction.LOSS, comparer.tracer.of_creation(is_possible=False))
        effect = effect._replace(note=now.steps[-1].detail)
        if comparer.pairing.new.verdict().cannot_tell:
            doubt = "the new configuration has no verdict"
            effect = effect._replace(direction=Direction.UNCLEAR, doubt=doubt, note=f"cannot tell, since {doubt}")
        yield QueueImpact(old.path + ending, new.path + ending, "leaf", "", (effect,), dynamic=True, creator=creator)
    elif can and not could:
        if row := comparer.row(QueuePair(None, now.tree.find(new.path + ending)), creator):
            yield row
    elif can:
        queue = now.tree.find(new.path + ending)
        while queue and queue is not new and not comparer.pairing.has(queue):
            if row := comparer.row(comparer.pairing.of(queue), creator):
                yield row
            queue = queue.parent
