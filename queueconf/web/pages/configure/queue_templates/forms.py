from typing import Any

from django import forms

from queueconf.core.edits import Edit, UnsetValue
from queueconf.core.protocols.editors.templates import Template, TemplateCatalogue, TemplateParent
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.pages.workbench.forms import EditForm


class CreationModeForm(EditForm):
    prefix = "switch"

    def __init__(self, data: Any, catalogue: TemplateCatalogue, parent: TemplateParent) -> None:
        super().__init__(data, initial={"mode": parent.mode})
        self.catalogue, self.path = catalogue, parent.path
        self.fields["mode"] = forms.ChoiceField(required=False, choices=catalogue.modes)

    def edits(self, content: EvaluatedSpec) -> list[Edit]:
        return self.catalogue.switch(self.path, self.cleaned_data["mode"])


class RemoveForm(EditForm):
    """Keys that a preset or the site file gives are not the template's to remove."""

    def __init__(self, data: Any, template: Template, content: EvaluatedSpec) -> None:
        super().__init__(data)
        self.own = [key.address for key in template.keys if content.spec.text_at(key.address) is not None]

    def edits(self, content: EvaluatedSpec) -> list[Edit]:
        return [UnsetValue(at=address) for address in self.own]
