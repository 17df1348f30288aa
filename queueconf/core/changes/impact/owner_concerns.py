"""Works out which queues' owners a change concerns and why, and sums that up for pages and notices.

Whatever is not certain to be harmless counts as a loss.
"""

from collections.abc import Iterable, Iterator, Sequence

from queueconf.core.changes.impact.model import (
    ConcernKind,
    Effect,
    MovedJob,
    MoveKind,
    QueueConcern,
    QueueImpact,
    RuleChange,
)
from queueconf.core.changes.impact.pairing import QueuePairing
from queueconf.core.changes.impact.queue_comparison import OPENED, PATH, QUEUE
from queueconf.core.changes.readable_diff import SpecDifference
from queueconf.core.protocols.capabilities import SimulatesJobs
from queueconf.core.protocols.editors.comparer import Direction, Harm, Reroute
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.results.provenance import NO_LIMIT
from queueconf.core.simulation import scenarios
from queueconf.core.spec.model import Scenario
from queueconf.core.text.words import format_count, format_list

_MAX_QUOTED_VALUE = 24
_FOR_FUTURE = " for its future dynamic queues"
_KIND_BY_HARM = {
    Harm.STOP: ConcernKind.STOPPED,
    Harm.ACCESS: ConcernKind.LOSES_ACCESS,
    Harm.NO_JOBS: ConcernKind.LOSES_JOBS,
    Harm.GUARANTEE: ConcernKind.LOSES_GUARANTEE,
}
_MAX_NAMED = 3
# If there is a loss to name, these kinds are only counted.
_NO_LOSSES = (ConcernKind.AFFECTED, ConcernKind.EDITED, ConcernKind.GAINS)


def from_queue(row: QueueImpact) -> list[QueueConcern]:
    """Returns one concern for each kind of loss that a queue suffers, so that none hides another."""
    found = dict(_reasons_for_future_queue(row) if row.creator else _reasons_for_queue(row))
    if not found and row.edited:
        edited = [effect for effect in row.effects if effect.edited]
        names = format_list([effect.name for effect in edited], 2)
        found[ConcernKind.EDITED] = f"has {_describe_change(edited[0])}" if len(edited) == 1 else f"has {names} edited"
    if not found and (gain := row.first(Direction.GAIN)):
        found[ConcernKind.GAINS] = f"has {_describe_change(gain)}{_FOR_FUTURE if row.creator else ''}"
    size = 0.0 if row.creator else row.loss.fraction
    return [QueueConcern(*(row.creator or (row.before, row.after)), kind, why, size) for kind, why in found.items()]


def _reasons_for_queue(row: QueueImpact) -> Iterator[tuple[ConcernKind, str]]:
    lost = f"loses {row.loss.words} on {row.loss.partition}" if row.loss.partition else f"loses {row.loss.words}"
    if not row.after:
        fate = "is removed" if row.edited else "no longer exists"
        yield ConcernKind.REMOVED, f"{fate}, and {lost}" if row.loss.words else fate
        return
    if not row.before:
        yield (ConcernKind.EDITED, "is added") if row.edited else (ConcernKind.GAINS, f"becomes a {row.kind_after}")
        return
    drained = ", so it is stopped and drained first" if row.interruption else ""
    if row.before != row.after:
        yield ConcernKind.MOVED, f"{'is renamed' if row.move is MoveKind.RENAMED else 'moves'} to {row.after}{drained}"
    if kind := next((effect for effect in row.effects if effect.name == QUEUE), None):
        yield ConcernKind.LOSES_JOBS if drained else ConcernKind.EDITED, f"becomes a {kind.after}{drained}"
    if row.loss.words:
        yield ConcernKind.LOSES_GUARANTEE, lost
    for concern, effect in _main_effect_by_kind(row).items():
        if concern is ConcernKind.STOPPED:
            yield concern, "is stopped, and takes no new jobs"
        elif concern is not ConcernKind.LOSES_GUARANTEE or not row.loss.words:
            yield concern, _describe_concern(concern, effect)


def _reasons_for_future_queue(row: QueueImpact) -> Iterator[tuple[ConcernKind, str]]:
    """A queue that does not exist yet has no owners, so these concern the listed queue that would create it."""
    if not row.kind_before:
        yield ConcernKind.GAINS, f"can now create {row.path}"
    elif not row.kind_after:
        yield ConcernKind.LOSES_JOBS, f"can no longer create {row.path}"
    else:
        if row.kind_before != row.kind_after:
            yield ConcernKind.AFFECTED, f"now creates {row.path} as a {row.kind_after}"
        yield from (
            (concern, _describe_concern(concern, effect, _FOR_FUTURE))
            for concern, effect in _main_effect_by_kind(row).items()
        )


def _main_effect_by_kind(row: QueueImpact) -> dict[ConcernKind, Effect]:
    """Picks one effect for each kind of concern, leaving out limits that merely shrink along with a worse loss."""
    found: dict[ConcernKind, Effect] = {}
    harmful_causes = {cause for effect in row.effects if effect.harm for cause in effect.causes}
    for effect in sorted(row.effects, key=lambda effect: (effect.minor, not effect.doubt)):
        follows_from_harm = bool(effect.causes) and harmful_causes.issuperset(effect.causes)
        if effect.harm:
            found.setdefault(_KIND_BY_HARM[effect.harm], effect)
        elif effect.direction is Direction.LOSS and not follows_from_harm:
            found.setdefault(ConcernKind.LIMITED, effect)
        elif effect.opens:
            found.setdefault(ConcernKind.OPENED, effect)
        elif effect.doubt:
            found.setdefault(ConcernKind.MAY_LOSE, effect)
        elif effect.direction is Direction.UNCLEAR and not effect.edited and effect.name not in (QUEUE, PATH):
            found.setdefault(ConcernKind.AFFECTED, effect)
    # Such an effect only follows from a new kind or from the queue's own edit, which is reported already.
    affected = found.get(ConcernKind.AFFECTED)
    if affected and (row.kind_before != row.kind_after or (row.edited and affected.minor)):
        del found[ConcernKind.AFFECTED]
    return found


def from_moved_jobs(moves: Sequence[MovedJob], pairing: QueuePairing) -> Iterator[QueueConcern]:
    for job in moves:
        whose = f"the job of {job.user} in the scenario “{job.scenario}”"
        source, target = job.before.queue, job.after.queue
        stays = bool(source) and target in (source, pairing.new_path_of(source or ""))
        if source:
            if not job.after.is_sure:
                kind, verb = ConcernKind.MAY_LOSE, "may no longer get"
            elif stays and not job.after.surely_fails:
                kind, verb = ConcernKind.LIMITED, "runs differently"
            else:
                kind, verb = ConcernKind.LOSES_JOBS, "can no longer run" if stays else "no longer gets"
            yield QueueConcern(source, pairing.new_path_of(source), kind, f"{verb} {whose}")
        if target and not stays:
            verb = "now gets" if job.after.is_sure else "may now get"
            yield QueueConcern(pairing.moves.before(target), target, ConcernKind.GAINS, f"{verb} {whose}")


def from_rules(changes: Sequence[RuleChange], pairing: QueuePairing) -> Iterator[QueueConcern]:
    for rule in changes:
        tree = pairing.new if rule.is_added else pairing.old
        if rule.queue and (queue := tree.find(rule.queue)):
            kind, fate = (ConcernKind.GAINS, "is new") if rule.is_added else (ConcernKind.AFFECTED, "goes or changes")
            yield QueueConcern(*pairing.pair_of(queue).paths, kind, f"is the target of a placement rule that {fate}")


def from_reroutes(reroutes: Iterable[Reroute], pairing: QueuePairing) -> Iterator[QueueConcern]:
    """Reports every sure loss of jobs. A possible loss is reported only if it is the first thing said of its queue."""
    reported = set()
    for jobs, queue, before, after, doubt in sorted(reroutes, key=lambda reroute: bool(reroute.doubt)):
        if (after and after == pairing.new_path_of(before)) or (doubt and queue in reported):
            continue
        reported.add(queue)
        if doubt:
            kind, why = ConcernKind.MAY_LOSE, f"may lose {jobs} (cannot tell, since {doubt})"
        else:
            kind, why = ConcernKind.LOSES_JOBS, f"no longer gets {jobs}{'' if after else ', which are rejected'}"
        yield QueueConcern(queue, pairing.new_path_of(queue), kind, why)


def from_scenarios(scheduler: Scheduler, pairing: QueuePairing) -> Iterator[QueueConcern]:
    """Reports a removed or weakened scenario to the queues that its job asks for, is expected in, and lands in."""
    old, new = pairing.old.composition.spec, pairing.new.composition.spec
    for scenario in old.scenarios:
        if any(_is_as_strict(other, scenario, pairing) for other in new.scenarios):
            continue
        fate = "altered" if new.scenario(scenario.name) else "removed"
        why = f"is guarded by the scenario “{scenario.name}”, which is {fate}"
        asked = scenario.submit.queue
        paths = [scenario.expect.placed, *([asked] if pairing.old.find(asked) else _paths_named(asked, pairing))]
        if isinstance(scheduler, SimulatesJobs) and not (scenario.expect.placed or pairing.old.errors()):
            paths.append(scenarios.run_scenario(scheduler, old, scenario).outcome.placed or "")
        yield from (QueueConcern(path, pairing.new_path_of(path), ConcernKind.AFFECTED, why) for path in paths if path)
        yield from (QueueConcern(*pairing.pair_of(root).paths, ConcernKind.AFFECTED, why) for root in pairing.new.roots)


def _is_as_strict(new: Scenario, old: Scenario, pairing: QueuePairing) -> bool:
    """Whether the new scenario runs the same jobs as the old one, and expects at least as much."""
    was, now = old.expect, new.expect
    return (
        (new.with_reply, new.before, new.submit, now.rejected) == (old.with_reply, old.before, old.submit, was.rejected)
        and (not was.placed or now.placed in (was.placed, pairing.new_path_of(was.placed) or was.placed))
        and was.waits == now.waits
        and was.guaranteed in ("", now.guaranteed)
    )


def _paths_named(name: str, pairing: QueuePairing) -> list[str]:
    """Returns the paths that a job may mean: it can ask by short name, or for a queue that is yet to be created."""
    if pairing.paths.parent(name):
        return [name]
    return [queue.path for queue in pairing.old.walk() if queue.name == name]


def from_cluster_settings(
    settings: Sequence[Effect], rules: Sequence[RuleChange], premises: Sequence[SpecDifference], pairing: QueuePairing
) -> Iterator[QueueConcern]:
    """Reports scheduler-wide changes to the root's owners, since not all that they do can be told queue by queue."""
    names = [effect.name for effect in settings if effect.direction is Direction.UNCLEAR]
    names += [premise.subject for premise in premises if premise.address or premise.field in ("version", "site")]
    if names or rules:
        why = f"may be affected by {format_list(names or ['the placement rules'], 2)}"
        yield from (QueueConcern(*pairing.pair_of(root).paths, ConcernKind.AFFECTED, why) for root in pairing.new.roots)


def _describe_concern(concern: ConcernKind, effect: Effect, whose: str = "") -> str:
    match concern:
        case ConcernKind.LOSES_ACCESS:
            return f"has its access narrowed{whose} ({_describe_change(effect)})"
        case ConcernKind.LOSES_JOBS:
            return f"can run no jobs{whose} ({_describe_change(effect)})"
        case ConcernKind.OPENED:
            return f"is {OPENED}{whose} ({effect.name})"
        case ConcernKind.MAY_LOSE:
            return f"may lose in {effect.name}{whose} (cannot tell, since {effect.doubt})"
    return f"has {_describe_change(effect)}{whose}"


def _describe_change(effect: Effect) -> str:
    sides = zip((effect.before, effect.after), effect.unlimited, strict=True)
    before, after = (NO_LIMIT if is_unlimited else text or "none" for text, is_unlimited in sides)
    if max(len(before), len(after)) > _MAX_QUOTED_VALUE:
        return f"{effect.name} changed"
    return f"{effect.name} changed from {before} to {after}"


def most_serious_first(concerns: Iterable[QueueConcern]) -> list[QueueConcern]:
    return sorted(dict.fromkeys(concerns), key=_seriousness)


def summarize(concerns: Iterable[QueueConcern]) -> str:
    return "; ".join(summary_parts(concerns))


def summary_parts(concerns: Iterable[QueueConcern]) -> list[str]:
    """Names the most serious concern of each kind, so that ten removals cannot hide a stop, and counts the rest."""
    ordered = most_serious_first(concerns)
    most_serious: dict[ConcernKind, QueueConcern] = {}
    for concern in ordered:
        if concern.kind not in _NO_LOSSES or not most_serious:
            most_serious.setdefault(concern.kind, concern)
    parts = [concern.sentence for concern in most_serious.values()][:_MAX_NAMED]
    if more := len(ordered) - len(parts):
        parts.append(f"and {format_count(more, 'more effect')}")
    return parts


def _seriousness(concern: QueueConcern) -> tuple[int, float, int, str]:
    """Sorts a parent that is removed or stopped before its children, but a child before a parent with the same loss."""
    length = -len(concern.path) if concern.kind is ConcernKind.LOSES_GUARANTEE else len(concern.path)
    return list(ConcernKind).index(concern.kind), -concern.size, length, concern.path
