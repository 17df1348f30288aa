"""For the commands that use the database. Django is imported only once one of them runs."""

from collections.abc import Iterator
from contextlib import contextmanager

import click


@contextmanager
def as_usage_errors() -> Iterator[None]:
    """A wrong setting or a refused action ends the command with its message and status 2."""
    from django.core.exceptions import ImproperlyConfigured

    from queueconf.web.common.refusals import Refused

    try:
        yield
    except (ImproperlyConfigured, Refused) as error:
        raise click.UsageError(str(error)) from None


def start_existing() -> None:
    """Models can be imported after this."""
    from queueconf.web.config import startup

    with as_usage_errors():
        startup.require_installation()
        startup.start()
