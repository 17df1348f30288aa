"""The actions that say where a cluster is.

They are for site admins. The server calls these addresses under its own identity, so a cluster's admin who could set
them could change any other cluster that trusts the server.
"""

import hashlib

from django.db import transaction

from queueconf.core.protocols.live import Endpoint
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.clusters.actions import locked
from queueconf.web.apps.clusters.models import Cluster
from queueconf.web.apps.live.models import Apply, Connection, connector_of
from queueconf.web.apps.people.users import lock_as_site_admin
from queueconf.web.common.refusals import Refused


@transaction.atomic
def connect(actor: User, cluster: Cluster, endpoint: Endpoint) -> Connection:
    """Forgets the last reading, which may be of another cluster."""
    lock_as_site_admin(actor)
    cluster = locked(cluster)
    connector_of(cluster)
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
    lock_as_site_admin(actor)
    cluster = locked(cluster)
    if apply := Apply.open_on(cluster):
        raise Refused(f"{str(apply).capitalize()} is not over. Stop it first.")
    if connection := Connection.of(cluster):
        record_event(actor, "disconnect", f"disconnected the cluster from {connection}", cluster=cluster)
        connection.delete()
