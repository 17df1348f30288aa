"""The forms that keep something of a simulation in the draft."""

import math
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest

from queueconf.core.edits import Edit, RemoveScenario, SetScenario
from queueconf.core.protocols.assumed_size import KnownShare
from queueconf.core.protocols.editors.hierarchy import MakesStatic
from queueconf.core.protocols.tree import Queue
from queueconf.core.resources.amounts import Resources
from queueconf.core.resources.sizes import normalize_size
from queueconf.core.results.traces import JobOutcome, JobStatus
from queueconf.core.spec.model import Expectation, Scenario
from queueconf.core.text.inputs import InputError
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.common.forms import code_input
from queueconf.web.pages.preview.simulator.playback import Playback
from queueconf.web.pages.workbench.forms import EditForm
from queueconf.web.pages.workbench.scope import Scope
from queueconf.web.pages.workbench.tree_forms import report_plan


class ScenarioForm(EditForm):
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

    def __init__(self, data: Any, playback: Playback, outcome: JobOutcome, saved: Scenario | None) -> None:
        waits = outcome.result.status is JobStatus.WAITING
        expect = Expectation(placed=outcome.placed or "", rejected=not outcome.placed, waits=waits)
        if saved:
            expect = saved.expect
        job = outcome.submission
        name = f"{job.user} lands in {outcome.placed}" if outcome.placed else f"{job.user} is rejected"
        initial = {
            "name": saved.name if saved else name[:200],
            "ending": "rejected" if expect.rejected else "placed" if expect.placed else "accepted",
            "placed": expect.placed or outcome.placed,
            "guaranteed": expect.guaranteed,
            "start": "waits" if expect.waits else "",
        }
        super().__init__(data, initial=initial)
        self.saved, self.tree = saved, playback.tree
        before = [each.event for each in playback.played[:-1]]
        self.sequence = {"before": before, "submit": job, "with_reply": playback.with_reply}
        if queue := self.tree.find(outcome.placed or ""):
            label = outcome.result.partition
            self.fields["guaranteed"].help_text = _guarantee_help(playback.sizing.share(queue, label), label)

    def clean_placed(self) -> str:
        path: str = self.cleaned_data["placed"]
        if path and not any(self.tree.composition.spec.paths.is_within(path, root.path) for root in self.tree.roots):
            raise forms.ValidationError("Give the queue's full path.")
        return path

    def clean_guaranteed(self) -> str:
        text: str = self.cleaned_data["guaranteed"]
        if not text or text.endswith("%"):
            return text
        if text.replace(".", "").isdecimal():
            raise forms.ValidationError(f"Add a unit: {text}% or {text} GiB.")
        try:
            record = normalize_size(text)
            known = {name for total in self.tree.partitions.values() for name in total.plain()}
            if unknown := sorted(Resources.parse(record).keys() - known):
                raise InputError(f"The cluster has no {unknown[0]}. It has {', '.join(sorted(known))}.")
        except InputError as error:
            raise forms.ValidationError(str(error)) from None
        return record

    def edits(self, content: EvaluatedSpec) -> list[Edit]:
        given, old_name = self.cleaned_data, self.saved.name if self.saved else None
        if given["ending"] == "placed" and not given["placed"]:
            raise InputError("Say which queue it lands in.")
        if given["name"] != old_name and content.spec.scenario(given["name"]):
            raise InputError("There is already a scenario with that name.")
        least = given["guaranteed"] * (given["ending"] != "rejected")
        expect = Expectation.from_input(
            {
                "placed": given["placed"] * (given["ending"] == "placed"),
                "rejected": given["ending"] == "rejected",
                "guaranteed": least,
                "waits": given["start"] == "waits" and given["ending"] != "rejected",
            }
        )
        scenario = Scenario.from_input({"name": given["name"], "expect": expect, **self.sequence})
        renamed: list[Edit] = [RemoveScenario(name=old_name)] if old_name and old_name != scenario.name else []
        return [*renamed, SetScenario(scenario=scenario)]

    def done(self, request: HttpRequest, draft: Scope) -> str:
        messages.success(request, "The scenario is in the draft. Once published, it runs on every later draft.")
        return draft.page("simulate").with_query(scenario=self.cleaned_data["name"])


def _guarantee_help(share: KnownShare, label: str) -> str:
    if share.fraction is None:
        return "It cannot be told to hold until nodes are given."
    part = f"{math.floor(share.fraction * 10_000 + 0.001) / 100:g}%" + (f" of the label {label}" if label else "")
    if share.amounts is None:
        return f"A percentage, since no nodes were given. It has {part}."
    return f"A percentage or an amount. It has {part}, which is {share.amounts}."


class RemoveScenarioForm(EditForm):
    name = forms.CharField(strip=False)

    def edits(self, content: EvaluatedSpec) -> list[Edit]:
        return [RemoveScenario(name=self.cleaned_data["name"])]


class MakeStaticForm(EditForm):
    def __init__(self, data: Any, queue: Queue) -> None:
        super().__init__(data)
        self.queue = queue

    def edits(self, content: EvaluatedSpec) -> list[Edit]:
        editor = content.scheduler.editors.hierarchy
        assert isinstance(editor, MakesStatic)
        self.plan = editor.make_static(content.spec, self.queue)
        return list(self.plan.edits)

    def done(self, request: HttpRequest, draft: Scope) -> str:
        report_plan(request, self.plan)
        return draft.queues.with_query(queue=self.queue.path, show="set")
