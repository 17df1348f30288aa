"""Defines the forms for the number of approvals, and for adding an owner to a subtree."""

from typing import Any

from django import forms

from queueconf.web.apps.policy.actions import MOST_APPROVALS
from queueconf.web.common.forms import code_input
from queueconf.web.pages.admin.clusters.forms import UserOrGroupForm


class ApprovalsForm(forms.Form):
    prefix = "policy"

    needed = forms.IntegerField(label="Approvals that every change needs", min_value=1, max_value=MOST_APPROVALS)


class OwnerForm(UserOrGroupForm):
    prefix = "owner"
    offers_site_admins = True

    path = forms.CharField(max_length=4096, widget=code_input(list="owner-paths"))

    def __init__(self, data: Any, noun: str, path: str = "") -> None:
        super().__init__(data)
        self.fields["path"].label = noun.capitalize()
        self.initial["path"] = path
        self.order_fields(["path", "holder"])
