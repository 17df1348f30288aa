"""Prepares the data folder, the secret key and the database, before Django serves pages or runs a command."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.core.signals import request_started
from django.db import DatabaseError

from queueconf.evaluation.process import unlock_cached_properties
from queueconf.web.common import environment, outages, schema

SETTINGS = "queueconf.web.config.settings"


def configure() -> None:
    """Creates the data folder and the secret key, so that importing the settings never has to."""
    os.environ["DJANGO_SETTINGS_MODULE"] = SETTINGS
    if os.environ.get("QUEUECONF_SECRET_KEY") and _is_on_postgresql():
        return  # The folder would stay empty, and the disk may be read-only.
    folder = environment.data_dir()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not environment.secret_key():
            _create_secret_key(folder)
    except OSError as error:
        raise ImproperlyConfigured(
            f"The data folder {folder} cannot be used: {error.strerror}. Set QUEUECONF_DATA_DIR to another."
        ) from None


def _create_secret_key(folder: Path) -> None:
    # Linking a finished file is atomic and never replaces one, so racing starts end up with the same key.
    with tempfile.NamedTemporaryFile("w", dir=folder) as scratch:
        scratch.write(secrets.token_urlsafe(64))
        scratch.flush()
        os.fsync(scratch.fileno())
        with suppress(FileExistsError):
            os.link(scratch.name, folder / environment.SECRET_KEY_FILE)


def require_installation() -> None:
    """Refuses a data folder that was never used, where a command would otherwise start a new, empty installation."""
    if not environment.secret_key() and not _is_on_postgresql():
        raise _no_installation(environment.data_dir())


def require_database() -> None:
    """Refuses if SQLite's file is missing, which SQLite would otherwise create."""
    if not _is_on_postgresql() and not (file := Path(environment.database()["NAME"])).exists():
        raise _no_installation(file.parent)


def load() -> None:
    """Loads Django, and writes nothing."""
    os.environ["DJANGO_SETTINGS_MODULE"] = SETTINGS
    unlock_cached_properties()
    django.setup()


def start() -> None:
    """Loads Django and migrates the database, which must be writable. Any number of processes may do so at once."""
    configure()
    load()
    try:
        with schema.lock():
            _refuse_later_database()
            call_command("migrate", interactive=False, verbosity=0)
        outages.try_writing()
    except DatabaseError as error:
        if (outage := outages.outage_behind(error)) in (outages.Outage.READ_ONLY, outages.Outage.FULL):
            raise ImproperlyConfigured(f"{outage} From {schema.database_name()}: {error}") from None
        raise ImproperlyConfigured(f"The database cannot be used: {error}") from None


def agree_on_key() -> None:
    """Adopts the secret key that all servers on the database share. A server or worker calls it after `start`."""
    from queueconf.web.apps.background import signing

    signing.agree_on_key()


def agree_on_key_when_asked() -> None:
    """Puts `agree_on_key` off until the first request: another WSGI server may load the app before any migration."""

    def agree(**_: object) -> None:
        with suppress(DatabaseError):  # The request meets the same error, and the next one tries again.
            agree_on_key()
            request_started.disconnect(agree)

    request_started.connect(agree, weak=False)


def _refuse_later_database() -> None:
    if later := schema.unknown_migrations(schema.applied_migrations()):
        raise ImproperlyConfigured(
            f"The database has been migrated by a later queueconf, or by another program ({'.'.join(min(later))}). "
            "Run that version, or restore a backup from before the upgrade."
        )


def _is_on_postgresql() -> bool:
    return bool(environment.database()["ENGINE"] == "django.db.backends.postgresql")


def _no_installation(folder: Path) -> ImproperlyConfigured:
    return ImproperlyConfigured(f"There is no installation in {folder}. Set QUEUECONF_DATA_DIR to the server's.")
