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

# Gives the path that a queue has after the moves.
_Follow = Callable[[str], str]


def merge_cluster_settings(
    resolver: ConflictResolver, scheduler: Scheduler, branches: ThreeWay[Branch], queues: QueueMerge
) -> Spec:
    """Returns their spec with everything merged but the queues, presets, layers and property files."""
    specs = branches.map(lambda branch: branch.spec)
    follows: ThreeWay[_Follow] = queues.identities.map(lambda known: partial(queues.follow, identities=known))
    update = {
        "version": resolver.merge_value(["version"], phrases.VERSION, specs.map(lambda spec: spec.version), str),
        "nodes": resolver.merge_value(
            ["nodes"],
            phrases.NODES,
            specs.map(lambda spec: spec.nodes),
            lambda nodes: describe_nodes(specs.base.model_copy(update={"nodes": nodes})),
        ),
        "live": resolver.merge_value(["live"], phrases.LIVE, specs.map(lambda spec: spec.live), describe_live),
        "usage": resolver.merge_value(["usage"], phrases.USAGE, specs.map(lambda spec: spec.usage), describe_usage),
        "salt": resolver.merge_value(["salt"], phrases.SALT, specs.map(lambda spec: spec.salt), describe_salt),
        "site": _merge_site(resolver, branches),
        "settings": _merge_keys(resolver, specs, Section.SETTINGS),
        "other": _merge_keys(resolver, specs, Section.OTHER),
        "files": _merge_files(resolver, scheduler, specs),
        "scenarios": _merge_scenarios(resolver, specs, follows),
        "waivers": _merge_waivers(resolver, ThreeWay(*map(partial(_repointed_waivers, scheduler), specs, follows))),
    }
    return specs.theirs.model_copy(update=update)


def _merge_keys(resolver: ConflictResolver, specs: ThreeWay[Spec], section: Section) -> dict[str, str]:
    values = specs.map(lambda spec: spec.values_in(section))
    return resolver.merge_mapping(
        (section.value,), lambda key: phrases.key_named(Address(section=section, name=key[0])), values
    )


def _merge_files(resolver: ConflictResolver, scheduler: Scheduler, specs: ThreeWay[Spec]) -> tuple[NativeFile, ...]:
    """Merges the verbatim files. The property files are merged last, in `layout`, once the keys are settled."""
    named = specs.map(lambda spec: {file.name: file for file in verbatim_files(scheduler, spec)})
    merged = resolver.merge_mapping(("file",), lambda key: phrases.file_named(key[0]), named, lambda file: file.text)
    return *(specs.theirs.files or specs.ours.files)[:1], *merged.values()


def _merge_site(resolver: ConflictResolver, branches: ThreeWay[Branch]) -> Site | None:
    """Merges the site key by key, unless each side supplied its own file: the cluster has no mixture of the two."""
    sites = branches.map(lambda branch: branch.spec.site)
    supplied = all(any(isinstance(edit, SetSite) for edit in branch.edits) for branch in branches[1:])
    if supplied or sites.winner or not (sites.theirs and sites.ours):
        return resolver.merge_value(["site"], phrases.SITE, sites, _describe_site)
    known = sites.map(lambda site: site or Site())
    facts = {
        name: resolver.merge_value([name], f"{phrases.SITE} ({name})", known.map(attrgetter(name)), str)
        for name in Site.model_fields
        if name not in ("set", "final")
    }
    return Site(
        set=_merge_keys(resolver, branches.map(lambda branch: branch.spec), Section.SITE),
        final=resolver.merge_value(
            ["final"], f"the final keys of {phrases.SITE}", known.map(attrgetter("final")), ", ".join
        ),
        **facts,
    )


def _describe_site(site: Site | None) -> str | None:
    if site is None:
        return None
    lines = [f"{key}: {text} (final)" if key in site.final else f"{key}: {text}" for key, text in site.set.items()]
    return "\n".join(lines) or "no keys"


def repoint_scenario(scenario: Scenario, follow: _Follow) -> Scenario:
    """Makes the expected queue follow a move. The queue asked for stays, since real jobs would go on asking for it."""
    expect = scenario.expect.model_copy(update={"placed": follow(scenario.expect.placed)})
    return scenario.model_copy(update={"expect": expect})


def _merge_scenarios(
    resolver: ConflictResolver, specs: ThreeWay[Spec], follows: ThreeWay[_Follow]
) -> tuple[Scenario, ...]:
    named = ThreeWay(
        *(
            {scenario.name: repoint_scenario(scenario, follow) for scenario in spec.scenarios}
            for spec, follow in zip(specs, follows, strict=True)
        )
    )
    merged = resolver.merge_mapping(("scenario",), lambda key: phrases.scenario_named(key[0]), named, describe_scenario)
    if len(merged) > MAX_SCENARIOS:
        subject = f"the scenarios, since together they are past the limit of {MAX_SCENARIOS}"
        merged = named.get(
            resolver.choose_side(["scenarios"], subject, named.map(lambda names: "\n".join(names) or None))
        )
    return tuple(merged.values())


def repoint_waiver(scheduler: Scheduler, waiver: Waiver, follow: _Follow) -> Waiver:
    """Makes a waiver's queue and key follow a move."""
    queue, key = follow(waiver.queue), waiver.key
    old, new = (scheduler.key(Address(section=Section.QUEUE, queue=path, name="")) for path in (waiver.queue, queue))
    return waiver.model_copy(update={"queue": queue, "key": new + key[len(old) :] if key.startswith(old) else key})


def _repointed_waivers(scheduler: Scheduler, spec: Spec, follow: _Follow) -> dict[str, Waiver]:
    found = {repr(waiver.subject): waiver for waiver in spec.waivers}
    repointed: dict[str, Waiver] = {}
    for subject, waiver in found.items():
        moved = repoint_waiver(scheduler, waiver, follow)
        # A waiver may already name the new path, from before any queue was there. It must not be overwritten.
        is_taken = repr(moved.subject) in repointed or (
            repr(moved.subject) in found and follow(moved.queue) == moved.queue
        )
        repointed |= {subject: waiver} if is_taken else {repr(moved.subject): moved}
    return repointed


def _merge_waivers(resolver: ConflictResolver, named: ThreeWay[dict[str, Waiver]]) -> tuple[Waiver, ...]:
    every = named.theirs | named.ours
    return tuple(
        resolver.merge_mapping(
            ("waiver",), lambda key: phrases.waiver_of(every[key[0]]), named, attrgetter("reason")
        ).values()
    )
