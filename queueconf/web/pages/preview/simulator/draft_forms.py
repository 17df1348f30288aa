"""Defines the simulator's forms that edit the draft: they save or remove a scenario, or make a dynamic queue static."""

import math
from collections.abc import Sequence

from django import forms

from queueconf.core.edits import Edit, RemoveScenario, SetScenario
from queueconf.core.protocols.assumed_size import KnownShare
from queueconf.core.protocols.editors.hierarchy import MakesStatic
from queueconf.core.protocols.tree import Queue
from queueconf.core.resources.amounts import Resources, normalize_size
from queueconf.core.results.traces import JobOutcome, JobStatus
from queueconf.core.spec.model import Expectation, Scenario
from queueconf.core.text.inputs import InputError
from queueconf.web.common.forms import code_input
from queueconf.web.pages.preview.simulator.playback import Playback
from queueconf.web.pages.workbench.forms import EditForm
from queueconf.web.pages.workbench.saving import report_plan
from queueconf.web.pages.workbench.scope import Scope


class ScenarioForm(EditForm):
    """Saves the played events, with what the last job is expected to do. `saved` is the scenario being changed."""

    prefix = "scenario"
    name = forms.CharField(max_length=200, widget=forms.TextInput({"autofocus": True}))
    ending = forms.ChoiceField(
        label="The job",
        choices=[("placed", "lands in"), ("accepted", "is accepted anywhere"), ("rejected", "is rejected")],
    )
    placed = forms.CharField(label="Queue", required=False, max_length=1024, widget=code_input())
    guaranteed = forms.CharField(
        label="Its queue is guaranteed at least",
        required=False,
        max_length=1024,
        widget=code_input(placeholder="anything"),
    )
    start = forms.ChoiceField(
        label="Once accepted, it",
        required=False,
        choices=[("", "starts"), ("waits", "waits for a limit on parallel applications")],
    )

    def __init__(self, scope: Scope, playback: Playback, outcome: JobOutcome, saved: Scenario | None) -> None:
        job, waits = outcome.submission, outcome.result.status is JobStatus.WAITING
        as_played = Expectation(placed=outcome.placed or "", rejected=not outcome.placed, waits=waits)
        expect = saved.expect if saved else as_played
        name = f"{job.user} lands in {outcome.placed}" if outcome.placed else f"{job.user} is rejected"
        ending_if_accepted = "placed" if expect.placed else "accepted"
        initial = {
            "name": saved.name if saved else name[:200],
            "ending": "rejected" if expect.rejected else ending_if_accepted,
            "placed": expect.placed or outcome.placed,
            "guaranteed": expect.guaranteed,
            "start": "waits" if expect.waits else "",
        }
        super().__init__(scope, initial)
        self._old_name, self._tree = saved.name if saved else None, playback.tree
        self._events = {"before": playback.events[:-1], "submit": job, "with_reply": playback.with_snapshot}
        if queue := self._tree.find(outcome.placed or ""):
            label = outcome.result.partition
            self.fields["guaranteed"].help_text = _guarantee_help(playback.sizing.share(queue, label), label)

    def clean_placed(self) -> str:
        path: str = self.cleaned_data["placed"]
        if path and not any(self.spec.paths.is_within(path, root.path) for root in self._tree.roots):
            raise forms.ValidationError("Give the queue's full path.")
        return path

    def clean_guaranteed(self) -> str:
        text: str = self.cleaned_data["guaranteed"]
        if not text or text.endswith("%"):
            return text
        if text.replace(".", "").isdecimal():
            raise forms.ValidationError(f"Add a unit: {text}% or {text} GiB.")
        try:
            size = normalize_size(text)
            known = {name for total in self._tree.partitions.values() for name in total.plain()}
            if unknown := sorted(Resources.parse(size).keys() - known):
                raise InputError(f"The cluster has no {unknown[0]}. It has {', '.join(sorted(known))}.")
        except InputError as error:
            raise forms.ValidationError(str(error)) from None
        return size

    def edits(self) -> list[Edit]:
        given, old_name = self.cleaned_data, self._old_name
        if given["ending"] == "placed" and not given["placed"]:
            raise InputError("Say which queue it lands in.")
        if given["name"] != old_name and self.spec.scenario(given["name"]):
            raise InputError("There is already a scenario with that name.")
        if given["ending"] == "rejected":
            expect = Expectation(rejected=True)
        else:
            placed = given["placed"] if given["ending"] == "placed" else ""
            expect = Expectation.from_input(
                {"placed": placed, "guaranteed": given["guaranteed"], "waits": given["start"] == "waits"}
            )
        scenario = Scenario.from_input({"name": given["name"], "expect": expect, **self._events})
        if old_name and old_name != scenario.name:
            return [RemoveScenario(name=old_name), SetScenario(scenario=scenario)]
        return [SetScenario(scenario=scenario)]

    def after_save(self, draft: Scope) -> str:
        draft.notify("The scenario is in the draft. Once published, it runs on every later draft.")
        return draft.page("simulate").with_query(scenario=self.cleaned_data["name"])


def _guarantee_help(share: KnownShare, label: str) -> str:
    """Tells the queue's present guarantee. It is rounded down, so that a scenario with that figure holds."""
    if share.fraction is None:
        return "It cannot be told to hold until nodes are given."
    part = f"{math.floor(share.fraction * 10_000 + 0.001) / 100:g}%" + (f" of the label {label}" if label else "")
    if share.amounts is None:
        return f"A percentage, since no nodes were given. It has {part}."
    return f"A percentage or an amount. It has {part}, which is {share.amounts}."


class RemoveScenarioForm(EditForm):
    is_only_form = True
    name = forms.CharField(strip=False)

    def edits(self) -> list[Edit]:
        return [RemoveScenario(name=self.cleaned_data["name"])]


class MakeStaticForm(EditForm):
    """Adds a queue that the simulation created to the draft, with the values that it got."""

    prefix = "static"

    def __init__(self, scope: Scope, editor: MakesStatic, queue: Queue) -> None:
        super().__init__(scope)
        self._editor, self._queue = editor, queue

    def edits(self) -> Sequence[Edit]:
        self._plan = self._editor.make_static(self.spec, self._queue)
        return self._plan.edits

    def after_save(self, draft: Scope) -> str:
        report_plan(draft, self._plan)
        return draft.queues.with_query(queue=self._queue.path, show="set")
