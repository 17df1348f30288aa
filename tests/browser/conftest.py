"""Chromium against a real `queueconf serve`, so that these tests need no database of their own."""

import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.steps import choose_password
from tests.web.serving import serving

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
# A form that came back with its errors, and a request that a newer one replaced.
HARMLESS = re.compile("status of 422|^htmx:(sendAbort|afterRequest)")
PATIENCE_MS = 30_000


# Not for the session: while Playwright runs, Django takes the thread for an asynchronous one and refuses queries.
@pytest.fixture(scope="module")
def chromium():
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@pytest.fixture
def complaints():
    """What the browser reported. A test that provokes an error takes it out of this list."""
    found = []
    yield found
    assert found == []


@pytest.fixture
def new_page(chromium, complaints):
    contexts = []

    def watch(page):
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.on("console", note)

    def note(message):
        if message.type == "error" and not HARMLESS.search(message.text):
            complaints.append(message.text)

    def make(**options):
        contexts.append(chromium.new_context(**{"viewport": {"width": 1440, "height": 860}, **options}))
        contexts[-1].on("page", watch)
        return contexts[-1].new_page()

    yield make
    for context in contexts:
        context.close()


@pytest.fixture(scope="session")
def example_data(tmp_path_factory):
    """A data folder with the example clusters. Copying it is quicker than migrating and importing for each test."""
    folder = tmp_path_factory.mktemp("example")
    with serving(folder, "--example"):
        pass
    return folder / "data"


@pytest.fixture
def server(tmp_path, example_data):
    shutil.copytree(example_data, tmp_path / "data")
    with serving(tmp_path) as served:
        yield served


@pytest.fixture
def admin(new_page, server):
    """The first admin's page, on the list of clusters."""
    page = new_page(base_url=server.url)
    page.goto(server.first_admin_link)
    page.get_by_label("Username").fill("admin1")
    choose_password(page)
    return page
