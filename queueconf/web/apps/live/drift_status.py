"""How a cluster stands against its revisions, by its last reading."""

import hashlib
from functools import cached_property

from queueconf.core.protocols.live import ClusterReading, Drift, Procedure
from queueconf.evaluation.cache import Cache
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.models import Revision
from queueconf.web.apps.live.models import Apply, ApplyState, Connection, connector_of
from queueconf.web.apps.live.standbys import StandbyRestarts
from queueconf.web.apps.rollout.deployed import deployed_revision
from queueconf.web.apps.rollout.models import Deployment
from queueconf.web.common.refusals import Refused

_drifts: Cache[Drift] = Cache(
    capacity=100_000, weigh=lambda drift: 1000 + len(drift.differences) + len(drift.not_compared)
)
_procedures: Cache[Procedure] = Cache(capacity=200_000, weigh=lambda procedure: 5000 + len(procedure.keys))


class DriftStatus:
    def __init__(self, connection: Connection, reading: ClusterReading) -> None:
        self.connection, self.reading = connection, reading
        self.cluster = connection.cluster
        self.connector = connector_of(self.cluster)
        self.deployed = deployed_revision(self.cluster)
        self.base = self.deployed or self.cluster.latest

    @classmethod
    def of(cls, connection: Connection | None) -> "DriftStatus | None":
        return cls(connection, connection.reading) if connection and connection.reading else None

    @classmethod
    def required(cls, connection: Connection | None) -> "DriftStatus":
        if standing := cls.of(connection):
            return standing
        raise Refused("The cluster has not been read yet." if connection else "The cluster is not connected.")

    @property
    def drift(self) -> Drift:
        return self.drift_from(self.base)

    @property
    def is_certain(self) -> bool:
        """Whether no difference means that every daemon runs the revision."""
        return self.drift.is_complete and self.apply_with_stale_standbys is None

    @property
    def drift_digest(self) -> str:
        return hashlib.sha256(f"{self.base} {self.drift.differences!r}".encode()).hexdigest()

    @property
    def adoption(self) -> Change | None:
        """The change that took up this very drift."""
        return self.connection.adoption if self.connection.adopted == self.drift_digest else None

    @cached_property
    def predates_deployed_mark(self) -> bool:
        """Then its differences may be just what has been rolled out since."""
        return Deployment.objects.filter(cluster=self.cluster, marked_at__gt=self.connection.read_at).exists()

    @cached_property
    def _stopped(self) -> Apply | None:
        """The last apply, if it was stopped."""
        last = Apply.objects.filter(cluster=self.cluster).order_by("number").last()
        return last if last and last.state == ApplyState.STOPPED else None

    @cached_property
    def apply_with_stale_standbys(self) -> Apply | None:
        """The apply that was stopped before the standbys were restarted, unless they have been since."""
        last = self._stopped
        if last is None or last.unfinished_move is None:
            return None
        if last.standby_starts and StandbyRestarts.since(last.standby_starts, self.reading, last.procedure).are_seen:
            return None
        return last

    @cached_property
    def half_done_apply(self) -> Apply | None:
        """The apply that was stopped midway, if the drift is all its doing."""
        last = self._stopped
        if last is None or not self.drift.differences:
            return None
        left = [last.procedure.keys_after(count) for count in (last.steps_done, last.step)]
        return last if self.reading.keys != last.procedure.keys and self.reading.keys in left else None

    @cached_property
    def revision_to_mark(self) -> Revision | None:
        """The latest revision, where the cluster runs that and the mark says otherwise."""
        latest = self.cluster.latest
        is_mark_right = self.deployed is not None and not self.drift.differences
        return None if is_mark_right or self.drift_from(latest).differences else latest

    def drift_from(self, revision: Revision) -> Drift:
        key = revision.digest, self.connection.reading_digest
        return _drifts.get(key, lambda: self.connector.drift(revision.content.spec, self.reading))

    def procedure_to(self, revision: Revision) -> Procedure:
        """Raises InputError where there is none."""
        key = self.base.digest, revision.digest, self.connection.reading_digest
        return _procedures.get(
            key, lambda: self.connector.procedure(self.base.content.spec, revision.content.spec, self.reading)
        )
