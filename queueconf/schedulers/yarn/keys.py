"""Names Hadoop's flat keys, such as yarn.scheduler.capacity.root.a.capacity, and finds their place in a spec."""

from collections.abc import Container

from queueconf.core.resources.amounts import MEMORY, VCORES
from queueconf.core.spec.model import Address, QueueSpec, Section, Spec
from queueconf.schedulers.yarn import java

PREFIX = "yarn.scheduler.capacity."
HADOOP_1_PREFIX = "mapred.capacity-scheduler."
ROOT = "root"
ROOT_QUEUES = PREFIX + "root.queues"

# Names, and prefixes of names, of a queue's properties.
LABELS = "accessible-node-labels"
# Dynamic queues have two mechanisms. v1 (legacy auto-creation) makes only leaves; v2 (flexible) makes parents too.
V1 = "auto-create-child-queue."
V1_TEMPLATE = "leaf-queue-template"
FAIL_ON_EXCEEDING = V1 + "fail-on-exceeding-parent-capacity"
V2 = "auto-queue-creation-v2."
MAX_QUEUE_DEPTH = V2 + "maximum-queue-depth"
USER_WEIGHT = "user-settings.<user>.weight"
ACL_NAMES = SUBMIT_ACL, ADMINISTER_ACL = "acl_submit_applications", "acl_administer_queue"
ALLOCATION_PARTS = {"maximum-allocation-mb": MEMORY, "maximum-allocation-vcores": VCORES}
ALLOCATION_PART_FOR = {resource: name for name, resource in ALLOCATION_PARTS.items()}

# Full keys that hold placement rules, or choose which kinds are in use.
MAPPINGS = PREFIX + "queue-mappings"
JSON_RULES = PREFIX + "mapping-rule-json"
JSON_FILE = JSON_RULES + "-file"
RULE_CLASSES = "yarn.scheduler.queue-placement-rules"
APP_NAME_RULES = RULE_CLASSES + ".app-name"

# Keys of the site files. resolve/scheduler_wide.py says what each does.
ACL_ENABLE = "yarn.acl.enable"
AUTHORIZER = "yarn.authorization-provider"
RESOURCE_TYPES = "yarn.resource-types"
SCHEDULER_CLASS = "yarn.resourcemanager.scheduler.class"
MONITOR_ENABLE = "yarn.resourcemanager.scheduler.monitor.enable"
MONITOR_POLICIES = "yarn.resourcemanager.scheduler.monitor.policies"
INTRA_QUEUE_PREEMPTION = "yarn.resourcemanager.monitor.capacity.preemption.intra-queue-preemption.enabled"
TAG_PLACEMENT = "yarn.resourcemanager.application-tag-based-placement."
PREPROCESSOR = "yarn.resourcemanager.submission-preprocessor.enabled"
RESERVATIONS = "yarn.resourcemanager.reservation-system.enable"
AM_LABEL = "yarn.resourcemanager.node-labels.am.default-node-label-expression"
AM_MAY_BORROW = "yarn.resourcemanager.node-labels.am.allow-non-exclusive-allocation"
ENFORCED_LABELS = "yarn.node-labels.exclusive-enforced-partitions"

MAIN_FILE = "capacity-scheduler.xml"
SITE_FILE = "yarn-site.xml"
CORE_FILE = "core-site.xml"
RESOURCE_TYPES_FILE = "resource-types.xml"
# In the order that Hadoop first loads them.
SITE_FILES = (CORE_FILE, SITE_FILE, RESOURCE_TYPES_FILE)


def queue_key(path: str, name: str) -> str:
    return f"{PREFIX}{path}.{name}"


def key_for(name: str) -> str:
    """Returns the full key for the name of a scheduler-wide or site property."""
    return name if name.startswith("yarn.") else PREFIX + name


def resource_type_key(name: str, option: str) -> str:
    return f"{RESOURCE_TYPES}.{name}.{option}"


def with_label(label: str, name: str) -> str:
    """Returns a property's name for one node label. The default partition, "", uses the plain name."""
    return f"{LABELS}.{label}.{name}" if label else name


def key_of(address: Address) -> str:
    if address.section is Section.QUEUE:
        return queue_key(address.queue, address.name)
    return PREFIX + address.name if address.section is Section.SETTINGS else address.name


def locate_key(key: str, paths: Container[str]) -> tuple[Section, str, str]:
    """Returns the section, the queue and the name under which a spec holds a key.

    A key belongs to the deepest of `paths` that it starts with, so keys of unlisted queues and wildcards go to an
    ancestor.
    """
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


def site_address(key: str) -> Address:
    """Returns the address of a key in the site files, for one that YARN ignores in capacity-scheduler.xml."""
    return Address(section=Section.SITE, name=key)


def child_names(text: str) -> list[str]:
    return [java.trim(name) for name in java.tokens(text, ",")]


def is_ordinary_name(name: str) -> bool:
    """Whether a spec's tree can hold a queue of this name: it has no dot, comma, variable or outer space."""
    return child_names(name) == [name] and "." not in name and "${" not in name


def same_text(key: str, first: str | None, second: str | None) -> bool:
    """Whether two values of a key are equal.

    Spaces in a `queues` list do not count, since a spec does not keep them.
    """
    if first is None or second is None or not key.endswith(".queues"):
        return first == second
    return child_names(first) == child_names(second)


def native_values(spec: Spec) -> dict[str, str]:
    """Returns the keys of capacity-scheduler.xml, grouped by queue. Compose the spec first to get its presets' keys."""
    children = spec.children()
    values = spec.other | {PREFIX + name: text for name, text in spec.settings.items()}
    for path, queue in ({ROOT: QueueSpec()} | spec.queues).items():
        prefix = f"{PREFIX}{path}."
        if path in children:
            values[prefix + "queues"] = ",".join(children[path])
        for name, text in queue.set.items():
            values[prefix + name] = text
    return values
