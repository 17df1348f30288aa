"""What all forms share."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import render

from queueconf.core.spec.model import validate_name
from queueconf.core.text.inputs import MAX_FILE_BYTES, InputError, InputFile
from queueconf.core.text.secret_text import mask_secrets

LONGEST_QUOTED_LINE = 200
PASTED_FILE_NAME = "Pasted text"
CODE_ATTRS = {"spellcheck": "false", "autocomplete": "off", "autocapitalize": "none", "class": "code"}


class FormRenderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class ExactTextField(forms.CharField):
    """Keeps spaces at the ends, which mean something in an ACL, and undoes the CRLF that browsers send."""

    def __init__(self, **options: Any) -> None:
        super().__init__(strip=False, **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


def code_input(**attributes: str | bool) -> forms.TextInput:
    return forms.TextInput(CODE_ATTRS | attributes)


def code_field(label: str, longest: int = 1024, placeholder: str = "none") -> forms.CharField:
    """The placeholder says what leaving it empty means. With none, it is required."""
    widget = code_input(placeholder=placeholder, autocomplete="on")
    return forms.CharField(label=label, max_length=longest, required=not placeholder, widget=widget)


class NameField(forms.CharField):
    """Of a preset or a layer."""

    def __init__(self, **options: Any) -> None:
        super().__init__(widget=code_input(), **options)

    def validate(self, value: str) -> None:
        super().validate(value)
        try:
            if value:
                validate_name(value)
        except ValueError as error:
            raise forms.ValidationError(f"{error}.") from None


class PastedField(ExactTextField):
    def __init__(self, *, label: str, rows: int) -> None:
        widget = forms.Textarea({"rows": rows, "spellcheck": "false", "class": "code"})
        super().__init__(label=label, required=False, widget=widget)


class UploadInput(forms.FileInput):
    def __init__(self) -> None:
        # hx-preserve keeps the chosen files when the form comes back with an error.
        super().__init__({"hx-preserve": True, "data-max-bytes": MAX_FILE_BYTES})


class UploadsInput(UploadInput):
    allow_multiple_selected = True


class UploadField(forms.FileField):
    """Cleans to an InputFile."""

    widget = UploadInput

    def clean(self, data: Any, initial: Any = None) -> Any:
        upload: UploadedFile | None = super().clean(data, initial)
        try:
            return InputFile(upload.name or "", upload.read(MAX_FILE_BYTES + 1)) if upload else None
        except InputError as error:
            raise forms.ValidationError(str(error)) from None


class UploadsField(UploadField):
    """Cleans to a list of InputFile."""

    widget = UploadsInput

    def clean(self, data: Any, initial: Any = None) -> list[InputFile]:
        return [UploadField.clean(self, each) for each in data or ()]


def uploaded_or_pasted_files(uploads: list[InputFile], pasted: str, name: str) -> list[InputFile]:
    """`name` is what pasted text is called."""
    if bool(uploads) == bool(pasted.strip()):
        raise forms.ValidationError("Upload or paste, not both." if uploads else "Choose a file, or paste one below.")
    try:
        return uploads or [InputFile(name, pasted.encode())]
    except InputError as error:
        raise forms.ValidationError(str(error)) from None


def describe_paste_error(error: InputError, pasted: InputFile) -> str:
    """Quotes the line, since a text box has no line numbers, and drops the file name that nobody gave."""
    if not error.line or not str(error).startswith(f"{pasted.name}, line "):
        # Any line number here counts within a document that the text embeds.
        return str(error).removeprefix(pasted.name).lstrip(",: ")
    line = b"".join(pasted.data.split(b"\n")[error.line - 1 : error.line]).decode().strip()
    quoted = f" That line reads: {mask_secrets(line)}" if 0 < len(line) <= LONGEST_QUOTED_LINE else ""
    return f"At line {error.line}: {error.cause}{quoted}"


def post_data(request: HttpRequest) -> QueryDict | None:
    return request.POST if request.method == "POST" else None


def render_form(request: HttpRequest, template: str, context: Mapping[str, Any]) -> HttpResponse:
    """For a view that redirects when its form is accepted, so that a POST which gets here was not."""
    status = HTTPStatus.UNPROCESSABLE_ENTITY if request.method == "POST" else HTTPStatus.OK
    return render(request, template, context, status=status)
