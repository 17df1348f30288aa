"""Defines the form that creates an API token."""

from typing import Any

from django import forms
from django.utils.html import format_html

from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.clusters.access import visible_clusters
from queueconf.web.apps.tokens.actions import LONGEST_LIFE_IN_DAYS
from queueconf.web.apps.tokens.models import TokenScope


class TokenForm(forms.Form):
    name = forms.CharField(max_length=60, help_text="What it is for. The audit log shows this name.")
    scopes = forms.MultipleChoiceField(
        label="Besides reading, it may",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="Only where your own role allows it.",
    )
    cluster: "forms.ModelChoiceField[Any]" = forms.ModelChoiceField(
        None, required=False, to_field_name="name", empty_label="All that you have a role on"
    )
    days = forms.IntegerField(label="Days until it expires", min_value=1, max_value=LONGEST_LIFE_IN_DAYS, initial=90)

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data)
        scopes, cluster = self.fields["scopes"], self.fields["cluster"]
        assert isinstance(scopes, forms.ChoiceField)
        assert isinstance(cluster, forms.ModelChoiceField)
        cluster.queryset = visible_clusters(user)
        scopes.choices = [
            (scope.value, format_html('<code>{}</code> <span class="muted">{}</span>', scope.value, scope.label))
            for scope in TokenScope
            if scope != TokenScope.READ and (scope != TokenScope.IMPORT or user.is_site_admin)
        ]

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if not name.isprintable():
            raise forms.ValidationError("A name is one line of visible text.")
        return name
