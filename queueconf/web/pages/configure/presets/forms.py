"""The forms that edit presets."""

import re
from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest

from queueconf.core import edits
from queueconf.core.edits import Edit, phrases, preset_refactoring
from queueconf.core.spec.model import Spec
from queueconf.core.text.inputs import MAX_VALUE_LENGTH
from queueconf.core.text.words import format_count
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.schedulers.registry import scheduler_for
from queueconf.web.common.forms import ExactTextField, NameField, code_input
from queueconf.web.pages.workbench.confirmations import ask_before_replacing
from queueconf.web.pages.workbench.forms import NO_VALUE, EditForm, value_widget
from queueconf.web.pages.workbench.scope import Scope


class QueuesField(forms.CharField):
    """Cleans to a list of paths."""

    spec: Spec

    def clean(self, value: Any) -> list[str]:
        paths = list(dict.fromkeys(each.strip() for each in re.split(r"[,\n]", super().clean(value)) if each.strip()))
        if unknown := [
            path for path in paths if path not in self.spec.queues and not self.spec.is_in_usage_snapshot(path)
        ]:
            raise forms.ValidationError(f"There is no {scheduler_for(self.spec).noun} {unknown[0]}. Give full paths.")
        return paths


class PresetForm(EditForm):
    def __init__(self, data: Any, preset: str, spec: Spec, **initial: str | None) -> None:
        super().__init__(data, initial=initial)
        self.preset = preset
        for field in self.fields.values():
            if isinstance(field, QueuesField):
                field.spec = spec

    def done(self, request: HttpRequest, draft: Scope) -> str:
        return draft.page("presets").with_query(preset=self.cleaned_data.get("name", self.preset))


class NewForm(PresetForm):
    prefix = "new"

    name = NameField(label="New preset")

    def edits(self, content: EvaluatedSpec) -> list[Edit]:
        return [edits.AddPreset(preset=self.cleaned_data["name"])]


class RenameForm(PresetForm):
    prefix = "rename"

    name = NameField()

    def edits(self, content: EvaluatedSpec) -> list[Edit]:
        return [edits.RenamePreset(preset=self.preset, to=self.cleaned_data["name"])]


class RemoveForm(PresetForm):
    def edits(self, content: EvaluatedSpec) -> list[Edit]:
        if "keep" in self.data and self.preset in content.spec.presets:
            return list(preset_refactoring.inline_preset(content.spec, self.preset))
        return [edits.RemovePreset(preset=self.preset)]

    def done(self, request: HttpRequest, draft: Scope) -> str:
        kept = f" Its {draft.scheduler.noun}s now set its values themselves." * ("keep" in self.data)
        messages.success(request, f"Removed the preset {self.preset}.{kept}")
        return str(draft.page("presets"))


class ValueForm(PresetForm):
    prefix = "value"

    key = forms.CharField(label="Property", max_length=1000, widget=code_input(list="keys"))
    text = ExactTextField(label="Value", required=False, max_length=MAX_VALUE_LENGTH)

    def __init__(self, data: Any, preset: str, spec: Spec, **initial: str | None) -> None:
        super().__init__(data, preset, spec, **initial)
        self.fields["text"].widget = value_widget(self["text"].value() or "", autofocus=bool(initial), list="choices")

    def edits(self, content: EvaluatedSpec) -> list[Edit]:
        name, text = self.cleaned_data["key"], "" if "clear" in self.data else self.cleaned_data["text"]
        edit = edits.SetPresetValue(preset=self.preset, name=name, value=text or None)
        ask_before_replacing(content, [edit], shown=[phrases.preset_named(self.preset, self.initial.get("key", ""))])
        return [edit]

    def clean_text(self) -> str:
        text: str = self.cleaned_data["text"]
        if not text and self.initial.get("text") is None and "clear" not in self.data:
            raise forms.ValidationError(NO_VALUE)
        return text


class AddToQueuesForm(PresetForm):
    prefix = "use"

    queues = QueuesField(widget=code_input(list="queues"))

    def __init__(self, data: Any, preset: str, spec: Spec) -> None:
        super().__init__(data, preset, spec)
        self.fields["queues"].label = f"List it on these {scheduler_for(spec).noun}s"

    def edits(self, content: EvaluatedSpec) -> list[Edit]:
        return [
            preset_refactoring.attach_preset(content.spec, path, self.preset) for path in self.cleaned_data["queues"]
        ]


class RemoveFromQueueForm(PresetForm):
    prefix = "drop"

    queue = forms.CharField(strip=False)

    def edits(self, content: EvaluatedSpec) -> list[Edit]:
        return [preset_refactoring.detach_preset(content.spec, self.cleaned_data["queue"], self.preset)]


class ExtractForm(PresetForm):
    prefix = "extract"

    queues = QueuesField(
        widget=forms.Textarea({"rows": 14, "class": "code", "spellcheck": "false", "wrap": "off"}),
        help_text="One full path a line.",
    )
    name = NameField(label="Name of the preset", required=False)

    def __init__(self, data: Any, content: EvaluatedSpec, paths: Sequence[str]) -> None:
        spec, fits = content.spec, content.scheduler.editors.properties.fits_preset
        super().__init__(data, "", spec, queues="\n".join(paths))
        self.fields["queues"].label = f"{content.scheduler.noun.capitalize()}s"
        if data is not None:
            paths = self.cleaned_data["queues"] if "queues" not in self.errors else ()
        self.paths, self.shared = paths, preset_refactoring.shared_values(spec, paths, fits)
        # A value that has only now come to be shared starts out ticked.
        offered = data.getlist("offered") if data else ()
        self.chosen = [name for name in self.shared if name not in offered or name in data.getlist("chosen")]

    def clean(self) -> None:
        if "save" in self.data and not self.cleaned_data.get("name") and "name" not in self.errors:
            self.add_error("name", "Give the preset a name.")
        if "save" in self.data and not self.data.get("chosen"):
            self.add_error(None, "Tick at least one value.")

    def edits(self, content: EvaluatedSpec) -> list[Edit]:
        assert hasattr(self.data, "getlist")
        return list(
            preset_refactoring.extract_preset(
                content.spec, self.cleaned_data["name"], self.paths, self.data.getlist("chosen")
            )
        )

    def done(self, request: HttpRequest, draft: Scope) -> str:
        listed = format_count(len(self.paths), draft.scheduler.noun)
        messages.success(request, f"The preset is extracted, and listed on {listed}. The export is the same as before.")
        return super().done(request, draft)
