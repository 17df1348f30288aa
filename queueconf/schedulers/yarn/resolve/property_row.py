"""Defines Property, a row of the tables in properties.py and scheduler_wide.py, and the enums of its columns."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import TYPE_CHECKING

from queueconf.core.protocols.tree import Field
from queueconf.core.results.provenance import Resolved
from queueconf.schedulers.yarn.releases import EVERY_VERSION
from queueconf.schedulers.yarn.values.types import TEXT, ValueType

if TYPE_CHECKING:
    from queueconf.schedulers.yarn.resolve.queue import YarnQueue

RM_PACKAGE = "org.apache.hadoop.yarn.server.resourcemanager."


class QueueKind(StrEnum):
    """Hadoop's queue classes. A managed parent creates v1 leaves, and a plan queue holds reservations."""

    LEAF = "leaf"
    PARENT = "parent"
    MANAGED = "managed-parent"
    PLAN = "plan"


class QueueScope(StrEnum):
    """The queues that a property applies to."""

    ALL = "every queue"
    LEAVES = "leaves"
    PARENTS = "parents"
    STATIC = "static queues"
    MAY_CREATE = "static queues and dynamic parents"
    FAIR_LEAVES = "leaves with fair ordering"
    V1_PARENTS = "v1 parents"
    V2_PARENTS = "v2 parents"
    V2_CHILDREN = "dynamic v2 queues"
    PLANS = "plan queues"
    LEAVES_AND_PLANS = "leaves and plan queues"
    NONE = "no queue"


class LookupStep(StrEnum):
    """A place in which YARN looks for a property's value."""

    OWN = "own key"
    UNLABELLED = "the key without a label"
    PARENT = "the parent's value"
    GLOBAL = "scheduler-wide key"


@dataclass(frozen=True, eq=False)
class Property:
    """One configuration key or derived value: its type, its default, where it applies and how YARN looks it up."""

    name: str
    group: str
    help: str
    type: ValueType = TEXT
    # The default, as text that a file could hold.
    default: str | None = None
    root_default: str | None = None
    # Empty for a derived value, which has no key.
    lookup: tuple[LookupStep, ...] = (LookupStep.OWN,)
    on: QueueScope = QueueScope.ALL
    versions: tuple[str, ...] = EVERY_VERSION
    # Where text that does not parse stops a queue from being built, if that differs from `on`.
    parsed_on: QueueScope | None = None
    # The type of the scheduler-wide key, if YARN parses that differently from the queue's.
    global_type: ValueType | None = None
    # The values that mean no limit.
    unlimited: tuple[int, ...] = ()
    per_label: bool = False
    # Resolves the value where the lookup steps are not enough. It gets the queue, this row and the label or user.
    rule: Callable[["YarnQueue", "Property", str], Resolved] | None = None
    # For scheduler-wide rows: read by the ResourceManager itself, which never sees capacity-scheduler.xml.
    site_only: bool = False
    # For scheduler-wide rows: read by the scheduler, but only at start.
    start_only: bool = False

    @property
    def needs_restart(self) -> bool:
        return self.site_only or self.start_only

    @property
    def depends_on_shares(self) -> bool:
        """Whether a new dynamic queue elsewhere can change the value."""
        return not self.lookup or self.name == "maximum-applications"


@lru_cache(maxsize=4096)
def field_for(row: Property, name: str, label: str = "") -> Field:
    """Describes a row to the pages, under `name`, which includes any label or user."""
    group = f"Label {label}" if label else row.group
    if not row.lookup:
        return Field(name, group, row.help, editable=False, partition=label)
    return Field(name, group, row.help, row.type.hint, row.type.choices, row.type.unit, partition=label)
