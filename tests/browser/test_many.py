import pytest
from playwright.sync_api import expect

from tests.browser.inspection import faults_of
from tests.browser.steps import follow, press, set_value, settle
from tests.web.pages.preview.job_replay.samples import apps_reply

pytestmark = pytest.mark.needs("chromium")


def test_a_reply_shows_which_jobs_a_draft_would_move(admin):
    admin.goto("/clusters/warehouse/latest/queues/?queue=root.prod.etl.nightly")
    set_value(admin, "state", "STOPPED")
    admin.goto("/clusters/warehouse/changes/1/simulate/many/")
    follow(admin, "Import groups")
    admin.get_by_label("Or paste it").fill("staff:x:1:analyst1\nservices:x:2:etl-bot")
    press(admin, "Import")
    assert faults_of(admin) == []
    follow(admin, "Replay jobs")

    # Enough to take several requests.
    apps = [("analyst1", "root.users.staff.analyst1", 9 * each, 9 * each + 5) for each in range(1000)]
    reply = apps_reply(*apps, ("etl-bot", "root.prod.etl.nightly", 20_000, 20_001))
    upload = {"name": "monday.json", "mimeType": "application/json", "buffer": reply.encode()}
    admin.get_by_label("Upload a file").set_input_files(upload)
    admin.get_by_role("button", name="Save and run").click()
    expect(admin.locator("#summary")).to_contain_text("Would move 1 ", timeout=120_000)

    follow(admin, "Would move 1")
    expect(admin.locator("#jobs tbody tr")).to_have_count(1)
    admin.locator("#job-1001").click()
    settle(admin)
    expect(admin.locator("#job-1001")).to_be_focused()
    expect(admin.locator("#trace")).to_contain_text("root.prod.etl.nightly is stopped")
    assert faults_of(admin) == []
    follow(admin, "See the setting")
    expect(admin.locator("#summary")).to_have_count(0)
