"""Publishes a change, which makes it the cluster's next revision."""

from queueconf.core import bundle
from queueconf.evaluation.deferral import outside_transaction
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.changes import bundles
from queueconf.web.apps.changes.actions.rebasing import schedule_rebases
from queueconf.web.apps.changes.actions.shared import lock_change, record_change_event
from queueconf.web.apps.changes.approval_status import ApprovalStatus
from queueconf.web.apps.changes.change_rollout import ChangeRollout
from queueconf.web.apps.changes.discussion import Discussion
from queueconf.web.apps.changes.models import Change, ChangeState
from queueconf.web.apps.changes.notifications import notify_everyone
from queueconf.web.apps.changes.owners import move_ownerships
from queueconf.web.apps.changes.publish_checks import check_approved, content_checks, require_passing
from queueconf.web.apps.clusters.actions import add_revision
from queueconf.web.apps.clusters.models import Revision, Role
from queueconf.web.common.refusals import Refused
from queueconf.web.common.transactions import atomic_action


@atomic_action
def publish(actor: User, change: Change, *, seen: str) -> Revision:
    status = ApprovalStatus(lock_change(actor, change, Role.EDITOR, seen=seen))
    require_passing(*content_checks(status.change), check_approved(status))
    return _publish(actor, status)


@atomic_action
def bypass(actor: User, change: Change, *, seen: str, reason: str) -> Revision:
    """Lets an admin publish without the approvals, giving a reason. Every other check must still pass."""
    status = ApprovalStatus(lock_change(actor, change, Role.ADMIN, seen=seen))
    if not reason.strip():
        raise Refused("Give the reason why this cannot wait for its approvals.")
    require_passing(*content_checks(status.change))
    if not status.unmet_requirements:
        return _publish(actor, status)
    objections = ["A reviewer had asked for changes."] if Discussion(status.change).objections else []
    unmet = (*objections, *status.unmet_requirements)
    return _publish(actor, status, bundle.Bypass(actor.username, reason.strip(), unmet))


def _publish(actor: User, status: ApprovalStatus, bypassed: bundle.Bypass | None = None) -> Revision:
    change = status.change
    # The content is rebuilt from the edits, and after an upgrade of queueconf those could give something else.
    if outside_transaction(("digest", change.digest), change.content.spec.digest) != change.digest:
        raise Refused("These edits no longer give the content that was approved. Have them reviewed again.")
    record = bundles.published_record(status, bypassed)
    rollout = ChangeRollout(change)
    key = "attachments", change.digest, change.title, record, rollout.start.pk, rollout.is_assumed
    attachments = outside_transaction(key, lambda: bundles.rollout_attachments(rollout, record))
    change.revision = revision = add_revision(actor, change.cluster, change.content, change.title, record, attachments)
    change.state, change.inbox_summary = ChangeState.PUBLISHED, {}
    change.save()
    # Voids the lapsed approvals, so that those which remain are the ones in the bundle's manifest.
    change.approvals.exclude(pk__in=[approval.pk for approval in status.approvals]).update(voided=True)
    action, summary, reason = "publish", f"published it as {revision}", ""
    if bypassed:
        action, summary, reason = "bypass", f"bypassed the approvals and {summary}", bypassed.reason
    record_change_event(change, actor, action, summary, comment=reason)
    notify_everyone(status, actor, action, summary, reason)
    move_ownerships(change)
    schedule_rebases(revision)
    return revision
