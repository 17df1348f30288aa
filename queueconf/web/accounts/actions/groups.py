from collections.abc import Sequence

from django.db import transaction

from queueconf.web.accounts.actions.users import lock_site
from queueconf.web.accounts.models import Group, User
from queueconf.web.audit.models import record
from queueconf.web.refusals import Refused


@transaction.atomic
def save_group(actor: User, group: Group | None, *, name: str, members: Sequence[User]) -> Group:
    """Creates a group where `group` is None."""
    lock_site(actor)
    group = group or Group()
    if Group.objects.filter(name__iexact=name).exclude(pk=group.pk).exists():
        raise Refused(f"There is already a group named {name}.")
    group.name = name
    group.save()
    group.members.set(members)
    record(actor, "save-group", f"saved the group {name} with {', '.join(map(str, members)) or 'no members'}")
    return group


@transaction.atomic
def delete_group(actor: User, group: Group) -> None:
    """Its roles go with it."""
    lock_site(actor)
    group.delete()
    record(actor, "delete-group", f"deleted the group {group}")
