"""Merges what a spec holds besides its queues, presets and layers."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter

from queueconf.core.changes.merge.conflicts import ConflictResolver, ThreeWay
from queueconf.core.changes.merge.presets_and_layers import Branch
from queueconf.core.changes.merge.queues import QueueMerge
from queueconf.core.changes.native_files import verbatim_files
from queueconf.core.changes.readable_diff import (
    describe_live,
    describe_nodes,
    describe_salt,
    describe_scenario,
    describe_usage,
)
from queueconf.core.edits import SetSite, phrases
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.spec.model import MAX_SCENARIOS, Address, NativeFile, Scenario, Section, Site, Spec, Waiver

_Follow = Callable[[str], str]


def merge_cluster_settings(
    referee: ConflictResolver, scheduler: Scheduler, histories: ThreeWay[Branch], queues: QueueMerge
) -> Spec:
    specs = histories.map(lambda history: history.spec)
    base = specs.base
    follows: ThreeWay[_Follow] = queues.identities.map(lambda known: partial(queues.follow, identities=known))
    update = {
        "version": referee.pick(["version"], phrases.VERSION, specs.map(lambda spec: spec.version), str),
        "nodes": referee.pick(
            ["nodes"],
            phrases.NODES,
            specs.map(lambda spec: spec.nodes),
            lambda nodes: describe_nodes(base.model_copy(update={"nodes": nodes})),
        ),
        "live": referee.pick(["live"], phrases.LIVE, specs.map(lambda spec: spec.live), describe_live),
        "usage": referee.pick(["usage"], phrases.USAGE, specs.map(lambda spec: spec.usage), describe_usage),
        "salt": referee.pick(["salt"], phrases.SALT, specs.map(lambda spec: spec.salt), describe_salt),
        "site": _site(referee, histories),
        "settings": _keys(referee, specs, Section.SETTINGS),
        "other": _keys(referee, specs, Section.OTHER),
        "files": _files(referee, scheduler, specs),
        "scenarios": _scenarios(referee, ThreeWay(*map(_followed_scenarios, specs, follows))),
        "waivers": _waivers(referee, ThreeWay(*map(partial(_followed_waivers, scheduler), specs, follows))),
    }
    return specs.theirs.model_copy(update=update)


def _keys(referee: ConflictResolver, specs: ThreeWay[Spec], section: Section) -> dict[str, str]:
    values = specs.map(lambda spec: spec.values_in(section))
    return referee.mapping(
        (section.value,), lambda key: phrases.key_named(Address(section=section, name=key[0])), values
    )


def _files(referee: ConflictResolver, scheduler: Scheduler, specs: ThreeWay[Spec]) -> tuple[NativeFile, ...]:
    """The files of keys are merged last, once the keys are settled."""
    named = specs.map(lambda spec: {each.name: each for each in verbatim_files(scheduler, spec)})
    merged = referee.mapping(("file",), lambda key: phrases.file_named(key[0]), named, lambda file: file.text)
    return *(specs.theirs.files or specs.ours.files)[:1], *merged.values()


def _site(referee: ConflictResolver, histories: ThreeWay[Branch]) -> Site | None:
    """Two files that were each supplied whole are not mixed, since the cluster has no such mixture."""
    sites = histories.map(lambda history: history.spec.site)
    supplied = all(any(isinstance(edit, SetSite) for edit in each.edits) for each in histories[1:])
    if supplied or sites.winner or not (sites.theirs and sites.ours):
        return referee.pick(["site"], phrases.SITE, sites, _site_in_words)
    known = sites.map(lambda site: site or Site())
    facts = {
        name: referee.pick([name], f"{phrases.SITE} ({name})", known.map(attrgetter(name)), str)
        for name in Site.model_fields
        if name not in ("set", "final")
    }
    return Site(
        set=_keys(referee, histories.map(lambda history: history.spec), Section.SITE),
        final=referee.pick(["final"], f"the final keys of {phrases.SITE}", known.map(attrgetter("final")), ", ".join),
        **facts,
    )


def _site_in_words(site: Site | None) -> str | None:
    if site is None:
        return None
    return "\n".join(f"{key}: {text}" + " (final)" * (key in site.final) for key, text in site.set.items()) or "no keys"


def repoint_scenario(scenario: Scenario, follow: _Follow) -> Scenario:
    """What a job asks for stays, since real jobs would go on asking for it."""
    expect = scenario.expect.model_copy(update={"placed": follow(scenario.expect.placed)})
    return scenario.model_copy(update={"expect": expect})


def _followed_scenarios(spec: Spec, follow: _Follow) -> dict[str, Scenario]:
    return {each.name: repoint_scenario(each, follow) for each in spec.scenarios}


def _scenarios(referee: ConflictResolver, named: ThreeWay[dict[str, Scenario]]) -> tuple[Scenario, ...]:
    merged = referee.mapping(("scenario",), lambda key: phrases.scenario_named(key[0]), named, describe_scenario)
    if len(merged) > MAX_SCENARIOS:
        subject = f"the scenarios, since together they are past the limit of {MAX_SCENARIOS}"
        merged = named.of(referee.ask(["scenarios"], subject, named.map(lambda each: "\n".join(each) or None)))
    return tuple(merged.values())


def repoint_waiver(scheduler: Scheduler, waiver: Waiver, follow: _Follow) -> Waiver:
    queue, key = follow(waiver.queue), waiver.key
    old, new = (scheduler.key(Address(section=Section.QUEUE, queue=each, name="")) for each in (waiver.queue, queue))
    return waiver.model_copy(update={"queue": queue, "key": new + key[len(old) :] if key.startswith(old) else key})


def _followed_waivers(scheduler: Scheduler, spec: Spec, follow: _Follow) -> dict[str, Waiver]:
    found = {repr(each.subject): each for each in spec.waivers}
    followed: dict[str, Waiver] = {}
    for subject, waiver in found.items():
        moved = repoint_waiver(scheduler, waiver, follow)
        # One that is there already, for a queue that was not, must not be lost.
        is_taken = repr(moved.subject) in followed or (
            repr(moved.subject) in found and follow(moved.queue) == moved.queue
        )
        followed |= {subject: waiver} if is_taken else {repr(moved.subject): moved}
    return followed


def _waivers(referee: ConflictResolver, named: ThreeWay[dict[str, Waiver]]) -> tuple[Waiver, ...]:
    every = named.theirs | named.ours
    return tuple(referee.mapping(("waiver",), lambda key: phrases.waiver_of(every[key[0]]), named, _reason).values())


def _reason(waiver: Waiver) -> str:
    return waiver.reason
