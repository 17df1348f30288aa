"""The forms that read files into a draft."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest

from queueconf.core.changes.diff import edits_between
from queueconf.core.edits import Edit, SetLive, SetSite, SetUsage
from queueconf.core.protocols.capabilities import HasSite, MergesFragments, ReadsUsage, Refreshes, require
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.common.forms import (
    PASTED_FILE_NAME,
    PastedField,
    UploadField,
    UploadsField,
    uploaded_or_pasted_files,
)
from queueconf.web.common.locations import Location
from queueconf.web.pages.common.import_form import SITE_HELP
from queueconf.web.pages.workbench.forms import EditForm
from queueconf.web.pages.workbench.scope import Scope


class SiteForm(EditForm):
    prefix = "site"

    file = UploadsField(label="Files", help_text=f"{SITE_HELP} Each file replaces its own earlier version.")

    notices: list[str]

    def clean_file(self) -> list[InputFile]:
        if not self.cleaned_data["file"]:
            raise forms.ValidationError("Choose a file.")
        return list(self.cleaned_data["file"])

    def edits(self, content: EvaluatedSpec) -> list[Edit]:
        scheduler, files = require(content.scheduler, HasSite), self.cleaned_data["file"]
        edit = SetSite(site=scheduler.read_site(files, content.spec))
        self.notices = scheduler.site_notices(files, edit.apply(content.spec))
        if edit.site == content.spec.site and self.notices:
            raise InputError(" ".join(["This changes no key that is kept.", *self.notices]))
        return [edit]

    def done(self, request: HttpRequest, draft: Scope) -> str:
        for notice in self.notices:
            messages.warning(request, notice)
        return ""


class RemovableForm(EditForm):
    def __init__(self, data: Any, files: Any) -> None:
        # A file that was chosen has no say in a removal.
        super().__init__(data, None if data and "remove" in data else files)


class SnapshotForm(RemovableForm):
    prefix = "live"

    upload = UploadField(label="Upload the reply", required=False)
    pasted = PastedField(label="Or paste it", rows=2)

    file: InputFile | None = None

    def clean(self) -> None:
        if not self.errors and "remove" not in self.data:
            upload = self.cleaned_data["upload"]
            [self.file] = uploaded_or_pasted_files(
                [upload] if upload else [], self.cleaned_data["pasted"], PASTED_FILE_NAME
            )

    def edits(self, content: EvaluatedSpec) -> list[Edit]:
        return [SetLive(live=require(content.scheduler, Refreshes).read_live(self.file) if self.file else None)]


class UsageForm(RemovableForm):
    prefix = "usage"

    uploads = UploadsField(label="Upload the replies", required=False, help_text="They replace the whole snapshot.")
    pasted = PastedField(label="Or paste them", rows=2)

    given: list[InputFile] = []

    def clean(self) -> None:
        if not self.errors and "remove" not in self.data:
            self.given = uploaded_or_pasted_files(
                self.cleaned_data["uploads"], self.cleaned_data["pasted"], PASTED_FILE_NAME
            )

    def edits(self, content: EvaluatedSpec) -> list[Edit]:
        return [SetUsage(usage=require(content.scheduler, ReadsUsage).read_usage(self.given) if self.given else None)]


class MergeSettingsForm(EditForm):
    prefix = "fragment"
    is_prepared = True

    uploads = UploadsField(label="Upload a fragment", required=False)
    pasted = PastedField(label="Or paste its keys", rows=4)

    given: list[InputFile]

    def clean(self) -> None:
        if not self.errors:
            self.given = uploaded_or_pasted_files(
                self.cleaned_data["uploads"], self.cleaned_data["pasted"], PASTED_FILE_NAME
            )

    def edits(self, content: EvaluatedSpec) -> list[Edit]:
        laid = require(content.scheduler, MergesFragments).merge_fragment(content.spec, self.given)
        if added := [file.name for file in laid.files if file not in content.spec.files]:
            raise InputError(f"A draft changes keys, and cannot take in {added[-1]} as a file. Leave it out.")
        return edits_between(content.spec, laid)

    def done(self, request: HttpRequest, draft: Scope) -> str:
        assert draft.change
        messages.success(request, "The fragment is in the draft, as one step.")
        for notice in draft.content.scheduler.notices(self.given, draft.content.spec):
            messages.warning(request, notice)
        return Location(draft.change.get_absolute_url(), {}).with_query(tab="edits")
