"""Lets a cluster's admins start, resume and stop an apply. apply_worker.py carries it out.

An apply takes a running cluster to a revision through the scheduler's API, one step at a time.
"""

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
from queueconf.web.apps.live.models import IN_FLIGHT, Apply, ApplyState, Connection
from queueconf.web.apps.rollout.actions import deployed_revision
from queueconf.web.common.refusals import Refused, Stale


class AlreadyApplied(Refused):
    """The cluster already runs the revision."""


_ONE_AT_A_TIME = "{apply} is not over, and there is only one at a time."


def plan_apply(cluster: Cluster, revision: Revision) -> tuple[DriftStatus, Procedure]:
    """Plans the steps from the last reading to the revision. Raises Refused or InputError if there are none to take."""
    cluster.applies.refuse_if_open(_ONE_AT_A_TIME)
    status = DriftStatus.required(Connection.for_cluster(cluster))
    if not status.connection.is_fresh:
        raise Refused("The steps start from what the cluster runs now, so read it again first.")
    procedure = status.procedure_to(revision)
    if status.deployed is None:
        raise Refused("No revision is marked as deployed, so drift cannot be told. Mark the one that it runs.")
    stopped = status.apply_with_stale_standbys
    if stopped and (unfinished := stopped.unfinished_step):
        text = f"{str(stopped).capitalize()} was stopped before the standbys were restarted."
        first = ProcedureStep(
            kind=StepKind.RESTART, text=text, standbys=unfinished.standbys, command=unfinished.command
        )
        hosts = procedure.hosts or stopped.procedure.hosts
        procedure = procedure.model_copy(update={"moves": (first, *procedure.moves), "hosts": hosts})
    if not procedure.moves:
        raise AlreadyApplied(f"The cluster runs {revision} already, so there is nothing to apply.")
    return status, procedure


def confirmation_digest(status: DriftStatus, procedure: Procedure) -> str:
    """Hashes all that the admin is asked to confirm, so that `start` can tell if any of it has changed."""
    text = f"{status.connection.pk} {status.base.digest} {procedure.model_dump_json()}"
    return hashlib.sha256(text.encode()).hexdigest()


def start(actor: User, revision: Revision, *, seen: str, overwrite: bool = False) -> Apply:
    """Plans before it locks the cluster, since planning can take long."""
    require_role(actor, revision.cluster, Role.ADMIN)
    status, procedure = plan_apply(revision.cluster, revision)
    drifted = status.drift.differences
    with transaction.atomic():
        cluster = lock_cluster(actor, revision.cluster, Role.ADMIN)
        cluster.applies.refuse_if_open(_ONE_AT_A_TIME)
        is_same_connection = Connection.objects.filter(pk=status.connection.pk).exists()
        is_same_start = is_same_connection and deployed_revision(cluster) == status.base
        if not is_same_start or seen != confirmation_digest(status, procedure):
            raise Stale("The cluster has changed since you loaded the page, so nothing was started. Look again.")
        if drifted and not overwrite:
            raise Refused(f"The cluster has drifted from {status.base}. Adopt that, or agree to overwrite it.")
        stopped = status.apply_with_stale_standbys
        apply = Apply.objects.create(
            cluster=cluster,
            number=(cluster.applies.aggregate(last=Max("number"))["last"] or 0) + 1,
            revision=revision,
            procedure_json=procedure.model_dump_json(exclude_defaults=True),
            standby_starts=stopped.standby_starts if stopped else None,
            started_by=actor,
            actor=actor,
        )
        summary = f"started {apply}, from {status.base} to {revision} in {format_count(len(procedure.moves), 'step')}"
        if drifted:
            summary += f", overwriting {format_count(len(drifted), 'difference')}"
        lost = "\n".join(f"{key.subject}: {'not set' if key.found is None else key.found}" for key in drifted)
        record_event(actor, "start-apply", summary, cluster=cluster, comment=lost)
        apply_worker.schedule(apply)
    return apply


@transaction.atomic
def resume(actor: User, cluster: Cluster, number: int) -> Apply:
    apply = _lock_open_apply(actor, cluster, number)
    if apply.is_under_way:
        raise Refused(f"{str(apply).capitalize()} is under way.")
    apply.state, apply.actor, apply.remark, apply.unreachable_since = ApplyState.RUNNING, actor, "", None
    apply.step_since = timezone.now()
    record_event(actor, "resume-apply", f"resumed {apply} at step {apply.step}", cluster=cluster)
    apply_worker.schedule(apply)
    return apply


@transaction.atomic
def confirm_standbys(actor: User, cluster: Cluster, number: int, *, step: int) -> Apply:
    """Records an admin's word that the standbys which queueconf cannot see were restarted.

    The apply still waits for any standby that it can see was not.
    """
    apply = _lock_open_apply(actor, cluster, number)
    if not (apply.awaits_standbys and apply.is_under_way and apply.step == step):
        raise Stale(f"{str(apply).capitalize()} is not waiting for the standbys in step {step}.")
    apply.is_vouched_for = True
    summary = f"confirmed that the standbys were restarted, or that there are none, in step {step} of {apply}"
    record_event(actor, "confirm-standbys", summary, cluster=cluster)
    apply_worker.schedule(apply)
    return apply


@transaction.atomic
def stop(actor: User, cluster: Cluster, number: int) -> Apply:
    """Stops the apply, undoing nothing. A step already sent is read back first, so no other apply can cross it."""
    apply = _lock_open_apply(actor, cluster, number)
    record_event(actor, "stop-apply", f"stopped {apply} at step {apply.step}", cluster=cluster)
    if apply.sending in IN_FLIGHT and apply.is_under_way:
        apply.state = ApplyState.STOPPING
        apply.save()
    else:
        apply_worker.end_early(apply)
    return apply


def _lock_open_apply(actor: User, cluster: Cluster, number: int) -> Apply:
    apply = Apply.open_on(lock_cluster(actor, cluster, Role.ADMIN))
    if apply is None or apply.number != number:
        raise Refused("That apply is over.")
    return apply
