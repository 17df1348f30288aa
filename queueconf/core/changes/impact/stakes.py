"""Whom a change concerns. Whatever is not certain to be harmless counts as a loss."""

from collections.abc import Iterable, Iterator, Sequence

from queueconf.core.changes.authored import Authored
from queueconf.core.changes.impact.model import Concern, Effect, JobMove, Move, Row, RuleChange, Stake
from queueconf.core.changes.impact.pairing import Pairing
from queueconf.core.changes.impact.rows import OPENED, PATH, QUEUE
from queueconf.core.edits import wording
from queueconf.core.protocols.capabilities import RunsJobs
from queueconf.core.protocols.editors.properties import Direction, Harm, Reroute
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.results.provenance import NO_LIMIT
from queueconf.core.simulation import scenarios
from queueconf.core.spec.model import Scenario
from queueconf.core.text.words import listing

_LONGEST_VALUE = 24
_FOR_FUTURE = " for its future dynamic queues"
_CONCERNS = {
    Harm.STOP: Concern.STOPPED,
    Harm.ACCESS: Concern.LOSES_ACCESS,
    Harm.NO_JOBS: Concern.LOSES_JOBS,
    Harm.GUARANTEE: Concern.LOSES,
}


def of_row(row: Row) -> list[Stake]:
    """One for each kind of loss, so that none hides another."""
    found = dict(_of_future(row) if row.creator else _of_queue(row))
    if not found and row.edited:
        edited = [each for each in row.effects if each.edited]
        names = listing([each.name for each in edited], 2)
        found[Concern.EDITED] = f"has {_change(edited[0])}" if len(edited) == 1 else f"has {names} edited"
    if not found and (gain := row.first(Direction.GAIN)):
        found[Concern.GAINS] = f"has {_change(gain)}{_FOR_FUTURE if row.creator else ''}"
    size = 0.0 if row.creator else row.loss.part
    return [Stake(*(row.creator or (row.before, row.after)), kind, why, size) for kind, why in found.items()]


def _of_queue(row: Row) -> Iterator[tuple[Concern, str]]:
    lost = f"loses {row.loss.words} on {row.loss.partition}" if row.loss.partition else f"loses {row.loss.words}"
    if not row.after:
        fate = "is removed" if row.edited else "no longer exists"
        yield Concern.REMOVED, f"{fate}, and {lost}" if row.loss.words else fate
        return
    if not row.before:
        yield (Concern.EDITED, "is added") if row.edited else (Concern.GAINS, f"becomes a {row.becomes}")
        return
    drained = ", so it is stopped and drained first" if row.interruption else ""
    if row.before != row.after:
        yield Concern.MOVED, f"{'is renamed' if row.move is Move.RENAMED else 'moves'} to {row.after}{drained}"
    if kind := next((each for each in row.effects if each.name == QUEUE), None):
        yield Concern.LOSES_JOBS if drained else Concern.EDITED, f"becomes a {kind.after}{drained}"
    if row.loss.words:
        yield Concern.LOSES, lost
    for concern, effect in _graded(row).items():
        if concern is Concern.STOPPED:
            yield concern, "is stopped, and takes no new jobs"
        elif concern is not Concern.LOSES or not row.loss.words:
            yield concern, _why(concern, effect)


def _of_future(row: Row) -> Iterator[tuple[Concern, str]]:
    """These concern the listed queue that would create it."""
    if not row.was:
        yield Concern.GAINS, f"can now create {row.path}"
    elif not row.becomes:
        yield Concern.LOSES_JOBS, f"can no longer create {row.path}"
    else:
        if row.was != row.becomes:
            yield Concern.AFFECTED, f"now creates {row.path} as a {row.becomes}"
        yield from ((concern, _why(concern, effect, _FOR_FUTURE)) for concern, effect in _graded(row).items())


def _graded(row: Row) -> dict[Concern, Effect]:
    """The most telling effect of each kind, without the limits that merely shrink with the guarantee."""
    found: dict[Concern, Effect] = {}
    graver = {cause for each in row.effects if each.harm for cause in each.causes}
    for effect in sorted(row.effects, key=lambda each: (each.minor, not each.doubt)):
        is_echo = bool(effect.causes) and graver.issuperset(effect.causes)
        if effect.harm:
            found.setdefault(_CONCERNS[effect.harm], effect)
        elif effect.direction is Direction.LOSS and not is_echo:
            found.setdefault(Concern.LIMITED, effect)
        elif effect.opens:
            found.setdefault(Concern.OPENED, effect)
        elif effect.doubt:
            found.setdefault(Concern.MAY_LOSE, effect)
        elif effect.direction is Direction.UNCLEAR and not effect.edited and effect.name not in (QUEUE, PATH):
            found.setdefault(Concern.AFFECTED, effect)
    # These only follow from a new kind or from the queue's own edit, which is told.
    if (affected := found.get(Concern.AFFECTED)) and (row.was != row.becomes or (row.edited and affected.minor)):
        del found[Concern.AFFECTED]
    return found


def of_jobs(moves: Sequence[JobMove], pairing: Pairing) -> Iterator[Stake]:
    for job in moves:
        whose = f"the job of {job.user} in the scenario “{job.scenario}”"
        source, target = job.before.queue, job.after.queue
        stays = bool(source) and target in (source, pairing.now_at(source or ""))
        if source:
            if not job.after.is_sure:
                kind, verb = Concern.MAY_LOSE, "may no longer get"
            elif stays and not job.after.surely_fails:
                kind, verb = Concern.LIMITED, "runs differently"
            else:
                kind, verb = Concern.LOSES_JOBS, "can no longer run" if stays else "no longer gets"
            yield Stake(source, pairing.now_at(source), kind, f"{verb} {whose}")
        if target and not stays:
            verb = "now gets" if job.after.is_sure else "may now get"
            yield Stake(pairing.moves.before(target), target, Concern.GAINS, f"{verb} {whose}")


def of_rules(changes: Sequence[RuleChange], pairing: Pairing) -> Iterator[Stake]:
    for rule in changes:
        if queue := rule.queue and (pairing.new if rule.is_added else pairing.old).find(rule.queue):
            kind, fate = (Concern.GAINS, "is new") if rule.is_added else (Concern.AFFECTED, "goes or changes")
            yield Stake(*pairing.of(queue).paths, kind, f"is the target of a placement rule that {fate}")


def of_reroutes(reroutes: Iterable[Reroute], pairing: Pairing) -> Iterator[Stake]:
    """One doubt is enough for a queue, and none is needed beside a sure loss."""
    told = set()
    for each in sorted(reroutes, key=lambda each: bool(each.doubt)):
        if (each.after and each.after == pairing.now_at(each.before)) or (each.doubt and each.queue in told):
            continue
        told.add(each.queue)
        if each.doubt:
            kind, why = Concern.MAY_LOSE, f"may lose {each.jobs} (cannot tell, since {each.doubt})"
        else:
            kind, why = Concern.LOSES_JOBS, f"no longer gets {each.jobs}{'' if each.after else ', which are rejected'}"
        yield Stake(each.queue, pairing.now_at(each.queue), kind, why)


def of_scenarios(scheduler: Scheduler, pairing: Pairing) -> Iterator[Stake]:
    """A scenario guards the queue that its job asks for, is expected in, and lands in."""
    old, new = pairing.old.composition.spec, pairing.new.composition.spec
    for each in old.scenarios:
        if any(_asks_as_much(other, each, pairing) for other in new.scenarios):
            continue
        fate = "altered" if new.scenario(each.name) else "removed"
        why = f"is guarded by the scenario “{each.name}”, which is {fate}"
        asked = each.submit.queue
        paths = [each.expect.placed, *([asked] if pairing.old.find(asked) else _paths_for(asked, pairing))]
        if isinstance(scheduler, RunsJobs) and not (each.expect.placed or pairing.old.errors()):
            paths.append(scenarios.run(scheduler, old, each).outcome.placed or "")
        yield from (Stake(path, pairing.now_at(path), Concern.AFFECTED, why) for path in paths if path)
        yield from (Stake(*pairing.of(root).paths, Concern.AFFECTED, why) for root in pairing.new.roots)


def _asks_as_much(new: Scenario, old: Scenario, pairing: Pairing) -> bool:
    was, now = old.expect, new.expect
    return (
        (new.with_reply, new.before, new.submit, now.rejected) == (old.with_reply, old.before, old.submit, was.rejected)
        and (not was.placed or now.placed in (was.placed, pairing.now_at(was.placed) or was.placed))
        and was.waits == now.waits
        and was.guaranteed in ("", now.guaranteed)
    )


def _paths_for(name: str, pairing: Pairing) -> list[str]:
    """A job may ask for a queue by its last name, or for one that is yet to be created."""
    if pairing.paths.parent(name):
        return [name]
    return [pair.old.path for pair in pairing.pairs if pair.old and pair.old.name == name]


def of_cluster(
    settings: Sequence[Effect], rules: Sequence[RuleChange], premises: Sequence[Authored], pairing: Pairing
) -> Iterator[Stake]:
    """Not all that these do can be told queue by queue, so they concern the whole tree."""
    names = [each.name for each in settings if each.direction is Direction.UNCLEAR]
    names += [x.subject for x in premises if x.address or x.subject in (wording.VERSION, wording.SITE)]
    names += ["the placement rules"] * bool(rules and not names)
    for root in pairing.new.roots if names else ():
        yield Stake(*pairing.of(root).paths, Concern.AFFECTED, f"may be affected by {listing(names, 2)}")


def _why(concern: Concern, effect: Effect, whose: str = "") -> str:
    match concern:
        case Concern.LOSES_ACCESS:
            return f"has its access narrowed{whose} ({_change(effect)})"
        case Concern.LOSES_JOBS:
            return f"can run no jobs{whose} ({_change(effect)})"
        case Concern.OPENED:
            return f"is {OPENED}{whose} ({effect.name})"
        case Concern.MAY_LOSE:
            return f"may lose in {effect.name}{whose} (cannot tell, since {effect.doubt})"
    return f"has {_change(effect)}{whose}"


def _change(effect: Effect) -> str:
    sides = zip((effect.before, effect.after), effect.unlimited, strict=True)
    before, after = (NO_LIMIT if is_unlimited else text or "none" for text, is_unlimited in sides)
    if max(len(before), len(after)) > _LONGEST_VALUE:
        return f"{effect.name} changed"
    return f"{effect.name} changed from {before} to {after}"
