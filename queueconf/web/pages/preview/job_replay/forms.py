from collections.abc import Callable
from typing import TypeVar

from django import forms

from queueconf.core.text.inputs import InputError, InputFile
from queueconf.web.common.forms import PastedField, UploadField, describe_paste_error, uploaded_or_pasted_files

Read = TypeVar("Read")
PASTED = "Pasted list"
LONGEST_NAME = 100


class FileForm(forms.Form):
    upload = UploadField(label="Upload a file", required=False)
    pasted = PastedField(label="Or paste it", rows=7)

    file: InputFile

    def clean(self) -> None:
        if not self.errors:
            upload = self.cleaned_data["upload"]
            [self.file] = uploaded_or_pasted_files([upload] if upload else [], self.cleaned_data["pasted"], PASTED)

    def read(self, reader: Callable[[InputFile], Read]) -> Read | None:
        """None if the form has an error, or gets one."""
        try:
            return reader(self.file) if self.is_valid() else None
        except InputError as error:
            if self.cleaned_data["upload"]:
                self.add_error("upload", str(error))
            else:
                self.add_error("pasted", describe_paste_error(error, self.file))
            return None


class ListForm(FileForm):
    name = forms.CharField(max_length=LONGEST_NAME, required=False, widget=forms.TextInput({"placeholder": "optional"}))
    field_order = ["name"]

    @property
    def list_name(self) -> str:
        return str(self.cleaned_data["name"] or self.file.name[:LONGEST_NAME])
