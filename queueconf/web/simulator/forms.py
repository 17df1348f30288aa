"""The forms that add an event to a sequence. Their answers go into the page's address."""

from django import forms

from queueconf.core.events import LONGEST_WAIT, Event, Finish, Submission, Wait
from queueconf.core.submissions import submission_from
from queueconf.web.forms import code_input
from queueconf.web.sizes import SizeField

SECONDS = {"s": 1, "min": 60, "h": 3600, "d": 86400}


def _text(label: str, longest: int, placeholder: str = "none") -> forms.CharField:
    widget = code_input(placeholder=placeholder, autocomplete="on")
    return forms.CharField(label=label, max_length=longest, required=not placeholder, widget=widget)


class EventForm(forms.Form):
    def event(self) -> Event:
        raise NotImplementedError


class SubmissionForm(EventForm):
    prefix = "job"

    user = _text("User", 256, "")
    groups = _text("Groups, primary first", 1024)
    queue = _text("Requested queue", 1024)
    application = _text("Application name", 256)
    tags = _text("Tags", 256)
    label = _text("Label", 256, "the queue's")
    container = SizeField("Container size", "smallest, or such as 4 GiB, 2 vcores")

    @classmethod
    def like(cls, last: Submission | None, queue: str) -> "SubmissionForm":
        """Filled in from the submission on screen, since the next one is usually much the same."""
        initial = last.model_dump() | {"groups": ", ".join(last.groups), "tags": ", ".join(last.tags)} if last else {}
        return cls(initial=initial | ({"queue": queue} if queue else {}))

    @property
    def has_more(self) -> bool:
        return any(self[name].value() for name in ("tags", "label", "container"))

    def event(self) -> Event:
        size = ",".join(f"{name}={amount}" for name, amount in self.cleaned_data["container"].items())
        return submission_from(self.cleaned_data | {"container": size})


class FinishForm(EventForm):
    prefix = "finish"

    number = forms.IntegerField(min_value=1)

    def event(self) -> Event:
        return Finish(finish=self.cleaned_data["number"])


class WaitForm(EventForm):
    prefix = "wait"

    amount = forms.IntegerField(min_value=1, initial=15, widget=forms.NumberInput({"aria-label": "Time to pass"}))
    unit = forms.ChoiceField(
        choices=[(unit, unit) for unit in SECONDS], initial="min", widget=forms.Select({"aria-label": "Unit"})
    )

    def event(self) -> Event:
        seconds = self.cleaned_data["amount"] * SECONDS[self.cleaned_data["unit"]]
        return Wait.checked({"wait": min(seconds, LONGEST_WAIT + 1)})
