import pytest
from playwright.sync_api import expect

from tests.browser import steps
from tests.races.postgres import execute, postgres
from tests.web.samples import xml
from tests.web.serving import serving
from tests.web.tasks import eventually

pytestmark = pytest.mark.needs("chromium")


@pytest.fixture
def url():
    with postgres() as url:
        yield url


@pytest.fixture
def server(tmp_path, url):
    with serving(tmp_path, variables={"DATABASE_URL": url}) as served:
        yield served


def test_a_database_that_cannot_be_written_keeps_what_was_typed(admin, url, complaints):
    def set_read_only(value, status):
        execute(url, f"ALTER SYSTEM SET default_transaction_read_only = {value}", "SELECT pg_reload_conf()")
        eventually(lambda: admin.request.get("/healthz").status == status)

    steps.paste_cluster(admin, "alpha", xml())
    steps.select_queue(admin, "root.default")
    steps.open_value(admin, "priority")
    steps.editor_of(admin).fill("7")
    set_read_only("on", 503)
    steps.press(admin, "Save in a new draft")
    expect(admin.locator("#failure")).to_contain_text("The database cannot be written")
    set_read_only("off", 200)
    steps.press(admin, "Save in a new draft")
    expect(steps.value_of(admin, "priority")).to_have_text("7")
    complaints[:] = [each for each in complaints if "503" not in each]
