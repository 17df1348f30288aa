"""Starts Django for the commands that use the database. It is imported only once one of them runs."""

from collections.abc import Iterator
from contextlib import contextmanager

import click


@contextmanager
def as_usage_errors() -> Iterator[None]:
    """Ends the command with status 2 and the error's message, if a setting is wrong or an action is refused."""
    from django.core.exceptions import ImproperlyConfigured

    from queueconf.web.common.refusals import Refused

    try:
        yield
    except (ImproperlyConfigured, Refused) as error:
        raise click.UsageError(str(error)) from None


def start_django() -> None:
    """Starts Django on an installation that must already exist. Models can be imported after this."""
    from queueconf.web.config import startup

    with as_usage_errors():
        startup.require_installation()
        startup.start()
