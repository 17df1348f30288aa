"""Defines the forms that read site files, snapshots and further settings into a draft, and the Salt state's form."""

from collections.abc import Sequence

from django import forms
from django.utils.datastructures import MultiValueDict

from queueconf.core.changes.diff import edits_between
from queueconf.core.edits import Edit, SetLive, SetSalt, SetSite, SetUsage
from queueconf.core.protocols.capabilities import (
    HasSite,
    MergesFragments,
    ReadsUsage,
    Refreshes,
    ReloadsByCommand,
    require,
)
from queueconf.core.spec.model import SaltState
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.web.common.forms import (
    PASTED_FILE_NAME,
    PastedField,
    UploadField,
    UploadsField,
    code_field,
    uploaded_or_pasted_files,
)
from queueconf.web.pages.common.import_form import SITE_HELP
from queueconf.web.pages.workbench.forms import EditForm
from queueconf.web.pages.workbench.scope import Scope


class SiteFilesForm(EditForm):
    """Reads yarn-site.xml and the files beside it."""

    prefix = "site"
    file = UploadsField(label="Files", help_text=f"{SITE_HELP} Each file replaces its own earlier version.")

    def clean_file(self) -> list[InputFile]:
        if not self.cleaned_data["file"]:
            raise forms.ValidationError("Choose a file.")
        return list(self.cleaned_data["file"])

    def edits(self) -> list[Edit]:
        scheduler, files = require(self.content.scheduler, HasSite), self.cleaned_data["file"]
        edit = SetSite(site=scheduler.read_site(files, self.spec))
        self._notices = scheduler.site_notices(files, edit.apply(self.spec))
        if edit.site == self.spec.site and self._notices:
            raise InputError(" ".join(["This changes no key that is kept.", *self._notices]))
        return [edit]

    def after_save(self, draft: Scope) -> str:
        draft.notify(warnings=self._notices)
        return ""


class UploadOrPasteForm(EditForm):
    """Takes uploaded files or pasted text, and cleans either to `input_files`. Its Remove button leaves that empty."""

    input_files: Sequence[InputFile] = ()

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        if "remove" in self.data:
            # A chosen file is not read, so it cannot make the removal fail.
            self.files = MultiValueDict()

    def clean(self) -> None:
        if not self.errors and "remove" not in self.data:
            self.input_files = uploaded_or_pasted_files(self.uploaded(), self.cleaned_data["pasted"], PASTED_FILE_NAME)

    def uploaded(self) -> list[InputFile]:
        return list(self.cleaned_data["uploads"])


class SnapshotForm(UploadOrPasteForm):
    """Reads the running scheduler's list of queues, which tells the dynamic ones and the busy ones."""

    prefix = "live"
    upload = UploadField(label="Upload the snapshot", required=False)
    pasted = PastedField(label="Or paste it", rows=2)

    def uploaded(self) -> list[InputFile]:
        return [self.cleaned_data["upload"]] if self.cleaned_data["upload"] else []

    def edits(self) -> list[Edit]:
        scheduler = require(self.content.scheduler, Refreshes)
        return [SetLive(live=scheduler.read_live(self.input_files[0]) if self.input_files else None)]


class UsageForm(UploadOrPasteForm):
    """Reads a snapshot of who holds which resources."""

    prefix = "usage"
    uploads = UploadsField(label="Upload the replies", required=False, help_text="They replace the whole snapshot.")
    pasted = PastedField(label="Or paste them", rows=2)

    def edits(self) -> list[Edit]:
        scheduler = require(self.content.scheduler, ReadsUsage)
        return [SetUsage(usage=scheduler.read_usage(self.input_files) if self.input_files else None)]


class MergeSettingsForm(UploadOrPasteForm):
    """Sets the keys of a partial configuration, and leaves all others as they are."""

    prefix = "fragment"
    is_prepared = True
    uploads = UploadsField(label="Upload the settings", required=False)
    pasted = PastedField(label="Or paste their keys", rows=4)

    def edits(self) -> list[Edit]:
        merged = require(self.content.scheduler, MergesFragments).merge_fragment(self.spec, self.input_files)
        if added := [file.name for file in merged.files if file not in self.spec.files]:
            raise InputError(f"A draft changes keys, and cannot take in {added[-1]} as a file. Leave it out.")
        return edits_between(self.spec, merged)

    def after_save(self, draft: Scope) -> str:
        assert draft.change
        notices = draft.scheduler.notices(self.input_files, draft.content.spec)
        draft.notify("The settings are merged into the draft, as one step.", notices)
        return f"{draft.change.get_absolute_url()}?tab=edits"


class SaltForm(EditForm):
    """Adds, changes or removes the Salt state that delivers a cluster's bundles."""

    prefix = "salt"

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope, dict(scope.content.spec.salt or {}))
        scheduler = require(scope.scheduler, ReloadsByCommand)
        self.fields["folder"] = code_field("Folder on the minion", 1000, scheduler.default_folder)
        self.fields["command"] = code_field("Command to run there after a change", 2000, scheduler.reload_command)
        self.fields["user"] = code_field("Run it as", 100, "the minion's own user")
        self.fields["name"] = code_field("Name of the state", 60, SaltState().name)

    def edits(self) -> list[Edit]:
        given = {field: text for field, text in self.cleaned_data.items() if text}
        return [SetSalt(salt=None if "remove" in self.data else SaltState.from_input(given))]

    def after_save(self, draft: Scope) -> str:
        state = "no Salt state" if "remove" in self.data else "a Salt state"
        draft.notify(f"This draft's bundle has {state}. That holds for later ones once it is published.")
        return ""
