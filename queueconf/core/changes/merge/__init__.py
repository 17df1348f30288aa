"""Three-way merging: a change, and what was published since its base."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from queueconf.core.changes.merge.cluster import merged_rest
from queueconf.core.changes.merge.conflicts import Conflict, Referee, Side, Three
from queueconf.core.changes.merge.files import with_merged_layout
from queueconf.core.changes.merge.named import History, merged_layers, merged_presets
from queueconf.core.changes.merge.queues import Queues
from queueconf.core.changes.merge.steps import Replay
from queueconf.core.edits import Edit, apply_edits
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.spec.model import Spec

__all__ = ["Conflict", "Merge", "Side", "merge", "merge_overwriting"]


@dataclass(frozen=True)
class Merge:
    # Chosen or not. A choice can bring up another, as when it sends a queue back to a path that is now taken.
    conflicts: list[Conflict]
    # Edits on the latest revision. None are left where all was published already, or lost.
    steps: list[list[Edit]]
    # For each of those, the indexes of the change's own steps that it stands for.
    sources: list[Sequence[int]]
    spec: Spec


def merge(
    scheduler: Scheduler,
    base: Spec,
    steps: Sequence[Sequence[Edit]],
    latest: Spec,
    published: Sequence[Edit],
    choices: Mapping[str, Side],
) -> Merge:
    """Compares contents. The edits only tell which queue, preset or layer is which. With no choice, THEIRS wins."""
    own, referee = list(chain(*steps)), Referee(choices)
    histories = Three(
        History.since(base, [], base),
        History.since(base, published, latest),
        History.since(base, own, apply_edits(base, own)),
    )
    preset_forest, presets = merged_presets(referee, histories)
    layer_forest, layers = merged_layers(referee, histories)
    queues = Queues(referee, histories, preset_forest)
    rest = merged_rest(referee, scheduler, histories, queues)
    merged = rest.model_copy(update={"presets": presets, "layers": layers, "queues": queues.merged})
    merged = with_merged_layout(referee, scheduler, histories, queues, merged)
    found, spec = Replay(scheduler, latest, merged, queues, preset_forest, layer_forest).steps(steps)
    found = [(step, sources) for step, sources in found if step]
    return Merge(list(referee.conflicts.values()), [step for step, _ in found], [each for _, each in found], spec)


def merge_overwriting(
    scheduler: Scheduler, base: Spec, step: Sequence[Edit], latest: Spec, published: Sequence[Edit]
) -> Merge:
    """The step wins every conflict. Settling one can bring up another."""
    choices: dict[str, Side] = {}
    while True:
        merged = merge(scheduler, base, [step], latest, published, choices)
        if all(each.id in choices for each in merged.conflicts):
            return merged
        choices |= {each.id: Side.OURS for each in merged.conflicts}
