"""Reading a cluster's nodes from a saved reply of /ws/v1/cluster/nodes."""

import re
from collections import Counter

from lxml import etree

from queueconf.core import yamltext
from queueconf.core.docker import DAEMON_KEY, read_daemon_resources
from queueconf.core.editors.nodes import NodesRead
from queueconf.core.generic_resources import write_record
from queueconf.core.inputs import InputError, InputFile
from queueconf.core.resources import MEMORY, VCORES
from queueconf.core.spec import Node, NodeGroup
from queueconf.core.words import counted
from queueconf.schedulers.yarn.files import xmlfile

_DRAINING = "YARN still counts as much of a DECOMMISSIONING node as its containers use, until they finish."


class YarnNodes:
    source = "/ws/v1/cluster/nodes"
    how_to_count = "YARN counts a resource only if yarn.resource-types lists it, under the same name."

    def read(self, file: InputFile) -> NodesRead:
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


def _read_reply(nodes: list[Node]) -> NodesRead:
    left_out = Counter(state for node in nodes if (state := _text(node, "state")) != "RUNNING")
    if "" in left_out:
        raise InputError("A node of the reply has no state. Save the reply whole, as the ResourceManager gives it.")
    notes = []
    if left_out:
        states = ", ".join(f"{count:,} {state}" for state, count in sorted(left_out.items()))
        notes.append(f"Only RUNNING nodes count. Left out: {states}.")
    running = [node for node in nodes if _text(node, "state") == "RUNNING"]
    if not running:
        raise InputError(" ".join(["The reply has no running nodes.", *notes]))
    if "DECOMMISSIONING" in left_out:
        notes.append(_DRAINING)
    units = {(_text(each, "name"), _text(each, "units")) for node in running for each in _other_resources(node)}
    notes += [f"The amounts of {name} are in units of {unit}, as in the reply." for name, unit in sorted(units) if unit]
    alike = Counter((_label(node), _resources(node)) for node in running)
    groups = tuple(
        NodeGroup.checked({"count": count, "label": label, "resources": resources})
        for (label, resources), count in sorted(alike.items(), key=lambda item: (item[0][0], -item[1], item[0][1]))
    )
    return NodesRead(
        groups, f"Read {counted(len(running), 'node')} into {counted(len(groups), 'group')}.", tuple(notes)
    )


def _label(node: Node) -> str:
    labels = [each.strip() for each in _items(node, "nodeLabels") if isinstance(each, str)]
    if len(labels) > 1:
        raise InputError(f"The node {_text(node, 'id')} has several labels, and YARN allows one.")
    return "".join(labels)


def _resources(node: Node) -> str:
    def amount(holder: Node, *path: str) -> int:
        if not re.fullmatch(r"[0-9]{1,15}", text := _text(holder, *path)):
            raise InputError(f"The node {_text(node, 'id')} has no whole number as its {' › '.join(path)}.")
        return int(text)

    amounts = {MEMORY: amount(node, "totalResource", "memory"), VCORES: amount(node, "totalResource", "vCores")}
    others = {_text(each, "name"): amount(each, "value") for each in _other_resources(node)}
    return write_record(amounts | {name: others[name] for name in sorted(others) if others[name]})


def _other_resources(node: Node) -> list[Node]:
    listed = _items(node, "totalResource", "resourceInformations", "resourceInformation")
    return [each for each in listed if _text(each, "name") not in (MEMORY, VCORES)]


def _items(holder: Node, *path: str) -> list[Node]:
    """All that lies at the end of the path. XML, and some JSON writers, give a list of one as the item itself."""
    found = [holder]
    for name in path:
        values = [each.get(name) for each in found if isinstance(each, dict)]
        found = [item for value in values if value for item in (value if isinstance(value, list) else [value])]
    return found


def _text(holder: Node, *path: str) -> str:
    return next((each.strip() for each in _items(holder, *path) if isinstance(each, str)), "")


def _load(file: InputFile) -> Node:
    if not xmlfile.is_xml(file):
        return yamltext.load(file)
    root = xmlfile.parse(file)
    etree.strip_tags(root, etree.Comment, etree.ProcessingInstruction)
    etree.strip_elements(root, "usedResource", "availableResource")  # Most of the reply, and not needed.
    return _from_xml(root)


def _from_xml(*elements: etree._Element) -> Node:
    """The shape of the JSON form."""
    entries: dict[str, list[Node]] = {}
    for element in elements:
        value = _from_xml(*element.iterchildren(etree.Element)) if len(element) else element.text
        entries.setdefault(str(element.tag).rpartition("}")[2], []).append(value)
    return dict(entries)
