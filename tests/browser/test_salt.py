import io
import shutil
import zipfile

import pytest
from playwright.sync_api import expect

from tests.browser.inspection import faults_of
from tests.browser.steps import downloaded, follow, press, settle
from tests.paths import DOCS

pytestmark = pytest.mark.needs("chromium")
EXAMPLE = DOCS / "pillar"


def test_from_a_pillar_tree_to_a_bundle_with_a_state(admin, tmp_path):
    admin.goto("/clusters/warehouse/latest/variables/")
    follow(admin, "import a Salt pillar tree")
    admin.get_by_label("Pillar tree").set_input_files(shutil.make_archive(tmp_path / "pillar", "gztar", EXAMPLE))
    press(admin, "Preview")
    expect(admin.get_by_role("alert")).to_contain_text("Give the minion's id")
    admin.get_by_label("Minion id").fill("rm1.prod")
    press(admin, "Preview")
    expect(admin.get_by_role("button", name="Import into draft")).to_be_disabled()
    admin.locator("[name=keep][value=yarn]").check()
    expect(admin.locator("#warnings")).to_contain_text("yarn.preemption is “on” here, and “true” in Salt")
    settle(admin)
    admin.get_by_label("G@disks:ssd").check()
    expect(admin.locator("#pillar-variables")).to_contain_text("5000")
    expect(admin.get_by_label("G@disks:ssd")).to_be_focused()
    assert faults_of(admin) == []
    press(admin, "Import into draft")
    expect(admin.locator("#merged tr", has_text="yarn.limits.bi")).to_contain_text("6")
    expect(admin.locator("#merged")).not_to_contain_text("database")

    follow(admin, "Settings")
    admin.get_by_text("Deliver with Salt").click()
    admin.get_by_label("Run it as").fill("yarn")
    press(admin, "Add the state in a draft")
    expect(admin.locator("#salt summary")).to_contain_text("in the bundle")
    admin.locator("summary", has_text="Download").click()
    archive = zipfile.ZipFile(io.BytesIO(downloaded(admin, "Bundle with manifest")))
    assert b"runas: yarn" in archive.read("salt/queueconf/init.sls")
