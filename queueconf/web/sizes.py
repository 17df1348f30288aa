"""A container's size, as people type it."""

import re
from typing import Any

from django import forms

from queueconf.core.inputs import InputError
from queueconf.core.resources import MEMORY, VCORES, Resources
from queueconf.web.forms import code_input

_NUMBER = r"[0-9]{1,9}"
_MEMORY = re.compile(rf"({_NUMBER}(?:\.[0-9]{{1,3}})?) *(?:([MGT])(?:i?B)?)?", re.I)
_CORES = re.compile(rf"({_NUMBER}) *v?cores?", re.I)


class SizeField(forms.CharField):
    """Takes a size as the pages show it, "4 GiB, 2 vcores", or as the Nodes page does."""

    def __init__(self, label: str, placeholder: str = "smallest") -> None:
        super().__init__(label=label, max_length=256, required=False, widget=code_input(placeholder=placeholder))

    def clean(self, value: Any) -> Resources:
        terms = [_named(term.strip()) for term in super().clean(value).split(",") if term.strip()]
        names = [term.partition("=")[0].strip() for term in terms]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise forms.ValidationError(f"{repeated[0]} is there twice. Write numbers without commas.")
        try:
            return Resources.parse(",".join(terms)) if terms else Resources()
        except InputError as error:
            raise forms.ValidationError(str(error)) from None


def _named(term: str) -> str:
    if memory := _MEMORY.fullmatch(term):
        return f"{MEMORY}={round(float(memory[1]) * 1024 ** 'MGT'.index((memory[2] or 'M').upper()))}"
    if cores := _CORES.fullmatch(term):
        return f"{VCORES}={cores[1]}"
    if not re.fullmatch(r"[^=]+= *[0-9]+", term):
        raise forms.ValidationError(f"“{term}” is not an amount such as 4 GiB, 2 vcores or name=1.")
    return term
