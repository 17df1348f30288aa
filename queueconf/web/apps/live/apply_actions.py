"""What a cluster's admins do to an apply. The worker's part is in turns.py."""

import hashlib

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from queueconf.core.protocols.live import Procedure, ProcedureStep
from queueconf.core.results.rollout import StepKind
from queueconf.core.text.words import format_count
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.clusters.access import require_role
from queueconf.web.apps.clusters.actions import lock_cluster
from queueconf.web.apps.clusters.models import Cluster, Revision, Role
from queueconf.web.apps.live import apply_worker
from queueconf.web.apps.live.drift_status import DriftStatus
from queueconf.web.apps.live.models import Apply, ApplyState, Connection, StepProgress
from queueconf.web.apps.rollout.deployed import deployed_revision
from queueconf.web.common.refusals import Refused, Stale


class AlreadyApplied(Refused):
    pass


def plan_apply(cluster: Cluster, revision: Revision) -> tuple[DriftStatus, Procedure]:
    """Raises Refused or InputError with the reason why the revision cannot be applied now."""
    _refuse_second(cluster)
    standing = DriftStatus.required(Connection.of(cluster))
    if not standing.connection.is_fresh:
        raise Refused("The steps start from what the cluster runs now, so read it again first.")
    procedure = standing.procedure_to(revision)
    if standing.deployed is None:
        raise Refused("No revision is marked as deployed, so drift cannot be told. Mark the one that it runs.")
    if (stopped := standing.apply_with_stale_standbys) and (left := stopped.unfinished_move):
        text = f"{str(stopped).capitalize()} was stopped before the standbys were restarted."
        first = ProcedureStep(kind=StepKind.RESTART, text=text, standbys=left.standbys, command=left.command)
        hosts = procedure.hosts or stopped.procedure.hosts
        procedure = procedure.model_copy(update={"moves": (first, *procedure.moves), "hosts": hosts})
    if not procedure.moves:
        raise AlreadyApplied(f"The cluster runs {revision} already, so there is nothing to apply.")
    return standing, procedure


def confirmation_digest(standing: DriftStatus, procedure: Procedure) -> str:
    """Stands for all that the admin confirms."""
    text = f"{standing.connection.pk} {standing.base.digest} {procedure.model_dump_json()}"
    return hashlib.sha256(text.encode()).hexdigest()


def start(actor: User, revision: Revision, *, seen: str, overwrite: bool = False) -> Apply:
    """It is planned before the cluster is locked, since that can take long."""
    require_role(actor, revision.cluster, Role.ADMIN)
    standing, procedure = plan_apply(revision.cluster, revision)
    drifted = standing.drift.differences
    with transaction.atomic():
        cluster = lock_cluster(actor, revision.cluster, Role.ADMIN)
        _refuse_second(cluster)
        is_as_planned = Connection.objects.filter(pk=standing.connection.pk).exists()
        if (
            seen != confirmation_digest(standing, procedure)
            or deployed_revision(cluster) != standing.base
            or not is_as_planned
        ):
            raise Stale("The cluster has changed since you loaded the page, so nothing was started. Look again.")
        if drifted and not overwrite:
            raise Refused(f"The cluster has drifted from {standing.base}. Adopt that, or agree to overwrite it.")
        apply = Apply.objects.create(
            cluster=cluster,
            number=(Apply.objects.filter(cluster=cluster).aggregate(last=Max("number"))["last"] or 0) + 1,
            revision=revision,
            procedure_json=procedure.model_dump_json(exclude_defaults=True),
            standby_starts=stopped.standby_starts if (stopped := standing.apply_with_stale_standbys) else None,
            started_by=actor,
            actor=actor,
        )
        summary = f"started {apply}, from {standing.base} to {revision} in {format_count(len(procedure.moves), 'step')}"
        summary += f", overwriting {format_count(len(drifted), 'difference')}" * bool(drifted)
        lost = "\n".join(f"{each.subject}: {'not set' if each.found is None else each.found}" for each in drifted)
        record_event(actor, "start-apply", summary, cluster=cluster, comment=lost)
        apply_worker.schedule(apply)
    return apply


@transaction.atomic
def resume(actor: User, cluster: Cluster, number: int) -> Apply:
    apply = _locked(actor, cluster, number)
    if apply.is_under_way:
        raise Refused(f"{str(apply).capitalize()} is under way.")
    apply.state, apply.actor, apply.remark, apply.unreachable_since = ApplyState.RUNNING, actor, "", None
    apply.step_since = timezone.now()
    record_event(actor, "resume-apply", f"resumed {apply} at step {apply.step}", cluster=cluster)
    apply_worker.schedule(apply)
    return apply


@transaction.atomic
def confirm_standbys(actor: User, cluster: Cluster, number: int, *, step: int) -> Apply:
    """For the standbys that queueconf cannot see. One that it sees unchanged is still waited for."""
    apply = _locked(actor, cluster, number)
    if not (apply.awaits_standbys and apply.is_under_way and apply.step == step):
        raise Stale(f"{str(apply).capitalize()} is not waiting for the standbys in step {step}.")
    apply.is_vouched_for = True
    summary = f"confirmed that the standbys were restarted, or that there are none, in step {step} of {apply}"
    record_event(actor, "confirm-standbys", summary, cluster=cluster)
    apply_worker.schedule(apply)
    return apply


@transaction.atomic
def stop(actor: User, cluster: Cluster, number: int) -> Apply:
    """Takes nothing back. A step that is on its way is read back first, so that no other apply can cross it."""
    apply = _locked(actor, cluster, number)
    is_on_its_way = apply.sending in (StepProgress.UNANSWERED, StepProgress.ACCEPTED) and apply.is_under_way
    record_event(actor, "stop-apply", f"stopped {apply} at step {apply.step}", cluster=cluster)
    if is_on_its_way:
        apply.state = ApplyState.STOPPING
        apply.save()
    else:
        apply_worker.end_early(apply)
    return apply


def _locked(actor: User, cluster: Cluster, number: int) -> Apply:
    apply = Apply.open_on(lock_cluster(actor, cluster, Role.ADMIN))
    if apply is None or apply.number != number:
        raise Refused("That apply is over.")
    return apply


def _refuse_second(cluster: Cluster) -> None:
    if apply := Apply.open_on(cluster):
        raise Refused(f"{str(apply).capitalize()} is not over, and there is only one at a time.")
