"""Defines the usage snapshot: who held which resources at one moment. It is stored in the spec, and never exported."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field

from queueconf.core.spec.document import Document
from queueconf.core.text.inputs import MAX_QUEUES

MAX_HOLDINGS = 200_000

# By resource, in the scheduler's own names and units.
Amounts = dict[Annotated[str, Field(min_length=1)], Annotated[Decimal, Field(ge=0, max_digits=24, decimal_places=3)]]


class Holding(Document):
    """Resources on one host. A reservation is listed whole, and again for the parts that are used or on offer."""

    state: Literal["reserved", "used", "offered"]
    # "" where the scheduler's reply does not name the host.
    host: str = ""
    # The queue that uses the resources, or has been offered them.
    queue: str = ""
    reserved_for: str = ""
    amounts: Amounts


class ReportedQueue(Document):
    """The totals that the scheduler itself reported for one queue."""

    path: str
    # By the scheduler's name for each total. Each covers the queue's subtree.
    totals: dict[str, Amounts] = {}
    # How many frameworks, or the like, are attached to the queue itself.
    clients: int | None = Field(default=None, ge=0)


class Usage(Document):
    """A snapshot of a cluster's capacity, and of what each queue held."""

    # The names of the scheduler's replies that it was read from.
    sources: tuple[str, ...] = ()
    hosts: int = Field(default=0, ge=0)
    # None, here and for the holdings, where no reply lists the hosts.
    capacity: Amounts | None = None
    holdings: tuple[Holding, ...] | None = Field(default=None, max_length=MAX_HOLDINGS)
    # False where the reply does not say which of the used resources are reserved ones.
    tells_reserved_use: bool = True
    # A host lists a shared volume once, however many clients it counts against.
    has_shared_volumes: bool = False
    reported: tuple[ReportedQueue, ...] = Field(default=(), max_length=MAX_QUEUES, fail_fast=True)

    def paths(self) -> set[str]:
        held = {path for holding in self.holdings or () for path in (holding.queue, holding.reserved_for) if path}
        return held | {queue.path for queue in self.reported}
