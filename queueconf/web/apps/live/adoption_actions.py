"""The actions that turn a reading into a draft."""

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
from queueconf.web.apps.live.models import Apply, Connection
from queueconf.web.apps.uploads.moves import ask_about_moves
from queueconf.web.common.refusals import Refused


def adopt_drift(actor: User, cluster: Cluster, *, once: bool = False) -> tuple[Change, list[str]]:
    """A draft on the deployed revision, and what to tell the actor.

    The change that has this very drift already is given instead, if it is open or `once` is set.
    """
    require_role(actor, cluster, Role.EDITOR)
    standing = DriftStatus.required(Connection.of(cluster))
    base = standing.base
    if standing.predates_deployed_mark or not standing.connection.is_fresh:
        raise Refused("The last reading may be out of date. Read the cluster again first.")
    if not standing.drift.differences:
        raise Refused(f"The cluster does not differ from {base}, so there is nothing to adopt.")
    adopted = standing.connector.adopt_reading(base.content.spec, standing.reading)
    matches = detect_moves(base.content.spec, adopted.spec, {})
    moves = {} if standing.adoption and standing.adoption.is_open else ask_about_moves(matches)
    edits, notes, _ = edits_for_upload(base.content.scheduler, base.content.spec, adopted, moves)
    if not edits:
        raise Refused(" ".join(["No difference could be turned into an edit.", *notes]))
    digest = standing.drift_digest
    with transaction.atomic():
        cluster = lock_cluster(actor, cluster, Role.EDITOR)
        if apply := Apply.open_on(cluster):
            raise Refused(f"{str(apply).capitalize()} is not over, so the differences may be its own.")
        same = Connection.objects.filter(pk=standing.connection.pk)
        earlier = same.filter(adopted=digest).first()
        if earlier and earlier.adoption and (once or earlier.adoption.is_open):
            known = f"Change {earlier.adoption.number} already took up these differences."
            return earlier.adoption, [] if once else [known]
        title = "Adopt what the cluster runs"
        change = start_draft(actor, cluster, edits, seen=base.digest, prepared=True, title=title, base=base)
        same.update(adoption=change, adopted=digest)
        summary = f"adopted what {standing.reading.address} runs"
        record_event(actor, "adopt-drift", summary, cluster=cluster, change_number=change.number)
    return change, notes


def snapshot_edits(standing: DriftStatus) -> list[Edit]:
    """What the latest revision does not know of the nodes and the running queues."""
    spec, reading = standing.cluster.latest.content.spec, standing.reading
    edits: list[Edit] = []
    if reading.nodes and reading.nodes != spec.nodes:
        edits.append(SetNodes(nodes=reading.nodes))
    if reading.live != spec.live:
        edits.append(SetLive(live=reading.live))
    return edits


def draft_snapshot_update(actor: User, cluster: Cluster) -> Change:
    standing = DriftStatus.required(Connection.of(cluster))
    latest = standing.cluster.latest
    if not (edits := snapshot_edits(standing)):
        raise Refused(f"{str(latest).capitalize()} has these nodes and running queues already.")
    title = "Update the nodes and running queues"
    return start_draft(actor, cluster, edits, seen=latest.digest, title=title, may_join=True)
