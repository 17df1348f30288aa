"""Defines the forms that create a cluster: from uploaded or pasted files, or from nothing."""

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
    add_file_error,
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


def _release_key(scheduler: Scheduler, version: str) -> str:
    """Returns the form value for a scheduler's version. For the default scheduler, that is the version alone."""
    return version if scheduler is DEFAULT_SCHEDULER else f"{scheduler.name} {version}"


_RELEASES = {
    _release_key(scheduler, version): (scheduler, version)
    for scheduler in SCHEDULERS.values()
    for version in scheduler.versions
}
_RELEASE_CHOICES = [(key, f"{scheduler.title} {version}") for key, (scheduler, version) in _RELEASES.items()]


class NewClusterForm(ClusterNameForm):
    """Starts a cluster with an empty queue tree."""

    version = forms.ChoiceField(label="Scheduler", choices=_RELEASE_CHOICES, initial=DEFAULT_SCHEDULER.default_version)

    @property
    def spec(self) -> Spec:
        scheduler, version = _RELEASES[self.cleaned_data["version"]]
        return scheduler.empty(version)


class ImportForm(ClusterNameForm):
    """Reads a cluster's files into a spec, with its site files, scheduler snapshot and nodes if they are given."""

    schedulers = tuple(SCHEDULERS.values())

    uploads = UploadsField(label="Upload files", required=False)
    pasted = PastedField(label="Or paste the file", rows=6)
    over_stock = forms.BooleanField(
        label=f"It is a fragment: merge it with {DEFAULT_SCHEDULER.title}'s stock configuration", required=False
    )
    site = UploadsField(
        label=require(DEFAULT_SCHEDULER, HasSite).site_file,
        required=False,
        help_text=SITE_HELP,
    )
    live = UploadField(
        label=f"Scheduler snapshot from {require(DEFAULT_SCHEDULER, Refreshes).live_source}",
        required=False,
        help_text="It tells which dynamic queues exist, which changes shares and what a refresh accepts.",
    )
    version = forms.ChoiceField(
        label="Scheduler",
        required=False,
        choices=[("", "As the files tell"), *_RELEASE_CHOICES],
        help_text=f"{DEFAULT_SCHEDULER.title} is {DEFAULT_SCHEDULER.default_version}, unless the file names a version.",
    )

    # These two are set once the form is valid.
    spec: Spec
    notices: list[str]
    # Whether to ask the user if the files are a fragment, because they define no queues.
    may_be_fragment = False

    def __init__(self, data: Any, files: Any) -> None:
        super().__init__(data, files if data is not None else None)
        self.nodes = node_groups_form(DEFAULT_SCHEDULER.resources.types, data)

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
            self._import(files)

    def _import(self, files: list[InputFile]) -> None:
        """Sets `spec` and `notices`, or adds an error to the field that is at fault."""
        extras = {
            "site": self.cleaned_data["site"],
            "live": self.cleaned_data["live"],
            "nodes": self.nodes.groups() if self.nodes.is_valid() else (),
        }
        if error := self._try_import(files, **extras):
            self._report(error, files, extras)
            return
        self.notices = import_notices(files, self.spec, extras["site"])
        scheduler = scheduler_for(self.spec)
        is_decided = (
            self.cleaned_data["over_stock"] or self.data.get("fragment") or not isinstance(scheduler, MergesFragments)
        )
        self.may_be_fragment = not (is_decided or has_queues(scheduler, self.spec))

    def _try_import(self, files: list[InputFile], **extras: Any) -> InputError | None:
        """Sets `spec` and returns None, or returns the error."""
        expected, version = _RELEASES.get(self.cleaned_data["version"], (None, None))
        is_fragment = self.cleaned_data["over_stock"] or self.data.get("fragment") == "over-stock"
        stock = require(DEFAULT_SCHEDULER, MergesFragments).stock() if is_fragment else None
        try:
            self.spec = import_spec(files, version=version, over=stock, expected=expected, **extras)
        except InputError as error:
            return error
        scheduler = scheduler_for(self.spec)
        # The columns were drawn before the files told which scheduler this is.
        if extras.get("nodes") and scheduler.resources is not DEFAULT_SCHEDULER.resources:
            return InputError(
                f"{scheduler.title} counts other resources. Leave the size out here, and give it on the Nodes page."
            )
        return None

    def _report(self, error: InputError, files: list[InputFile], extras: dict[str, Any]) -> None:
        """An error does not say which input it is about, so this tries the files alone, then with each extra."""
        if files_error := self._try_import(files):
            add_file_error(self, files_error, files)
            return
        errors = {
            name: str(found)
            for name, extra in extras.items()
            if extra and (found := self._try_import(files, **{name: extra}))
        }
        for name, message in errors.items():
            if name == "nodes":
                self.nodes.non_form_errors().append(message)
                self.add_error(None, "The cluster size needs correcting.")
            else:
                self.add_error(name, message)
        if not errors:
            self.add_error(None, str(error))
