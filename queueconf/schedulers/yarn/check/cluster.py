"""Refusals that concern the scheduler as a whole."""

import re
from collections.abc import Iterator

from queueconf.core.findings import Finding
from queueconf.core.resources import MEMORY, VCORES
from queueconf.core.spec import Section
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.check.codes import finding
from queueconf.schedulers.yarn.check.parsing import unparsable
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.rules import fields_of
from queueconf.schedulers.yarn.resolve.scheduler_wide import SCHEDULER_WIDE
from queueconf.schedulers.yarn.resolve.settings import key_for
from queueconf.schedulers.yarn.resolve.table import RM, On, Property
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.values import types

SORTING = "multi-node-sorting.policy"
_SORTING_CLASS = RM + "scheduler.placement.ResourceUsageMultiNodeLookupPolicy"
_SORTING_TYPE = types.plug_in("a node sorting policy", {_SORTING_CLASS: _SORTING_CLASS})
# The ResourceManager reads these from yarn-site.xml alone, and the scheduler again with its own file on top.
_READ_BY_BOTH = (
    "yarn.cluster.max-application-priority",
    *(f"yarn.scheduler.{end}-allocation-{unit}" for end in ("minimum", "maximum") for unit in ("mb", "vcores")),
)
_RESOURCE_NAME = re.compile(r"([a-z0-9]([a-z0-9.-]*[a-z0-9])?/)?[a-z][\w.-]*", re.I | re.A)


def scheduler_wide_values(tree: YarnTree) -> Iterator[Finding]:
    for row in SCHEDULER_WIDE.values():
        key = key_for(row.name)
        if key in tree.config.raw and tree.spec.version in row.versions and _is_read(tree, row):
            if row.site_only or (key in _READ_BY_BOTH and not (tree.running and "priority" in key)):
                yield from unparsable(tree, "", key, row.type, tree.reading, site=True)
            if not row.site_only or key in _READ_BY_BOTH:
                yield from unparsable(tree, "", key, row.type, tree.reading)
    for name in tree.reading.resource_names:
        for end in ("minimum", "maximum"):
            yield from unparsable(tree, "", f"yarn.resource-types.{name}.{end}-allocation", types.LONG, tree.reading)


def read_for_new_queue(queue: YarnQueue) -> Iterator[Finding]:
    """A key that only some kinds of queue read passes a start without them, and fails once one is created."""
    tree = queue.tree
    for row in () if queue.sees_template_only else SCHEDULER_WIDE.values():
        if row.parsed_on and tree.spec.version in row.versions and queue.is_one_of(row.parsed_on):
            yield from unparsable(tree, "", key_for(row.name), row.type, tree.reading)


def _is_read(tree: YarnTree, row: Property) -> bool:
    if tree.running and row.needs_restart and row.name not in _READ_BY_BOTH:
        return False
    if row.name == "max-parallel-apps" and tree.release.reads_parallel_limit_lazily:
        # The only scheduler-wide key that YARN skips for a queue with its own.
        return not all(queue.has_own(row.name) for queue in tree.walk())
    return row.parsed_on is None or (
        row.parsed_on is not On.NONE and any(q.is_one_of(row.parsed_on) for q in tree.walk())
    )


def allocation_range(tree: YarnTree) -> Iterator[Finding]:
    for unit in ("mb", "vcores"):
        name = f"yarn.scheduler.minimum-allocation-{unit}"
        least = tree.settings.as_scheduler_sees(name).value
        most = tree.get(f"yarn.scheduler.maximum-allocation-{unit}")
        if not 0 < least <= most:
            key = name if name in tree.config.raw else name.replace("minimum", "maximum")
            message = f"The minimum allocation, {least} {unit}, must be above 0 and at most the maximum, {most}."
            yield finding(tree, "allocation-range", message, key=key)


def resource_types(tree: YarnTree) -> Iterator[Finding]:
    key = "yarn.resource-types"
    names = tree.get(key) or ()
    for name in names:
        if name in ("memory", MEMORY, VCORES) or not _RESOURCE_NAME.fullmatch(name):
            message = f"{types.quoted(name)} cannot be the name of a further resource type."
            yield finding(tree, "resource-types", message, key=key, site=True)
    if names and tree.get("resource-calculator").endswith(".DefaultResourceCalculator"):
        message = f"The default calculator counts only memory. With {', '.join(names)}, use DominantResourceCalculator."
        yield finding(tree, "resource-types", message, key=keys.PREFIX + "resource-calculator")


def label_keys(tree: YarnTree) -> Iterator[Finding]:
    for key in tree.config.label_keys:
        path, _, rest = key.removeprefix(keys.PREFIX).partition(keys.LABELS + ".")
        is_seen = tree.release.indexes_labels or tree.find(path.removesuffix(".").removesuffix("." + keys.V1_TEMPLATE))
        if is_seen and (not path or "." not in rest):
            message = f"A key with {keys.LABELS} needs a queue before it, and a label and a property after it."
            address = keys.address_of(key, tree.spec)
            yield finding(tree, "bad-label-key", message, address.queue * (address.section is Section.QUEUE), key)


def workflow_priorities(tree: YarnTree) -> Iterator[Finding]:
    for entry in tree.get("workflow-priority-mappings") or ():
        fields = fields_of(entry)
        if len(fields) != 3 or java.parse_whole(fields[2]) is None:
            message = f"{types.quoted(entry)} is not workflow:queue:priority, with a whole number last."
            yield finding(tree, "bad-value", message, key=key_for("workflow-priority-mappings"))


def sorting_policies(tree: YarnTree) -> Iterator[Finding]:
    for name in tree.get(SORTING + ".names") or ():
        if name != "default" or key_for(f"{SORTING}.default.class") in tree.config.raw:
            yield from _sorting_class(tree, name, "", key_for(SORTING + ".names"))
        interval = key_for(f"{SORTING}.{name}.sorting-interval.ms")
        yield from unparsable(tree, "", interval, types.LONG, tree.reading)
        if re.fullmatch(r"-0*[1-9]\d*", java.trim(tree.text(interval))):
            yield finding(tree, "bad-value", "A sorting interval cannot be negative.", key=interval)


def queue_sorting_policy(queue: YarnQueue) -> Iterator[Finding]:
    place = queue.place_in_force(SORTING)
    key = place.key if place else key_for(SORTING)
    if key in queue.tree.config.raw and (name := queue.get(SORTING)) is not None:
        yield from _sorting_class(queue.tree, name, queue.path if place else "", key)


def _sorting_class(tree: YarnTree, name: str, queue: str, named_by: str) -> Iterator[Finding]:
    key = key_for(f"{SORTING}.{name}.class")
    if not tree.text(key):
        yield finding(tree, "unknown-policy", f"The policy {types.quoted(name)} needs the key {key}.", queue, named_by)
    yield from unparsable(tree, "", key, _SORTING_TYPE, tree.reading)
