"""The usage snapshot: who held which resources at one moment. It is stored in the spec, and never exported."""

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
    # "" where the reply does not say.
    host: str = ""
    # Who uses them or has the offer.
    queue: str = ""
    reserved_for: str = ""
    amounts: Amounts


class ReportedQueue(Document):
    """What the scheduler itself said of a queue."""

    path: str
    # By the name of the figure. Each covers the queue's subtree.
    totals: dict[str, Amounts] = {}
    # How many frameworks, or the like, are attached to the queue itself.
    clients: int | None = Field(default=None, ge=0)


class Usage(Document):
    # The replies that it was read from, in the scheduler's words.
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
        """The queues that it names."""
        held = {path for each in self.holdings or () for path in (each.queue, each.reserved_for) if path}
        return held | {each.path for each in self.reported}
