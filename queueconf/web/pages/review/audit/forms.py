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
# So that name=value, or a line of the XML, can be pasted.
_BETWEEN_WORDS = re.compile(r"</?(?:property|name|value)>|[\s=,]")


def _containing(text: str, columns: tuple[str, ...]) -> Q:
    return Q(*((f"{each}__icontains", text) for each in columns), _connector=Q.OR)


def _day(label: str) -> forms.DateField:
    widget = forms.DateInput({"type": "date"})
    return forms.DateField(label=label, required=False, input_formats=["%Y-%m-%d"], widget=widget)


class FilterForm(forms.Form):
    cluster = forms.CharField(required=False, max_length=60, widget=forms.Select)
    actor = forms.CharField(label="Who", required=False, max_length=150, widget=forms.Select)
    action = forms.CharField(required=False, max_length=40, widget=forms.Select)
    change = forms.IntegerField(required=False, min_value=1, max_value=999_999_999)
    since = _day("From")
    until = _day("To")
    find = forms.CharField(label="Path, key or text", required=False, max_length=300, widget=forms.SearchInput)
    event = forms.IntegerField(required=False, min_value=1, max_value=2**63 - 1)

    def __init__(self, data: QueryDict, events: QuerySet[Event], *, whole_site: bool) -> None:
        super().__init__(data)
        self._events = events
        if not whole_site:
            del self.fields["cluster"]

    def offer_choices(self) -> None:
        """What the log has, and what the address asks for even if the log has none of it."""
        for name, column in (("cluster", "cluster__name"), ("actor", "actor"), ("action", "action")):
            if name in self.fields:
                known = self._events.exclude(**{f"{column}__isnull": True}).values_list(column, flat=True).distinct()
                values = {each or NO_ACTOR for each in known} | {self.cleaned_data.get(name, "")}
                self.fields[name].widget.choices = [(each, each or "Any") for each in sorted(values)]

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and until < since:
            self.add_error("until", "The last day is before the first.")

    def matching(self) -> QuerySet[Event]:
        if not self.is_valid():
            return self._events.none()
        given = self.cleaned_data
        conditions = {
            "cluster__name": given.get("cluster"),
            "pk": given["event"],
            "action": given["action"],
            "change_number": given["change"],
            "at__gte": given["since"] and datetime.combine(given["since"], time.min, UTC),
            "at__lte": given["until"] and datetime.combine(given["until"], time.max, UTC),
        }
        events = self._events.filter(**{name: value for name, value in conditions.items() if value})
        if actor := given["actor"]:
            events = events.filter(actor="" if actor == NO_ACTOR else actor)
        if text := given["find"]:
            has_value = Exists(self.matching_values().filter(event=OuterRef("pk")))
            events = events.filter(_containing(text, _SEARCHED_IN_EVENTS) | has_value)
        return events

    def matching_values(self) -> QuerySet[Value]:
        """Each has every word that is searched for."""
        text = self.cleaned_data.get("find", "")
        words = dict.fromkeys(filter(None, _BETWEEN_WORDS.split(text))) or [text]
        return Value.objects.filter(*(_containing(word, _SEARCHED_IN_VALUES) for word in words if word))
