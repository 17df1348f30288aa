import pytest
from playwright.sync_api import expect

from tests.browser.inspection import NARROW, faults_of
from tests.browser.steps import follow, paste_cluster, press, settle
from tests.web.samples import xml

pytestmark = pytest.mark.needs("chromium")


def test_convert_add_and_reorder_with_the_keyboard(admin):
    page = admin
    page.set_viewport_size(NARROW)
    paste_cluster(page, "alpha", xml())
    page.goto("/clusters/alpha/latest/placement/")
    follow(page, "Convert to JSON…")
    press(page, "Convert in a new draft")

    follow(page, "Add a rule")
    expect(page.get_by_label("Whose jobs")).to_be_focused()
    page.get_by_label("Whose jobs").select_option("group")
    page.get_by_label("Name", exact=True).fill("finance")
    page.get_by_label("Queue", exact=True).fill("root.users.%user")
    sentence = "If the user is in the group finance, place the job in root.users.\u2039user›, creating it if needed"
    expect(page.locator("#rule-preview")).to_contain_text(f"Rule 2: {sentence}")
    assert faults_of(page) == []
    page.keyboard.press("Enter")
    expect(page.get_by_label("Edit rule 2")).to_be_focused()

    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Move rule 3 down")).to_be_focused()
    expect(page.locator(".rule").last).to_contain_text("It never runs, since rule 2 decides those jobs first.")
    page.keyboard.press("Shift+Tab")
    for number in (2, 1):
        page.keyboard.press("Enter")
        expect(page.get_by_label(f"Move rule {number} up")).to_be_focused()
        settle(page)
    expect(page.locator(".rule").first).to_contain_text(sentence)
    assert faults_of(page) == []
