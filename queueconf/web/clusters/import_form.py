"""Reads what is brought to the import page into a spec."""

from typing import Any

from django import forms

from queueconf.core.inputs import InputError, InputFile
from queueconf.core.spec import Spec
from queueconf.schedulers.importing import import_notices, import_spec
from queueconf.schedulers.registry import DEFAULT_SCHEDULER, scheduler_for
from queueconf.web.clusters.node_forms import node_groups_form
from queueconf.web.forms import PastedField, UploadField, UploadsField, about_pasted, uploaded_or_pasted


class NamedForm(forms.Form):
    name = forms.SlugField(
        label="Cluster name",
        max_length=60,
        help_text="It becomes part of the cluster's address.",
        error_messages={"invalid": "Use only letters, digits, hyphens and underscores."},
    )


class NewClusterForm(NamedForm):
    version = forms.ChoiceField(
        label=f"{DEFAULT_SCHEDULER.title} version",
        choices=[(version, version) for version in DEFAULT_SCHEDULER.versions],
        initial=DEFAULT_SCHEDULER.default_version,
    )

    @property
    def spec(self) -> Spec:
        return DEFAULT_SCHEDULER.empty(self.cleaned_data["version"])


class ImportForm(NamedForm):
    uploads = UploadsField(
        label="Upload files",
        required=False,
        help_text=(
            f"{DEFAULT_SCHEDULER.main_file} and any files that it refers to; Ambari's key=value text; "
            "a /scheduler-conf reply; JSON or YAML that holds the keys (Ambari, EMR, Dataproc, Cloudera); "
            "or a queues.yaml or bundle."
        ),
    )
    pasted = PastedField(label="Or paste the file", rows=6)
    over_stock = forms.BooleanField(
        label=f"It is a fragment: lay it over {DEFAULT_SCHEDULER.title}'s stock configuration", required=False
    )
    site = UploadField(
        label=DEFAULT_SCHEDULER.site_file,
        required=False,
        help_text="Only the keys that matter to the scheduler are kept. Passwords and all else are dropped.",
    )
    live = UploadField(
        label=f"Saved reply of {DEFAULT_SCHEDULER.live_source}",
        required=False,
        help_text="It tells which dynamic queues exist, which changes shares and what a refresh accepts.",
    )
    version = forms.ChoiceField(
        label=f"{DEFAULT_SCHEDULER.title} version",
        required=False,
        choices=[
            ("", f"{DEFAULT_SCHEDULER.default_version}, unless the file names one"),
            *((version, version) for version in DEFAULT_SCHEDULER.versions),
        ],
    )

    spec: Spec
    notices: list[str]
    # The files define no queues, and the user has not yet said what to make of that.
    may_be_fragment = False

    def __init__(self, data: Any, files: Any) -> None:
        super().__init__(data, files if data is not None else None)
        self.nodes = node_groups_form(data)

    def clean(self) -> None:
        if not self.nodes.is_valid():
            self.add_error(None, "The cluster size needs correcting.")
        if self.errors.keys() & {"uploads", "pasted", "site", "live", "version"}:
            return
        uploads, pasted = self.cleaned_data["uploads"], self.cleaned_data["pasted"]
        try:
            files = uploaded_or_pasted(uploads, pasted, DEFAULT_SCHEDULER.main_file)
        except forms.ValidationError as error:
            self.add_error("uploads", error)
        else:
            self._read(files, "uploads" if uploads else "pasted")

    def _read(self, files: list[InputFile], files_field: str) -> None:
        given, answer = self.cleaned_data, self.data.get("fragment")
        over = DEFAULT_SCHEDULER.stock() if given["over_stock"] or answer == "over-stock" else None
        extras = {
            "site": given["site"],
            "live": given["live"],
            "nodes": self.nodes.groups() if self.nodes.is_valid() else (),
        }

        def attempt(**parts: Any) -> str | None:
            try:
                self.spec = import_spec(files, version=given["version"], over=over, **parts)
            except InputError as error:
                return about_pasted(error, files[0]) if files_field == "pasted" and not parts else str(error)
            return None

        if not attempt(**extras):
            self.notices = import_notices(files, self.spec)
            roots = scheduler_for(self.spec).resolve(self.spec).roots
            self.may_be_fragment = not (over or answer or any(root.children for root in roots))
        # An error does not say which part it is about, so try each by itself.
        elif error := attempt():
            self.add_error(files_field, error)
        elif errors := {name: error for name, part in extras.items() if part and (error := attempt(**{name: part}))}:
            if "nodes" in errors:
                self.nodes.non_form_errors().append(errors.pop("nodes"))
                self.add_error(None, "The cluster size needs correcting.")
            for name, error in errors.items():
                self.add_error(name, error)
        else:
            self.add_error(None, attempt(**extras) or "")
