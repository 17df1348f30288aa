"""Rebases a change onto the latest revision, with a three-way merge of specs.

As in git, "ours" is the change, "theirs" is what was published since, and "base" is the revision that both started
from.
"""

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
    # Every conflict, whether a side was chosen or not. A choice can bring up another conflict, as when it sends a
    # queue back to a path that is now taken.
    conflicts: list[Conflict]
    # The change's edits, rewritten for the latest revision. Edits that lost or were already published are gone.
    steps: list[list[Edit]]
    # For each step, the indexes of the change's own steps that it stands for.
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
    """Merges a change's `steps` with the `published` edits that led from `base` to `latest`.

    It compares contents; the edits only say which queue, preset or layer is which. `choices` gives the winning side by
    conflict id. Without a choice, THEIRS wins.
    """
    own, resolver = list(chain(*steps)), ConflictResolver(choices)
    branches = ThreeWay(
        Branch.since(base, [], base),
        Branch.since(base, published, latest),
        Branch.since(base, own, apply_edits(base, own)),
    )
    preset_tree, presets = merge_presets(resolver, branches)
    layer_tree, layers = merge_layers(resolver, branches)
    queues = QueueMerge(resolver, branches, preset_tree)
    rest = merge_cluster_settings(resolver, scheduler, branches, queues)
    merged = rest.model_copy(update={"presets": presets, "layers": layers, "queues": queues.merged})
    merged = with_merged_layout(resolver, scheduler, branches, queues, merged)
    found, spec = StepRebaser(scheduler, latest, merged, queues, preset_tree, layer_tree).steps(steps)
    found = [(step, sources) for step, sources in found if step]
    return MergeResult(
        list(resolver.conflicts.values()), [step for step, _ in found], [sources for _, sources in found], spec
    )


def merge_overwriting(
    scheduler: Scheduler, base: Spec, step: Sequence[Edit], latest: Spec, published: Sequence[Edit]
) -> MergeResult:
    """Merges one step, which wins every conflict. It repeats, since settling one conflict can bring up another."""
    choices: dict[str, Side] = {}
    while True:
        merged = merge(scheduler, base, [step], latest, published, choices)
        if all(conflict.id in choices for conflict in merged.conflicts):
            return merged
        choices |= {conflict.id: Side.OURS for conflict in merged.conflicts}
