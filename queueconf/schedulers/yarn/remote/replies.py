"""Parses the ResourceManager's replies. They are requested as XML, whose form is the same in every release."""

import io
import re
from collections.abc import Iterator

from lxml import etree

from queueconf.core.protocols.live import ClusterReading, DaemonStatus, QueueLoad, RunningQueue
from queueconf.core.spec.model import NodeGroup
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.text.words import format_count
from queueconf.schedulers.yarn.editors.nodes import YarnNodes
from queueconf.schedulers.yarn.files import daemon_files, scheduler_reply
from queueconf.schedulers.yarn.hadoop_xml import xmlfile
from queueconf.schedulers.yarn.remote import reported_values
from queueconf.schedulers.yarn.remote.reported_values import Element, read_amounts
from queueconf.schedulers.yarn.resolve import resourcemanagers

_UNREAD = ("users", "health", "amUsed", "amLimit", "userAmLimit", "reserved", "pending", "capacityVectorEntries")


def parse_reading(
    address: str, *, info: bytes, scheduler: bytes, conf: bytes | None, nodes: bytes | None
) -> ClusterReading:
    """Raises InputError for a reply that is not what its address should give."""
    root = _parse_scheduler_reply(scheduler)
    live_queues = scheduler_reply.read_live(InputFile(scheduler_reply.SOURCE, etree.tostring(root)))
    dynamic = {queue.path for queue in live_queues if queue.dynamic}
    keys, on_keys = (None, []) if conf is None else _parse_keys(conf)
    groups, on_nodes = _parse_nodes(nodes)
    return ClusterReading(
        address=address,
        release=xmlfile.parse(InputFile("/info", info)).findtext("resourceManagerVersion", ""),
        keys=keys,
        queues=tuple(_queues(root[0], "root", dynamic, with_values=keys is None)),
        nodes=groups,
        live=live_queues,
        notes=(*on_keys, *on_nodes),
    )


def parse_member(address: str, info: bytes) -> DaemonStatus:
    """Reads a ResourceManager's role from /info. One without HA calls itself active too."""
    root = xmlfile.parse(InputFile("/info", info))
    state, started = root.findtext("haState", ""), root.findtext("startedOn", "")
    if state not in ("ACTIVE", "STANDBY") or not re.fullmatch(r"[0-9]{1,18}", started):
        return DaemonStatus(address=address)
    return DaemonStatus(address=address, role="active" if state == "ACTIVE" else "standby", started=int(started))


def has_elector(info: bytes) -> bool:
    """Whether it is connected to ZooKeeper for leader election, which means HA with automatic failover."""
    return "CONNECTED" in xmlfile.parse(InputFile("/info", info)).findtext("haZooKeeperConnectionState", "").upper()


def deployment_keys(conf: bytes) -> dict[str, str]:
    """Keeps only those keys of /conf that say which ResourceManagers there are, and where they store the queues."""
    every = _properties(xmlfile.parse(InputFile("/conf", conf)))
    wanted = (resourcemanagers.HA_ENABLED, resourcemanagers.RM_IDS, resourcemanagers.STORE)
    return {key: every[key] for key in sorted(every) if key in wanted or resourcemanagers.ADDRESS_KEY.fullmatch(key)}


def _properties(root: Element) -> dict[str, str]:
    return {entry.findtext("name", ""): entry.findtext("value", "") for entry in root.iter("property")}


def _parse_scheduler_reply(data: bytes) -> Element:
    """Most of the reply repeats a few facts about each resource type, so it is thinned out while it is parsed."""
    events = etree.iterparse(
        io.BytesIO(data), tag=("resourceInformations", *_UNREAD), resolve_entities=False, remove_comments=True
    )
    try:
        for _, element in events:
            pairs = [
                f"{resource.findtext('name')}={resource.findtext('value')}"
                for resource in element.iter("resourceInformation")
            ]
            element.clear()
            element.text = ",".join(pairs) if element.tag == "resourceInformations" else None
    except etree.XMLSyntaxError as error:
        raise InputError(f"This is not well-formed XML: {error.msg}.", file=scheduler_reply.SOURCE) from None
    root = events.root
    if root is None or root.tag != "scheduler" or not len(root):
        raise InputError("This is not the reply of a ResourceManager.", file=scheduler_reply.SOURCE)
    return root


def _queues(element: Element, path: str, dynamic: set[str], *, with_values: bool) -> Iterator[RunningQueue]:
    """Yields the queue and then all below it, each subtree in order of name."""
    children = sorted(element.iterfind("queues/queue"), key=lambda child: child.findtext("queueName", ""))
    below = [
        list(_queues(child, f"{path}.{child.findtext('queueName')}", dynamic, with_values=with_values))
        for child in children
    ]
    loads = _loads(element)
    if path == "root":
        # The reply has no usage for root.
        for label, load in loads.items():
            parts = [subtree[0].loads[label].used for subtree in below if label in subtree[0].loads]
            used = {name: sum(part.get(name, 0) for part in parts) for part in parts for name in part}
            loads[label] = load.model_copy(update={"used": used})
    yield RunningQueue.from_input(
        {
            "path": path,
            "leaf": reported_values.is_leaf(element),
            "dynamic": path in dynamic,
            "state": element.findtext("state", ""),
            "applications": element.findtext("numApplications") or sum(subtree[0].applications for subtree in below),
            "loads": loads,
            "values": dict(reported_values.read_values(element)) if with_values and path not in dynamic else {},
        },
        file=f"{scheduler_reply.SOURCE}, {path}",
    )
    for subtree in below:
        yield from subtree


def _loads(element: Element) -> dict[str, QueueLoad]:
    used = {
        partition.findtext("partitionName", ""): read_amounts(partition.find("used"))
        for partition in element.iterfind("resources/resourceUsagesByPartition")
    }
    return {
        (label := partition.findtext("partitionName", "")): QueueLoad(
            used=used.get(label, {}),
            guaranteed=read_amounts(partition.find("effectiveMinResource")),
            maximum=read_amounts(partition.find("effectiveMaxResource")),
        )
        for partition in element.iterfind("capacities/queueCapacitiesByPartition")
    }


def _parse_keys(conf: bytes) -> tuple[dict[str, str], list[str]]:
    """Returns the store's keys without those that may be secret, and a note on those."""
    root = xmlfile.parse(InputFile("/scheduler-conf", conf))
    if root.tag != "configuration":
        raise InputError("This is not a configuration.", file="/scheduler-conf")
    every = _properties(root)
    secrets = daemon_files.secrets_among(every)
    keys = {key: every[key] for key in sorted(every.keys() - secrets)}
    note = f"Neither kept nor compared: {format_count(len(secrets), 'key')} that may be secret."
    return keys, [note] if secrets else []


def _parse_nodes(nodes: bytes | None) -> tuple[tuple[NodeGroup, ...], list[str]]:
    """Returns the node groups and notes. A failure is only a note, since no node has registered just after a start."""
    if nodes is None:
        return (), ["The ResourceManager failed to list its nodes."]
    try:
        found = YarnNodes().read(InputFile(YarnNodes.source, nodes))
    except InputError as error:
        return (), [f"The nodes were not read. {error.cause}"]
    return found.groups, list(found.notes)
