"""Defines the forms that take a list of jobs or a table of groups, as an upload or as pasted text."""

from collections.abc import Callable
from typing import TypeVar

from django import forms

from queueconf.core.text.inputs import InputError, InputFile
from queueconf.web.common.forms import PastedField, UploadField, describe_paste_error, uploaded_or_pasted_files

Parsed = TypeVar("Parsed")
MAX_NAME_LENGTH = 100


class FileForm(forms.Form):
    """Cleans an upload or pasted text to `file`."""

    upload = UploadField(label="Upload a file", required=False)
    pasted = PastedField(label="Or paste it", rows=7)

    def clean(self) -> None:
        if not self.errors:
            uploads = [self.cleaned_data["upload"]] if self.cleaned_data["upload"] else []
            [self.file] = uploaded_or_pasted_files(uploads, self.cleaned_data["pasted"], "Pasted list")

    def read(self, reader: Callable[[InputFile], Parsed]) -> Parsed | None:
        """Returns None if the form is not valid, or if the reader refuses the file, which adds an error."""
        try:
            return reader(self.file) if self.is_valid() else None
        except InputError as error:
            if self.cleaned_data["upload"]:
                self.add_error("upload", str(error))
            else:
                self.add_error("pasted", describe_paste_error(error, self.file))
            return None


class JobListForm(FileForm):
    name = forms.CharField(
        max_length=MAX_NAME_LENGTH, required=False, widget=forms.TextInput({"placeholder": "optional"})
    )
    field_order = ["name"]

    @property
    def list_name(self) -> str:
        return str(self.cleaned_data["name"] or self.file.name[:MAX_NAME_LENGTH])
