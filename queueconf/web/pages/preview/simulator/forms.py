"""The forms that add an event to a sequence. Their answers go into the page's address."""

from django import forms

from queueconf.core.spec.events import MAX_WAIT, Event, Finish, Submission, Wait
from queueconf.core.text.inputs import InputError
from queueconf.core.workloads.submissions import parse_submission
from queueconf.web.common.forms import code_field

SECONDS = {"s": 1, "min": 60, "h": 3600, "d": 86400}


class EventForm(forms.Form):
    def event(self) -> Event:
        raise NotImplementedError


class SubmissionForm(EventForm):
    prefix = "job"

    user = code_field("User", 256, "")
    groups = code_field("Groups, primary first", 1024)
    queue = code_field("Requested queue", 1024)
    application = code_field("Application name", 256)
    tags = code_field("Tags", 256)
    label = code_field("Label", 256, "the queue's")
    container = code_field("Container size", 1024, "smallest, or such as 4 GiB, 2 vcores")

    @classmethod
    def like(cls, last: Submission | None, queue: str) -> "SubmissionForm":
        """Filled in from the submission on screen, since the next one is usually much the same."""
        initial = last.model_dump() | {"groups": ", ".join(last.groups), "tags": ", ".join(last.tags)} if last else {}
        return cls(initial=initial | ({"queue": queue} if queue else {}))

    @property
    def has_more(self) -> bool:
        return any(self[name].value() for name in ("tags", "label", "container"))

    def event(self) -> Event:
        return parse_submission(self.cleaned_data)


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

    @classmethod
    def like(cls, last: Wait | None) -> "WaitForm":
        if last is None:
            return cls()
        unit = max((unit for unit, size in SECONDS.items() if last.wait % size == 0), key=SECONDS.__getitem__)
        return cls(initial={"amount": last.wait // SECONDS[unit], "unit": unit})

    def event(self) -> Event:
        seconds = self.cleaned_data["amount"] * SECONDS[self.cleaned_data["unit"]]
        if seconds > MAX_WAIT:
            raise InputError(f"At most {MAX_WAIT // SECONDS['d']:,} days can pass in one step.")
        return Wait(wait=seconds)
