from django import forms

from queueconf.core.events import Submission
from queueconf.core.growth import MOST_USERS
from queueconf.core.lookups import Demand
from queueconf.core.submissions import submission_from
from queueconf.web.sizes import SizeField

MOST_CONTAINERS = 1_000_000


def _attributes(placeholder: str) -> dict[str, str]:
    return {"class": "code", "spellcheck": "false", "autocapitalize": "none", "placeholder": placeholder}


def _text(label: str, placeholder: str = "none", *, longest: int = 1024, required: bool = False) -> forms.CharField:
    widget = forms.TextInput(_attributes(placeholder))
    return forms.CharField(label=label, max_length=longest, required=required, widget=widget)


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
