"""Defines the form that previews and imports a Salt pillar tree.

The files come again with each request and are never stored, since they may hold secrets.
"""

import hashlib
from dataclasses import replace
from typing import NamedTuple

from django.core.exceptions import ValidationError

from queueconf.core.changes.diff import edits_between
from queueconf.core.edits import Edit, prepare_all
from queueconf.core.secrets.redaction import redact, redaction_notice
from queueconf.core.spec.model import Layer
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import format_count
from queueconf.core.variables.layers import Variable, Variables, variable_name
from queueconf.integrations.salt.import_context import PillarOptions
from queueconf.integrations.salt.importing import MAX_MINION_ID, Pillar, read_pillar
from queueconf.integrations.salt.tree import open_tree
from queueconf.web.common.forms import UploadsField, code_field
from queueconf.web.common.refusals import refusal_on
from queueconf.web.pages.workbench.badge import Badge
from queueconf.web.pages.workbench.forms import EditForm
from queueconf.web.pages.workbench.scope import Scope


class LayerRow(NamedTuple):
    """A layer in the preview: the file that it comes from, and what the import does to it."""

    name: str
    source: str
    badge: Badge
    is_removed: bool = False


class PillarForm(EditForm):
    """Cleaning it reads the tree into `pillar`, which the page previews."""

    is_only_form = True
    is_prepared = True
    uploads = UploadsField(
        label="Pillar tree", required=False, help_text="A zip or a tar of its folder, or several files."
    )
    minion = code_field("Minion id", MAX_MINION_ID, "such as rm1.example.com")
    skip = code_field("Files to leave out", placeholder="none, or such as users, secrets/*")
    top = code_field("Top file", placeholder="top.sls")
    stack = code_field("Stack configuration", placeholder="stack.cfg")
    pillar: Pillar | None = None
    # A hash of the layers and warnings on screen, so that only what was previewed is saved.
    fingerprint = ""

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        self.planned_edits: list[Edit] = []
        self._layers: tuple[Layer, ...] = ()
        # The ticked targets of the top file, and the ticked top-level keys: at first, those that the spec has.
        self.matching = self.request.POST.getlist("matching")
        known_keys = self.content.tree.composition.variables.as_mapping()
        self.keep = self.request.POST.getlist("keep") if "previewed" in self.data else list(known_keys)

    def clean(self) -> None:
        if self.errors:
            return
        given = self.cleaned_data
        if not given["uploads"]:
            raise ValidationError({"uploads": "Choose the tree's archive, or its files."})
        skip = [pattern.strip() for pattern in given["skip"].split(",") if pattern.strip()]
        choices = PillarOptions(given["minion"], set(self.keep), skip, self.matching, given["top"], given["stack"])
        with refusal_on(self):
            self.pillar = read_pillar(open_tree(given["uploads"]), choices)
            self._layers = self.pillar.layers  # The preview shows these if the next lines refuse the edits.
            wanted = edits_between(self.spec, self.pillar.apply_to(self.spec))
            result, self.planned_edits = prepare_all(self.content.scheduler.prepare, self.spec, wanted)
            self.pillar, self._layers = self.pillar.with_override_warnings(result), result.layers
            self.fingerprint = hashlib.sha256(repr((self.pillar, self._layers)).encode()).hexdigest()

    @property
    def shows_options(self) -> bool:
        """Whether the folded fields start open: if one is filled in, or the tree could not be read."""
        return any(self[name].value() for name in ("skip", "top", "stack")) or bool(self.errors and self.files)

    def layer_rows(self) -> list[LayerRow]:
        """Lists the layers as they would be after the import, and then those that it would remove."""
        assert self.pillar
        files, rows = self.pillar.files, []
        for layer in self._layers:
            old = self.spec.layer(layer.name)
            if layer.name not in files:
                badge = Badge("stays")
            elif old is None:
                badge = Badge("new", "green")
            else:
                badge = Badge("the same") if old.values == layer.values else Badge("replaced", "amber")
            rows.append(LayerRow(layer.name, files.get(layer.name, "not from this tree"), badge))
        return rows + [
            LayerRow(name, "no longer in this tree", Badge("removed", "red"), is_removed=True)
            for name in self.pillar.removed_layers(self.spec)
        ]

    def variables(self) -> list[Variable]:
        """Lists the merged variables after the import. They are redacted, since another layer may hold a secret."""
        merged = Variables(self._layers).merged()
        return [replace(variable, value=redact(variable.value, variable.path)) for variable in merged]

    def edits(self) -> list[Edit]:
        if self.data.get("previewed") != self.fingerprint:
            raise InputError("This is not what the preview showed, so nothing was saved. Look again, then repeat.")
        return self.planned_edits

    def after_save(self, draft: Scope) -> str:
        assert self.pillar
        draft.notify(f"Imported {format_count(len(self.pillar.layers), 'layer')} into the draft, as one step.")
        if names := [variable_name(secret.path) for secret in self.pillar.secrets if secret.path]:
            draft.notify(warnings=[redaction_notice(list(dict.fromkeys(names)))])
        return str(draft.page("variables"))
