"""The actions that take a change from a draft to a revision."""

from datetime import UTC

from django.db import transaction

from queueconf.core import bundle
from queueconf.web.accounts.models import User
from queueconf.web.changes import gates
from queueconf.web.changes.actions.drafting import retitle
from queueconf.web.changes.actions.steps import lock_change, record_on, void_approvals
from queueconf.web.changes.models import Change, State
from queueconf.web.clusters.actions import add_revision
from queueconf.web.clusters.models import Revision, Role
from queueconf.web.refusals import Refused


@transaction.atomic
def request_review(actor: User, change: Change, *, seen: str, title: str = "", comment: str = "") -> Change:
    change = lock_change(actor, change, Role.EDITOR, seen=seen)
    if not change.awaits_request:
        raise Refused("Review has already been requested.")
    _pass(gates.differs(change), gates.up_to_date(change))
    change = retitle(actor, change, title or change.title)
    change.state = State.IN_REVIEW
    change.save()
    record_on(change, actor, "request-review", "requested review", comment=comment)
    return change


@transaction.atomic
def approve(actor: User, change: Change, *, seen: str, comment: str = "") -> Change:
    change = _lock_for_decision(actor, change, seen)
    if gates.standing_approvals(change):
        raise Refused("This change is already approved.")
    _pass(gates.up_to_date(change))
    void_approvals(change)  # Any that are left are by people who have lost the role.
    change.approvals.create(user=actor, digest=seen)
    change.state = State.APPROVED
    change.save()
    record_on(change, actor, "approve", f"approved content {seen[:12]}", comment=comment)
    return change


@transaction.atomic
def request_changes(actor: User, change: Change, *, seen: str, comment: str) -> Change:
    change = _lock_for_decision(actor, change, seen)
    if not comment.strip():
        raise Refused("Say in the comment what should change.")
    change.state = State.CHANGES_REQUESTED
    change.save()
    summary = "requested changes" + (", which voided the approval" if void_approvals(change) else "")
    record_on(change, actor, "request-changes", summary, comment=comment)
    return change


@transaction.atomic
def publish(actor: User, change: Change, *, seen: str) -> Revision:
    change = lock_change(actor, change, Role.EDITOR, seen=seen)
    _pass(*gates.for_publishing(change))
    # The content is made from the edits each time, and an upgrade could make them give something else.
    if change.content.spec.digest() != change.digest:
        raise Refused("These edits no longer give the content that was approved. Have them reviewed again.")
    place = bundle.Record(
        cluster=change.cluster.name,
        revision=change.base.number + 1,
        base=change.base.number,
        change=change.number,
        approvals=tuple(
            bundle.Approval(each.user.username, each.at.astimezone(UTC).isoformat(timespec="seconds"), each.digest)
            for each in gates.standing_approvals(change)
        ),
    )
    change.revision = revision = add_revision(actor, change.cluster, change.content, change.title, place)
    change.state = State.PUBLISHED
    change.save()
    record_on(change, actor, "publish", f"published it as {revision}")
    return revision


def _lock_for_decision(actor: User, change: Change, seen: str) -> Change:
    change = lock_change(actor, change, Role.APPROVER, seen=seen)
    if change.editors.contains(actor):
        raise Refused("You wrote or edited this change, so someone else must review it.")
    if change.awaits_request:
        raise Refused("Review of this change has not been requested.")
    return change


def _pass(*required: gates.Gate) -> None:
    if blocking := [gate.text for gate in required if not gate.passed]:
        raise Refused(" ".join(blocking))
