"""Reads a scheduler snapshot, a saved reply of /ws/v1/cluster/scheduler, for what no configuration file shows."""

import re
from collections.abc import Iterator, Mapping

from lxml import etree

from queueconf.core.spec.model import LiveQueue
from queueconf.core.text import yamltext
from queueconf.core.text.inputs import MAX_DEPTH, MAX_QUEUES, InputError, InputFile
from queueconf.schedulers.yarn.hadoop_xml import xmlfile

SOURCE = "/ws/v1/cluster/scheduler"
_STATES = ("RUNNING", "STOPPED", "DRAINING")


def read_live(file: InputFile) -> tuple[LiveQueue, ...]:
    """Returns the queues that are dynamic, are not running, or have applications."""
    root: yamltext.YamlValue = _from_xml(xmlfile.parse(file)) if xmlfile.is_xml(file) else yamltext.load(file)
    for wrapper in ("scheduler", "schedulerInfo"):
        root = root.get(wrapper, root) if isinstance(root, dict) else root
    if isinstance(root, dict) and ("rootQueue" in root or "qstate" in root):
        raise InputError("This ResourceManager does not run the Capacity Scheduler.", file=file.name)
    if not isinstance(root, dict) or root.get("queueName") != "root":
        raise InputError(
            f"This is not a reply of {SOURCE}. Save what the active ResourceManager answers there, as JSON or XML.",
            file=file.name,
        )
    found = tuple(_read_descendants(root, "root", file.name))
    if len(found) > MAX_QUEUES:
        raise InputError(f"The reply is past the limit of {MAX_QUEUES:,} queues.", file=file.name)
    return found


def validate_state(queue: LiveQueue, file: str = "") -> None:
    if queue.state and queue.state not in _STATES:
        raise InputError(
            f"The live state of {queue.path} is “{queue.state}”, not one of {', '.join(_STATES)}.", file=file
        )


def _from_xml(element: etree._Element) -> dict[str, yamltext.YamlValue]:
    """Converts the XML reply to the shape of the JSON one, as far as it is read here."""
    entry: dict[str, yamltext.YamlValue] = {}
    for child in element.iterchildren(etree.Element):
        name = etree.QName(child).localname
        if name == "queues":
            entry[name] = {"queue": [_from_xml(queue) for queue in child.iterchildren("{*}queue")]}
        else:
            entry[name] = _from_xml(child) if name == "schedulerInfo" else (child.text or "").strip()
    return entry


def _read_descendants(parent: dict[str, yamltext.YamlValue], parent_path: str, file: str) -> Iterator[LiveQueue]:
    if parent_path.count(".") >= MAX_DEPTH:
        raise InputError(f"The tree is past the limit of {MAX_DEPTH} levels.", file=file)
    children = parent.get("queues")
    for entry in as_list(children.get("queue") if isinstance(children, dict) else children):
        if not isinstance(entry, dict) or not isinstance(name := entry.get("queueName"), str):
            raise InputError(f"A queue under {parent_path} has no queueName.", file=file)
        path = f"{parent_path}.{name}"
        # Hadoop 3.3 has neither queueType nor creationMethod, so both are inferred.
        kind = entry.get("queueType")
        leaf = kind == "leaf" or not (kind == "parent" or "queues" in entry or _is_v1_parent(entry))
        dynamic = entry["creationMethod"] != "static" if "creationMethod" in entry else _is_v1_parent(parent)
        fields = {"path": path, "dynamic": dynamic, "leaf": leaf, "state": entry.get("state") or "RUNNING"}
        applications = (entry.get("numApplications") or 0) if leaf else 0
        queue = LiveQueue.from_input(
            fields | {"applications": applications, "held_back": _count_non_runnable(entry)}, file=f"{file}, {path}"
        )
        validate_state(queue, file)
        if dynamic or queue.state != "RUNNING" or queue.applications:
            yield queue
        yield from _read_descendants(entry, path, file)


def as_list(value: yamltext.YamlValue) -> list[yamltext.YamlValue]:
    """Some of Hadoop's JSON writers give a list of one as the item itself."""
    if isinstance(value, list):
        return value
    return [value] if value else []


def _is_v1_parent(entry: dict[str, yamltext.YamlValue]) -> bool:
    return entry.get("autoCreateChildQueueEnabled") == "true" and "numActiveApplications" not in entry


def _count_non_runnable(entry: Mapping[str, object]) -> int:
    """Counts the applications that max-parallel-apps holds back, which the reply has only in its total."""
    counts = [str(entry.get(name)) for name in ("numApplications", "numActiveApplications", "numPendingApplications")]
    if not all(re.fullmatch(r"[0-9]{1,9}", count) for count in counts):
        return 0
    total, active, pending = map(int, counts)
    return max(0, total - active - pending)
