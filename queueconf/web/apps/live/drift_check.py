"""Reads clusters and reports their drift, for the command `queueconf drift`."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.core.exceptions import PermissionDenied

from queueconf.core.protocols.live import Drift
from queueconf.core.text.inputs import InputError
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.clusters.models import Cluster
from queueconf.web.apps.live.adoption_actions import adopt_drift
from queueconf.web.apps.live.connection_actions import pull_reading
from queueconf.web.apps.live.drift_status import DriftStatus
from queueconf.web.apps.live.models import Apply, Connection
from queueconf.web.common.refusals import Refused


@dataclass
class DriftCheck:
    """The result for one cluster."""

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
    drift = status.drift
    verdict = "no-drift" if status.is_certain else "cannot-tell"
    check = DriftCheck(
        status.cluster.name,
        "drift" if drift.differences else verdict,
        revision=status.base.number,
        drift=drift,
        notes=list(drift.notes),
    )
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
