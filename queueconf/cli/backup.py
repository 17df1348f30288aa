"""Defines `queueconf backup` and `queueconf restore`, which copy the whole database to a file and back."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from queueconf.cli import output
from queueconf.core.text.inputs import InputError


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, readable=False, path_type=Path))
def backup(file: Path) -> None:
    """Write the whole database to FILE, as it is at one moment.

    The server may keep running. Run this with the same QUEUECONF_DATA_DIR and DATABASE_URL.
    An earlier backup at FILE is replaced, and no other file is.
    """
    from queueconf.web.config import startup

    with _as_input_errors(file, "No backup was made."):
        startup.load()
        startup.require_database()

        from queueconf.web.apps.backup.saving import save

        save(file)
    output.print_line(f"Wrote {file}, {file.stat().st_size:,} bytes.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Delete what the database holds. Stop every server and worker first.")
@click.option("--check", is_flag=True, help="Only check that FILE is whole, and not from a later version.")
@click.option(
    "--keep-access", is_flag=True, help="Keep all accounts, roles and API tokens as FILE has them. For a move."
)
def restore(file: Path, replace: bool, check: bool, keep_access: bool) -> None:
    """Fill an empty database from FILE, which this or an earlier version wrote.

    QUEUECONF_DATA_DIR and DATABASE_URL choose the database. It need not be of the kind that the backup came from.

    API tokens are revoked. With --replace, whoever has lost access since the backup does not get it back.
    In an empty database nothing says who that is, so every account is on hold until a site admin confirms it.
    """
    from queueconf.web.common import schema
    from queueconf.web.config import startup

    with _as_input_errors(file, "Nothing was changed."):
        if not file.is_file():
            raise InputError(f"{file} is read twice, so it must be a file and not a pipe.")
        startup.load()

        from queueconf.web.apps.backup import restoring

        header = restoring.check_restorable(file)
        which = f"backup of {header.made_at:%Y-%m-%d %H:%M:%S} UTC"
        if check:
            output.print_line(f"{file} is a whole {which}, made by queueconf {header.version}.")
            return
        startup.configure()
        notes = restoring.restore(file, header, replace=replace, keep_access=keep_access)
    output.print_line(f"Restored the {which} into {schema.database_name()}.")
    output.print_line("Everyone must sign in again. Background work that was waiting then will not be done.")
    for line in [*notes, *_next_steps()]:
        output.print_line(line)


def _next_steps() -> Iterator[str]:
    from queueconf.web.apps.accounts.models import User

    if not User.objects.able_to_sign_in().filter(is_site_admin=True).exists():
        yield "No site admin can sign in yet. For a link that lets you in, run: queueconf recover-admin YOUR-USERNAME"
    if User.objects.filter(is_on_hold=True).exists():
        yield "To let the others in, open People and confirm who still belongs."


@contextmanager
def _as_input_errors(file: Path, outcome: str) -> Iterator[None]:
    from django.core.exceptions import ImproperlyConfigured
    from django.db import Error as DatabaseError

    from queueconf.web.common.refusals import Refused

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that a half-written file is removed.
    try:
        yield
    except (Refused, ImproperlyConfigured) as error:
        raise InputError(f"{error} {outcome}") from None
    except DatabaseError as error:
        raise InputError(f"The database cannot be used: {str(error).strip().rstrip('.')}. {outcome}") from None
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}. {outcome}") from None
