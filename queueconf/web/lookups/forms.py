import re
from typing import Any

from django import forms

from queueconf.core.events import Submission
from queueconf.core.growth import MOST_USERS
from queueconf.core.inputs import InputError
from queueconf.core.lookups import Demand
from queueconf.core.resources import MEMORY, VCORES, Resources
from queueconf.core.submissions import submission_from

MOST_CONTAINERS = 1_000_000
_NUMBER = r"[0-9]{1,9}"
_MEMORY = re.compile(rf"({_NUMBER}(?:\.[0-9]{{1,3}})?) *(?:([MGT])(?:i?B)?)?", re.I)
_CORES = re.compile(rf"({_NUMBER}) *v?cores?", re.I)


def _attributes(placeholder: str) -> dict[str, str]:
    return {"class": "code", "spellcheck": "false", "autocapitalize": "none", "placeholder": placeholder}


def _text(label: str, placeholder: str = "none", *, longest: int = 1024, required: bool = False) -> forms.CharField:
    widget = forms.TextInput(_attributes(placeholder))
    return forms.CharField(label=label, max_length=longest, required=required, widget=widget)


class SizeField(forms.CharField):
    """Takes a size as the pages show it, "4 GiB, 2 vcores", or as the Nodes page does."""

    def __init__(self, label: str) -> None:
        super().__init__(label=label, max_length=256, required=False, widget=forms.TextInput(_attributes("smallest")))

    def clean(self, value: Any) -> Resources:
        terms = [_named(term.strip()) for term in super().clean(value).split(",") if term.strip()]
        names = [term.partition("=")[0].strip() for term in terms]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise forms.ValidationError(f"{repeated[0]} is there twice. Write numbers without commas.")
        try:
            return Resources.parse(",".join(terms)) if terms else Resources()
        except InputError as error:
            raise forms.ValidationError(str(error)) from None


def _named(term: str) -> str:
    if memory := _MEMORY.fullmatch(term):
        return f"{MEMORY}={round(float(memory[1]) * 1024 ** 'MGT'.index((memory[2] or 'M').upper()))}"
    if cores := _CORES.fullmatch(term):
        return f"{VCORES}={cores[1]}"
    if not re.fullmatch(r"[^=]+= *[0-9]+", term):
        raise forms.ValidationError(f"“{term}” is not an amount such as 4 GiB, 2 vcores or name=1.")
    return term


class UserForm(forms.Form):
    user = _text("User", "", longest=256, required=True)
    groups = _text("Groups, primary first")

    def submission(self) -> Submission:
        return submission_from(self.cleaned_data)


class RoomForm(forms.Form):
    queue = _text("Queue", "a leaf's path", required=True)
    label = _text("Label", "its default", longest=256)
    user = _text("The one user", "anyone", longest=256)
    master = SizeField("Application master")
    count = forms.IntegerField(
        label="More containers",
        min_value=0,
        max_value=MOST_CONTAINERS,
        required=False,
        widget=forms.NumberInput({"placeholder": "0"}),
    )
    container = SizeField("Each of them")

    def clean(self) -> None:
        if self.cleaned_data.get("container") and self.cleaned_data.get("count", 0) is None:
            self.add_error("count", "Say how many containers have that size.")

    def demand(self) -> Demand:
        given = self.cleaned_data
        return Demand(given["master"], given["container"], given["count"] or 0, given["label"], given["user"])


class GrowthForm(forms.Form):
    count = forms.IntegerField(label=f"Users, up to {MOST_USERS:,}", min_value=1, max_value=MOST_USERS, initial=50)
    groups = _text("Groups, primary first")
    queue = _text("Requested queue")
    application = _text("Application name", longest=256)

    def submission(self) -> Submission:
        return submission_from(
            {name: self.cleaned_data[name] for name in self.fields if name != "count"} | {"user": "u"}
        )
