"""Merges what a spec holds besides its queues, presets and layers."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter

from queueconf.core.changes.authored import (
    live_in_words,
    nodes_in_words,
    salt_in_words,
    scenario_in_words,
    usage_in_words,
)
from queueconf.core.changes.kept_files import whole_files
from queueconf.core.changes.merge.conflicts import Referee, Three
from queueconf.core.changes.merge.named import History
from queueconf.core.changes.merge.queues import Queues
from queueconf.core.edits import SetSite, wording
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.spec.model import MAX_SCENARIOS, Address, NativeFile, Scenario, Section, Site, Spec, Waiver

_Follow = Callable[[str], str]


def merged_rest(referee: Referee, scheduler: Scheduler, histories: Three[History], queues: Queues) -> Spec:
    specs = histories.map(lambda history: history.spec)
    base = specs.base
    follows: Three[_Follow] = queues.identities.map(lambda known: partial(queues.follow, identities=known))
    update = {
        "version": referee.pick(["version"], wording.VERSION, specs.map(lambda spec: spec.version), str),
        "nodes": referee.pick(
            ["nodes"],
            wording.NODES,
            specs.map(lambda spec: spec.nodes),
            lambda nodes: nodes_in_words(base.model_copy(update={"nodes": nodes})),
        ),
        "live": referee.pick(["live"], wording.LIVE, specs.map(lambda spec: spec.live), live_in_words),
        "usage": referee.pick(["usage"], wording.USAGE, specs.map(lambda spec: spec.usage), usage_in_words),
        "salt": referee.pick(["salt"], wording.SALT, specs.map(lambda spec: spec.salt), salt_in_words),
        "site": _site(referee, histories),
        "settings": _keys(referee, specs, Section.SETTINGS),
        "other": _keys(referee, specs, Section.OTHER),
        "files": _files(referee, scheduler, specs),
        "scenarios": _scenarios(referee, Three(*map(_followed_scenarios, specs, follows))),
        "waivers": _waivers(referee, Three(*map(partial(_followed_waivers, scheduler), specs, follows))),
    }
    return specs.theirs.model_copy(update=update)


def _keys(referee: Referee, specs: Three[Spec], section: Section) -> dict[str, str]:
    values = specs.map(lambda spec: spec.values_in(section))
    return referee.mapping((section.value,), lambda key: wording.subject(Address(section=section, name=key[0])), values)


def _files(referee: Referee, scheduler: Scheduler, specs: Three[Spec]) -> tuple[NativeFile, ...]:
    """The files of keys are merged last, once the keys are settled."""
    named = specs.map(lambda spec: {each.name: each for each in whole_files(scheduler, spec)})
    merged = referee.mapping(("file",), lambda key: wording.file_named(key[0]), named, lambda file: file.text)
    return *(specs.theirs.files or specs.ours.files)[:1], *merged.values()


def _site(referee: Referee, histories: Three[History]) -> Site | None:
    """Two files that were each supplied whole are not mixed, since the cluster has no such mixture."""
    sites = histories.map(lambda history: history.spec.site)
    supplied = all(any(isinstance(edit, SetSite) for edit in each.edits) for each in histories[1:])
    if supplied or sites.winner or not (sites.theirs and sites.ours):
        return referee.pick(["site"], wording.SITE, sites, _site_in_words)
    known = sites.map(lambda site: site or Site())
    facts = {
        name: referee.pick([name], f"{wording.SITE} ({name})", known.map(attrgetter(name)), str)
        for name in Site.model_fields
        if name not in ("set", "final")
    }
    return Site(
        set=_keys(referee, histories.map(lambda history: history.spec), Section.SITE),
        final=referee.pick(["final"], f"the final keys of {wording.SITE}", known.map(attrgetter("final")), ", ".join),
        **facts,
    )


def _site_in_words(site: Site | None) -> str | None:
    if site is None:
        return None
    return "\n".join(f"{key}: {text}" + " (final)" * (key in site.final) for key, text in site.set.items()) or "no keys"


def followed_scenario(scenario: Scenario, follow: _Follow) -> Scenario:
    """What a job asks for stays, since real jobs would go on asking for it."""
    expect = scenario.expect.model_copy(update={"placed": follow(scenario.expect.placed)})
    return scenario.model_copy(update={"expect": expect})


def _followed_scenarios(spec: Spec, follow: _Follow) -> dict[str, Scenario]:
    return {each.name: followed_scenario(each, follow) for each in spec.scenarios}


def _scenarios(referee: Referee, named: Three[dict[str, Scenario]]) -> tuple[Scenario, ...]:
    merged = referee.mapping(("scenario",), lambda key: wording.scenario_named(key[0]), named, scenario_in_words)
    if len(merged) > MAX_SCENARIOS:
        subject = f"the scenarios, since together they are past the limit of {MAX_SCENARIOS}"
        merged = named.of(referee.ask(["scenarios"], subject, named.map(lambda each: "\n".join(each) or None)))
    return tuple(merged.values())


def followed_waiver(scheduler: Scheduler, waiver: Waiver, follow: _Follow) -> Waiver:
    queue, key = follow(waiver.queue), waiver.key
    old, new = (scheduler.key(Address(section=Section.QUEUE, queue=each, name="")) for each in (waiver.queue, queue))
    return waiver.model_copy(update={"queue": queue, "key": new + key[len(old) :] if key.startswith(old) else key})


def _followed_waivers(scheduler: Scheduler, spec: Spec, follow: _Follow) -> dict[str, Waiver]:
    found = {repr(each.subject): each for each in spec.waivers}
    followed: dict[str, Waiver] = {}
    for subject, waiver in found.items():
        moved = followed_waiver(scheduler, waiver, follow)
        # One that is there already, for a queue that was not, must not be lost.
        is_taken = repr(moved.subject) in followed or (
            repr(moved.subject) in found and follow(moved.queue) == moved.queue
        )
        followed |= {subject: waiver} if is_taken else {repr(moved.subject): moved}
    return followed


def _waivers(referee: Referee, named: Three[dict[str, Waiver]]) -> tuple[Waiver, ...]:
    every = named.theirs | named.ours
    return tuple(referee.mapping(("waiver",), lambda key: wording.waiver_of(every[key[0]]), named, _reason).values())


def _reason(waiver: Waiver) -> str:
    return waiver.reason
