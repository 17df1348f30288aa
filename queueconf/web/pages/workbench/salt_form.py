"""The form that puts a Salt state into a cluster's bundles."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest

from queueconf.core.edits import Edit, SetSalt
from queueconf.core.protocols.capabilities import ReloadsByCommand, require
from queueconf.core.spec.model import SaltState
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.common.forms import code_field
from queueconf.web.pages.workbench.forms import EditForm
from queueconf.web.pages.workbench.scope import Scope


class SaltForm(EditForm):
    prefix = "salt"

    def __init__(self, data: Any, content: EvaluatedSpec) -> None:
        super().__init__(data, initial=dict(content.spec.salt or {}))
        usual = require(content.scheduler, ReloadsByCommand)
        self.fields["folder"] = code_field("Folder on the minion", 1000, usual.default_folder)
        self.fields["command"] = code_field("Command to run there after a change", 2000, usual.reload_command)
        self.fields["user"] = code_field("Run it as", 100, "the minion's own user")
        self.fields["name"] = code_field("Name of the state", 60, SaltState().name)

    def edits(self, content: EvaluatedSpec) -> list[Edit]:
        given = {field: text for field, text in self.cleaned_data.items() if text}
        return [SetSalt(salt=None if "remove" in self.data else SaltState.from_input(given))]

    def done(self, request: HttpRequest, draft: Scope) -> str:
        has = "no" if "remove" in self.data else "a"
        messages.success(
            request, f"This draft's bundle has {has} Salt state. That holds for later ones once it is published."
        )
        return ""
