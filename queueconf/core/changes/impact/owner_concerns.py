"""Whom a change concerns. Whatever is not certain to be harmless counts as a loss."""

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
from queueconf.core.edits import phrases
from queueconf.core.protocols.capabilities import SimulatesJobs
from queueconf.core.protocols.editors.comparer import Direction, Harm, Reroute
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.results.provenance import NO_LIMIT
from queueconf.core.simulation import scenarios
from queueconf.core.spec.model import Scenario
from queueconf.core.text.words import format_list

_LONGEST_VALUE = 24
_FOR_FUTURE = " for its future dynamic queues"
_CONCERNS = {
    Harm.STOP: ConcernKind.STOPPED,
    Harm.ACCESS: ConcernKind.LOSES_ACCESS,
    Harm.NO_JOBS: ConcernKind.LOSES_JOBS,
    Harm.GUARANTEE: ConcernKind.LOSES_GUARANTEE,
}


def of_row(row: QueueImpact) -> list[QueueConcern]:
    """One for each kind of loss, so that none hides another."""
    found = dict(_of_future(row) if row.creator else _of_queue(row))
    if not found and row.edited:
        edited = [each for each in row.effects if each.edited]
        names = format_list([each.name for each in edited], 2)
        found[ConcernKind.EDITED] = f"has {_change(edited[0])}" if len(edited) == 1 else f"has {names} edited"
    if not found and (gain := row.first(Direction.GAIN)):
        found[ConcernKind.GAINS] = f"has {_change(gain)}{_FOR_FUTURE if row.creator else ''}"
    size = 0.0 if row.creator else row.loss.part
    return [QueueConcern(*(row.creator or (row.before, row.after)), kind, why, size) for kind, why in found.items()]


def _of_queue(row: QueueImpact) -> Iterator[tuple[ConcernKind, str]]:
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
    if kind := next((each for each in row.effects if each.name == QUEUE), None):
        yield ConcernKind.LOSES_JOBS if drained else ConcernKind.EDITED, f"becomes a {kind.after}{drained}"
    if row.loss.words:
        yield ConcernKind.LOSES_GUARANTEE, lost
    for concern, effect in _graded(row).items():
        if concern is ConcernKind.STOPPED:
            yield concern, "is stopped, and takes no new jobs"
        elif concern is not ConcernKind.LOSES_GUARANTEE or not row.loss.words:
            yield concern, _why(concern, effect)


def _of_future(row: QueueImpact) -> Iterator[tuple[ConcernKind, str]]:
    """These concern the listed queue that would create it."""
    if not row.kind_before:
        yield ConcernKind.GAINS, f"can now create {row.path}"
    elif not row.kind_after:
        yield ConcernKind.LOSES_JOBS, f"can no longer create {row.path}"
    else:
        if row.kind_before != row.kind_after:
            yield ConcernKind.AFFECTED, f"now creates {row.path} as a {row.kind_after}"
        yield from ((concern, _why(concern, effect, _FOR_FUTURE)) for concern, effect in _graded(row).items())


def _graded(row: QueueImpact) -> dict[ConcernKind, Effect]:
    """The most telling effect of each kind, without the limits that merely shrink with the guarantee."""
    found: dict[ConcernKind, Effect] = {}
    graver = {cause for each in row.effects if each.harm for cause in each.causes}
    for effect in sorted(row.effects, key=lambda each: (each.minor, not each.doubt)):
        is_echo = bool(effect.causes) and graver.issuperset(effect.causes)
        if effect.harm:
            found.setdefault(_CONCERNS[effect.harm], effect)
        elif effect.direction is Direction.LOSS and not is_echo:
            found.setdefault(ConcernKind.LIMITED, effect)
        elif effect.opens:
            found.setdefault(ConcernKind.OPENED, effect)
        elif effect.doubt:
            found.setdefault(ConcernKind.MAY_LOSE, effect)
        elif effect.direction is Direction.UNCLEAR and not effect.edited and effect.name not in (QUEUE, PATH):
            found.setdefault(ConcernKind.AFFECTED, effect)
    # These only follow from a new kind or from the queue's own edit, which is told.
    if (affected := found.get(ConcernKind.AFFECTED)) and (
        row.kind_before != row.kind_after or (row.edited and affected.minor)
    ):
        del found[ConcernKind.AFFECTED]
    return found


def of_jobs(moves: Sequence[MovedJob], pairing: QueuePairing) -> Iterator[QueueConcern]:
    for job in moves:
        whose = f"the job of {job.user} in the scenario “{job.scenario}”"
        source, target = job.before.queue, job.after.queue
        stays = bool(source) and target in (source, pairing.now_at(source or ""))
        if source:
            if not job.after.is_sure:
                kind, verb = ConcernKind.MAY_LOSE, "may no longer get"
            elif stays and not job.after.surely_fails:
                kind, verb = ConcernKind.LIMITED, "runs differently"
            else:
                kind, verb = ConcernKind.LOSES_JOBS, "can no longer run" if stays else "no longer gets"
            yield QueueConcern(source, pairing.now_at(source), kind, f"{verb} {whose}")
        if target and not stays:
            verb = "now gets" if job.after.is_sure else "may now get"
            yield QueueConcern(pairing.moves.before(target), target, ConcernKind.GAINS, f"{verb} {whose}")


def of_rules(changes: Sequence[RuleChange], pairing: QueuePairing) -> Iterator[QueueConcern]:
    for rule in changes:
        if queue := rule.queue and (pairing.new if rule.is_added else pairing.old).find(rule.queue):
            kind, fate = (ConcernKind.GAINS, "is new") if rule.is_added else (ConcernKind.AFFECTED, "goes or changes")
            yield QueueConcern(*pairing.of(queue).paths, kind, f"is the target of a placement rule that {fate}")


def of_reroutes(reroutes: Iterable[Reroute], pairing: QueuePairing) -> Iterator[QueueConcern]:
    """One doubt is enough for a queue, and none is needed beside a sure loss."""
    told = set()
    for each in sorted(reroutes, key=lambda each: bool(each.doubt)):
        if (each.after and each.after == pairing.now_at(each.before)) or (each.doubt and each.queue in told):
            continue
        told.add(each.queue)
        if each.doubt:
            kind, why = ConcernKind.MAY_LOSE, f"may lose {each.jobs} (cannot tell, since {each.doubt})"
        else:
            kind, why = (
                ConcernKind.LOSES_JOBS,
                f"no longer gets {each.jobs}{'' if each.after else ', which are rejected'}",
            )
        yield QueueConcern(each.queue, pairing.now_at(each.queue), kind, why)


def of_scenarios(scheduler: Scheduler, pairing: QueuePairing) -> Iterator[QueueConcern]:
    """A scenario guards the queue that its job asks for, is expected in, and lands in."""
    old, new = pairing.old.composition.spec, pairing.new.composition.spec
    for each in old.scenarios:
        if any(_asks_as_much(other, each, pairing) for other in new.scenarios):
            continue
        fate = "altered" if new.scenario(each.name) else "removed"
        why = f"is guarded by the scenario “{each.name}”, which is {fate}"
        asked = each.submit.queue
        paths = [each.expect.placed, *([asked] if pairing.old.find(asked) else _paths_for(asked, pairing))]
        if isinstance(scheduler, SimulatesJobs) and not (each.expect.placed or pairing.old.errors()):
            paths.append(scenarios.run_scenario(scheduler, old, each).outcome.placed or "")
        yield from (QueueConcern(path, pairing.now_at(path), ConcernKind.AFFECTED, why) for path in paths if path)
        yield from (QueueConcern(*pairing.of(root).paths, ConcernKind.AFFECTED, why) for root in pairing.new.roots)


def _asks_as_much(new: Scenario, old: Scenario, pairing: QueuePairing) -> bool:
    was, now = old.expect, new.expect
    return (
        (new.with_reply, new.before, new.submit, now.rejected) == (old.with_reply, old.before, old.submit, was.rejected)
        and (not was.placed or now.placed in (was.placed, pairing.now_at(was.placed) or was.placed))
        and was.waits == now.waits
        and was.guaranteed in ("", now.guaranteed)
    )


def _paths_for(name: str, pairing: QueuePairing) -> list[str]:
    """A job may ask for a queue by its last name, or for one that is yet to be created."""
    if pairing.paths.parent(name):
        return [name]
    return [pair.old.path for pair in pairing.pairs if pair.old and pair.old.name == name]


def of_cluster(
    settings: Sequence[Effect], rules: Sequence[RuleChange], premises: Sequence[SpecDifference], pairing: QueuePairing
) -> Iterator[QueueConcern]:
    """Not all that these do can be told queue by queue, so they concern the whole tree."""
    names = [each.name for each in settings if each.direction is Direction.UNCLEAR]
    names += [x.subject for x in premises if x.address or x.subject in (phrases.VERSION, phrases.SITE)]
    names += ["the placement rules"] * bool(rules and not names)
    for root in pairing.new.roots if names else ():
        yield QueueConcern(*pairing.of(root).paths, ConcernKind.AFFECTED, f"may be affected by {format_list(names, 2)}")


def _why(concern: ConcernKind, effect: Effect, whose: str = "") -> str:
    match concern:
        case ConcernKind.LOSES_ACCESS:
            return f"has its access narrowed{whose} ({_change(effect)})"
        case ConcernKind.LOSES_JOBS:
            return f"can run no jobs{whose} ({_change(effect)})"
        case ConcernKind.OPENED:
            return f"is {OPENED}{whose} ({effect.name})"
        case ConcernKind.MAY_LOSE:
            return f"may lose in {effect.name}{whose} (cannot tell, since {effect.doubt})"
    return f"has {_change(effect)}{whose}"


def _change(effect: Effect) -> str:
    sides = zip((effect.before, effect.after), effect.unlimited, strict=True)
    before, after = (NO_LIMIT if is_unlimited else text or "none" for text, is_unlimited in sides)
    if max(len(before), len(after)) > _LONGEST_VALUE:
        return f"{effect.name} changed"
    return f"{effect.name} changed from {before} to {after}"
