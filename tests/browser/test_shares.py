import pytest
from playwright.sync_api import expect

from tests.browser.inspection import faults_of
from tests.browser.steps import follow, paste_cluster, press
from tests.web.samples import xml

pytestmark = pytest.mark.needs("chromium")


def test_typing_balancing_saving_and_converting(admin):
    page = admin
    paste_cluster(page, "alpha", xml())
    page.goto("/clusters/alpha/latest/shares/")
    field = page.get_by_label("Capacity of prod")

    # The first preview is held back, so that the later keys are typed while it is on its way.
    held = []
    page.route("**/shares/*", lambda route: held.append(route), times=1)
    field.select_text()
    with page.expect_request("**/shares/*"):
        page.keyboard.type("4")
    page.keyboard.type("2.5")
    expect(page.locator("#shares-sum")).to_contain_text("17.5% left")
    expect(page.locator("#shares-errors")).to_contain_text("add up to 82.5%")
    expect(field).to_be_focused()
    expect(field).to_have_value("42.5")
    assert faults_of(page) == []

    page.get_by_label("Lock prod").check()
    press(page, "Split equally")
    expect(page.get_by_label("Capacity of users")).to_have_value("28.75")
    expect(page.get_by_role("button", name="Split equally")).to_be_focused()
    press(page, "Save in a new draft")
    expect(page.locator(".bar")).to_contain_text("1 edit on revision 1")

    follow(page, "Convert…")
    follow(page, "To weights")
    expect(page.locator("tbody tr").first).to_contain_text("42.5w")
    assert faults_of(page) == []
    press(page, "Convert in the draft")
    expect(page.locator(".bar")).to_contain_text("2 edits on revision 1")
