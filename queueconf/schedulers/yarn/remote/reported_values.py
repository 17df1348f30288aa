"""Reads the resolved values that /scheduler shows for a queue, and spells them as their keys would."""

import re
from collections.abc import Iterator, Mapping

from lxml import etree

from queueconf.core.resources.amounts import MEMORY, VCORES
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.values.acl import Acl

Element = etree._Element

# Compared in place of a maximum capacity that YARN has overwritten with a figure of its own. No key sets it.
MAXIMUM_RESOURCES = "maximum-resources"
_PLAIN = {
    "max-parallel-apps": "maxParallelApps",
    "priority": "queuePriority",
    "ordering-policy": "orderingPolicyInfo",
    "minimum-user-limit-percent": "userLimit",
    "user-limit-factor": "userLimitFactor",
    "maximum-am-resource-percent": "configuredMaxAMResourceLimit",
    "maximum-application-lifetime": "maxApplicationLifetime",
    "default-application-lifetime": "defaultApplicationLifetime",
    "default-application-priority": "defaultPriority",
    "disable_preemption": "preemptionDisabled",
    "intra-queue-preemption.disable_preemption": "intraQueuePreemptionDisabled",
    "maximum-applications": "maxApplications",
}
_ACLS = {"SUBMIT_APP": "acl_submit_applications", "ADMINISTER_QUEUE": "acl_administer_queue"}
TEMPLATES = {
    "template": "autoQueueTemplateProperties",
    "leaf-template": "autoQueueLeafTemplateProperties",
    "parent-template": "autoQueueParentTemplateProperties",
}


def is_leaf(queue: Element) -> bool:
    return queue.find("numActiveApplications") is not None


def read_amounts(resource: Element | None) -> dict[str, int]:
    if resource is None:
        return {}
    texts = dict(re.findall(r"([^,=]+)=([^,]*)", resource.findtext("resourceInformations", "")))
    texts |= {MEMORY: resource.findtext("memory", ""), VCORES: resource.findtext("vCores", "")}
    return {name: int(text) for name, text in texts.items() if re.fullmatch(r"-?[1-9][0-9]{0,18}", text)}


def format_number(amount: float) -> str:
    """Keeps six digits, since a percentage went through a 32-bit float and 30 comes back as 30.000002."""
    return f"{amount:.0f}" if amount.is_integer() else f"{amount:.6g}"


def format_brackets(amounts: Mapping[str, object]) -> str:
    names = sorted(amounts, key=lambda name: (name != MEMORY, name != VCORES, name))
    return "[" + ",".join(f"{'memory' if name == MEMORY else name}={amounts[name]}" for name in names) + "]"


def format_allocation(amounts: Mapping[str, int]) -> str:
    return f"{MEMORY}={amounts.get(MEMORY, 0)},{VCORES}={amounts.get(VCORES, 0)}"


def format_vector(entries: Mapping[str, tuple[float, str]]) -> str:
    """Formats a capacity from each resource's amount and suffix, as one figure if they are all alike."""
    if len(distinct := set(entries.values())) == 1:
        amount, suffix = distinct.pop()
        if suffix:
            return format_number(amount) + suffix.removesuffix("%")
    given = {name: format_number(amount) + suffix for name, (amount, suffix) in entries.items() if amount or suffix}
    return format_brackets(given) if given else "0"


def read_values(queue: Element) -> Iterator[tuple[str, str]]:
    """Yields each property's name and value, before those that are derived from it."""
    if (state := queue.findtext("state")) is not None:
        yield "state", "RUNNING" if state == "RUNNING" else "STOPPED"
        yield keys.LABELS, ",".join(sorted(element.text or "" for element in queue.iterfind("nodeLabels"))) or " "
        # Hadoop 3.3, which has no queueType, shows this of leaves only.
        if is_leaf(queue) or queue.find("queueType") is not None:
            yield "default-node-label-expression", queue.findtext("defaultNodeLabelExpression") or " "
        for partition in queue.iterfind("capacities/queueCapacitiesByPartition"):
            yield from _capacities(partition)
    if creation := queue.findtext("autoCreationEligibility"):
        yield keys.V1 + "enabled", str(creation == "legacy").lower()
        yield keys.V2 + "enabled", str(creation == "flexible").lower()
    if creation == "flexible":
        for name, tag in TEMPLATES.items():
            for element in queue.iterfind(f"{tag}/property"):
                yield f"{keys.V2}{name}.{element.findtext('name')}", element.findtext("value", "")
    for element in queue.iterfind("queueAcls/queueAcl"):
        if name := _ACLS.get(element.findtext("accessType", ""), ""):
            yield name, Acl.parse(element.findtext("accessControlList", "")).plain()
    if (largest := queue.find("maximumAllocation")) is not None:
        yield "maximum-allocation", format_allocation(read_amounts(largest))
    for name, tag in _PLAIN.items():
        if (text := queue.findtext(tag)) is not None:
            yield name, _tidy_number(text)


def _capacities(partition: Element) -> Iterator[tuple[str, str]]:
    label = partition.findtext("partitionName", "")
    written = partition.findtext("queueCapacityVectorInfo/configuredCapacityVector")
    if written is None:
        capacity = _amounts_or_percent(partition, "configuredMinResource", "capacity")
    else:
        entries = re.findall(r"([^\[,=]+)=([0-9]+\.[0-9]+(?:E-?[0-9]+)?)([%w]?)", written)
        capacity = format_vector({name: (float(amount), suffix) for name, amount, suffix in entries})
    yield keys.with_label(label, "capacity"), capacity
    yield (
        keys.with_label(label, "maximum-capacity"),
        _amounts_or_percent(partition, "configuredMaxResource", "maxCapacity"),
    )
    yield keys.with_label(label, MAXIMUM_RESOURCES), f"{partition.findtext('effectiveMaxResource/memory')} MiB"


def _amounts_or_percent(partition: Element, amounts_tag: str, percent_tag: str) -> str:
    amounts = read_amounts(partition.find(amounts_tag))
    return format_brackets(amounts) if MEMORY in amounts else _tidy_number(partition.findtext(percent_tag, ""))


def _tidy_number(text: str) -> str:
    return format_number(float(text)) if re.fullmatch(r"-?[0-9]+\.[0-9]+(E-?[0-9]+)?", text) else text
