"""The form that imports a Salt pillar tree. The files come with each request, since they may hold secrets."""

import hashlib
from dataclasses import replace
from typing import Any, NamedTuple

from django.contrib import messages
from django.http import HttpRequest

from queueconf.core.changes.diff import edits_between
from queueconf.core.edits import Edit, prepare_all
from queueconf.core.secrets.redaction import redact, redaction_notice
from queueconf.core.spec.model import Layer
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import format_count
from queueconf.core.variables.layers import Variable, Variables, variable_name
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.integrations.salt.importing import MAX_ID, Pillar, read_pillar
from queueconf.integrations.salt.reading import Choices
from queueconf.integrations.salt.tree import tree_of
from queueconf.web.common.forms import UploadsField, code_field
from queueconf.web.common.refusals import refusal_on
from queueconf.web.pages.workbench.forms import EditForm
from queueconf.web.pages.workbench.scope import Scope


class LayerRow(NamedTuple):
    name: str
    source: str
    fate: str


class PillarForm(EditForm):
    is_prepared = True

    uploads = UploadsField(
        label="Pillar tree", required=False, help_text="A zip or a tar of its folder, or several files."
    )
    minion = code_field("Minion id", MAX_ID, "such as rm1.example.com")
    skip = code_field("Files to leave out", placeholder="none, or such as users, secrets/*")
    top = code_field("Top file", placeholder="top.sls")
    stack = code_field("Stack configuration", placeholder="stack.cfg")

    pillar: Pillar | None = None
    # Of the layers and warnings on the screen. Only what was previewed is saved.
    fingerprint = ""

    def __init__(self, data: Any, files: Any, content: EvaluatedSpec) -> None:
        super().__init__(data, files if data is not None else None)
        self._content = content
        self._edits: list[Edit] = []
        self._layers: tuple[Layer, ...] = ()
        self.matching = data.getlist("matching") if data else []
        known = content.tree.composition.variables.as_mapping()
        self.keep = data.getlist("keep") if data and "previewed" in data else list(known)

    def clean(self) -> None:
        if self.errors:
            return
        given, spec = self.cleaned_data, self._content.spec
        if not given["uploads"]:
            self.add_error("uploads", "Choose the tree's archive, or its files.")
            return
        skip = [each.strip() for each in given["skip"].split(",") if each.strip()]
        choices = Choices(given["minion"], set(self.keep), skip, self.matching, given["top"], given["stack"])
        with refusal_on(self):
            self.pillar = read_pillar(tree_of(given["uploads"]), choices)
            self._layers = self.pillar.layers  # For the preview of what is then refused.
            wanted = edits_between(spec, self.pillar.laid_into(spec))
            result, self._edits = prepare_all(self._content.scheduler.prepare, spec, wanted)
            self.pillar, self._layers = self.pillar.checked_in(result), result.layers
            self.fingerprint = hashlib.sha256(repr((self.pillar, self._layers)).encode()).hexdigest()

    @property
    def has_edits(self) -> bool:
        return bool(self._edits)

    @property
    def has_options(self) -> bool:
        return any(self[name].value() for name in ("skip", "top", "stack")) or bool(self.errors and self.files)

    def rows(self) -> list[LayerRow]:
        """The layers as they would stand, and then those that would go."""
        assert self.pillar
        spec, files = self._content.spec, self.pillar.files
        rows = []
        for layer in self._layers:
            old = spec.layer(layer.name)
            if layer.name not in files:
                fate = "stays"
            elif old is None:
                fate = "new"
            else:
                fate = "the same" if old.values == layer.values else "replaced"
            rows.append(LayerRow(layer.name, files.get(layer.name, "not from this tree"), fate))
        return rows + [LayerRow(name, "no longer in this tree", "removed") for name in self.pillar.gone_from(spec)]

    def variables(self) -> list[Variable]:
        """The draft's other layers may hold a secret from before, and a preview shows none."""
        return [replace(x, value=redact(x.value, x.path)) for x in Variables(self._layers).merged()]

    def edits(self, content: EvaluatedSpec) -> list[Edit]:
        if self.data.get("previewed") != self.fingerprint:
            raise InputError("This is not what the preview showed, so nothing was saved. Look again, then repeat.")
        return self._edits

    def done(self, request: HttpRequest, draft: Scope) -> str:
        assert self.pillar
        messages.success(
            request, f"Imported {format_count(len(self.pillar.layers), 'layer')} into the draft, as one step."
        )
        if names := [variable_name(each.path) for each in self.pillar.secrets if each.path]:
            messages.warning(request, redaction_notice(list(dict.fromkeys(names))))
        return str(draft.page("variables"))
