"""A running cluster: how to reach it, what it answered, and how that differs from a spec. Nothing here does any I/O."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

from queueconf.core.changes.reimport import ReimportedSpec
from queueconf.core.results.rollout import StepKind
from queueconf.core.spec.document import Document
from queueconf.core.spec.model import LiveQueue, NodeGroup, Spec


class ClusterError(Exception):
    """The message is written for an admin of the cluster."""


class ClusterUnreachable(ClusterError):
    """It may pass by itself, as a failover does. A request that was under way may have taken effect."""


class RequestDeclined(ClusterError):
    """Asking again will not help, and the request changed nothing."""


class Authentication(StrEnum):
    """A way for queueconf to sign in to a cluster."""

    NONE = "none"
    # The request names a user, and the daemon believes it.
    SIMPLE = "simple"
    KERBEROS = "kerberos"
    BASIC = "basic"


@dataclass(frozen=True)
class Endpoint:
    # Each is a scheme, a host, and perhaps a port and a path. Whichever of them is active answers.
    addresses: tuple[str, ...]
    # Who to claim to be. With Kerberos the process's own ticket says that.
    user: str = ""
    kerberos: bool = False
    # PEM text. Without it, the public authorities are trusted.
    authorities: str = ""
    # For each request, in seconds.
    timeout: float = 30
    # For Basic authentication: the file that has each address's password. Only a request ever reads it.
    passwords: Path | None = None

    @property
    def authentication(self) -> Authentication:
        if self.kerberos:
            return Authentication.KERBEROS
        if self.passwords:
            return Authentication.BASIC
        return Authentication.SIMPLE if self.user else Authentication.NONE


class QueueLoad(Document):
    """Amounts by resource, on one partition."""

    used: dict[str, int] = {}
    guaranteed: dict[str, int] = {}
    maximum: dict[str, int] = {}


class RunningQueue(Document):
    path: str
    leaf: bool = True
    dynamic: bool = False
    state: str = ""
    # In its whole subtree.
    applications: int = 0
    loads: dict[str, QueueLoad] = {}
    # Its resolved values by name, as a key would spell them. Only where the cluster does not tell its keys.
    values: dict[str, str] = {}


class DaemonStatus(Document):
    """What one of the cluster's addresses says of itself."""

    address: str
    # Empty if it did not answer.
    role: Literal["active", "standby", ""] = ""
    # When it last started or became active, in milliseconds since 1970.
    started: int = 0


class ClusterReading(Document):
    """All that was pulled at one time."""

    address: str
    release: str
    # None where the cluster does not tell them. It then takes no changes either.
    keys: dict[str, str] | None = None
    # Parents come before their children.
    queues: tuple[RunningQueue, ...]
    nodes: tuple[NodeGroup, ...] = ()
    live: tuple[LiveQueue, ...] = ()
    members: tuple[DaemonStatus, ...] = ()
    # The site keys that say which daemons there are and where they keep the queues, as far as the cluster tells them.
    site: dict[str, str] = {}
    # What was left out.
    notes: tuple[str, ...] = ()

    def with_cluster_state(self, spec: Spec) -> Spec:
        """`spec` on this cluster's nodes, with its dynamic and busy queues."""
        return spec.model_copy(update={"nodes": self.nodes or spec.nodes, "live": self.live})


class DriftDifference(NamedTuple):
    # "" for a key of no queue.
    queue: str
    # "" where the whole queue is on one side only.
    name: str
    expected: str | None
    found: str | None

    @property
    def subject(self) -> str:
        return " of ".join(filter(None, [self.name, self.queue]))


@dataclass(frozen=True)
class Drift:
    by_keys: bool
    differences: tuple[DriftDifference, ...]
    # What the comparison could not see, and what else to know about it.
    notes: tuple[str, ...] = ()
    # What the spec sets and the cluster does not show.
    not_compared: tuple[str, ...] = ()

    @property
    def is_complete(self) -> bool:
        """Only then does no difference mean no drift. Values never show a key that was added on the cluster."""
        return self.by_keys and not self.not_compared


class ProcedureStep(Document):
    """A step of a rollout plan, as queueconf carries it out."""

    kind: StepKind
    text: str
    # For a move without a payload, the queues to wait for.
    queues: tuple[str, ...] = ()
    payload: str = ""
    # What the payload does to the cluster's keys. None removes one.
    changes: dict[str, str | None] = {}
    # What an admin must do to the standbys before the move is over, and the command for that.
    standbys: str = ""
    command: str = ""


class Procedure(Document):
    """It is stored when an apply starts, so that what was confirmed is what is sent."""

    keys: dict[str, str]
    moves: tuple[ProcedureStep, ...] = ()
    notes: tuple[str, ...] = ()
    # The daemons, active and standby, as far as their names are known.
    hosts: tuple[str, ...] = ()
    # What is left for an admin to do with the target's file, after the last move.
    afterwards: str = ""

    def keys_after(self, count: int) -> dict[str, str]:
        keys: dict[str, str | None] = dict(self.keys)
        for move in self.moves[:count]:
            keys |= move.changes
        return {key: text for key, text in keys.items() if text is not None}


class Connector(Protocol):
    # What it talks to, for sentences.
    daemon: str
    example_address: str
    example_user: str
    # The ways to sign in to the daemon, the default first.
    authentication: tuple[Authentication, ...]
    # A regular expression for what is left on an address that was copied from one of the daemon's pages or API calls.
    page_paths: str

    def read(self, endpoint: Endpoint) -> ClusterReading:
        """Raises ClusterError."""

    def send(self, endpoint: Endpoint, address: str, move: ProcedureStep) -> None:
        """To that one address, which has just been read. A move may be sent twice. Raises ClusterError."""

    def drift(self, spec: Spec, reading: ClusterReading) -> Drift: ...

    def compare_keys(self, expected: Mapping[str, str], found: Mapping[str, str]) -> list[DriftDifference]:
        """Of two sets of a cluster's keys."""

    def adopt_reading(self, spec: Spec, reading: ClusterReading) -> ReimportedSpec:
        """`spec` with the cluster's configuration, as far as the reading tells it."""

    def with_keys(self, spec: Spec, keys: Mapping[str, str]) -> Spec:
        """`spec` with just these keys of a cluster."""

    def procedure(self, deployed: Spec, target: Spec, reading: ClusterReading) -> Procedure:
        """From what the cluster really runs. Raises InputError where that cannot be done from afar."""

    def describe_wait(self, move: ProcedureStep, reading: ClusterReading) -> str:
        """What a move without a payload still waits for, or "" when it is over."""
