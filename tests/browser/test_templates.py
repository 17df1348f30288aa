import pytest
from playwright.sync_api import expect

from tests.browser.inspection import NARROW, faults_of
from tests.browser.steps import editor_of, follow, press, settle

pytestmark = pytest.mark.needs("chromium")


def test_a_queue_is_made_to_create_queues_from_a_wildcard_template(admin):
    page = admin
    page.set_viewport_size(NARROW)
    page.goto("/clusters/warehouse/latest/templates/")
    page.get_by_label("Filter templates and queues").fill("default")
    expect(page.locator("#template-lists li a")).to_have_count(1)
    follow(page, "root.default")
    page.get_by_role("radio", name="v2").check()
    press(page, "Switch in a new draft")
    expect(page.locator("#preview")).to_contain_text("would be created")

    follow(page, "Add a template here")
    page.get_by_label("Path", exact=True).fill("root.default.*")
    expect(page.locator("#template-reach")).to_contain_text("It would reach root.default.<parent>.")
    assert faults_of(page) == []
    press(page, "Choose its keys")
    page.get_by_label("Property to add").select_option("maximum-applications")
    press(page, "Add a key")
    expect(editor_of(page)).to_be_focused()
    page.keyboard.type("37")
    page.keyboard.press("Enter")
    settle(page)
    expect(page.locator("#preview tr.value", has_text="leaf-template on root.default.*")).to_contain_text("37")
    expect(editor_of(page)).to_be_focused()
    assert faults_of(page) == []
