"""Converts clusters, revisions and changes to the JSON that the API returns."""

import hashlib

from django.http import HttpRequest
from django.urls import reverse

from queueconf.web.api import schemas
from queueconf.web.apps.accounts.access import current_user
from queueconf.web.apps.changes.approval_status import ApprovalStatus, current_state
from queueconf.web.apps.changes.discussion import Discussion
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.changes.publish_checks import check_approved, content_checks
from queueconf.web.apps.clusters.access import role_of
from queueconf.web.apps.clusters.models import Cluster, Revision, Role
from queueconf.web.apps.rollout.actions import deployed_revision
from queueconf.web.common.locations import site_origin
from queueconf.web.pages.review.changes.advice import advisory_checks

_REVIEW_ACTIONS = ("request-review", "approve", "request-changes")


def cluster_json(request: HttpRequest, cluster: Cluster) -> schemas.Cluster:
    deployed = deployed_revision(cluster)
    return {
        "name": cluster.name,
        "archived": cluster.archived_at is not None,
        "scheduler": cluster.scheduler,
        "role": (role_of(current_user(request), cluster) or Role.VIEWER).label,
        "approvals_needed": cluster.approvals_needed,
        "latest": cluster.latest.number,
        "deployed": deployed.number if deployed else None,
        "url": site_origin(request) + reverse("cluster", args=[cluster.name]),
    }


def revision_json(revision: Revision) -> schemas.Revision:
    return {
        "number": revision.number,
        "title": revision.title,
        "digest": revision.digest,
        "approved": revision.approved,
        "bypass_reason": revision.bypass_reason or None,
        "deployed": hasattr(revision, "deployment"),
        "change": revision.change.number if hasattr(revision, "change") else None,
        "published_by": revision.published_by.username if revision.published_by else None,
        "published_at": revision.published_at,
    }


def revision_detail(revision: Revision) -> schemas.RevisionDetail:
    version, checksum = revision.content.spec.version, hashlib.sha256(revision.bundle).hexdigest()
    return {**revision_json(revision), "version": version, "bundle_sha256": checksum}


def change_json(request: HttpRequest, change: Change) -> schemas.Change:
    return {
        "number": change.number,
        "title": change.title,
        "state": current_state(change),
        "digest": change.digest,
        "author": change.author.username,
        "base": change.base.number,
        "behind": change.is_behind,
        "revision": change.revision.number if change.revision else None,
        "updated_at": change.updated_at,
        "url": site_origin(request) + change.get_absolute_url(),
    }


def change_detail(request: HttpRequest, change: Change) -> schemas.ChangeDetail:
    approvals = list(change.approvals.filter(voided=False).select_related("user").order_by("pk"))
    required, advisory = [], []
    if change.is_open:
        status = ApprovalStatus(change)
        approvals = status.approvals
        required = [*content_checks(change), check_approved(status)]
        advisory = list(advisory_checks(change))
    objection = Discussion(change).objection
    reviews = change.cluster.events.filter(change_number=change.number, action__in=_REVIEW_ACTIONS).order_by("pk")
    return {
        **change_json(request, change),
        "editors": [user.username for user in change.editors.all()],
        "approvals": [{"user": given.user.username, "at": given.at, "digest": given.digest} for given in approvals],
        "objection": {"user": objection.actor, "comment": objection.comment} if objection else None,
        "reviews": [
            {"user": event.actor, "action": event.action, "comment": event.comment, "at": event.at} for event in reviews
        ],
        "checks": [{"status": check.status, "text": check.text} for check in (*required, *advisory)],
        "publishable": change.is_open and all(check.passes for check in required),
    }
