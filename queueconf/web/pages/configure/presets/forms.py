"""Defines the forms that add, fill, rename, remove and extract presets, and that list them on queues."""

import re
from collections.abc import Sequence

from django import forms

from queueconf.core import edits
from queueconf.core.edits import Edit, phrases, preset_refactoring
from queueconf.core.text.inputs import MAX_VALUE_LENGTH
from queueconf.core.text.words import format_count
from queueconf.web.common.forms import ExactTextField, NameField, code_input
from queueconf.web.pages.workbench.confirmations import ask_before_replacing
from queueconf.web.pages.workbench.forms import NO_VALUE, EditForm, value_widget
from queueconf.web.pages.workbench.scope import Scope


class PresetForm(EditForm):
    """A form about one preset, which is shown again after saving."""

    def __init__(self, scope: Scope, preset: str, **initial: str | None) -> None:
        super().__init__(scope, initial)
        self.preset = preset

    def clean_queues(self) -> list[str]:
        """Cleans the field `queues`, in the forms that have one, to a list of paths."""
        paths = list(dict.fromkeys(filter(None, map(str.strip, re.split(r"[,\n]", self.cleaned_data["queues"])))))
        for path in paths:
            if path not in self.spec.queues and not self.spec.is_in_usage_snapshot(path):
                raise forms.ValidationError(f"There is no {self.scope.scheduler.noun} {path}. Give full paths.")
        return paths

    def after_save(self, draft: Scope) -> str:
        return draft.page("presets").with_query(preset=self.cleaned_data.get("name", self.preset))


class NewPresetForm(PresetForm):
    prefix = "new"
    name = NameField(label="New preset")

    def edits(self) -> list[Edit]:
        return [edits.AddPreset(preset=self.cleaned_data["name"])]


class RenamePresetForm(PresetForm):
    prefix = "rename"
    name = NameField()

    def edits(self) -> list[Edit]:
        return [edits.RenamePreset(preset=self.preset, to=self.cleaned_data["name"])]


class RemovePresetForm(PresetForm):
    """With the button `keep`, it first writes the preset's values into its queues."""

    prefix = "remove"

    def edits(self) -> list[Edit]:
        if "keep" in self.data and self.preset in self.spec.presets:
            return list(preset_refactoring.inline_preset(self.spec, self.preset))
        return [edits.RemovePreset(preset=self.preset)]

    def after_save(self, draft: Scope) -> str:
        kept = f" Its {draft.scheduler.noun}s now set its values themselves." if "keep" in self.data else ""
        draft.notify(f"Removed the preset {self.preset}.{kept}")
        return str(draft.page("presets"))


class PresetValueForm(PresetForm):
    """Sets or clears one key of the preset. With an initial `key` it edits the open row, and otherwise adds one."""

    prefix = "value"
    key = forms.CharField(label="Property", max_length=1000, widget=code_input(list="keys"))
    text = ExactTextField(label="Value", required=False, max_length=MAX_VALUE_LENGTH)

    def __init__(self, scope: Scope, preset: str, **initial: str | None) -> None:
        super().__init__(scope, preset, **initial)
        self.fields["text"].widget = value_widget(self["text"].value() or "", autofocus=bool(initial), list="choices")

    def clean_text(self) -> str:
        text: str = self.cleaned_data["text"]
        if not text and self.initial.get("text") is None and "clear" not in self.data:
            raise forms.ValidationError(NO_VALUE)
        return text

    def edits(self) -> list[Edit]:
        text = "" if "clear" in self.data else self.cleaned_data["text"]
        edit = edits.SetPresetValue(preset=self.preset, name=self.cleaned_data["key"], value=text or None)
        ask_before_replacing(self.content, [edit], [phrases.preset_named(self.preset, self.initial.get("key", ""))])
        return [edit]


class AddToQueuesForm(PresetForm):
    prefix = "use"
    queues = forms.CharField(widget=code_input(list="queues"))

    def __init__(self, scope: Scope, preset: str) -> None:
        super().__init__(scope, preset)
        self.fields["queues"].label = f"List it on these {scope.scheduler.noun}s"

    def edits(self) -> list[Edit]:
        return [preset_refactoring.attach_preset(self.spec, path, self.preset) for path in self.cleaned_data["queues"]]


class RemoveFromQueueForm(PresetForm):
    prefix = "drop"
    queue = forms.CharField(strip=False)

    def edits(self) -> list[Edit]:
        return [preset_refactoring.detach_preset(self.spec, self.cleaned_data["queue"], self.preset)]


class ExtractPresetForm(PresetForm):
    """Moves the values that some queues share into a new preset. Without the button `save` it only finds them."""

    prefix = "extract"
    is_only_form = True
    queues = forms.CharField(
        widget=forms.Textarea({"rows": 14, "class": "code", "spellcheck": "false", "wrap": "off"}),
        help_text="One full path a line.",
    )
    name = NameField(label="Name of the preset", required=False)

    def __init__(self, scope: Scope, paths: Sequence[str]) -> None:
        super().__init__(scope, "", queues="\n".join(paths))
        self.fields["queues"].label = f"{scope.scheduler.noun.capitalize()}s"
        if self.is_bound:
            paths = () if "queues" in self.errors else self.cleaned_data["queues"]
        self.paths = paths
        self.shared = preset_refactoring.shared_values(self.spec, paths, scope.scheduler.editors.properties.fits_preset)
        # A value that the page has not offered before starts out ticked.
        offered, self._ticked = self.request.POST.getlist("offered"), self.request.POST.getlist("chosen")
        self.chosen = [name for name in self.shared if name not in offered or name in self._ticked]

    def clean(self) -> None:
        if "save" in self.data and not self.cleaned_data.get("name") and "name" not in self.errors:
            self.add_error("name", "Give the preset a name.")
        if "save" in self.data and not self.data.get("chosen"):
            self.add_error(None, "Tick at least one value.")

    def edits(self) -> list[Edit]:
        return list(preset_refactoring.extract_preset(self.spec, self.cleaned_data["name"], self.paths, self._ticked))

    def after_save(self, draft: Scope) -> str:
        queues = format_count(len(self.paths), draft.scheduler.noun)
        draft.notify(f"The preset is extracted, and listed on {queues}. The export is the same as before.")
        return super().after_save(draft)
