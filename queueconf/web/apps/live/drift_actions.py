"""Acts on drift: adopts what a running cluster reports as a draft, and checks clusters for `queueconf drift`."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.core.exceptions import PermissionDenied

from queueconf.core.changes.move_detection import detect_moves
from queueconf.core.changes.uploads import edits_for_upload
from queueconf.core.edits import Edit, SetLive, SetNodes
from queueconf.core.protocols.live import Drift
from queueconf.core.text.inputs import InputError
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.changes.actions.drafting import start_draft
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.access import require_role
from queueconf.web.apps.clusters.actions import lock_cluster
from queueconf.web.apps.clusters.models import Cluster, Role
from queueconf.web.apps.live.connection_actions import pull_reading
from queueconf.web.apps.live.drift_status import DriftStatus
from queueconf.web.apps.live.models import Apply, Connection
from queueconf.web.apps.uploads.moves import ask_about_moves
from queueconf.web.common.refusals import Refused
from queueconf.web.common.transactions import atomic_action


def adopt_drift(actor: User, cluster: Cluster, *, once: bool = False) -> tuple[Change, list[str]]:
    """Opens a draft on the deployed revision that holds the drift. Returns it, with notes for the actor.

    If a change already holds this same drift, that one is returned instead, provided that it is open or `once` is set.
    """
    require_role(actor, cluster, Role.EDITOR)
    status = DriftStatus.required(Connection.for_cluster(cluster))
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

    @atomic_action
    def open_draft() -> tuple[Change, list[str]]:
        lock_cluster(actor, cluster, Role.EDITOR)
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

    return open_draft()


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
    """Opens a draft that brings the nodes and the scheduler snapshot up to date with the last reading."""
    status = DriftStatus.required(Connection.for_cluster(cluster))
    latest = status.cluster.latest
    if not (edits := snapshot_edits(status)):
        raise Refused(f"{str(latest).capitalize()} has these nodes and running queues already.")
    title = "Update the nodes and running queues"
    return start_draft(actor, cluster, edits, seen=latest.digest, title=title, may_join=True)


@dataclass
class DriftCheck:
    """What `queueconf drift` found on one cluster."""

    cluster: str
    # "drift", "no-drift", "cannot-tell", "applying" or "no-verdict".
    verdict: str
    problem: str = ""
    revision: int | None = None
    drift: Drift | None = None
    notes: list[str] = field(default_factory=list)
    # The number of the change that adopted the drift.
    change: int | None = None


def check_clusters(names: Sequence[str], author_name: str | None) -> list[DriftCheck]:
    """Checks the named clusters, or else all connected ones. A failure on one does not stop the others.

    With an `author_name`, drift is adopted as a draft by that user.
    """
    connected = Cluster.objects.filter(pk__in=Connection.objects.values("cluster"), archived_at=None)
    clusters = list(dict.fromkeys(map(_find_cluster, names))) or list(connected)
    if not clusters:
        raise Refused("No cluster is connected. A site admin does that on a cluster's Live page.")
    author = User.objects.filter(username__iexact=author_name).first() if author_name else None
    if author_name is not None and author is None:
        raise Refused(f"There is no user named {author_name}.")
    return [_check(cluster, author) for cluster in clusters]


def _find_cluster(name: str) -> Cluster:
    if cluster := Cluster.objects.named(name).first():
        return cluster
    raise Refused(f"There is no cluster named {name}.")


def _check(cluster: Cluster, author: User | None) -> DriftCheck:
    apply_before_reading = Apply.open_on(cluster)
    try:
        connection = pull_reading(None, cluster)
    except Refused as refusal:
        return DriftCheck(cluster.name, "no-verdict", str(refusal))
    if connection.problem:
        return DriftCheck(cluster.name, "no-verdict", connection.problem)
    status, apply = DriftStatus.required(connection), Apply.open_on(cluster)
    # An apply that ended during the reading may have marked a revision as deployed that the reading does not show yet.
    if (apply and apply.is_under_way) or (apply_before_reading and not apply):
        return DriftCheck(cluster.name, "applying")
    if status.deployed is None:
        return DriftCheck(cluster.name, "no-verdict", "No revision is marked as deployed.")
    return _report_drift(status, apply, author)


def _report_drift(status: DriftStatus, paused: Apply | None, author: User | None) -> DriftCheck:
    """Reports on a cluster that was read. `paused` is its open apply, if any, which is waiting for an admin."""
    drift = status.drift
    verdict = "no-drift" if status.is_certain else "cannot-tell"
    if drift.differences:
        verdict = "drift"
    check = DriftCheck(status.cluster.name, verdict, revision=status.base.number, drift=drift, notes=list(drift.notes))
    if paused:
        check.notes.append(f"Apply {paused.number} waits for an admin. {paused.remark}".strip())
    if stopped := status.apply_with_stale_standbys:
        check.notes.append(
            f"Apply {stopped.number} was stopped before the standbys were restarted. A failover may fail."
        )
    if revision := status.revision_to_mark:
        check.notes.append(f"No difference from {revision} was found. If it runs that, mark it as deployed.")
    elif status.half_done_apply and not paused:
        check.notes.append(f"It is as {status.half_done_apply} left it when it was stopped.")
    elif author and drift.differences and not paused:
        try:
            change, notes = adopt_drift(author, status.cluster, once=True)
        except (PermissionDenied, Refused, InputError) as refusal:
            check.problem = f"{author} could not adopt the drift. {refusal}"
        else:
            check.change = change.number
            check.notes += notes
    return check
