"""Whom a change concerns. Whatever is not certain to be harmless counts as a loss."""

from collections.abc import Iterable, Iterator, Sequence

from queueconf.core import scenarios, wording
from queueconf.core.authored import Authored
from queueconf.core.capabilities import RunsJobs
from queueconf.core.editors.properties import Direction, Reroute
from queueconf.core.impact.model import Concern, Effect, JobMove, Row, RuleChange, Stake
from queueconf.core.impact.pairing import Pairing
from queueconf.core.impact.rows import OPENED, PATH, QUEUE
from queueconf.core.scheduler import Scheduler
from queueconf.core.spec import Scenario
from queueconf.core.words import listing

_LONGEST_VALUE = 24


def of_row(row: Row) -> Iterator[Stake]:
    paths = row.creator or (row.before, row.after)
    if row.edited:
        yield Stake(*paths, Concern.EDITED, _how_edited(row))
        if not (row.before and row.after):
            return
    unclear = [each for each in row.effects if each.direction is Direction.UNCLEAR and not each.edited]
    worst = row.first(Direction.LOSS) or row.doubtful or next(iter(unclear), None)
    if opened := next((each for each in row.effects if each.opens), None):
        whose = "has its future dynamic queues" if row.creator else "is"
        yield Stake(*paths, Concern.LOSES, f"{whose} {OPENED} ({opened.name})")
    if effect := worst or (None if row.edited else row.first(Direction.GAIN)):
        yield Stake(*paths, Concern.LOSES if worst else Concern.GAINS, _why(row, effect))


def of_jobs(moves: Sequence[JobMove], pairing: Pairing) -> Iterator[Stake]:
    for job in moves:
        whose = f"the job of {job.user} in the scenario “{job.scenario}”"
        source, target = job.before.queue, job.after.queue
        stays = bool(source) and target in (source, pairing.now_at(source or ""))
        if source:
            verb = "runs differently" if stays else "no longer gets"
            if not job.after.is_sure:
                verb = "may no longer get"
            yield Stake(source, pairing.now_at(source), Concern.LOSES, f"{verb} {whose}")
        if target and not stays:
            verb = "now gets" if job.after.is_sure else "may now get"
            yield Stake(pairing.moves.before(target), target, Concern.GAINS, f"{verb} {whose}")


def of_rules(changes: Sequence[RuleChange], pairing: Pairing) -> Iterator[Stake]:
    for rule in changes:
        if queue := rule.queue and (pairing.new if rule.is_added else pairing.old).find(rule.queue):
            kind, fate = (Concern.GAINS, "is new") if rule.is_added else (Concern.LOSES, "goes or changes")
            yield Stake(*pairing.of(queue).paths, kind, f"is the target of a placement rule that {fate}")


def of_reroutes(reroutes: Iterable[Reroute], pairing: Pairing) -> Iterator[Stake]:
    for each in reroutes:
        if not each.after or each.after != pairing.now_at(each.before):
            yield Stake(each.queue, pairing.now_at(each.queue), Concern.LOSES, f"no longer gets {each.jobs}")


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
        yield from (Stake(path, pairing.now_at(path), Concern.LOSES, why) for path in paths if path)
        yield from (Stake(*pairing.of(root).paths, Concern.LOSES, why) for root in pairing.new.roots)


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
        yield Stake(*pairing.of(root).paths, Concern.LOSES, f"may be affected by {listing(names, 2)}")


def _how_edited(row: Row) -> str:
    if not (row.before and row.after):
        return "is added" if row.after else "is removed"
    if row.before != row.after:
        return f"moves to {row.after}"
    return f"has {listing([each.name for each in row.effects if each.edited], 2)} edited"


def _why(row: Row, effect: Effect) -> str:
    if effect.doubt and effect.direction is Direction.UNCLEAR:
        whose = " for its future dynamic queues" if row.creator else ""
        return f"may lose in {effect.name}{whose} (cannot tell, since {effect.doubt})"
    if row.creator:
        return f"has {_change(effect)} for its future dynamic queues" if row.was and row.becomes else _creation(row)
    if row.loss.words:
        return f"loses {row.loss.words}" + f" on {row.loss.partition}" * bool(row.loss.partition)
    if effect.name == QUEUE:
        return f"becomes a {effect.after}" if effect.after else "no longer exists"
    return f"moves to {effect.after}" if effect.name == PATH else f"has {_change(effect)}"


def _creation(row: Row) -> str:
    return f"can {'now' if row.becomes else 'no longer'} create {row.path}"


def _change(effect: Effect) -> str:
    before, after = (text or "none" for text in (effect.before, effect.after))
    if max(len(before), len(after)) > _LONGEST_VALUE:
        return f"{effect.name} changed"
    return f"{effect.name} changed from {before} to {after}"
