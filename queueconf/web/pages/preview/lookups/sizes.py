"""A container's size, as people type it."""

from typing import Any

from django import forms

from queueconf.core.resources.amounts import Resources
from queueconf.core.resources.sizes import normalize_size
from queueconf.core.text.inputs import InputError
from queueconf.web.common.forms import code_input


class SizeField(forms.CharField):
    """Takes a size as the pages show it, "4 GiB, 2 vcores", or as the Nodes page does."""

    def __init__(self, label: str, placeholder: str = "smallest") -> None:
        super().__init__(label=label, max_length=256, required=False, widget=code_input(placeholder=placeholder))

    def clean(self, value: Any) -> Resources:
        try:
            record = normalize_size(super().clean(value))
            return Resources.parse(record) if record else Resources()
        except InputError as error:
            raise forms.ValidationError(str(error)) from None
