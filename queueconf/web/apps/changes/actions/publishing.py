"""Turns a change into the next revision."""

from django.db import transaction

from queueconf.core import bundle
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.changes import bundles, publish_checks
from queueconf.web.apps.changes.actions.shared import lock_change, record_change_event
from queueconf.web.apps.changes.approval_status import ApprovalStatus
from queueconf.web.apps.changes.discussion import Discussion
from queueconf.web.apps.changes.models import Change, ChangeState
from queueconf.web.apps.changes.owners import follow_moves
from queueconf.web.apps.changes.recipients import tell_all
from queueconf.web.apps.changes.tasks import rebase_others
from queueconf.web.apps.clusters.actions import add_revision
from queueconf.web.apps.clusters.models import Revision, Role
from queueconf.web.common.refusals import Refused


@transaction.atomic
def publish(actor: User, change: Change, *, seen: str) -> Revision:
    standing = ApprovalStatus(lock_change(actor, change, Role.EDITOR, seen=seen))
    publish_checks.require_passing(
        *publish_checks.content_checks(standing.change), publish_checks.check_approved(standing)
    )
    return _publish(actor, standing, None)


@transaction.atomic
def bypass(actor: User, change: Change, *, seen: str, reason: str) -> Revision:
    """Publishes without the approvals. Every other gate still holds."""
    standing = ApprovalStatus(lock_change(actor, change, Role.ADMIN, seen=seen))
    if not reason.strip():
        raise Refused("Give the reason why this cannot wait for its approvals.")
    publish_checks.require_passing(*publish_checks.content_checks(standing.change))
    if not standing.unmet_requirements:
        return _publish(actor, standing, None)
    unmet_requirements = ["A reviewer had asked for changes."] if Discussion(standing.change).objections else []
    return _publish(
        actor,
        standing,
        bundle.Bypass(actor.username, reason.strip(), (*unmet_requirements, *standing.unmet_requirements)),
    )


def _publish(actor: User, standing: ApprovalStatus, bypassed: bundle.Bypass | None) -> Revision:
    change = standing.change
    # The content is made from the edits each time, and an upgrade could make them give something else.
    if change.content.spec.digest() != change.digest:
        raise Refused("These edits no longer give the content that was approved. Have them reviewed again.")
    place = bundles.published_record(standing, bypassed)
    enclosures = bundles.enclosures(change, place)
    change.revision = revision = add_revision(actor, change.cluster, change.content, change.title, place, enclosures)
    change.state = ChangeState.PUBLISHED
    change.save()
    # What is left standing is what the manifest names.
    change.approvals.exclude(pk__in=[each.pk for each in standing.approvals]).update(voided=True)
    event, summary, reason = "publish", f"published it as {revision}", ""
    if bypassed:
        event, summary, reason = "bypass", f"bypassed the approvals and {summary}", bypassed.reason
    record_change_event(change, actor, event, summary, comment=reason)
    tell_all(standing, actor, event, summary, reason)
    for deed in follow_moves(change):
        record_event(None, "move-owner", deed, cluster=change.cluster, change_number=change.number)
    rebase_others(revision)
    return revision
