from django import forms

from queueconf.core.protocols.lookups import AppDemand
from queueconf.core.simulation.user_growth import MAX_USERS
from queueconf.core.spec.events import Submission
from queueconf.core.workloads.submissions import parse_submission
from queueconf.web.common.forms import code_field
from queueconf.web.pages.preview.lookups.sizes import SizeField

MOST_CONTAINERS = 1_000_000


class UserForm(forms.Form):
    user = code_field("User", 256, "")
    groups = code_field("Groups, primary first")

    def submission(self) -> Submission:
        return parse_submission(self.cleaned_data)


class AppCapacityForm(forms.Form):
    queue = code_field("Queue", placeholder="")
    label = code_field("Label", 256, "its default")
    user = code_field("The one user", 256, "anyone")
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

    def demand(self) -> AppDemand:
        given = self.cleaned_data
        return AppDemand(given["master"], given["container"], given["count"] or 0, given["label"], given["user"])


class GrowthForm(forms.Form):
    count = forms.IntegerField(label=f"Users, up to {MAX_USERS:,}", min_value=1, max_value=MAX_USERS, initial=50)
    groups = code_field("Groups, primary first")
    queue = code_field("Requested queue")
    application = code_field("Application name", longest=256)

    def submission(self) -> Submission:
        return parse_submission(
            {name: self.cleaned_data[name] for name in self.fields if name != "count"} | {"user": "u"}
        )
