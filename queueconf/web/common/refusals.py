"""How an action says no, and how a page passes that on."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.forms import BaseForm
from django.http import HttpRequest

from queueconf.core.text.inputs import InputError


class Refused(Exception):
    """The actor may do this, but not as things stand. The message is written for them."""


class Stale(Refused):
    """What the actor had on screen is no longer what is stored."""


class ReadOnly(Refused, PermissionDenied):
    """The cluster is archived, or gone. A form shows this as any refusal, and any other page as forbidden."""


class Unchanged(Refused):
    """What the actor asks for is so already."""


@contextmanager
def refusal_on(form: BaseForm, field: str | None = None) -> Iterator[None]:
    try:
        yield
    except (Refused, InputError) as refusal:
        form.add_error(field, str(refusal))


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    try:
        yield
    except (Refused, InputError) as refusal:
        messages.error(request, str(refusal))
