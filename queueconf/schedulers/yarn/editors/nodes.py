"""Reads a cluster's nodes from a saved reply of /ws/v1/cluster/nodes, or from Docker's daemon.json."""

import re
from collections import Counter

from lxml import etree

from queueconf.core.protocols.editors.nodes import ImportedNodes
from queueconf.core.resources.amounts import MEMORY, VCORES
from queueconf.core.resources.generic import write_record
from queueconf.core.spec.model import NodeGroup
from queueconf.core.text import yamltext
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.text.words import format_count, format_list
from queueconf.core.text.yamltext import YamlValue
from queueconf.integrations.docker import DAEMON_KEY, read_daemon_resources
from queueconf.schedulers.yarn.hadoop_xml import xmlfile


class YarnNodes:
    """YARN's nodes editor, which turns an uploaded file into groups of identical nodes."""

    source = "/ws/v1/cluster/nodes"
    how_to_count = "YARN counts a resource only if yarn.resource-types lists it, under the same name."

    def read(self, file: InputFile) -> ImportedNodes:
        document = _load(file)
        try:
            if isinstance(document, dict) and "nodes" in document:
                return _read_reply(_items(document, "nodes", "node"))
            if isinstance(document, dict) and DAEMON_KEY in document:
                return read_daemon_resources(document[DAEMON_KEY])
        except InputError as error:
            raise InputError(str(error), file=file.name) from None
        cause = f"This is neither a reply of {self.source}, in JSON or XML, nor a daemon.json with {DAEMON_KEY}."
        raise InputError(cause, file=file.name)


def _read_reply(nodes: list[YamlValue]) -> ImportedNodes:
    left_out = Counter(state for node in nodes if (state := _text(node, "state")) != "RUNNING")
    if "" in left_out:
        raise InputError("A node of the reply has no state. Save the reply whole, as the ResourceManager gives it.")
    notes = []
    if left_out:
        states = ", ".join(f"{count:,} {state}" for state, count in sorted(left_out.items()))
        notes.append(f"Only RUNNING nodes count. Left out: {states}.")
    running = [node for node in nodes if _text(node, "state") == "RUNNING"]
    if unclear := [_text(node, "id") for node in running if len(_labels(node)) > 1]:
        notes.append(f"YARN allows a node one label. Left out, with several labels: {format_list(unclear)}.")
        running = [node for node in running if len(_labels(node)) <= 1]
    if not running:
        raise InputError(" ".join(["The reply has no running nodes that can be counted.", *notes]))
    if "DECOMMISSIONING" in left_out:
        notes.append("YARN still counts as much of a DECOMMISSIONING node as its containers use, until they finish.")
    units = {
        (_text(resource, "name"), _text(resource, "units")) for node in running for resource in _other_resources(node)
    }
    notes += [f"The amounts of {name} are in units of {unit}, as in the reply." for name, unit in sorted(units) if unit]
    alike = Counter(("".join(_labels(node)), _resources(node)) for node in running)
    groups = tuple(
        NodeGroup.from_input({"count": count, "label": label, "resources": resources})
        for (label, resources), count in sorted(alike.items(), key=lambda item: (item[0][0], -item[1], item[0][1]))
    )
    return ImportedNodes(
        groups, f"Read {format_count(len(running), 'node')} into {format_count(len(groups), 'group')}.", tuple(notes)
    )


def _labels(node: YamlValue) -> list[str]:
    return [label.strip() for label in _items(node, "nodeLabels") if isinstance(label, str)]


def _resources(node: YamlValue) -> str:
    def amount(holder: YamlValue, *path: str) -> int:
        if not re.fullmatch(r"-?[0-9]{1,15}", text := _text(holder, *path)):
            raise InputError(f"The node {_text(node, 'id')} has no whole number as its {' › '.join(path)}.")
        return int(text)

    amounts: Counter[str] = Counter()
    for part in _parts_of_total(node):
        amounts.update({MEMORY: amount(node, part, "memory"), VCORES: amount(node, part, "vCores")})
    for resource in _other_resources(node):
        amounts[_text(resource, "name")] += amount(resource, "value")
    if min(amounts.values()) < 0:
        raise InputError(f"The node {_text(node, 'id')} has less than nothing of a resource.")
    others = sorted(name for name, count in amounts.items() if count and name not in (MEMORY, VCORES))
    return write_record({name: amounts[name] for name in (MEMORY, VCORES, *others)})


def _parts_of_total(node: YamlValue) -> tuple[str, ...]:
    """Names the fields that add up to a node's total. Hadoop 3.1 reports only what is used and available.

    What is available is negative on a node that was shrunk while in use.
    """
    if _items(node, "availableResource") and not _items(node, "totalResource"):
        return ("usedResource", "availableResource")
    return ("totalResource",)


def _other_resources(node: YamlValue) -> list[YamlValue]:
    paths = [(part, "resourceInformations", "resourceInformation") for part in _parts_of_total(node)]
    return [
        resource
        for path in paths
        for resource in _items(node, *path)
        if _text(resource, "name") not in (MEMORY, VCORES)
    ]


def _items(holder: YamlValue, *path: str) -> list[YamlValue]:
    """Returns every value at the end of the path. XML and some JSON writers give a list of one as the item itself."""
    found = [holder]
    for name in path:
        values = [entry.get(name) for entry in found if isinstance(entry, dict)]
        found = [item for value in values if value for item in (value if isinstance(value, list) else [value])]
    return found


def _text(holder: YamlValue, *path: str) -> str:
    return next((item.strip() for item in _items(holder, *path) if isinstance(item, str)), "")


def _load(file: InputFile) -> YamlValue:
    if not xmlfile.is_xml(file):
        return yamltext.load(file)
    root = xmlfile.parse(file)
    etree.strip_tags(root, etree.Comment, etree.ProcessingInstruction)
    for node in root.iterfind("node[totalResource]"):
        etree.strip_elements(node, "usedResource", "availableResource")  # Most of the reply, and not needed.
    return _from_xml(root)


def _from_xml(*elements: etree._Element) -> YamlValue:
    """Converts XML elements to the shape that the JSON reply has."""
    entries: dict[str, list[YamlValue]] = {}
    for element in elements:
        value = _from_xml(*element.iterchildren(etree.Element)) if len(element) else element.text
        entries.setdefault(str(element.tag).rpartition("}")[2], []).append(value)
    return dict(entries)
