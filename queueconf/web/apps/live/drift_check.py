"""The unattended check for drift."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from django.core.exceptions import PermissionDenied

from queueconf.core.protocols.live import Drift
from queueconf.core.text.inputs import InputError
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.clusters.models import Cluster
from queueconf.web.apps.live.adoption_actions import adopt_drift
from queueconf.web.apps.live.drift_status import DriftStatus
from queueconf.web.apps.live.models import Apply, Connection
from queueconf.web.apps.live.reading_actions import pull_reading
from queueconf.web.common.refusals import Refused


@dataclass(frozen=True)
class DriftCheck:
    cluster: str
    # As docs/commands.md lists them.
    verdict: str
    problem: str = ""
    revision: int | None = None
    drift: Drift | None = None
    notes: tuple[str, ...] = ()
    change: int | None = None


def check_clusters(names: Sequence[str], author_name: str | None) -> list[DriftCheck]:
    """One cluster's trouble does not keep the others from being read."""
    connected = Cluster.objects.filter(pk__in=Connection.objects.values("cluster"), archived_at=None)
    clusters = list(dict.fromkeys(map(_named, names))) or list(connected)
    if not clusters:
        raise Refused("No cluster is connected. A site admin does that on a cluster's Live page.")
    author = User.objects.filter(username__iexact=author_name).first() if author_name else None
    if author_name is not None and author is None:
        raise Refused(f"There is no user named {author_name}.")
    return [_check(cluster, author) for cluster in clusters]


def _named(name: str) -> Cluster:
    if cluster := Cluster.objects.named(name).first():
        return cluster
    raise Refused(f"There is no cluster named {name}.")


def _check(cluster: Cluster, author: User | None) -> DriftCheck:
    earlier = Apply.open_on(cluster)
    try:
        connection = pull_reading(None, cluster)
    except Refused as refusal:
        return DriftCheck(cluster.name, "no-verdict", str(refusal))
    if connection.problem:
        return DriftCheck(cluster.name, "no-verdict", connection.problem)
    standing, apply = DriftStatus.required(connection), Apply.open_on(cluster)
    # One that ended in the meantime may have moved the mark past this reading.
    if apply.is_under_way if apply else earlier:
        return DriftCheck(cluster.name, "applying")
    if standing.deployed is None:
        return DriftCheck(cluster.name, "no-verdict", "No revision is marked as deployed.")
    drift = standing.drift
    notes = (
        *drift.notes,
        *([f"{str(apply).capitalize()} waits for an admin. {apply.remark}".strip()] if apply else ()),
    )
    if stopped := standing.apply_with_stale_standbys:
        notes += (f"{str(stopped).capitalize()} was stopped before the standbys were restarted. A failover may fail.",)
    check = DriftCheck(cluster.name, _verdict(standing), revision=standing.base.number, drift=drift, notes=notes)
    if standing.revision_to_mark:
        advice = f"No difference from {standing.revision_to_mark} was found. If it runs that, mark it as deployed."
        return replace(check, notes=(*notes, advice))
    if standing.half_done_apply and not apply:
        return replace(check, notes=(*notes, f"It is as {standing.half_done_apply} left it when it was stopped."))
    return _adopted(check, cluster, author) if author and drift.differences and not apply else check


def _verdict(standing: DriftStatus) -> str:
    if standing.drift.differences:
        return "drift"
    return "no-drift" if standing.is_certain else "cannot-tell"


def _adopted(check: DriftCheck, cluster: Cluster, author: User) -> DriftCheck:
    try:
        change, notes = adopt_drift(author, cluster, once=True)
    except (PermissionDenied, Refused, InputError) as refusal:
        return replace(check, problem=f"{author} could not adopt the drift. {refusal}")
    return replace(check, change=change.number, notes=(*check.notes, *notes))
