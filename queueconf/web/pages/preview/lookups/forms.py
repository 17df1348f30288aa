"""Defines the forms of the three look-ups. They are sent by GET, so that an answer has a URL."""

from django import forms

from queueconf.core.protocols.lookups import AppDemand
from queueconf.core.resources.amounts import Resources, normalize_size
from queueconf.core.simulation.user_growth import MAX_USERS
from queueconf.core.spec.events import Submission
from queueconf.core.text.inputs import InputError
from queueconf.core.workloads.submissions import parse_submission
from queueconf.web.common.forms import code_field, code_input


class SizeField(forms.CharField):
    """Cleans a container's size to Resources. It takes "4 GiB, 2 vcores" as well as "memory-mb=4096,vcores=2"."""

    def __init__(self, label: str) -> None:
        super().__init__(label=label, max_length=256, required=False, widget=code_input(placeholder="smallest"))

    def clean(self, value: object) -> Resources:
        try:
            size = normalize_size(super().clean(value))
            return Resources.parse(size) if size else Resources()
        except InputError as error:
            raise forms.ValidationError(str(error)) from None


class UserForm(forms.Form):
    user = code_field("User", 256, "")
    groups = code_field("Groups, primary first")

    def submission(self) -> Submission:
        return parse_submission(self.cleaned_data)


class AppCapacityForm(forms.Form):
    queue = code_field("Queue", placeholder="")
    label = code_field("Label", 256, "its default")
    user = code_field("User", 256, "anyone")
    master = SizeField("Application master")
    count = forms.IntegerField(
        label="More containers",
        min_value=0,
        max_value=1_000_000,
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
    application = code_field("Application name", 256)

    def submission(self) -> Submission:
        """Returns the job that every user submits. The simulation replaces its user."""
        fields = {name: self.cleaned_data[name] for name in ("groups", "queue", "application")}
        return parse_submission(fields | {"user": "u"})
