"""Reads what is brought to the import page into a spec."""

from typing import Any

from django import forms

from queueconf.core.protocols.capabilities import HasSite, MergesFragments, Refreshes, require
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.spec.model import Spec
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.schedulers.importing import has_queues, import_notices, import_spec
from queueconf.schedulers.registry import DEFAULT_SCHEDULER, SCHEDULERS, detect_scheduler, scheduler_for
from queueconf.web.common.forms import (
    PASTED_FILE_NAME,
    PastedField,
    UploadField,
    UploadsField,
    describe_paste_error,
    uploaded_or_pasted_files,
)
from queueconf.web.pages.common.node_forms import node_groups_form

SITE_HELP = (
    "With resource-types.xml and core-site.xml, if the cluster has them. "
    "Only the keys that matter to the scheduler are kept, and no passwords."
)


class ClusterNameForm(forms.Form):
    name = forms.SlugField(
        label="Cluster name",
        max_length=60,
        help_text="It becomes part of the cluster's address.",
        error_messages={"invalid": "Use only letters, digits, hyphens and underscores."},
    )


def _release(scheduler: Scheduler, version: str) -> str:
    """The default scheduler's go by their version alone."""
    return version if scheduler is DEFAULT_SCHEDULER else f"{scheduler.name} {version}"


_RELEASES = {_release(each, version): (each, version) for each in SCHEDULERS.values() for version in each.versions}
_CHOICES = [(key, f"{scheduler.title} {version}") for key, (scheduler, version) in _RELEASES.items()]


class NewClusterForm(ClusterNameForm):
    version = forms.ChoiceField(label="Scheduler", choices=_CHOICES, initial=DEFAULT_SCHEDULER.default_version)

    @property
    def spec(self) -> Spec:
        scheduler, version = _RELEASES[self.cleaned_data["version"]]
        return scheduler.empty(version)


class ImportForm(ClusterNameForm):
    schedulers = tuple(SCHEDULERS.values())

    uploads = UploadsField(label="Upload files", required=False)
    pasted = PastedField(label="Or paste the file", rows=6)
    over_stock = forms.BooleanField(
        label=f"It is a fragment: lay it over {DEFAULT_SCHEDULER.title}'s stock configuration", required=False
    )
    site = UploadsField(
        label=require(DEFAULT_SCHEDULER, HasSite).site_file,
        required=False,
        help_text=SITE_HELP,
    )
    live = UploadField(
        label=f"Saved reply of {require(DEFAULT_SCHEDULER, Refreshes).live_source}",
        required=False,
        help_text="It tells which dynamic queues exist, which changes shares and what a refresh accepts.",
    )
    version = forms.ChoiceField(
        label="Scheduler",
        required=False,
        choices=[("", "As the files tell"), *_CHOICES],
        help_text=f"{DEFAULT_SCHEDULER.title} is {DEFAULT_SCHEDULER.default_version}, unless the file names a version.",
    )

    spec: Spec
    notices: list[str]
    # The files define no queues, and the user has not yet said what to make of that.
    may_be_fragment = False

    def __init__(self, data: Any, files: Any) -> None:
        super().__init__(data, files if data is not None else None)
        self.nodes = node_groups_form(DEFAULT_SCHEDULER.resource_types, data)

    def clean(self) -> None:
        if not self.nodes.is_valid():
            self.add_error(None, "The cluster size needs correcting.")
        if self.errors.keys() & {"uploads", "pasted", "site", "live", "version"}:
            return
        uploads, pasted = self.cleaned_data["uploads"], self.cleaned_data["pasted"]
        try:
            files = uploaded_or_pasted_files(uploads, pasted, PASTED_FILE_NAME)
            if not uploads:
                expected, _ = _RELEASES.get(self.cleaned_data["version"], (None, None))
                files = [InputFile((expected or detect_scheduler(files)).main_file or PASTED_FILE_NAME, files[0].data)]
        except forms.ValidationError as error:
            self.add_error("uploads", error)
        else:
            self._read(files, "uploads" if uploads else "pasted")

    def _read(self, files: list[InputFile], files_field: str) -> None:
        given, answer = self.cleaned_data, self.data.get("fragment")
        expected, version = _RELEASES.get(given["version"], (None, None))
        is_fragment = given["over_stock"] or answer == "over-stock"
        over = require(DEFAULT_SCHEDULER, MergesFragments).stock() if is_fragment else None
        extras = {
            "site": given["site"],
            "live": given["live"],
            "nodes": self.nodes.groups() if self.nodes.is_valid() else (),
        }

        def attempt(**parts: Any) -> str | None:
            try:
                self.spec = import_spec(files, version=version, over=over, expected=expected, **parts)
            except InputError as error:
                return describe_paste_error(error, files[0]) if files_field == "pasted" and not parts else str(error)
            return None

        if not attempt(**extras):
            self.notices = import_notices(files, self.spec, given["site"])
            scheduler = scheduler_for(self.spec)
            is_settled = over or answer or not isinstance(scheduler, MergesFragments)
            self.may_be_fragment = not (has_queues(scheduler, self.spec) or is_settled)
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
