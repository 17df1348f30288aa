"""Hadoop's flat keys, and where each belongs in a spec."""

from collections.abc import Container

from queueconf.core.spec.model import Address, QueueSpec, Section, Spec
from queueconf.schedulers.yarn import java

PREFIX = "yarn.scheduler.capacity."
HADOOP_1_PREFIX = "mapred.capacity-scheduler."
AUTHORIZER = "yarn.authorization-provider"
RESOURCE_TYPES = "yarn.resource-types"
ROOT = "root"
LABELS = "accessible-node-labels"
V1 = "auto-create-child-queue."
V1_TEMPLATE = "leaf-queue-template"
V2 = "auto-queue-creation-v2."

MAIN_FILE = "capacity-scheduler.xml"
SITE_FILE = "yarn-site.xml"
CORE_FILE = "core-site.xml"
RESOURCE_TYPES_FILE = "resource-types.xml"
# In the order that Hadoop first loads them.
SITE_FILES = (CORE_FILE, SITE_FILE, RESOURCE_TYPES_FILE)


def queue_key(path: str, name: str) -> str:
    return f"{PREFIX}{path}.{name}"


def with_label(label: str, name: str) -> str:
    return f"{LABELS}.{label}.{name}" if label else name


def key_of(address: Address) -> str:
    if address.section is Section.QUEUE:
        return queue_key(address.queue, address.name)
    return PREFIX + address.name if address.section is Section.SETTINGS else address.name


def locate_key(key: str, paths: Container[str]) -> tuple[Section, str, str]:
    """A key belongs to the deepest listed queue that it starts with, so strays and wildcards go to an ancestor."""
    if not key.startswith(PREFIX):
        return Section.OTHER, "", key
    path = rest = key.removeprefix(PREFIX)
    while path := path.rpartition(".")[0]:
        if path in paths or path == ROOT:
            return Section.QUEUE, path, rest[len(path) + 1 :]
    return Section.SETTINGS, "", rest


def address_of(key: str, spec: Spec) -> Address:
    section, queue, name = locate_key(key, spec.queues)
    return Address(section=section, queue=queue, name=name)


def child_names(text: str) -> list[str]:
    return [java.trim(name) for name in java.tokens(text, ",")]


def same_text(key: str, first: str | None, second: str | None) -> bool:
    """A spec holds children as a list, and so does not keep the spaces between their names."""
    if first is None or second is None or not key.endswith(".queues"):
        return first == second
    return child_names(first) == child_names(second)


def native_values(spec: Spec) -> dict[str, str]:
    """The keys of capacity-scheduler.xml, each queue's together. Only a composed spec has its presets' keys."""
    children = spec.children()
    values = spec.other | {PREFIX + name: text for name, text in spec.settings.items()}
    for path, queue in ({ROOT: QueueSpec()} | spec.queues).items():
        prefix = f"{PREFIX}{path}."
        if path in children:
            values[prefix + "queues"] = ",".join(children[path])
        for name, text in queue.set.items():
            values[prefix + name] = text
    return values
