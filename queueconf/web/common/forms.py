"""Provides the form fields and the view helpers that all pages share."""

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
    """Renders forms and fields with templates/forms/."""

    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


class ExactTextField(forms.CharField):
    """Keeps spaces at the ends, which mean something in an ACL, and undoes the CRLF that browsers send."""

    def __init__(self, **options: Any) -> None:
        super().__init__(strip=False, **options)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


def code_input(**attributes: str | bool) -> forms.TextInput:
    """Returns a monospaced text box for a path, a key or a value, with no spell-checking."""
    return forms.TextInput(CODE_ATTRS | attributes)


def code_field(label: str, longest: int = 1024, placeholder: str = "none") -> forms.CharField:
    """Returns a monospaced field. Its placeholder says what leaving it empty means; with "" it is required."""
    widget = code_input(placeholder=placeholder, autocomplete="on")
    return forms.CharField(label=label, max_length=longest, required=not placeholder, widget=widget)


class NameField(forms.CharField):
    """Takes the name of a preset or a layer."""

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
    """Takes a file's text, as the alternative to uploading it."""

    def __init__(self, *, label: str, rows: int) -> None:
        widget = forms.Textarea({"rows": rows, "spellcheck": "false", "class": "code"})
        super().__init__(label=label, required=False, widget=widget)


class UploadInput(forms.FileInput):
    def __init__(self) -> None:
        # hx-preserve keeps the chosen files when the form comes back with an error.
        super().__init__({"hx-preserve": True, "data-max-bytes": MAX_FILE_BYTES})


class UploadsInput(UploadInput):
    allow_multiple_selected = True


def read_upload(upload: UploadedFile) -> InputFile:
    """Reads one byte more than is allowed, so that InputFile refuses a file that is too large."""
    return InputFile(upload.name or "", upload.read(MAX_FILE_BYTES + 1))


class UploadField(forms.FileField):
    """Takes one file, and cleans it to an InputFile."""

    widget = UploadInput

    def clean(self, data: Any, initial: Any = None) -> Any:
        upload: UploadedFile | None = super().clean(data, initial)
        try:
            return read_upload(upload) if upload else None
        except InputError as error:
            raise forms.ValidationError(str(error)) from None


class UploadsField(UploadField):
    """Takes several files, and cleans them to a list of InputFile."""

    widget = UploadsInput

    def clean(self, data: Any, initial: Any = None) -> list[InputFile]:
        return [UploadField.clean(self, upload) for upload in data or ()]


def uploaded_or_pasted_files(uploads: list[InputFile], pasted: str, name: str) -> list[InputFile]:
    """Returns the uploads, or else the pasted text as a file called `name`. Exactly one of them must be given."""
    if bool(uploads) == bool(pasted.strip()):
        raise forms.ValidationError("Upload or paste, not both." if uploads else "Choose a file, or paste one below.")
    try:
        return uploads or [InputFile(name, pasted.encode())]
    except InputError as error:
        raise forms.ValidationError(str(error)) from None


def describe_paste_error(error: InputError, pasted: InputFile) -> str:
    """Rewords an error in pasted text: it drops the made-up file name, and quotes the line, which is hard to find."""
    if not error.line or not str(error).startswith(f"{pasted.name}, line "):
        # A line number in such a message is one of a document embedded in the text, so no line can be quoted.
        return str(error).removeprefix(pasted.name).lstrip(",: ")
    line = b"".join(pasted.data.split(b"\n")[error.line - 1 : error.line]).decode().strip()
    quoted = f" That line reads: {mask_secrets(line)}" if 0 < len(line) <= LONGEST_QUOTED_LINE else ""
    return f"At line {error.line}: {error.cause}{quoted}"


def add_file_error(form: forms.Form, error: InputError, files: list[InputFile]) -> None:
    """Shows an error beside the form's "uploads" or "pasted" field, whichever `files` came from."""
    if form.cleaned_data["uploads"]:
        form.add_error("uploads", str(error))
    else:
        form.add_error("pasted", describe_paste_error(error, files[0]))


def post_data(request: HttpRequest) -> QueryDict | None:
    """Returns the data to bind a form to, or None for a GET, which leaves the form unbound."""
    return request.POST if request.method == "POST" else None


def render_form(request: HttpRequest, template: str, context: Mapping[str, Any]) -> HttpResponse:
    """Renders a page with a form. A POST gets status 422, since the view would have redirected had it succeeded."""
    status = HTTPStatus.UNPROCESSABLE_ENTITY if request.method == "POST" else HTTPStatus.OK
    return render(request, template, context, status=status)
