"""Defines the forms that add an event to the simulated sequence: a job is submitted or finishes, or time passes."""

from django import forms

from queueconf.core.spec.events import MAX_WAIT, Event, Finish, Submission, Wait
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import format_list
from queueconf.core.workloads.submissions import notes_on_spaced_groups, parse_submission
from queueconf.web.apps.job_replay.models import group_table_of, groups_of
from queueconf.web.common.forms import code_field
from queueconf.web.pages.workbench.scope import Scope

SECONDS_BY_UNIT = {"s": 1, "min": 60, "h": 3600, "d": 86400}


class EventForm(forms.Form):
    """Is sent by GET, since its event goes into the page's URL and nothing is saved."""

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
    def filled_from(cls, last: Submission | None, queue: str) -> "SubmissionForm":
        """Starts from the submission on screen, since the next one is usually much the same."""
        initial = last.model_dump() | {"groups": ", ".join(last.groups), "tags": ", ".join(last.tags)} if last else {}
        return cls(initial=initial | {"queue": queue} if queue else initial)

    @property
    def has_folded_values(self) -> bool:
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
        choices=[(unit, unit) for unit in SECONDS_BY_UNIT], initial="min", widget=forms.Select({"aria-label": "Unit"})
    )

    @classmethod
    def filled_from(cls, last: Wait | None) -> "WaitForm":
        """Starts from the last wait, in the largest unit that divides it."""
        if last is None:
            return cls()
        seconds, unit = max((seconds, unit) for unit, seconds in SECONDS_BY_UNIT.items() if last.wait % seconds == 0)
        return cls(initial={"amount": last.wait // seconds, "unit": unit})

    def event(self) -> Event:
        seconds = self.cleaned_data["amount"] * SECONDS_BY_UNIT[self.cleaned_data["unit"]]
        if seconds > MAX_WAIT:
            raise InputError(f"At most {MAX_WAIT // SECONDS_BY_UNIT['d']:,} days can pass in one step.")
        return Wait(wait=seconds)


def fill_in_groups(scope: Scope, job: Submission) -> Submission:
    """Gives a job that names no groups those of the cluster's table of users' groups, and tells the user so."""
    for note in notes_on_spaced_groups([job.groups]):
        scope.notify(note)
    if job.groups or group_table_of(scope.cluster) is None:
        return job
    groups = groups_of(scope.cluster, job.user)
    if groups is None:
        scope.notify(warnings=[f"{job.user} is not in the table of users' groups, so is taken to have none."])
    else:
        scope.notify(f"The table of users' groups gives {job.user}: {format_list(groups, 10) or 'none'}.")
    return job.model_copy(update={"groups": groups or ()})
