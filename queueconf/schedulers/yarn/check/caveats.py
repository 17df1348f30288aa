"""Warns where the verdict is incomplete, because input is missing or something is not modelled."""

from collections.abc import Iterator
from dataclasses import replace

from queueconf.core.results.findings import Finding
from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check import uncertainty
from queueconf.schedulers.yarn.check.codes import make_finding
from queueconf.schedulers.yarn.resolve import calculator, resource_types
from queueconf.schedulers.yarn.resolve.scheduler_wide import CAPACITY_SCHEDULER
from queueconf.schedulers.yarn.resolve.tree import YarnTree

_CALCULATOR = "resource-calculator"


def check_missing_input(tree: YarnTree) -> Iterator[Finding]:
    for include in tree.config.imported.missing:
        meanwhile = "its fallback is used" if include.fallback else "it counts as empty"
        message = f"{include.href} is included here, but was not imported. Until it is, {meanwhile}."
        yield replace(make_finding(tree, "not-supplied", message), file=include.file, line=include.line)
    for key in tree.config.unresolved:
        # Any text is a valid ACL.
        if uncertainty.can_cause_error(key) or (key.startswith(keys.PREFIX) and not key.endswith(keys.ACL_NAMES)):
            yield unknown_variable_finding(tree, key)


def unknown_variable_finding(tree: YarnTree, key: str, *, site: bool = False) -> Finding:
    name = f"${{{tree.config.unresolved[key]}}}"
    message = f"No given file defines {name}. Bring the one that does, or give its value as a site key."
    condition = "" if uncertainty.can_cause_error(key) else f"{name} has a valid value on the ResourceManager"
    queue = keys.address_of(key, tree.spec).queue
    return make_finding(tree, "unknown-variable", message, queue, key, site=site, condition=condition)


def check_assumed_resources(tree: YarnTree) -> Iterator[Finding]:
    for name, key in tree.assumed_resources.items():
        message = f"This needs the resource {name}. Bring {keys.RESOURCE_TYPES_FILE} to check that the cluster has it."
        queue = keys.address_of(key, tree.spec).queue
        yield make_finding(
            tree, "unknown-resource", message, queue, key, condition=f"{keys.RESOURCE_TYPES} lists {name}"
        )


def check_default_calculator(tree: YarnTree, before: YarnTree | None = None) -> Iterator[Finding]:
    """Adds a condition if the cluster may have custom resources, with which the default calculator does not start."""
    if tree.config.knows_resource_types or tree.settings.as_scheduler_sees(_CALCULATOR).value != calculator.DEFAULT:
        return
    before = before or tree.running
    on_nodes = {name for total in tree.spec.partitions().values() for name in total}.difference(resource_types.BUILT_IN)
    if names := sorted(on_nodes.union(tree.config.custom_resources_in("capacity"))):
        hint = f"This cluster seems to have {format_list(names)}"
    elif before and before.calculator.dominant:
        hint = "This cluster may have further resources, since it ran with the dominant calculator"
    else:
        return
    message = f"{hint}. YARN would not start with those and the default one. Bring {keys.RESOURCE_TYPES_FILE}."
    condition = f"{keys.RESOURCE_TYPES} lists no further resource at the next start"
    yield make_finding(tree, "resource-types", message, key=keys.PREFIX + _CALCULATOR, condition=condition)


def check_unmodelled_settings(tree: YarnTree) -> Iterator[Finding]:
    if (scheduler := tree.get(keys.SCHEDULER_CLASS)) != CAPACITY_SCHEDULER:
        message = f"The ResourceManager runs {scheduler}, and queueconf models only the Capacity Scheduler."
        yield make_finding(tree, "not-modelled", message, key=keys.SCHEDULER_CLASS, site=True)
    for key, effect in tree.settings.unmodelled_keys().items():
        yield make_finding(
            tree, "jobs-not-modelled", f"{effect}. queueconf does not work that out.", key=key, site=True
        )
    for key, why in sorted(uncertainty.conflicting_site_keys(tree).items()):
        message = f"{why}, so parts of the ResourceManager see different values. Set it in {keys.SITE_FILE} alone."
        yield make_finding(tree, "conflicting-files", message, key=key, site=True)


def check_unlisted_resources(tree: YarnTree) -> Iterator[Finding]:
    given = {name for total in tree.spec.partitions().values() for name in total}
    lacks = "does not list" if tree.config.knows_resource_types else "is assumed not to list"
    for resource in sorted(given.difference(tree.parse_context.resource_names)):
        message = f"The nodes have {resource}, but {keys.RESOURCE_TYPES} {lacks} it, so it is left out."
        yield make_finding(tree, "unlisted-resource", message, key=keys.RESOURCE_TYPES, site=True)


def check_core_site_keys(tree: YarnTree) -> Iterator[Finding]:
    """Warns of keys that the queues need and that only core-site.xml sets, since a refresh does not read that file."""
    config = tree.config.at_start
    if not (in_core := set(config.from_core_site()) - config.site.shadowed.keys()):
        return
    for key in sorted(in_core - config.own.keys()):
        if key in config.variables or key.startswith(keys.PREFIX):
            message = (
                f"Only {keys.CORE_FILE} sets {key}. A start reads that file, but a refresh or a failover does not, "
                f"and then fails or goes on without it. Move it to {keys.SITE_FILE}."
            )
            yield make_finding(tree, "lost-on-refresh", message, key=key, site=True)


def check_live_queues(tree: YarnTree, code: str = "stale-reply") -> Iterator[Finding]:
    if lost := [live.path for live in tree.spec.live or () if live.dynamic and not tree.find(live.path)]:
        message = f"The saved reply has {format_list(lost, 1)}, which this configuration would not create."
        yield make_finding(tree, code, f"{message} Shares leave that out.")


def refresh_caveats(running: YarnTree, merged: YarnTree) -> Iterator[Finding]:
    """Yields what keeps queueconf from knowing the running tree, or what a refresh makes of it."""
    yield from check_duplicate_paths(running)
    yield from check_live_queues(running, "not-modelled")
    if (why := uncertainty.why_unsure(running, "")) and not uncertainty.why_unsure(merged, ""):
        yield make_finding(merged, "not-supplied", f"What runs now is not known in full, since {why}.")
    for key in uncertainty.unverifiable_site_changes(running.config.at_start, merged.config.at_start):
        message = f"It is not known whether this changes {key} on the cluster, and such a change may take a restart."
        yield make_finding(merged, "not-supplied", message, key=key, site=True)
    if running.assumed_resources.keys() != merged.assumed_resources.keys():
        message = f"The two configurations need different resource types. Bring {keys.RESOURCE_TYPES_FILE}."
        yield make_finding(merged, "not-supplied", message, key=keys.RESOURCE_TYPES, site=True)
    if running.is_legacy != merged.is_legacy:
        message = (
            "A refresh switches legacy queue mode only in part, so its shares may differ from these. Restart instead."
        )
        yield make_finding(merged, "not-modelled", message, key=keys.PREFIX + "legacy-queue-mode.enabled")


def check_duplicate_paths(running: YarnTree) -> Iterator[Finding]:
    """Warns if the snapshot has two queues with one path. A job that asks by a partial path can cause that."""
    seen = set()
    for live in running.spec.live or ():
        if live.dynamic and (live.path in seen or ((queue := running.find(live.path)) and not queue.dynamic)):
            message = (
                f"The saved reply has a dynamic {live.path} beside another queue with that path. "
                "Unless the reply is out of date, a refresh may be refused or lose queues; restart instead."
            )
            yield make_finding(running, "not-modelled", message, live.path)
        seen.add(live.path)
