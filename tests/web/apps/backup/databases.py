"""Databases to back up and restore into, and a view of their rows that does not go through the backup's code."""

from contextlib import contextmanager

from django.apps import apps
from django.db import models

from queueconf.web.apps.backup import restoring
from tests.races.postgres import postgres

KINDS = ("sqlite", "postgresql")


@contextmanager
def empty_database(kind, folder):
    """Gives its DATABASE_URL."""
    if kind == "sqlite":
        yield f"sqlite:///{folder}/queueconf.sqlite3"
    else:
        with postgres() as url:
            yield url


def restore(path, *, replace=False, **options):
    return restoring.restore(path, restoring.check_restorable(path), replace=replace, **options)


def every_table():
    return {
        model._meta.label_lower: [
            {name: bytes(value) if isinstance(value, memoryview) else value for name, value in row.items()}
            for row in models.QuerySet(model).order_by("pk").values()
        ]
        for model in apps.get_models(include_auto_created=True)
    }
