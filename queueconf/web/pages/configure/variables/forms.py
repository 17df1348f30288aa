"""The forms that edit layers and variables."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest

from queueconf.core import edits
from queueconf.core.edits import Edit, phrases
from queueconf.core.edits.layers import variable_edits
from queueconf.core.secrets.redaction import redact, redaction_notice, secret_paths
from queueconf.core.spec import specfile
from queueconf.core.spec.model import Layer, Spec, YamlValue
from queueconf.core.text import yamltext
from queueconf.core.text.inputs import MAX_VALUE_LENGTH, InputError, InputFile
from queueconf.core.text.secret_text import REDACTED
from queueconf.core.variables.layers import Variable, variable_name
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.common.forms import ExactTextField, NameField, describe_paste_error
from queueconf.web.pages.workbench.confirmations import ask_before_replacing
from queueconf.web.pages.workbench.forms import EditForm, value_widget
from queueconf.web.pages.workbench.scope import Scope

LONGEST_LAYER = 200_000


class NewForm(EditForm):
    prefix = "new"

    name = NameField(label="New layer")

    def edits(self, content: EvaluatedSpec) -> list[Edit]:
        return [edits.AddLayer(layer=self.cleaned_data["name"])]

    def done(self, request: HttpRequest, draft: Scope) -> str:
        return draft.page("variables").with_query(layer=self.cleaned_data["name"])


class OrderForm(EditForm):
    def edits(self, content: EvaluatedSpec) -> list[Edit]:
        names = [layer.name for layer in content.spec.layers]
        name = self.data.get("up") or self.data.get("down")
        if name not in names:
            raise InputError("That layer is no longer there.")
        return [edits.PlaceLayer(layer=name, position=max(names.index(name) + (-1 if "up" in self.data else 1), 0))]


class LayerForm(EditForm):
    prefix = "layer"

    name = NameField()
    text = ExactTextField(label="Variables, as YAML", required=False, max_length=LONGEST_LAYER)
    # What the text started from. Only what was changed since is saved, so another tab's variables stay.
    shown = ExactTextField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, name: str, spec: Spec) -> None:
        self.layer_name, layer = name, spec.layer(name)
        self.left_out: list[str] = []
        self.values = layer.values if layer else {}
        text = specfile.to_yaml(self.values) if self.values else ""
        super().__init__(data, initial={"name": name, "text": text, "shown": text})
        rows = min(max((self["text"].value() or "").count("\n") + 2, 6), 20)
        attributes = {"class": "code", "spellcheck": "false", "rows": rows, "placeholder": "limits:\n  burst: 2"}
        self.fields["text"].widget = forms.Textarea(attributes | {"autofocus": not self.values})

    def clean_text(self) -> dict[str, YamlValue]:
        return self._parsed("text")

    def clean_shown(self) -> dict[str, YamlValue]:
        return self._parsed("shown")

    def _parsed(self, field: str) -> dict[str, YamlValue]:
        if "remove" in self.data:
            return {}
        pasted = InputFile("The layer", self.cleaned_data[field].encode())
        try:
            values = yamltext.load(pasted)
            if not isinstance(values, dict | None):
                raise InputError("A layer is a mapping: write each variable as “name: value”.")
            return Layer.from_input({"name": "layer", "values": values or {}}).values
        except InputError as error:
            raise forms.ValidationError(describe_paste_error(error, pasted)) from None

    def edits(self, content: EvaluatedSpec) -> list[Edit]:
        old, new = self.layer_name, self.cleaned_data["name"]
        if "remove" in self.data:
            return [edits.RemoveLayer(layer=old)]
        # Another tab may have removed it while this was typed.
        found: list[Edit] = [] if content.spec.layer(old) else [edits.AddLayer(layer=old)]
        found += self._edits_without_secrets({} if found else self.cleaned_data["shown"], self.cleaned_data["text"])
        return found + [edits.RenameLayer(layer=old, to=new)] * (new != old)

    def _edits_without_secrets(self, shown: dict[str, YamlValue], typed: dict[str, YamlValue]) -> Iterator[Edit]:
        """Only what was changed is judged, since the scheduler may rest on a value that was stored before."""
        changed = [edit.path for edit in variable_edits(self.layer_name, shown, typed)]
        touched = {path[:length] for path in changed for length in range(1, len(path) + 1)}
        old_secrets = set(secret_paths(shown)) - touched
        self.left_out = [variable_name(path) for path in secret_paths(typed) if path not in old_secrets]
        for edit in variable_edits(self.layer_name, shown, redact(typed)):
            if edit.path in touched or REDACTED in edit.path:
                yield edit

    def done(self, request: HttpRequest, draft: Scope) -> str:
        if "remove" in self.data:
            messages.success(request, f"Removed the layer {self.layer_name}.")
            return str(draft.page("variables"))
        if self.left_out:
            messages.warning(request, redaction_notice(self.left_out))
        return draft.page("variables").with_query(layer=self.cleaned_data["name"])


class VariableForm(EditForm):
    prefix = "variable"

    text = ExactTextField(label="Value", required=False, max_length=MAX_VALUE_LENGTH)

    def __init__(self, data: Any, variable: Variable, spec: Spec) -> None:
        super().__init__(data, initial={"text": variable.written, "layer": variable.layer})
        self.path = variable.path
        self.fields["text"].widget = value_widget(self["text"].value() or "")
        self.fields["layer"] = forms.ChoiceField(label="In the layer", choices=[(x.name, x.name) for x in spec.layers])

    def edits(self, content: EvaluatedSpec) -> list[Edit]:
        layer, text = self.cleaned_data["layer"], self.cleaned_data["text"]
        edit: Edit = edits.UnsetVariable(layer=layer, path=self.path)
        if text:
            edit = edits.SetVariable(layer=layer, path=self.path, value=text)
        ask_before_replacing(content, [edit], shown=[phrases.layer_named(self.initial["layer"], self.path)])
        return [edit]
