"""What a database says, in words that do not depend on its tables."""

import hashlib

from queueconf.core.edits import apply_edits, edits_from_json
from queueconf.core.spec.model import Spec
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.audit.models import Event
from queueconf.web.apps.changes.approval_status import ApprovalStatus
from queueconf.web.apps.clusters.access import role_of
from queueconf.web.apps.clusters.models import Cluster


def facts():
    """Later versions must give these unchanged for a kept set. A new fact gets a new name."""
    found = {}
    for cluster in Cluster.objects.all():
        found[f"{cluster} roles"] = {
            user.username: role.label for user in User.objects.all() if (role := role_of(user, cluster))
        }
        for revision in cluster.revisions.order_by("number"):
            found[f"{cluster} {revision}"] = {
                "content": Spec.from_json(revision.spec_json).digest(),
                "bundle": hashlib.sha256(revision.bundle).hexdigest(),
                "at": revision.published_at.isoformat(),
                "bypass": revision.bypass_reason,
            }
        for change in cluster.changes.order_by("number"):
            found[f"{cluster} {change}"] = {
                "state": change.state,
                # Worked out afresh, since the cache goes by the stored digest.
                "content": apply_edits(Spec.from_json(change.base.spec_json), change.edits).digest(),
                "undone": [len(edits_from_json(step)) for step in change.undone],
                "approved_by": [user.username for user in ApprovalStatus(change).approved_by] if change.is_open else [],
                "comments": [each.text for each in change.comments.order_by("pk")],
            }
        for job_list in cluster.job_lists.all():
            found[f"{cluster} list {job_list}"] = [f"{job.user} {job.queue}" for job in job_list.jobs]
        log = Event.objects.filter(cluster=cluster).order_by("pk")
        said = "\n".join(f"{each.at.isoformat()} {each.actor} {each.summary} {each.comment}" for each in log)
        found[f"{cluster} log"] = hashlib.sha256(said.encode()).hexdigest()
    return found
