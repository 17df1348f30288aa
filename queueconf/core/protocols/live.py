"""Defines the connector through which queueconf reads and changes a running cluster, and the records that it uses.

Nothing in this module does any I/O.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

from queueconf.core.results.reimported import ReimportedSpec
from queueconf.core.results.rollout import StepKind
from queueconf.core.spec.document import Document
from queueconf.core.spec.model import LiveQueue, NodeGroup, Spec


class ClusterError(Exception):
    """A request to a cluster failed. The message is written for an admin of that cluster."""


class ClusterUnreachable(ClusterError):
    """The failure may pass by itself, as in a failover. A request that was under way may have taken effect."""


class RequestDeclined(ClusterError):
    """The cluster refused the request, which changed nothing. Asking again will not help."""


class Authentication(StrEnum):
    NONE = "none"
    # The request names a user, and the daemon believes it.
    SIMPLE = "simple"
    KERBEROS = "kerberos"
    BASIC = "basic"


@dataclass(frozen=True)
class Endpoint:
    """Where a cluster is, and how to sign in to it."""

    # Each is a scheme, a host, and perhaps a port and a path. Whichever of them is active answers.
    addresses: tuple[str, ...]
    # The user to sign in as. It is empty with Kerberos, where the process's own ticket names the user.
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
    """What a queue uses, is guaranteed and may grow to on one partition, by resource."""

    used: dict[str, int] = {}
    guaranteed: dict[str, int] = {}
    maximum: dict[str, int] = {}


class RunningQueue(Document):
    path: str
    leaf: bool = True
    dynamic: bool = False
    state: str = ""
    # How many applications its whole subtree has.
    applications: int = 0
    # By partition.
    loads: dict[str, QueueLoad] = {}
    # Its resolved values by name, as a key would spell them. Filled in only if the cluster reports no keys.
    values: dict[str, str] = {}


class DaemonStatus(Document):
    """Whether the daemon at one of the cluster's addresses is active or a standby."""

    address: str
    # Empty if it did not answer.
    role: Literal["active", "standby", ""] = ""
    # When it last started or became active, in milliseconds since 1970.
    started: int = 0


class ClusterReading(Document):
    """Everything that was read from a cluster at one time."""

    address: str
    release: str
    # The cluster's configuration, or None if it does not report that. It then takes no changes either.
    keys: dict[str, str] | None = None
    # Parents come before their children.
    queues: tuple[RunningQueue, ...]
    nodes: tuple[NodeGroup, ...] = ()
    live: tuple[LiveQueue, ...] = ()
    members: tuple[DaemonStatus, ...] = ()
    # The site keys that say which daemons there are and where they keep the queues, as far as they are reported.
    site: dict[str, str] = {}
    # Sentences on what was left out.
    notes: tuple[str, ...] = ()

    def with_cluster_state(self, spec: Spec) -> Spec:
        """Returns `spec` with this cluster's nodes, and its dynamic and busy queues."""
        return spec.model_copy(update={"nodes": self.nodes or spec.nodes, "live": self.live})


class DriftDifference(NamedTuple):
    """One key, value or queue that differs between a spec and the cluster. None means that it is absent."""

    # Empty for a scheduler-wide key.
    queue: str
    # Empty if the whole queue exists on one side only.
    name: str
    expected: str | None
    found: str | None

    @property
    def subject(self) -> str:
        return " of ".join(filter(None, [self.name, self.queue]))


@dataclass(frozen=True)
class Drift:
    """How a running cluster differs from a spec."""

    # Whether the cluster's own keys were compared, rather than the values that it reports.
    by_keys: bool
    differences: tuple[DriftDifference, ...]
    # What the comparison could not see, and what else to know about it.
    notes: tuple[str, ...] = ()
    # What the spec sets and the cluster does not show.
    not_compared: tuple[str, ...] = ()

    @property
    def is_complete(self) -> bool:
        """Tells whether no differences means no drift. Comparing values misses a key that was added on the cluster."""
        return self.by_keys and not self.not_compared


class ProcedureStep(Document):
    """One step of a rollout plan, in the form in which queueconf sends it to the cluster or waits for it."""

    kind: StepKind
    text: str
    # For a step without a payload, the queues to wait for.
    queues: tuple[str, ...] = ()
    payload: str = ""
    # What the payload does to the cluster's keys. None removes one.
    changes: dict[str, str | None] = {}
    # What an admin must do to the standbys before the step is over, and the command for that.
    standbys: str = ""
    command: str = ""


class Procedure(Document):
    """The steps of one apply. It is stored when the apply starts, so that what was confirmed is what is sent."""

    # The cluster's keys before the first step.
    keys: dict[str, str]
    moves: tuple[ProcedureStep, ...] = ()
    notes: tuple[str, ...] = ()
    # The daemons, active and standby, as far as their names are known.
    hosts: tuple[str, ...] = ()
    # What is left for an admin to do with the target's file, after the last step.
    afterwards: str = ""

    def keys_after(self, count: int) -> dict[str, str]:
        """Returns the keys that the cluster should have after the first `count` steps."""
        keys: dict[str, str | None] = dict(self.keys)
        for move in self.moves[:count]:
            keys |= move.changes
        return {key: text for key, text in keys.items() if text is not None}


class Connector(Protocol):
    """Talks to one kind of scheduler, and compares its replies with a spec."""

    # What it talks to, for sentences, such as "ResourceManager".
    daemon: str
    example_address: str
    example_user: str
    # The ways to sign in to the daemon, the default first.
    authentication: tuple[Authentication, ...]
    # A regular expression for what is left on an address that was copied from one of the daemon's pages or API calls.
    page_paths: str

    def read(self, endpoint: Endpoint) -> ClusterReading:
        """Reads the cluster's queues, nodes and configuration. Raises ClusterError."""

    def send(self, endpoint: Endpoint, address: str, move: ProcedureStep) -> None:
        """Sends a step to `address`, which has just been read. Sending it twice must be safe. Raises ClusterError."""

    def drift(self, spec: Spec, reading: ClusterReading) -> Drift:
        """Compares the spec with what the cluster reported."""

    def compare_keys(self, expected: Mapping[str, str], found: Mapping[str, str]) -> list[DriftDifference]:
        """Returns the differences between two sets of a cluster's keys."""

    def adopt_reading(self, spec: Spec, reading: ClusterReading) -> ReimportedSpec:
        """Returns `spec` with the cluster's configuration, as far as the reading shows that."""

    def with_keys(self, spec: Spec, keys: Mapping[str, str]) -> Spec:
        """Returns `spec` with exactly these keys of a cluster in place of its own."""

    def procedure(self, deployed: Spec, target: Spec, reading: ClusterReading) -> Procedure:
        """Plans the steps from what the cluster really runs. Raises InputError if its API cannot do them."""

    def describe_wait(self, move: ProcedureStep, reading: ClusterReading) -> str:
        """Says what a step without a payload is still waiting for. Returns "" once the wait is over."""
