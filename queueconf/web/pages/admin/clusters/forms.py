"""Defines the forms that give roles on a cluster."""

from typing import Any

from django import forms

from queueconf.web.apps.accounts.models import Group, User
from queueconf.web.apps.clusters.models import Role
from queueconf.web.pages.admin.accounts.forms import username_field


def _role_field(initial: Role) -> forms.TypedChoiceField:
    return forms.TypedChoiceField(choices=Role.choices, coerce=lambda text: Role(int(text)), initial=initial)


class UserOrGroupForm(forms.Form):
    """Has a field `holder` that lists the active users and the groups, and cleans to the chosen one."""

    offers_site_admins = False

    holder = forms.ChoiceField(label="User or group")

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        active = User.objects.filter(is_active=True)
        users = {f"user-{user.pk}": user for user in active if self.offers_site_admins or not user.is_site_admin}
        groups = {f"group-{group.pk}": group for group in Group.objects.all()}
        self.holders: dict[str, User | Group] = {**users, **groups}
        choices = [("", "Choose…"), ("Users", list(users.items())), ("Groups", list(groups.items()))]
        self.fields["holder"] = forms.ChoiceField(
            label="User or group", choices=[(label, options) for label, options in choices if options]
        )

    def clean_holder(self) -> User | Group:
        return self.holders[self.cleaned_data["holder"]]


class GrantForm(UserOrGroupForm):
    """Gives a role to an existing user or group."""

    role = _role_field(Role.VIEWER)


class ColleagueForm(forms.Form):
    """Invites a new user, and gives them a role."""

    prefix = "colleague"

    username = username_field()
    role = _role_field(Role.APPROVER)
