import json
import zipfile

import pytest
from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.steps import follow, press
from tests.web.samples import xml

pytestmark = pytest.mark.needs("chromium")


def test_from_an_upload_to_a_bundle_that_the_resource_manager_loads(resource_manager, admin, new_page, tmp_path):
    page = admin
    original = tmp_path / "capacity-scheduler.xml"
    original.write_text(xml())
    follow(page, "Import a cluster")
    page.get_by_label("Cluster name").fill("alpha")
    page.get_by_label("Upload files").set_input_files(original)
    for label, amount in (("Nodes", "4"), ("GiB each", "64"), ("Vcores each", "16")):
        page.get_by_label(f"{label}, group 1").fill(amount)
    press(page, "Import")
    expect(page.locator("#verdict")).to_contain_text("YARN would start with this")

    steps.select_queue(page, "root.prod.etl")
    steps.open_value(page, "maximum-application-lifetime")
    expect(page.locator(".chain .wins")).to_contain_text("root.prod 14400")
    expect(page.locator(".chain .loses").first).to_contain_text("86400")
    steps.set_value(page, "user-limit-factor", "1.5")
    expect(steps.row_of(page, "user-limit-factor").locator("del")).to_have_text("was 2")
    edited = {name: steps.value_of(page, name).inner_text() for name in ("user-limit-factor", "maximum-applications")}

    follow(page, "Simulate")
    page.get_by_label("User", exact=True).fill("u1")
    page.get_by_label("Groups, primary first").fill("staff")
    press(page, "Submit")
    placed = page.locator("#trace h2").inner_text()
    expect(steps.in_tree(page, placed)).to_contain_text("new")
    created = {name: steps.value_of(page, name).inner_text() for name in ("maximum-applications", "absolute-capacity")}

    follow(page, "Review changes")
    page.get_by_label("Title").fill("Less for one user")
    press(page, "Request review")
    change_url = page.url
    expect(page.get_by_role("button", name="Publish")).to_be_disabled()
    expect(page.get_by_role("button", name="Approve")).to_have_count(0)

    colleague = new_page()
    colleague.goto(steps.invite_colleague(page, "approver1"))
    steps.choose_password(colleague)
    colleague.goto(change_url)
    expect(colleague.locator(".effects")).to_contain_text("user-limit-factor 2 → 1.5")
    press(colleague, "Approve")

    page.goto(change_url)
    press(page, "Publish")
    with page.expect_download() as download:
        follow(page, "Download the bundle")
    assert download.value.suggested_filename == "alpha-revision-2.zip"
    with zipfile.ZipFile(download.value.path()) as bundle:
        native, manifest = bundle.read("capacity-scheduler.xml"), json.loads(bundle.read("manifest.json"))
    assert [approval["user"] for approval in manifest["approvals"]] == ["approver1"]
    assert native.decode() == xml({"root.prod.etl.user-limit-factor": "1.5"})

    nodes = [{"label": "", "resources": {"memory-mb": 65536, "vcores": 16}}] * 4
    job = {"user": "u1", "groups": ["staff"], "queue": ""}
    started, submitted = resource_manager("3.4").ask({"capacity-scheduler.xml": native}, nodes, [job])
    assert submitted["placed"] == placed == "root.users.u1"
    assert placed not in started["queues"]
    assert edited["user-limit-factor"] == "1.5"
    for shown, real in ((edited, started["queues"]["root.prod.etl"]), (created, submitted["queues"][placed])):
        assert {name: float(text.removesuffix("%")) for name, text in shown.items()} == pytest.approx(
            {name: real[name] for name in shown}
        )
