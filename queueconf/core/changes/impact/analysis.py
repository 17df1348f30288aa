"""Puts the parts of a comparison together."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from queueconf.core.changes.impact import owner_concerns
from queueconf.core.changes.impact.causes import CauseFinder
from queueconf.core.changes.impact.changed_keys import ChangedKeys
from queueconf.core.changes.impact.file_changes import changed_files, changed_layout
from queueconf.core.changes.impact.future_queues import future_rows
from queueconf.core.changes.impact.model import Impact, ImpactGroup, QueueImpact, RuleChange
from queueconf.core.changes.impact.pairing import QueuePairing
from queueconf.core.changes.impact.queue_comparison import QueueComparer
from queueconf.core.changes.impact.scenario_jobs import saved_jobs
from queueconf.core.changes.impact.share_changes import moved_shares
from queueconf.core.changes.move_detection import detect_moves
from queueconf.core.changes.readable_diff import SpecDifference, premise_differences
from queueconf.core.edits import Edit, phrases
from queueconf.core.protocols.assumed_size import size_assumptions
from queueconf.core.protocols.editors.comparer import TreeComparer
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.protocols.tree import Tree
from queueconf.core.spec.model import Spec

_RANKS = {group: rank for rank, group in enumerate(ImpactGroup)}


def compute_impact(scheduler: Scheduler, old: Spec, new: Spec, edits: Sequence[Edit] = ()) -> Impact:
    """`edits` lead from old to new. Without them, a queue that moved is one removed and another added."""
    pairing = QueuePairing(scheduler.resolve(old), scheduler.resolve(new), edits)
    premises = [*map(_trimmed, premise_differences(pairing.old.composition.plain, pairing.new.composition.plain))]
    keys, tree_comparer = (
        ChangedKeys(scheduler, pairing),
        scheduler.editors.properties.tree_comparer(pairing.old, pairing.new),
    )
    old_only_properties, new_only_properties = (
        _properties_apart(scheduler, pairing) if old.version != new.version else ((), ())
    )
    files = tuple(changed_files(scheduler, old, new))
    tracer = CauseFinder(scheduler, pairing, keys, tree_comparer, premises, [each.name for each in files])
    sizing = scheduler.sizing if size_assumptions(pairing.old) or size_assumptions(pairing.new) else None
    comparer = QueueComparer(
        pairing, keys, tree_comparer, tracer, frozenset([*old_only_properties, *new_only_properties]), sizing
    )

    # Queues that nobody listed come and go with the usage snapshot, and that is said once, among the premises.
    is_in_usage_snapshot = old.usage != new.usage
    pairs = [pair for pair in pairing.pairs if not is_in_usage_snapshot or all(pair) or pairing.is_listed(pair)]
    affected = {pair: row for pair in pairs if (row := comparer.row(pair))}
    settings, rules = tuple(comparer.settings()), tuple(_rule_changes(tree_comparer, pairing))
    is_unsure = any(comparer.is_share_unsure(row.effects) for row in affected.values())
    shares = {} if is_unsure else moved_shares(pairing, affected, sizing)
    jobs = saved_jobs(scheduler, pairing)
    future = future_rows(templates, comparer) if (templates := scheduler.editors.templates) else ()
    rows = sorted([*affected.values(), *comparer.unbuilt(), *future], key=_prominence)
    reroutes = tuple(tree_comparer.reroutes())
    concerned = [
        *(stake for row in rows for stake in owner_concerns.of_row(row)),
        *owner_concerns.of_jobs(jobs.moved, pairing),
        *owner_concerns.of_rules(rules, pairing),
        *owner_concerns.of_reroutes(reroutes, pairing),
        *owner_concerns.of_scenarios(scheduler, pairing),
        *owner_concerns.of_cluster([*settings, *files], rules, premises, pairing),
    ]
    return Impact(
        noun=scheduler.noun,
        non_queue_kinds=tuple(tree_comparer.non_queue_kinds),
        has_shares=bool(pairing.old.partitions or pairing.new.partitions),
        premises=tuple(premises),
        settings=settings,
        old_only_properties=old_only_properties,
        new_only_properties=new_only_properties,
        files=files,
        layout=tuple(changed_layout(scheduler, pairing)),
        possible_moves=detect_moves(old, new, pairing.moves.surviving_paths(old, new)),
        rules=rules,
        reroutes=reroutes,
        jobs=jobs,
        sole_cause=tracer.only_difference,
        rows=tuple(rows),
        concerns=tuple(dict.fromkeys(concerned)),
        shares=shares,
        assumptions=tuple(pairing.new.assumptions),
    )


def _prominence(row: QueueImpact) -> tuple[int, bool, float]:
    return _RANKS[row.group], bool(row.creator), -row.loss.part


def _trimmed(premise: SpecDifference) -> SpecDifference:
    """A saved reply has a line for each queue, and most stay."""
    if premise.subject != phrases.LIVE or premise.before is None or premise.after is None:
        return premise
    before, after = premise.before.split("\n"), premise.after.split("\n")
    common = set(before[1:]) & set(after[1:])
    was, now = ("\n".join(line for line in side if line not in common) for side in (before, after))
    return replace(premise, before=was, after=now + "\nin another order" * (was == now))


def _properties_apart(scheduler: Scheduler, pairing: QueuePairing) -> tuple[tuple[str, ...], tuple[str, ...]]:
    def names(tree: Tree) -> list[str]:
        fields = [*scheduler.editors.properties.all_fields(tree), *tree.settings.fields()]
        return list(dict.fromkeys(each.name for each in fields if not each.partition))

    had, has = names(pairing.old), names(pairing.new)
    return tuple(name for name in had if name not in has), tuple(name for name in has if name not in had)


def _rule_changes(tree_comparer: TreeComparer, pairing: QueuePairing) -> Iterator[RuleChange]:
    before, after = tree_comparer.placements(pairing.old), tree_comparer.placements(pairing.new)
    matcher = SequenceMatcher(None, [each.text for each in before], [each.text for each in after])
    for verb, start, end, new_start, new_end in matcher.get_opcodes():
        if verb != "equal":
            yield from (RuleChange(False, at + 1, *before[at]) for at in range(start, end))
            yield from (RuleChange(True, at + 1, *after[at]) for at in range(new_start, new_end))
