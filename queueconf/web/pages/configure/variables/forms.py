"""Defines the forms that add, reorder and edit layers, and that set one variable."""

from django import forms

from queueconf.core import edits
from queueconf.core.edits import Edit, phrases
from queueconf.core.edits.layers import variable_edits
from queueconf.core.secrets.redaction import redact, redaction_notice, secret_paths
from queueconf.core.spec import specfile
from queueconf.core.spec.model import Layer
from queueconf.core.text import yamltext
from queueconf.core.text.inputs import MAX_VALUE_LENGTH, InputError, InputFile
from queueconf.core.text.secret_text import REDACTED
from queueconf.core.text.yamltext import YamlValue
from queueconf.core.variables.layers import Variable, variable_name
from queueconf.web.common.forms import ExactTextField, NameField, describe_paste_error
from queueconf.web.pages.workbench.confirmations import ask_before_replacing
from queueconf.web.pages.workbench.forms import EditForm, value_widget
from queueconf.web.pages.workbench.scope import Scope

MAX_LAYER_LENGTH = 200_000


class NewLayerForm(EditForm):
    prefix = "new"
    name = NameField(label="New layer")

    def edits(self) -> list[Edit]:
        return [edits.AddLayer(layer=self.cleaned_data["name"])]

    def after_save(self, draft: Scope) -> str:
        return draft.page("variables").with_query(layer=self.cleaned_data["name"])


class ReorderLayersForm(EditForm):
    """Moves the layer that the button `up` or `down` names by one place."""

    prefix = "order"

    def edits(self) -> list[Edit]:
        names = [layer.name for layer in self.spec.layers]
        name = self.data.get("up") or self.data.get("down")
        if name not in names:
            raise InputError("That layer is no longer there.")
        step = -1 if "up" in self.data else 1
        return [edits.PlaceLayer(layer=name, position=max(names.index(name) + step, 0))]


class LayerForm(EditForm):
    """Edits a layer's variables as YAML, renames it, or removes it."""

    prefix = "layer"
    name = NameField()
    text = ExactTextField(label="Variables, as YAML", required=False, max_length=MAX_LAYER_LENGTH)
    # The text that the user started from. Only what they changed is saved, so another tab's variables stay.
    shown = ExactTextField(required=False, widget=forms.HiddenInput)

    def __init__(self, scope: Scope, name: str) -> None:
        layer = scope.content.spec.layer(name)
        text = specfile.to_yaml(layer.values) if layer and layer.values else ""
        super().__init__(scope, {"name": name, "text": text, "shown": text})
        self.layer_name = name
        self._redacted_names: list[str] = []
        rows = min(max((self["text"].value() or "").count("\n") + 2, 6), 20)
        attributes = {"class": "code", "spellcheck": "false", "rows": rows, "placeholder": "limits:\n  burst: 2"}
        self.fields["text"].widget = forms.Textarea(attributes | {"autofocus": not text})

    def clean_text(self) -> dict[str, YamlValue]:
        return self._parse_yaml("text")

    def clean_shown(self) -> dict[str, YamlValue]:
        return self._parse_yaml("shown")

    def _parse_yaml(self, field: str) -> dict[str, YamlValue]:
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

    def edits(self) -> list[Edit]:
        name, given = self.layer_name, self.cleaned_data
        if "remove" in self.data:
            return [edits.RemoveLayer(layer=name)]
        if self.spec.layer(name):
            step = self._edits_without_secrets(given["shown"], given["text"])
        else:
            # Another tab removed the layer while this was typed.
            step = [edits.AddLayer(layer=name), *self._edits_without_secrets({}, given["text"])]
        return step if given["name"] == name else [*step, edits.RenameLayer(layer=name, to=given["name"])]

    def _edits_without_secrets(self, shown: dict[str, YamlValue], typed: dict[str, YamlValue]) -> list[Edit]:
        """Redacts only the secrets that the user changed, since the configuration may read one that is stored."""
        changed = [edit.path for edit in variable_edits(self.layer_name, shown, typed)]
        touched = {path[:length] for path in changed for length in range(1, len(path) + 1)}
        old_secrets = set(secret_paths(shown)) - touched
        self._redacted_names = [variable_name(path) for path in secret_paths(typed) if path not in old_secrets]
        redacted_edits = variable_edits(self.layer_name, shown, redact(typed))
        return [edit for edit in redacted_edits if edit.path in touched or REDACTED in edit.path]

    def after_save(self, draft: Scope) -> str:
        if "remove" in self.data:
            draft.notify(f"Removed the layer {self.layer_name}.")
            return str(draft.page("variables"))
        if self._redacted_names:
            draft.notify(warnings=[redaction_notice(self._redacted_names)])
        return draft.page("variables").with_query(layer=self.cleaned_data["name"])


class VariableForm(EditForm):
    """Sets one variable in a chosen layer. An empty text removes it from that layer."""

    prefix = "variable"
    text = ExactTextField(label="Value", required=False, max_length=MAX_VALUE_LENGTH)

    def __init__(self, scope: Scope, variable: Variable) -> None:
        super().__init__(scope, {"text": variable.written, "layer": variable.layer})
        self.path = variable.path
        self.fields["text"].widget = value_widget(self["text"].value() or "")
        self.fields["layer"] = forms.ChoiceField(
            label="In the layer", choices=[(layer.name, layer.name) for layer in self.spec.layers]
        )

    def edits(self) -> list[Edit]:
        layer, text = self.cleaned_data["layer"], self.cleaned_data["text"]
        edit: Edit = edits.UnsetVariable(layer=layer, path=self.path)
        if text:
            edit = edits.SetVariable(layer=layer, path=self.path, value=text)
        ask_before_replacing(self.content, [edit], shown=[phrases.layer_named(self.initial["layer"], self.path)])
        return [edit]
