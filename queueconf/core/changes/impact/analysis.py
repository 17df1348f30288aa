"""Computes a change's `Impact`, by resolving both specs and running each of this package's comparisons."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from queueconf.core.changes.impact import owner_concerns
from queueconf.core.changes.impact.causes import CauseFinder
from queueconf.core.changes.impact.changed_keys import ChangedKeys
from queueconf.core.changes.impact.file_changes import changed_files, changed_layout
from queueconf.core.changes.impact.future_queues import future_queue_impacts
from queueconf.core.changes.impact.model import Impact, ImpactGroup, RuleChange
from queueconf.core.changes.impact.pairing import QueuePairing
from queueconf.core.changes.impact.queue_comparison import QueueComparer
from queueconf.core.changes.impact.scenario_jobs import compare_scenario_jobs
from queueconf.core.changes.impact.share_changes import moved_shares
from queueconf.core.changes.move_detection import detect_moves
from queueconf.core.changes.readable_diff import SpecDifference, premise_differences
from queueconf.core.edits import Edit
from queueconf.core.protocols.assumed_size import size_assumptions
from queueconf.core.protocols.editors.comparer import TreeComparer
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.protocols.tree import Tree
from queueconf.core.spec.model import Spec


def compute_impact(scheduler: Scheduler, old: Spec, new: Spec, edits: Sequence[Edit] = ()) -> Impact:
    """Compares two specs. Without the `edits` from old to new, a queue that moved is one removed and another added."""
    old_tree = scheduler.resolve(old)
    new_tree = scheduler.reusing(old_tree).resolve(new)
    scheduler = scheduler.reusing(old_tree, new_tree)
    tree_comparer = scheduler.editors.properties.tree_comparer(old_tree, new_tree)
    pairing = QueuePairing(old_tree, new_tree, edits, tree_comparer.is_unchanged)
    premises = [
        _without_common_lines(premise)
        for premise in premise_differences(pairing.old.composition.plain, pairing.new.composition.plain)
    ]
    keys = ChangedKeys(scheduler, pairing)
    old_only, new_only = _version_only_properties(scheduler, pairing) if old.version != new.version else ((), ())
    files = tuple(changed_files(scheduler, old, new))
    cause_finder = CauseFinder(scheduler, pairing, keys, tree_comparer, premises, [file.name for file in files])
    sizing = scheduler.sizing if size_assumptions(pairing.old) or size_assumptions(pairing.new) else None
    comparer = QueueComparer(pairing, keys, tree_comparer, cause_finder, frozenset([*old_only, *new_only]), sizing)

    # Queues that nobody listed come and go with the usage snapshot, and that is said once, among the premises.
    is_same_usage = old.usage == new.usage
    pairs = [pair for pair in pairing.pairs if is_same_usage or all(pair) or pairing.is_listed(pair)]
    affected = {pair: row for pair in pairs if (row := comparer.compare(pair))}
    settings, rules = tuple(comparer.compare_settings()), tuple(_rule_changes(tree_comparer, pairing))
    is_unsure = any(comparer.is_share_unsure(row.effects) for row in affected.values())
    shares = {} if is_unsure else moved_shares(pairing, affected, sizing)
    jobs = compare_scenario_jobs(scheduler, pairing)
    future = future_queue_impacts(scheduler.editors.templates, comparer) if scheduler.editors.templates else ()
    rows = sorted(
        [*affected.values(), *comparer.compare_unbuilt(), *future],
        key=lambda row: (list(ImpactGroup).index(row.group), bool(row.creator), -row.loss.fraction),
    )
    reroutes = tuple(tree_comparer.reroutes())
    concerns = [
        *(concern for row in rows for concern in owner_concerns.from_queue(row)),
        *owner_concerns.from_moved_jobs(jobs.moved, pairing),
        *owner_concerns.from_rules(rules, pairing),
        *owner_concerns.from_reroutes(reroutes, pairing),
        *owner_concerns.from_scenarios(scheduler, pairing),
        *owner_concerns.from_cluster_settings([*settings, *files], rules, premises, pairing),
    ]
    return Impact(
        noun=scheduler.noun,
        non_queue_kinds=tuple(tree_comparer.non_queue_kinds),
        has_shares=bool(pairing.old.partitions or pairing.new.partitions),
        premises=tuple(premises),
        settings=settings,
        old_only_properties=old_only,
        new_only_properties=new_only,
        files=files,
        layout=tuple(changed_layout(scheduler, pairing)),
        possible_moves=detect_moves(old, new, pairing.moves.surviving_paths(old, new)),
        rules=rules,
        reroutes=reroutes,
        jobs=jobs,
        sole_cause=cause_finder.sole_cause,
        rows=tuple(rows),
        concerns=tuple(dict.fromkeys(concerns)),
        shares=shares,
        assumptions=tuple(pairing.new.assumptions),
    )


def _without_common_lines(premise: SpecDifference) -> SpecDifference:
    """Shortens a difference between two scheduler snapshots to the queues whose lines differ."""
    if premise.field != "live" or premise.before is None or premise.after is None:
        return premise
    before, after = premise.before.split("\n"), premise.after.split("\n")
    common = set(before[1:]) & set(after[1:])
    was, now = ("\n".join(line for line in side if line not in common) for side in (before, after))
    return replace(premise, before=was, after=f"{now}\nin another order" if was == now else now)


def _version_only_properties(scheduler: Scheduler, pairing: QueuePairing) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Returns the properties that only the old scheduler version has, and those that only the new one has."""

    def names(tree: Tree) -> list[str]:
        fields = [*scheduler.editors.properties.all_fields(tree), *tree.settings.fields()]
        return list(dict.fromkeys(field.name for field in fields if not field.partition))

    had, has = names(pairing.old), names(pairing.new)
    return tuple(name for name in had if name not in has), tuple(name for name in has if name not in had)


def _rule_changes(tree_comparer: TreeComparer, pairing: QueuePairing) -> Iterator[RuleChange]:
    before, after = tree_comparer.placements(pairing.old), tree_comparer.placements(pairing.new)
    matcher = SequenceMatcher(None, [rule.text for rule in before], [rule.text for rule in after])
    for verb, start, end, new_start, new_end in matcher.get_opcodes():
        if verb != "equal":
            yield from (RuleChange(False, at + 1, *before[at]) for at in range(start, end))
            yield from (RuleChange(True, at + 1, *after[at]) for at in range(new_start, new_end))
