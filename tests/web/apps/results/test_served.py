"""A whole server: requests that wait for a large verdict hold up nobody."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from django.db import transaction

from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.background.models import STARTING_WORKER_ID, Heartbeat
from queueconf.web.apps.clusters.actions import import_cluster
from queueconf.web.apps.results.models import Result
from queueconf.web.apps.tokens.actions import create_token
from queueconf.web.config.server import WORKING_AT_ONCE
from tests.races.conftest import connected
from tests.web.apps.background.test_processes import admin_of, worker_of
from tests.web.apps.backup.databases import KINDS, empty_database
from tests.web.samples import spec_of, wide_xml
from tests.web.serving import serving
from tests.web.tasks import eventually

pytestmark = pytest.mark.needs("ps")
WAITING = 3 * WORKING_AT_ONCE


@pytest.mark.parametrize("kind", KINDS)
def test_many_requests_wait_for_one_verdict_while_others_are_served(kind, tmp_path, django_db_blocker):
    with (
        empty_database(kind, tmp_path) as url,
        serving(tmp_path, "--example", variables={"DATABASE_URL": url}) as served,
        connected(url, django_db_blocker),
        ThreadPoolExecutor(WAITING) as pool,
    ):
        visitor, admin = admin_of(served), User.objects.get()
        import_cluster(admin, "large", spec_of(wide_xml(400)))
        headers = {"Authorization": f"Bearer {create_token(admin, 'job', ['read'], days=1)[1]}"}

        def get(path):
            with build_opener(ProxyHandler({})).open(Request(served.url + path, headers=headers), timeout=90) as reply:
                return reply.read()

        eventually(Heartbeat.objects.exclude(worker_id=STARTING_WORKER_ID).exists)
        # The verdict takes for as long as the worker is stopped. It must not stop with SQLite's write lock.
        with transaction.atomic():
            worker = worker_of(served)
            os.kill(worker, signal.SIGSTOP)
        try:
            replies = [pool.submit(get, "/api/v1/clusters/large/revisions/1/findings") for _ in range(WAITING)]
            eventually(Result.objects.exists)
            assert "would start with this" in visitor.open("/clusters/warehouse/").page.text_content()
            assert get("/healthz") == b"ok\n"
            assert not any(reply.done() for reply in replies)
        finally:
            os.kill(worker, signal.SIGCONT)
        assert [json.loads(reply.result())["verdict"] for reply in replies] == ["accepts"] * WAITING
        assert list(Result.objects.values_list("kind", "starts")) == [("CheckStart", 1)]
