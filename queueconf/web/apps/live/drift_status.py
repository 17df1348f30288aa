"""Compares a cluster's last reading with its revisions, and with what an interrupted apply left behind."""

import hashlib
from functools import cached_property

from queueconf.core.protocols.live import ClusterReading, Drift, Procedure
from queueconf.evaluation import cache
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.models import Revision
from queueconf.web.apps.live.models import Apply, ApplyState, Connection, connector_of
from queueconf.web.apps.live.standbys import StandbyRestarts
from queueconf.web.apps.rollout.actions import deployed_revision
from queueconf.web.apps.rollout.models import Deployment
from queueconf.web.common.refusals import Refused


class DriftStatus:
    """How far a running cluster has drifted from `base`: the deployed revision, or the latest if none is marked."""

    def __init__(self, connection: Connection, reading: ClusterReading) -> None:
        self.connection, self.reading = connection, reading
        self.cluster = connection.cluster
        self.connector = connector_of(self.cluster)
        self.deployed = deployed_revision(self.cluster)
        self.base = self.deployed or self.cluster.latest

    @classmethod
    def from_connection(cls, connection: Connection | None) -> "DriftStatus | None":
        """Returns None if the cluster is not connected, or has not been read."""
        return cls(connection, connection.reading) if connection and connection.reading else None

    @classmethod
    def required(cls, connection: Connection | None) -> "DriftStatus":
        if status := cls.from_connection(connection):
            return status
        raise Refused("The cluster has not been read yet." if connection else "The cluster is not connected.")

    @property
    def drift(self) -> Drift:
        return self.drift_from(self.base)

    @property
    def is_certain(self) -> bool:
        """Returns whether finding no difference proves that every daemon, standbys included, runs the revision."""
        return self.drift.is_complete and self.apply_with_stale_standbys is None

    @property
    def drift_digest(self) -> str:
        """Identifies this drift. It is stored with an adoption, so the text that is hashed must never change."""
        texts = [
            f"Difference(queue={key.queue!r}, name={key.name!r}, expected={key.expected!r}, found={key.found!r})"
            for key in self.drift.differences
        ]
        tuple_end = ",)" if len(texts) == 1 else ")"
        return hashlib.sha256(f"{self.base} ({', '.join(texts)}{tuple_end}".encode()).hexdigest()

    @property
    def adoption(self) -> Change | None:
        """Returns the change that adopted exactly this drift, if any did."""
        return self.connection.adoption if self.connection.adopted == self.drift_digest else None

    @cached_property
    def predates_deployed_mark(self) -> bool:
        """Returns whether a revision was marked as deployed after the reading, which may then be out of date."""
        return Deployment.objects.filter(cluster=self.cluster, marked_at__gt=self.connection.read_at).exists()

    @cached_property
    def _last_apply_if_stopped(self) -> Apply | None:
        last = self.cluster.applies.order_by("number").last()
        return last if last and last.state == ApplyState.STOPPED else None

    @cached_property
    def apply_with_stale_standbys(self) -> Apply | None:
        """Returns the apply that was stopped before the standbys were restarted, unless they have been since."""
        last = self._last_apply_if_stopped
        if last is None or last.unfinished_step is None:
            return None
        starts = last.standby_starts
        are_restarted = starts and StandbyRestarts.since(starts, self.reading, last.procedure).are_all_seen
        return None if are_restarted else last

    @cached_property
    def half_done_apply(self) -> Apply | None:
        """Returns the apply that was stopped midway, if that alone explains the drift."""
        last = self._last_apply_if_stopped
        if last is None or not self.drift.differences:
            return None
        midway_keys = [last.procedure.keys_after(count) for count in (last.steps_done, last.step)]
        return last if self.reading.keys != last.procedure.keys and self.reading.keys in midway_keys else None

    @cached_property
    def revision_to_mark(self) -> Revision | None:
        """Returns the latest revision if the cluster runs that, though it is not the one marked as deployed."""
        latest = self.cluster.latest
        is_mark_right = self.deployed is not None and not self.drift.differences
        return None if is_mark_right or self.drift_from(latest).differences else latest

    def drift_from(self, revision: Revision) -> Drift:
        key = "drift", revision.digest, self.connection.reading_digest
        return cache.get(
            key,
            lambda: self.connector.drift(revision.content.spec, self.reading),
            lambda drift: 500 * (len(drift.differences) + len(drift.not_compared)),
        )

    def procedure_to(self, revision: Revision) -> Procedure:
        """Plans the steps from the reading to the revision. Raises InputError if no steps lead there."""
        key = "procedure", self.base.digest, revision.digest, self.connection.reading_digest
        return cache.get(
            key,
            lambda: self.connector.procedure(self.base.content.spec, revision.content.spec, self.reading),
            lambda procedure: 400 * len(procedure.keys),
        )
