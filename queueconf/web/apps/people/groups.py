"""Lets site admins create, change and delete groups."""

from collections.abc import Sequence

from django.db import transaction

from queueconf.core.text.words import format_list
from queueconf.web.apps.accounts.access import lock_as_site_admin
from queueconf.web.apps.accounts.identity import is_in_group
from queueconf.web.apps.accounts.models import Group, User
from queueconf.web.apps.audit.models import record_event
from queueconf.web.apps.people.access_events import record_membership, record_on_clusters
from queueconf.web.apps.people.users import lock_every_cluster
from queueconf.web.common.questions import confirm
from queueconf.web.common.refusals import Refused


@transaction.atomic
def save_group(
    actor: User, group: Group | None, *, name: str, members: Sequence[User], provider_name: str = ""
) -> Group:
    """Saves the group, or creates one if `group` is None.

    With a `provider_name`, the provider decides for the users of single sign-on, and `members` only for the others.
    """
    lock_as_site_admin(actor)
    lock_every_cluster()
    group = group or Group()
    if Group.objects.filter(name__iexact=name).exclude(pk=group.pk).exists():
        raise Refused(f"There is already a group named {name}.")
    if provider_name:
        sso_users = list(User.objects.exclude(issuer=""))
        members = [user for user in members if user not in sso_users]
        members += [user for user in sso_users if is_in_group(provider_name, user.provider_groups)]
    group.name, group.provider_name = name, provider_name
    group.save()
    before = set(group.members.all())
    group.members.set(members)
    record_membership(actor, group, joined=set(members) - before, left=before - set(members))
    named = f"{name}, which follows the provider's {provider_name}," if provider_name else name
    record_event(actor, "save-group", f"saved the group {named} with {', '.join(map(str, members)) or 'no members'}")
    return group


@transaction.atomic
def delete_group(actor: User, group: Group) -> None:
    """Deletes the group and its roles. Refuses if it owns subtrees, which would be left unguarded."""
    lock_as_site_admin(actor)
    lock_every_cluster()
    owned = group.ownerships.select_related("cluster").order_by("cluster__name", "path")
    if places := [f"{ownership.path} on {ownership.cluster}" for ownership in owned]:
        raise Refused(
            f"The group {group} owns {format_list(places)}, so it was not deleted. "
            "First remove it as an owner, on the cluster's page “Policy and owners”."
        )
    roles = [f"{grant.get_role_display()} on {grant.cluster}" for grant in group.grants.order_by("cluster__name")]
    text = f"Its members lose its roles: {format_list(roles, 10)}." if roles else "It has no role on any cluster."
    confirm(f"Delete the group {group}?", text, button="Delete group", danger=True)
    record_on_clusters(actor, group, "delete-group", f"deleted the group {group}", is_lost=True)
    group.delete()
    record_event(actor, "delete-group", f"deleted the group {group}")
