"""Waivers, other versions, refreshes and fragments."""

import pytest
from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.inspection import NARROW, faults_of
from tests.browser.steps import follow, in_tree, press
from tests.web.samples import reply, xml

pytestmark = pytest.mark.needs("chromium")


@pytest.fixture
def page(admin):
    admin.set_viewport_size(NARROW)
    return admin


def chosen(name, text):
    return {"name": name, "mimeType": "text/plain", "buffer": text.encode()}


def test_a_warning_is_waived_and_the_waiver_taken_back(page):
    steps.paste_cluster(page, "alpha", xml({"root.default.colour": "blue"}))
    warning = page.locator(".finding", has_text="unread-key")
    warning.get_by_role("link", name="Waive…").click()
    reason = page.get_by_label("Why is this acceptable?")
    expect(reason).to_be_focused()
    reason.fill(" ")
    press(page, "Waive in a new draft")
    expect(page.locator(".form-error")).to_contain_text("Give a reason")
    assert faults_of(page) == []
    reason.fill("Our dashboard reads it.")
    press(page, "Waive in a new draft")
    expect(warning).to_have_count(0)
    follow(page, "Waived 1")
    expect(warning).to_contain_text("Our dashboard reads it.")
    assert faults_of(page) == []
    press(page, "Take back")
    page.locator("#kind-all").click()
    expect(warning).to_contain_text("never reads")


def test_another_version_is_previewed_and_switched_to(page):
    steps.paste_cluster(page, "alpha", xml({"root.prod.etl.capacity": "7w", "root.prod.streaming.capacity": "3w"}))
    follow(page, "Settings")
    follow(page, "Preview 3.3")
    expect(page.locator("#upgrade-verdict")).to_contain_text("Would not start")
    assert faults_of(page) == []
    follow(page, "YARN 3.5")
    expect(page.locator("#upgrade-verdict")).to_contain_text("✓ Would start")
    press(page, "Switch to 3.5 in a new draft")
    expect(page.locator(".cluster-name")).to_contain_text("YARN 3.5")


def test_a_refresh_is_refused_where_a_start_is_not_and_assumed_until_a_reply_is_given(page):
    steps.paste_cluster(page, "alpha", xml({"root.maximum-allocation-mb": "4096"}))
    steps.select_queue(page, "root.default")
    steps.set_value(page, "maximum-allocation-mb", "2048")
    verdict = page.locator("#verdict")
    expect(verdict).to_contain_text("would start with this")
    expect(verdict).to_contain_text("needs rollout steps")
    verdict.get_by_role("link", name="assumed").click()
    expect(page.locator("#live")).to_be_in_viewport()
    page.get_by_label("Upload the snapshot").set_input_files(chosen("reply.json", reply("u1")))
    press(page, "Read snapshot into draft")
    expect(verdict).not_to_contain_text("assumed")
    expect(page.locator("#live")).to_contain_text("1 dynamic queue")
    follow(page, "Queues")
    steps.select_queue(page, "root.users")
    steps.select_queue(page, "root.users.u1")
    expect(page.locator("#detail")).to_contain_text("cannot be edited")
    assert faults_of(page) == []
    follow(page, "Review changes")
    page.locator("#checks").get_by_role("link", name="one refresh will not do").click()
    expect(page.locator(".rollout-steps")).to_contain_text("root.default")
    assert faults_of(page) == []


def test_uploads_survive_the_offer_of_the_stock_configuration(page):
    page.goto("/import/")
    page.get_by_label("Cluster name").fill("alpha")
    fragment = chosen("part.txt", "yarn.scheduler.capacity.maximum-applications=77\n")
    page.get_by_label("Upload files").set_input_files(fragment)
    page.get_by_label("Scheduler snapshot").set_input_files(chosen("reply.json", reply()))
    press(page, "Import")
    assert faults_of(page) == []
    press(page, "Merge it with the stock configuration")
    expect(in_tree(page, "root.default")).to_be_visible()
    follow(page, "Settings")
    expect(steps.value_of(page, "maximum-applications")).to_have_text("77")
    expect(page.locator("#live")).to_contain_text("0 dynamic queues")
