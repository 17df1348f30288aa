"""Writes to a cluster's audit log when an action on a user or a group changes who has a role or owns queues there."""

from collections.abc import Collection

from django.db.models import Q

from queueconf.web.apps.accounts.models import Group, User
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.clusters.models import Cluster, Grant, Ownership


def record_on_clusters(
    actor: User | None, holder: User | Group, action: str, summary: str, *, is_lost: bool = False
) -> None:
    """Records an event on each cluster where the holder has a role or owns a subtree, directly or through a group.

    The summary goes on to say what they hold there or, with `is_lost`, held.
    """
    theirs = Q(group=holder) if isinstance(holder, Group) else Q(user=holder) | Q(group__members=holder)
    has, owns = ("had", "owned") if is_lost else ("has", "owns")
    held: dict[Cluster, list[str]] = {}
    for grant in Grant.objects.filter(theirs).select_related("cluster").order_by("-role"):
        held.setdefault(grant.cluster, [f"{has} the {grant.get_role_display()} role"])
    for ownership in Ownership.objects.filter(theirs).select_related("cluster").order_by("path"):
        held.setdefault(ownership.cluster, []).append(f"{owns} {ownership.path}")
    which = "which" if isinstance(holder, Group) else "who"
    for cluster, parts in held.items():
        record_event(actor, action, f"{summary}, {which} {' and '.join(dict.fromkeys(parts))}", cluster=cluster)


def record_membership(
    actor: User | None, group: Group, *, joined: Collection[User] = (), left: Collection[User] = ()
) -> None:
    for users, verb, preposition in ((joined, "added", "to"), (left, "removed", "from")):
        if names := ", ".join(sorted(map(str, users))):
            record_on_clusters(actor, group, "save-group", f"{verb} {names} {preposition} the group {group}")
