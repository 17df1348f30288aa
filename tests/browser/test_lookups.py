import pytest
from playwright.sync_api import expect

from tests.browser.inspection import NARROW, faults_of
from tests.browser.steps import follow, press

pytestmark = pytest.mark.needs("chromium")


def test_from_a_users_queues_to_more_users_and_the_room_in_their_queue(admin):
    page = admin
    page.set_viewport_size(NARROW)
    page.goto("/clusters/warehouse/latest/simulate/user/")
    page.get_by_label("User", exact=True).fill("u1")
    page.get_by_label("Groups, primary first").fill("analysts")
    press(page, "Look up")
    expect(page.locator("#doors")).to_contain_text("Group analysts may submit")
    assert faults_of(page) == []

    follow(page, "Add users")
    page.get_by_label("Groups, primary first").fill("analysts")
    press(page, "Add them")
    expect(page.get_by_role("img", name="Each user's guarantee")).to_be_visible()
    assert faults_of(page) == []

    follow(page, "How many can run there")
    page.get_by_label("Queue", exact=True).fill("exports")
    expect(page.locator("#leaves option")).to_have_count(1)
    press(page, "Count")
    expect(page.locator(".tiles")).to_contain_text("20 applications")
    expect(page.locator("#look-up")).to_be_focused()
    assert faults_of(page) == []
