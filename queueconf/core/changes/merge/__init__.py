"""Three-way merging: a change, and what was published since its base."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from queueconf.core.changes.merge.cluster_settings import merge_cluster_settings
from queueconf.core.changes.merge.conflicts import Conflict, ConflictResolver, Side, ThreeWay
from queueconf.core.changes.merge.layout import with_merged_layout
from queueconf.core.changes.merge.presets_and_layers import Branch, merge_layers, merge_presets
from queueconf.core.changes.merge.queues import QueueMerge
from queueconf.core.changes.merge.rebased_steps import StepRebaser
from queueconf.core.edits import Edit, apply_edits
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.spec.model import Spec

__all__ = ["Conflict", "MergeResult", "Side", "merge", "merge_overwriting"]


@dataclass(frozen=True)
class MergeResult:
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
) -> MergeResult:
    """Compares contents. The edits only tell which queue, preset or layer is which. With no choice, THEIRS wins."""
    own, referee = list(chain(*steps)), ConflictResolver(choices)
    histories = ThreeWay(
        Branch.since(base, [], base),
        Branch.since(base, published, latest),
        Branch.since(base, own, apply_edits(base, own)),
    )
    preset_forest, presets = merge_presets(referee, histories)
    layer_forest, layers = merge_layers(referee, histories)
    queues = QueueMerge(referee, histories, preset_forest)
    rest = merge_cluster_settings(referee, scheduler, histories, queues)
    merged = rest.model_copy(update={"presets": presets, "layers": layers, "queues": queues.merged})
    merged = with_merged_layout(referee, scheduler, histories, queues, merged)
    found, spec = StepRebaser(scheduler, latest, merged, queues, preset_forest, layer_forest).steps(steps)
    found = [(step, sources) for step, sources in found if step]
    return MergeResult(list(referee.conflicts.values()), [step for step, _ in found], [each for _, each in found], spec)


def merge_overwriting(
    scheduler: Scheduler, base: Spec, step: Sequence[Edit], latest: Spec, published: Sequence[Edit]
) -> MergeResult:
    """The step wins every conflict. Settling one can bring up another."""
    choices: dict[str, Side] = {}
    while True:
        merged = merge(scheduler, base, [step], latest, published, choices)
        if all(each.id in choices for each in merged.conflicts):
            return merged
        choices |= {each.id: Side.OURS for each in merged.conflicts}
