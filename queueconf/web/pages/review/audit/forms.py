"""Defines the form that filters the audit log."""

import re
from datetime import UTC, datetime, time

from django import forms
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import QueryDict

from queueconf.web.apps.audit.models import Event, Value

# Stands for an empty actor. A user's name cannot have brackets.
NO_ACTOR = "(queueconf)"
_SEARCHED_IN_EVENTS = ("summary", "comment", "edits", "token")
_SEARCHED_IN_VALUES = ("subject", "key", "before", "after")
# Splits a search into words, so that name=value or a line of XML can be pasted as it is.
_WORD_SEPARATOR = re.compile(r"</?(?:property|name|value)>|[\s=,]")


def _any_column_contains(text: str, columns: tuple[str, ...]) -> Q:
    return Q(*((f"{column}__icontains", text) for column in columns), _connector=Q.OR)


def _date_field(label: str) -> forms.DateField:
    widget = forms.DateInput({"type": "date"})
    return forms.DateField(label=label, required=False, input_formats=["%Y-%m-%d"], widget=widget)


class EventFilterForm(forms.Form):
    """Filters `events` by the query string."""

    cluster = forms.CharField(required=False, max_length=60, widget=forms.Select)
    actor = forms.CharField(label="Who", required=False, max_length=150, widget=forms.Select)
    action = forms.CharField(required=False, max_length=40, widget=forms.Select)
    change = forms.IntegerField(required=False, min_value=1, max_value=999_999_999)
    since = _date_field("From")
    until = _date_field("To")
    find = forms.CharField(label="Path, key or text", required=False, max_length=300, widget=forms.SearchInput)
    event = forms.IntegerField(required=False, min_value=1, max_value=2**63 - 1)

    def __init__(self, data: QueryDict, events: QuerySet[Event], *, whole_site: bool) -> None:
        super().__init__(data)
        self._events = events
        if not whole_site:
            del self.fields["cluster"]

    def fill_choices(self) -> None:
        """Fills each drop-down with the values in the log, and with the requested one even if the log lacks it."""
        for name, column in (("cluster", "cluster__name"), ("actor", "actor"), ("action", "action")):
            if name in self.fields:
                known = self._events.exclude(**{f"{column}__isnull": True}).values_list(column, flat=True).distinct()
                values = {value or NO_ACTOR for value in known} | {self.cleaned_data.get(name, "")}
                self.fields[name].widget.choices = [(value, value or "Any") for value in sorted(values)]

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and until < since:
            self.add_error("until", "The last day is before the first.")

    def matching_events(self) -> QuerySet[Event]:
        if not self.is_valid():
            return self._events.none()
        data = self.cleaned_data
        conditions = {
            "cluster__name": data.get("cluster"),
            "pk": data["event"],
            "action": data["action"],
            "change_number": data["change"],
            "at__gte": data["since"] and datetime.combine(data["since"], time.min, UTC),
            "at__lte": data["until"] and datetime.combine(data["until"], time.max, UTC),
        }
        events = self._events.filter(**{name: value for name, value in conditions.items() if value})
        if actor := data["actor"]:
            events = events.filter(actor="" if actor == NO_ACTOR else actor)
        if text := data["find"]:
            has_value = Exists(self.matching_values().filter(event=OuterRef("pk")))
            events = events.filter(_any_column_contains(text, _SEARCHED_IN_EVENTS) | has_value)
        return events

    def matching_values(self) -> QuerySet[Value]:
        """Returns the logged values that contain every word of the search."""
        text = self.cleaned_data.get("find", "")
        words = dict.fromkeys(filter(None, _WORD_SEPARATOR.split(text))) or [text]
        return Value.objects.filter(*(_any_column_contains(word, _SEARCHED_IN_VALUES) for word in words if word))
