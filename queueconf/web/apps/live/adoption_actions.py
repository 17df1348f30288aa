"""Turns what a running cluster reports into a draft: its drift, or its present nodes and queues."""

from django.db import transaction

from queueconf.core.changes.move_detection import detect_moves
from queueconf.core.changes.uploads import edits_for_upload
from queueconf.core.edits import Edit, SetLive, SetNodes
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.changes.actions.drafting import start_draft
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.access import require_role
from queueconf.web.apps.clusters.actions import lock_cluster
from queueconf.web.apps.clusters.models import Cluster, Role
from queueconf.web.apps.live.drift_status import DriftStatus
from queueconf.web.apps.live.models import Connection
from queueconf.web.apps.uploads.moves import ask_about_moves
from queueconf.web.common.refusals import Refused


def adopt_drift(actor: User, cluster: Cluster, *, once: bool = False) -> tuple[Change, list[str]]:
    """Opens a draft on the deployed revision that holds the drift. Returns it, with notes for the actor.

    If a change already holds this same drift, that one is returned instead, provided that it is open or `once` is set.
    """
    require_role(actor, cluster, Role.EDITOR)
    status = DriftStatus.required(Connection.of(cluster))
    base = status.base
    if status.predates_deployed_mark or not status.connection.is_fresh:
        raise Refused("The last reading may be out of date. Read the cluster again first.")
    if not status.drift.differences:
        raise Refused(f"The cluster does not differ from {base}, so there is nothing to adopt.")
    adopted = status.connector.adopt_reading(base.content.spec, status.reading)
    matches = detect_moves(base.content.spec, adopted.spec, {})
    moves = {} if status.adoption and status.adoption.is_open else ask_about_moves(matches)
    edits, notes, _ = edits_for_upload(base.content.scheduler, base.content.spec, adopted, moves)
    if not edits:
        raise Refused(" ".join(["No difference could be turned into an edit.", *notes]))
    digest = status.drift_digest
    with transaction.atomic():
        cluster = lock_cluster(actor, cluster, Role.EDITOR)
        cluster.applies.refuse_if_open("{apply} is not over, so the differences may be its own.")
        connection_row = Connection.objects.filter(pk=status.connection.pk)
        earlier = connection_row.filter(adopted=digest).first()
        if earlier and earlier.adoption and (once or earlier.adoption.is_open):
            known = f"Change {earlier.adoption.number} already took up these differences."
            return earlier.adoption, [] if once else [known]
        title = "Adopt what the cluster runs"
        change = start_draft(actor, cluster, edits, seen=base.digest, prepared=True, title=title, base=base)
        connection_row.update(adoption=change, adopted=digest)
        summary = f"adopted what {status.reading.address} runs"
        record_event(actor, "adopt-drift", summary, cluster=cluster, change_number=change.number)
    return change, notes


def snapshot_edits(status: DriftStatus) -> list[Edit]:
    """Returns the edits that would give the latest revision the nodes and the running queues of the reading."""
    spec, reading = status.cluster.latest.content.spec, status.reading
    edits: list[Edit] = []
    if reading.nodes and reading.nodes != spec.nodes:
        edits.append(SetNodes(nodes=reading.nodes))
    if reading.live != spec.live:
        edits.append(SetLive(live=reading.live))
    return edits


def draft_snapshot_update(actor: User, cluster: Cluster) -> Change:
    status = DriftStatus.required(Connection.of(cluster))
    latest = status.cluster.latest
    if not (edits := snapshot_edits(status)):
        raise Refused(f"{str(latest).capitalize()} has these nodes and running queues already.")
    title = "Update the nodes and running queues"
    return start_draft(actor, cluster, edits, seen=latest.digest, title=title, may_join=True)
