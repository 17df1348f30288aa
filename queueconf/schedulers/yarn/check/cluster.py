"""Checks the settings that belong to no queue: scheduler-wide values, resource types and node sorting."""

import re
from collections.abc import Iterator

from queueconf.core.results.findings import Finding
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.check.codes import make_finding
from queueconf.schedulers.yarn.check.parsing import check_parses
from queueconf.schedulers.yarn.resolve.property_row import RM_PACKAGE, Property, QueueScope
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.resource_types import BUILT_IN, VALID_NAME
from queueconf.schedulers.yarn.resolve.rules import split_mapping
from queueconf.schedulers.yarn.resolve.scheduler_wide import SCHEDULER_WIDE
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.values import types

SORTING = "multi-node-sorting.policy"
_SORTING_CLASS = RM_PACKAGE + "scheduler.placement.ResourceUsageMultiNodeLookupPolicy"
_SORTING_TYPE = types.class_choice("a node sorting policy", {_SORTING_CLASS: _SORTING_CLASS})
_APPLICATION_LIMITS = ("maximum-applications", "global-queue-max-application")
# The ResourceManager reads these from yarn-site.xml alone, and the scheduler again with its own file on top.
_READ_BY_BOTH = (
    "yarn.cluster.max-application-priority",
    *(f"yarn.scheduler.{end}-allocation-{unit}" for end in ("minimum", "maximum") for unit in ("mb", "vcores")),
)


def check_scheduler_wide_values(tree: YarnTree) -> Iterator[Finding]:
    for row in SCHEDULER_WIDE.values():
        key = keys.key_for(row.name)
        if key in tree.config.raw and tree.spec.version in row.versions:
            found: list[Finding] = []
            if row.site_only or (key in _READ_BY_BOTH and not (tree.running and "priority" in key)):
                found += check_parses(tree, key, row.type, site=True)
            if not row.site_only or key in _READ_BY_BOTH:
                found += check_parses(tree, key, row.type)
            if found and _is_read(tree, row):
                yield from found
    for name in tree.parse_context.resource_names:
        for end in ("minimum", "maximum"):
            yield from check_parses(tree, keys.resource_type_key(name, f"{end}-allocation"), types.LONG)


def check_defaults_for_new_queue(queue: YarnQueue) -> Iterator[Finding]:
    """Checks the scheduler-wide keys that a new dynamic queue reads. A start skips those that no listed queue reads."""
    tree = queue.tree
    if not queue.sees_template_only:
        for row in SCHEDULER_WIDE.values():
            if row.parsed_on and tree.spec.version in row.versions and queue.is_in_scope(row.parsed_on):
                yield from check_parses(tree, keys.key_for(row.name), row.type)


def _is_read(tree: YarnTree, row: Property) -> bool:
    """Whether this start or refresh parses the scheduler-wide key at all."""
    if tree.running and row.needs_restart and row.name not in _READ_BY_BOTH:
        return False
    if row.name == "max-parallel-apps" and tree.release.reads_parallel_limit_lazily:
        # The only scheduler-wide key that YARN skips for a queue with its own.
        return not all(queue.has_own(row.name) for queue in tree.walk())
    if row.name in _APPLICATION_LIMITS and not tree.release.reads_application_limits_always:
        is_overridden = row.name == "maximum-applications" and tree.get("global-queue-max-application") > 0
        return not is_overridden and any(
            queue.is_leaf and not queue.has_own("maximum-applications") for queue in tree.walk()
        )
    return row.parsed_on is None or (
        row.parsed_on is not QueueScope.NONE and any(queue.is_in_scope(row.parsed_on) for queue in tree.walk())
    )


def check_resource_types(tree: YarnTree) -> Iterator[Finding]:
    names = tree.get(keys.RESOURCE_TYPES)
    for message, key in _resource_type_faults(tree):
        yield make_finding(tree, "resource-types", message, key=key, site=True)
    if names and tree.get("resource-calculator").endswith(".DefaultResourceCalculator"):
        message = f"The default calculator counts only memory. With {', '.join(names)}, use DominantResourceCalculator."
        yield make_finding(tree, "resource-types", message, key=keys.PREFIX + "resource-calculator")


def _resource_type_faults(tree: YarnTree) -> Iterator[tuple[str, str]]:
    written = [java.trim(entry) for entry in tree.text(keys.RESOURCE_TYPES).split(",")]
    for name in tree.get(keys.RESOURCE_TYPES) or ():
        if name in BUILT_IN or not VALID_NAME.fullmatch(name):
            yield f"{types.quoted(name)} cannot be the name of a further resource type.", keys.RESOURCE_TYPES
        if written.count(name) > 1:
            yield f"{name} is listed twice.", keys.RESOURCE_TYPES
        unit_key, type_key = keys.resource_type_key(name, "units"), keys.resource_type_key(name, "type")
        if (unit := tree.text(unit_key)) not in types.UNITS:
            yield f"{types.quoted(unit)} is not a unit. YARN has {', '.join(filter(None, types.UNITS))}.", unit_key
        elif unit and name in types.RESOURCE_ALIASES.values():
            yield f"YARN counts {name} in devices, and allows it no unit.", unit_key
        if (kind := tree.text(type_key)) not in ("", "COUNTABLE"):
            yield f"The only type of resource is COUNTABLE, in capitals, not {types.quoted(kind)}.", type_key


def check_label_keys(tree: YarnTree) -> Iterator[Finding]:
    for key in tree.config.index.label_keys:
        path, _, rest = key.removeprefix(keys.PREFIX).partition(keys.LABELS + ".")
        if path and "." in rest:
            continue
        if tree.release.indexes_labels or tree.find(path.removesuffix(".").removesuffix("." + keys.V1_TEMPLATE)):
            message = f"A key with {keys.LABELS} needs a queue before it, and a label and a property after it."
            yield make_finding(tree, "bad-label-key", message, keys.address_of(key, tree.spec).queue, key)


def check_workflow_priorities(tree: YarnTree) -> Iterator[Finding]:
    for entry in tree.get("workflow-priority-mappings") or ():
        fields = split_mapping(entry)
        if len(fields) != 3 or java.parse_integer(fields[2]) is None:
            message = f"{types.quoted(entry)} is not workflow:queue:priority, with a whole number last."
            yield make_finding(tree, "bad-value", message, key=keys.key_for("workflow-priority-mappings"))


def check_sorting_policies(tree: YarnTree) -> Iterator[Finding]:
    for name in tree.get(SORTING + ".names") or ():
        if name != "default" or keys.key_for(f"{SORTING}.default.class") in tree.config.raw:
            yield from _check_sorting_class(tree, name, "", keys.key_for(SORTING + ".names"))
        interval = keys.key_for(f"{SORTING}.{name}.sorting-interval.ms")
        yield from check_parses(tree, interval, types.LONG)
        if re.fullmatch(r"-0*[1-9]\d*", java.trim(tree.text(interval))):
            yield make_finding(tree, "bad-value", "A sorting interval cannot be negative.", key=interval)


def check_queue_sorting_policy(queue: YarnQueue) -> Iterator[Finding]:
    own = queue.own_key_in_force(SORTING)
    key = own.key if own else keys.key_for(SORTING)
    if key in queue.tree.config.raw and (name := queue.get(SORTING)) is not None:
        yield from _check_sorting_class(queue.tree, name, queue.path if own else "", key)


def _check_sorting_class(tree: YarnTree, name: str, queue: str, named_by: str) -> Iterator[Finding]:
    key = keys.key_for(f"{SORTING}.{name}.class")
    if not tree.text(key):
        yield make_finding(
            tree, "unknown-policy", f"The policy {types.quoted(name)} needs the key {key}.", queue, named_by
        )
    yield from check_parses(tree, key, _SORTING_TYPE)
