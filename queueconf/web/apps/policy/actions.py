"""Lets a cluster's admins set the number of approvals, and add and remove the owners of subtrees."""

from queueconf.core.text.words import format_count
from queueconf.web.apps.accounts.models import Group, User
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.changes.actions.shared import update_approval_state
from queueconf.web.apps.changes.models import UNDER_REVIEW
from queueconf.web.apps.clusters.actions import lock_cluster, lock_to_revoke, user_or_group
from queueconf.web.apps.clusters.models import Cluster, Ownership, Role
from queueconf.web.common.refusals import Refused
from queueconf.web.common.transactions import atomic_action

MOST_APPROVALS = 10


@atomic_action
def set_approvals_needed(actor: User, cluster: Cluster, needed: int) -> None:
    cluster = lock_cluster(actor, cluster, Role.ADMIN)
    if not 1 <= needed <= MOST_APPROVALS:
        raise Refused(f"A change needs from 1 to {MOST_APPROVALS} approvals.")
    if needed != cluster.approvals_needed:
        summary = f"made changes need {format_count(needed, 'approval')}, in place of {cluster.approvals_needed}"
        cluster.approvals_needed = needed
        cluster.save()
        _record_and_reassess(actor, cluster, "set-policy", summary)


@atomic_action
def add_owner(actor: User, cluster: Cluster, path: str, holder: User | Group) -> None:
    cluster = lock_cluster(actor, cluster, Role.ADMIN)
    queue = cluster.latest.content.tree.find(path)
    if queue is None or queue.dynamic:
        noun = cluster.latest.content.scheduler.noun
        raise Refused(f"{str(cluster.latest).capitalize()} lists no {noun} {path}. Give its full path.")
    user, group = user_or_group(holder)
    ownership, is_new = cluster.ownerships.get_or_create(path=path, user=user, group=group)
    if not is_new:
        raise Refused(f"{path} is owned by {ownership.holder} already.")
    _record_and_reassess(actor, cluster, "add-owner", f"made {ownership.holder} an owner of {path}")


@atomic_action
def remove_owner(actor: User, ownership: Ownership) -> None:
    cluster = lock_to_revoke(actor, ownership.cluster)
    if current := cluster.ownerships.filter(pk=ownership.pk).first():
        current.delete()
        _record_and_reassess(actor, cluster, "remove-owner", f"removed {current.holder} as an owner of {current.path}")


def _record_and_reassess(actor: User, cluster: Cluster, action: str, summary: str) -> None:
    """Audits the new policy, and updates which of the changes under review count as approved."""
    record_event(actor, action, summary, cluster=cluster)
    for change in cluster.changes.filter(state__in=UNDER_REVIEW, base=cluster.latest):
        update_approval_state(change)
