"""Pages that wait for the worker."""

import os
import signal
import sqlite3
from contextlib import closing, contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.inspection import faults_of
from tests.web.apps.background.test_processes import worker_of
from tests.web.samples import wide_xml, xml
from tests.web.tasks import eventually

pytestmark = pytest.mark.needs("chromium", "ps")


@pytest.fixture
def worker_held(server, tmp_path):
    """Work takes for as long as the worker is stopped."""

    @contextmanager
    def held():
        with closing(sqlite3.connect(tmp_path / "data/queueconf.sqlite3", timeout=30)) as database:
            eventually(lambda: database.execute("SELECT * FROM background_heartbeat").fetchall())
            worker = worker_of(server)
            # So that it is not stopped with the write lock.
            database.execute("BEGIN IMMEDIATE")
            os.kill(worker, signal.SIGSTOP)
        try:
            yield
        finally:
            os.kill(worker, signal.SIGCONT)

    return held


def test_the_verdict_and_the_change_page_arrive_by_themselves(admin, new_page, server, worker_held):
    steps.paste_cluster(admin, "large", wide_xml(320))
    expect(admin.locator("#verdict")).to_contain_text("would start with this")
    steps.select_queue(admin, "root.q1")
    steps.open_value(admin, "user-limit-factor")
    without_scripts = new_page(base_url=server.url, java_script_enabled=False)
    without_scripts.context.add_cookies(admin.context.cookies())
    with worker_held():
        steps.editor_of(admin).fill("3")
        steps.editor_of(admin).press("Enter")
        for _ in range(2):
            admin.wait_for_event("response", lambda response: response.status == 202)
        expect(admin.locator("#verdict")).to_contain_text("Checking every queue…")
        admin.get_by_role("link", name="Review changes").click()
        expect(admin.get_by_role("progressbar", name="Working out the effects…")).to_be_visible()
        pages = admin.evaluate("history.length")
        admin.locator(".account summary").click()
        for _ in range(2):
            admin.wait_for_event("response")
        expect(admin.get_by_role("link", name="API tokens")).to_be_visible()
        admin.locator(".account summary").click()
        assert faults_of(admin) == []
        without_scripts.goto(admin.url)
        expect(without_scripts.get_by_role("progressbar")).to_be_visible()
    for page in (admin, without_scripts):
        expect(page.locator("#checks")).to_contain_text("would start with this")
    assert admin.url.endswith("/clusters/large/changes/1/")
    assert admin.evaluate("history.length") == pages
    admin.go_back()
    expect(admin.locator("#verdict")).to_contain_text("✓ refresh accepted")


def test_a_long_list_of_jobs_shows_its_progress_and_then_its_results(admin, worker_held):
    steps.paste_cluster(admin, "alpha", xml())
    admin.goto("/clusters/alpha/latest/simulate/many/")
    upload = {"name": "jobs.csv", "mimeType": "text/csv", "buffer": b"user\n" + b"etl-bot\n" * 1500}
    admin.get_by_label("Upload a file").set_input_files(upload)
    with worker_held():
        admin.get_by_role("button", name="Save and run").click()
        expect(admin.get_by_role("progressbar", name="Running 1,500 jobs")).to_be_visible()
    expect(admin.locator("#summary")).to_contain_text("1,500")
