"""Defines the exceptions by which an action refuses, and the helpers with which a view shows them."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.forms import BaseForm
from django.http import HttpRequest

from queueconf.core.text.inputs import InputError


class Refused(Exception):
    """The action cannot be done in the present state. The message is written for the user."""


class Stale(Refused):
    """What the user had on screen is no longer what is stored."""


class ReadOnly(Refused, PermissionDenied):
    """The cluster is archived or deleted. A form shows this like any refusal, and any other page answers 403."""


class Unchanged(Refused):
    """The action would change nothing."""


@contextmanager
def refusal_on(form: BaseForm, field: str | None = None) -> Iterator[None]:
    """Turns a refusal, or an error in the input, into an error on the form."""
    try:
        yield
    except (Refused, InputError) as refusal:
        form.add_error(field, str(refusal))


@contextmanager
def refusal_as_message(request: HttpRequest) -> Iterator[None]:
    """Turns a refusal, or an error in the input, into a message on the next page."""
    try:
        yield
    except (Refused, InputError) as refusal:
        messages.error(request, str(refusal))
