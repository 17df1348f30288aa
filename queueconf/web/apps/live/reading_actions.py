"""The action that reads a cluster."""

import hashlib
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from queueconf.core.protocols.live import ClusterError, ClusterReading
from queueconf.core.text.words import format_count, format_list
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.clusters.access import require_role, require_writable
from queueconf.web.apps.clusters.actions import locked
from queueconf.web.apps.clusters.models import Cluster, Role
from queueconf.web.apps.live.drift_status import DriftStatus
from queueconf.web.apps.live.models import Apply, Connection, connector_of
from queueconf.web.common.refusals import Refused


def pull_reading(actor: User | None, cluster: Cluster) -> Connection:
    """A failure is the connection's `problem`. No lock is held while the cluster answers.

    The actor is None for a command on the server, which the audit log shows only when its outcome is new.
    """
    require_writable(cluster)
    if actor:
        require_role(actor, cluster, Role.EDITOR)
    connection = Connection.of(cluster)
    if connection is None:
        raise Refused(f"{cluster} is not connected. A site admin sets its addresses.")
    began = timezone.now()
    try:
        reading = connector_of(cluster).read(connection.endpoint)
    except ClusterError as error:
        fields = note(connection, began, error)
        summary, outcome = f"could not read the cluster: {error}", "unreachable"
    else:
        fields = note(connection, began, reading)
        standing = DriftStatus(connection, reading)
        summary, outcome = f"read {reading.address}, {_found(standing)}", standing.drift_digest
        if not standing.drift.differences:
            fields |= {"adoption": None, "adopted": ""}
    digest = hashlib.sha256(outcome.encode()).hexdigest()
    with transaction.atomic():
        locked(cluster)
        keep(connection, fields | {"audited": digest})
        if actor or digest != connection.audited:
            record_event(actor, "read-cluster", summary, cluster=cluster)
    return connection


def note(connection: Connection, at: datetime, outcome: ClusterReading | ClusterError) -> dict[str, object]:
    """Sets the fields that follow from an attempt, and gives them for `keep`."""
    fields: dict[str, object] = {"tried_at": at, "problem": ""}
    if isinstance(outcome, ClusterError):
        fields["problem"] = str(outcome)
    else:
        text = outcome.model_dump_json(exclude_defaults=True)
        fields |= {"reading_json": text, "reading_digest": hashlib.sha256(text.encode()).hexdigest(), "read_at": at}
    for name, value in fields.items():
        setattr(connection, name, value)
    return fields


def keep(connection: Connection, fields: dict[str, object]) -> None:
    """Unless a later attempt is stored already, or the connection was replaced."""
    Connection.objects.filter(pk=connection.pk).exclude(tried_at__gt=connection.tried_at).update(**fields)


def _found(standing: DriftStatus) -> str:
    if (apply := Apply.open_on(standing.cluster)) and apply.is_under_way:
        return f"during {apply}"
    if differences := standing.drift.differences:
        subjects = format_list([each.subject for each in differences])
        return f"and found {format_count(len(differences), 'difference')} from {standing.base}: {subjects}"
    if not standing.drift.is_complete:
        return f"and found no difference from {standing.base} in what it shows, which is not all"
    return f"and found no difference from {standing.base}"
