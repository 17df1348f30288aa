"""Defines the forms that switch a parent's creation of queues, and that remove a template."""

from django import forms

from queueconf.core.edits import Edit, UnsetValue
from queueconf.core.protocols.editors.templates import Template, TemplateParent
from queueconf.web.pages.workbench.forms import EditForm
from queueconf.web.pages.workbench.scope import Scope


class CreationModeForm(EditForm):
    """Chooses how a parent creates queues. The mode "" switches creation off."""

    prefix = "switch"

    def __init__(self, scope: Scope, parent: TemplateParent) -> None:
        super().__init__(scope, {"mode": parent.mode})
        self.path = parent.path
        self.fields["mode"] = forms.ChoiceField(required=False, choices=self.content.catalogue.modes)

    def edits(self) -> list[Edit]:
        return self.content.catalogue.switch(self.path, self.cleaned_data["mode"])


class RemoveTemplateForm(EditForm):
    """Removes the keys that are written in the template itself. Those of a preset or the site file stay."""

    prefix = "remove"

    def __init__(self, scope: Scope, template: Template) -> None:
        super().__init__(scope)
        self.own_keys = [key.address for key in template.keys if self.spec.text_at(key.address) is not None]

    def edits(self) -> list[Edit]:
        return [UnsetValue(at=address) for address in self.own_keys]
