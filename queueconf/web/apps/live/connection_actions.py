"""Connects a cluster to the addresses of its scheduler, disconnects it, and reads it.

Only site admins may connect. The server calls these addresses under its own identity, so a cluster's admin who could
set them could change any other cluster that trusts the server.
"""

import hashlib

from django.db import transaction
from django.utils import timezone

from queueconf.core.protocols.live import ClusterError, Endpoint
from queueconf.core.text.words import format_count, format_list
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.clusters.access import require_role, require_writable
from queueconf.web.apps.clusters.actions import lock_and_reload, lock_cluster_as_site_admin
from queueconf.web.apps.clusters.models import Cluster, Role
from queueconf.web.apps.live.drift_status import DriftStatus
from queueconf.web.apps.live.models import Apply, Connection, connector_of
from queueconf.web.common.refusals import Refused


@transaction.atomic
def connect(actor: User, cluster: Cluster, endpoint: Endpoint) -> Connection:
    """Replaces the connection. That forgets the last reading, which may be of another cluster."""
    cluster = lock_cluster_as_site_admin(actor, cluster)
    connector_of(cluster)  # Refuses if the scheduler cannot be connected to.
    if (apply := Apply.open_on(cluster)) and apply.is_under_way:
        raise Refused(f"{str(apply).capitalize()} is under way. Wait for it, or stop it.")
    for other in Connection.objects.exclude(cluster=cluster).defer("reading_json"):
        if shared := set(other.endpoint.addresses) & set(endpoint.addresses):
            raise Refused(f"{other.cluster} is connected to {min(shared)} already, and their applies could cross.")
    Connection.objects.filter(cluster=cluster).delete()
    connection = Connection.objects.create(
        cluster=cluster,
        addresses="\n".join(endpoint.addresses),
        kerberos=endpoint.kerberos,
        basic=endpoint.passwords is not None,
        user=endpoint.user,
        authorities=endpoint.authorities,
        timeout=int(endpoint.timeout),
    )
    how = [
        "with Kerberos" if endpoint.kerberos else f"as {endpoint.user or 'nobody'}",
        f"time-out {connection.timeout} s",
    ]
    if connection.basic:
        how.append("Basic authentication")
    if endpoint.authorities:
        how.append(f"CA bundle {hashlib.sha256(endpoint.authorities.encode()).hexdigest()[:12]}")
    record_event(actor, "connect", f"connected the cluster to {connection} ({', '.join(how)})", cluster=cluster)
    return connection


@transaction.atomic
def disconnect(actor: User, cluster: Cluster) -> None:
    cluster = lock_cluster_as_site_admin(actor, cluster)
    cluster.applies.refuse_if_open("{apply} is not over. Stop it first.")
    if connection := Connection.for_cluster(cluster):
        record_event(actor, "disconnect", f"disconnected the cluster from {connection}", cluster=cluster)
        connection.delete()


def pull_reading(actor: User | None, cluster: Cluster) -> Connection:
    """Reads the cluster, without holding a lock. A failure is not raised, but stored as the connection's `problem`.

    The actor is None for a server command, which is audited only when its outcome is new.
    """
    require_writable(cluster)
    if actor:
        require_role(actor, cluster, Role.EDITOR)
    connection = Connection.for_cluster(cluster)
    if connection is None:
        raise Refused(f"{cluster} is not connected. A site admin sets its addresses.")
    began = timezone.now()
    try:
        reading = connector_of(cluster).read(connection.endpoint)
    except ClusterError as error:
        fields = connection.set_attempt(began, error)
        summary, outcome = f"could not read the cluster: {error}", "unreachable"
    else:
        fields = connection.set_attempt(began, reading)
        status = DriftStatus(connection, reading)
        summary, outcome = f"read {reading.address}, {_describe_reading(status)}", status.drift_digest
        if not status.drift.differences:
            fields |= {"adoption": None, "adopted": ""}
    digest = hashlib.sha256(outcome.encode()).hexdigest()
    with transaction.atomic():
        lock_and_reload(cluster)
        connection.save_attempt(audited=digest, **fields)
        if actor or digest != connection.audited:
            record_event(actor, "read-cluster", summary, cluster=cluster)
    return connection


def _describe_reading(status: DriftStatus) -> str:
    if (apply := Apply.open_on(status.cluster)) and apply.is_under_way:
        return f"during {apply}"
    if differences := status.drift.differences:
        subjects = format_list([difference.subject for difference in differences])
        return f"and found {format_count(len(differences), 'difference')} from {status.base}: {subjects}"
    if not status.drift.is_complete:
        return f"and found no difference from {status.base} in what it shows, which is not all"
    return f"and found no difference from {status.base}"
