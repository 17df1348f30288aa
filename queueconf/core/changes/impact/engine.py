"""Puts the parts of a comparison together."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from queueconf.core.changes.authored import Authored, premise_differences
from queueconf.core.changes.impact import stakes
from queueconf.core.changes.impact.causes import Tracer
from queueconf.core.changes.impact.files import changed_files, changed_layout
from queueconf.core.changes.impact.futures import future_rows
from queueconf.core.changes.impact.jobs import saved_jobs
from queueconf.core.changes.impact.keys import ChangedKeys
from queueconf.core.changes.impact.model import Group, Impact, Row, RuleChange
from queueconf.core.changes.impact.pairing import Pairing
from queueconf.core.changes.impact.rows import Comparer
from queueconf.core.changes.impact.shares import moved_shares
from queueconf.core.changes.matching import matching_moves
from queueconf.core.edits import Edit, wording
from queueconf.core.protocols.capabilities import RunsJobs
from queueconf.core.protocols.editors.properties import Judge
from queueconf.core.protocols.scheduler import Scheduler, Tree
from queueconf.core.protocols.sizing import size_assumed
from queueconf.core.spec.model import Spec

_RANKS = {group: rank for rank, group in enumerate(Group)}


def impact_of(scheduler: Scheduler, old: Spec, new: Spec, edits: Sequence[Edit] = ()) -> Impact:
    """`edits` lead from old to new. Without them, a queue that moved is one removed and another added."""
    pairing = Pairing(scheduler.resolve(old), scheduler.resolve(new), edits)
    premises = [*map(_trimmed, premise_differences(pairing.old.composition.plain, pairing.new.composition.plain))]
    keys, judge = ChangedKeys(scheduler, pairing), scheduler.editors.properties.judge(pairing.old, pairing.new)
    retired, introduced = _properties_apart(scheduler, pairing) if old.version != new.version else ((), ())
    files = tuple(changed_files(scheduler, old, new))
    tracer = Tracer(scheduler, pairing, keys, judge, premises, [each.name for each in files])
    sizing = None
    if isinstance(scheduler, RunsJobs) and (size_assumed(pairing.old) or size_assumed(pairing.new)):
        sizing = scheduler.lookups.sizing
    comparer = Comparer(pairing, keys, judge, tracer, frozenset([*retired, *introduced]), sizing)

    # Queues that nobody listed come and go with the usage snapshot, and that is said once, among the premises.
    is_observed = old.usage != new.usage
    pairs = [pair for pair in pairing.pairs if not is_observed or all(pair) or pairing.is_listed(pair)]
    affected = {pair: row for pair in pairs if (row := comparer.row(pair))}
    settings, rules = tuple(comparer.settings()), tuple(_rule_changes(judge, pairing))
    is_unsure = any(comparer.is_share_unsure(row.effects) for row in affected.values())
    shares = {} if is_unsure else moved_shares(pairing, affected, sizing)
    jobs = saved_jobs(scheduler, pairing)
    future = future_rows(templates, comparer) if (templates := scheduler.editors.templates) else ()
    rows = sorted([*affected.values(), *comparer.unbuilt(), *future], key=_prominence)
    reroutes = tuple(judge.reroutes())
    concerned = [
        *(stake for row in rows for stake in stakes.of_row(row)),
        *stakes.of_jobs(jobs.moved, pairing),
        *stakes.of_rules(rules, pairing),
        *stakes.of_reroutes(reroutes, pairing),
        *stakes.of_scenarios(scheduler, pairing),
        *stakes.of_cluster([*settings, *files], rules, premises, pairing),
    ]
    return Impact(
        noun=scheduler.noun,
        counted_apart=tuple(judge.counted_apart),
        has_shares=bool(pairing.old.partitions or pairing.new.partitions),
        premises=tuple(premises),
        settings=settings,
        retired=retired,
        introduced=introduced,
        files=files,
        layout=tuple(changed_layout(scheduler, pairing)),
        possible_moves=matching_moves(old, new, pairing.moves.survivors(old, new)),
        rules=rules,
        reroutes=reroutes,
        jobs=jobs,
        sole_cause=tracer.only_difference,
        rows=tuple(rows),
        stakes=tuple(dict.fromkeys(concerned)),
        shares=shares,
        assumptions=tuple(pairing.new.assumptions),
    )


def _prominence(row: Row) -> tuple[int, bool, float]:
    return _RANKS[row.group], bool(row.creator), -row.loss.part


def _trimmed(premise: Authored) -> Authored:
    """A saved reply has a line for each queue, and most stay."""
    if premise.subject != wording.LIVE or premise.before is None or premise.after is None:
        return premise
    before, after = premise.before.split("\n"), premise.after.split("\n")
    common = set(before[1:]) & set(after[1:])
    was, now = ("\n".join(line for line in side if line not in common) for side in (before, after))
    return replace(premise, before=was, after=now + "\nin another order" * (was == now))


def _properties_apart(scheduler: Scheduler, pairing: Pairing) -> tuple[tuple[str, ...], tuple[str, ...]]:
    def names(tree: Tree) -> list[str]:
        fields = [*scheduler.editors.properties.offered(tree), *tree.settings.fields()]
        return list(dict.fromkeys(each.name for each in fields if not each.partition))

    had, has = names(pairing.old), names(pairing.new)
    return tuple(name for name in had if name not in has), tuple(name for name in has if name not in had)


def _rule_changes(judge: Judge, pairing: Pairing) -> Iterator[RuleChange]:
    before, after = judge.placements(pairing.old), judge.placements(pairing.new)
    matcher = SequenceMatcher(None, [each.text for each in before], [each.text for each in after])
    for verb, start, end, new_start, new_end in matcher.get_opcodes():
        if verb != "equal":
            yield from (RuleChange(False, at + 1, *before[at]) for at in range(start, end))
            yield from (RuleChange(True, at + 1, *after[at]) for at in range(new_start, new_end))
