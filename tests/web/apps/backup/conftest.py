from pathlib import Path
from typing import NamedTuple

import pytest
from django.core.management import call_command
from django.db import connection

from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.background import signing
from queueconf.web.apps.background.models import STARTING_WORKER_ID
from queueconf.web.apps.background.task_queue import delete_heartbeat
from queueconf.web.apps.backup.saving import save
from queueconf.web.apps.changes.bundles import draft_bundle
from queueconf.web.apps.changes.models import Change
from tests.races.conftest import connected
from tests.races.postgres import postgres
from tests.releases.population import populate
from tests.web.apps.backup.databases import KINDS, empty_database, every_table
from tests.web.cast import client_of


class Source(NamedTuple):
    url: str
    backup: Path
    tables: dict
    draft_bundle: bytes


@pytest.fixture(scope="package", params=KINDS)
def source(request, tmp_path_factory, django_db_blocker):
    """A database with something of everything, and its backup. Tests may add to the one, and leave the other alone."""
    folder = tmp_path_factory.mktemp("source")
    with empty_database(request.param, folder) as url:
        with connected(url, django_db_blocker):
            call_command("migrate", verbosity=0)
            populate()
            client_of(User.objects.get(username="admin1"))
            signing.agree_on_key()
            save(folder / "backup.gz")
            made = Source(url, folder / "backup.gz", every_table(), draft_bundle(Change.objects.latest("pk")))
            delete_heartbeat(STARTING_WORKER_ID)
        yield made


@pytest.fixture(scope="package")
def second_postgres():
    with postgres() as url:
        yield url


@pytest.fixture(params=KINDS)
def target(request, tmp_path, django_db_blocker):
    """Connects to an empty database."""
    if request.param == "sqlite":
        url = f"sqlite:///{tmp_path}/queueconf.sqlite3"
    else:
        url = request.getfixturevalue("second_postgres")
    with connected(url, django_db_blocker):
        if request.param == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        yield url
