import re

import pytest
from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.steps import editor_of, in_tree, press
from tests.web.samples import PASSWORD, wide_xml, xml

pytestmark = pytest.mark.needs("chromium")


@pytest.fixture
def workbench(admin):
    steps.paste_cluster(admin, "alpha", xml())
    return admin


def take(complaints, *provoked):
    complaints[:] = [each for each in complaints if not re.search("|".join(provoked), each)]


def test_an_edit_updates_the_page_in_place(workbench):
    workbench.evaluate("window.neverReloaded = true")
    workbench.get_by_label("Queues under prod").click()
    expect(in_tree(workbench, "root.prod.etl")).to_have_count(0)
    steps.select_queue(workbench, "root.default")
    steps.set_value(workbench, "capacity", "15")
    expect(in_tree(workbench, "root.default")).to_contain_text("10% 15%")
    expect(workbench.locator("#verdict")).to_contain_text("would not start")
    expect(workbench.locator(".problems .finding")).not_to_have_count(0)
    expect(in_tree(workbench, "root.prod.etl")).to_have_count(0)
    expect(editor_of(workbench)).to_be_focused()
    press(workbench, "Undo")
    expect(workbench.locator("#verdict")).to_contain_text("would start")
    assert workbench.evaluate("window.neverReloaded")
    assert workbench.url.endswith("/changes/1/queues/?queue=root.default&open=capacity")


def test_the_keyboard_walks_the_tree_goes_anywhere_and_undoes(workbench):
    def keys(*names):
        for name in names:
            workbench.keyboard.press(name)
            steps.settle(workbench)

    in_tree(workbench, "root").focus()
    keys("ArrowDown", "ArrowRight")
    expect(in_tree(workbench, "root.prod.etl")).to_be_focused()
    keys("ArrowLeft", "ArrowLeft")
    expect(in_tree(workbench, "root.prod.etl")).to_have_count(0)
    expect(in_tree(workbench, "root.prod")).to_be_focused()
    keys("End", "Enter")
    expect(in_tree(workbench, "root.default")).to_be_focused()
    expect(workbench.locator("#detail h1")).to_have_text("root › default")
    keys("/")
    workbench.keyboard.type("priority")
    expect(workbench.locator("#go-results a").first).to_have_text("priority of root.default")
    keys("ArrowDown", "Enter")
    expect(editor_of(workbench)).to_be_focused()
    keys("7", "Enter")
    expect(steps.value_of(workbench, "priority")).to_have_text("7")
    in_tree(workbench, "root").focus()
    keys("Control+z")
    expect(steps.value_of(workbench, "priority")).to_have_text("0")
    keys("Control+Shift+z")
    expect(steps.value_of(workbench, "priority")).to_have_text("7")


def test_branches_and_scroll_position_survive_another_page_and_going_back(workbench):
    workbench.get_by_label("Queues under prod").click()
    steps.select_queue(workbench, "root.default")
    workbench.locator("#detail").evaluate("pane => new Promise(done => { pane.onscroll = done; pane.scrollTop = 300 })")
    steps.follow(workbench, "Presets")
    workbench.go_back()
    expect(workbench.locator("#detail h1")).to_have_text("root › default")
    expect(in_tree(workbench, "root.prod.etl")).to_have_count(0)
    assert workbench.locator("#detail").evaluate("pane => pane.scrollTop") == 300
    workbench.go_forward()
    expect(workbench.get_by_role("heading", name="Say it once")).to_be_visible()


def test_the_filter_narrows_the_tree_and_back_returns(workbench):
    workbench.get_by_label("Filter queues").fill("stream")
    expect(workbench.locator("#outline a.queue")).to_have_count(1)
    steps.select_queue(workbench, "root.prod.streaming")
    expect(workbench.get_by_label("Filter queues")).to_have_value("stream")
    workbench.go_back()
    expect(workbench.locator("#detail h1")).to_have_text("root")


def test_the_scroll_position_survives_opening_and_saving_a_value(workbench):
    steps.select_queue(workbench, "root.prod.etl")
    steps.set_value(workbench, "priority", "3")
    expect(editor_of(workbench)).to_be_in_viewport()
    assert workbench.locator("#detail").evaluate("pane => pane.scrollTop") > 0


def test_a_one_space_acl_is_named_while_typed_and_drawn_when_saved(workbench):
    steps.open_value(workbench, "acl_submit_applications")
    editor_of(workbench).fill(" ")
    expect(workbench.locator(".editor")).to_contain_text("The value is one space.")
    press(workbench, "Save in a new draft")
    expect(workbench.locator(".chain tr").first.locator(".space")).to_be_visible()
    expect(editor_of(workbench)).to_have_value(" ")


def test_an_expired_sign_in_keeps_what_was_typed(workbench, complaints):
    steps.open_value(workbench, "priority")
    editor_of(workbench).fill("7")
    workbench.context.clear_cookies(name="queueconf_session")
    press(workbench, "Save in a new draft")
    expect(workbench.locator("#failure")).to_contain_text("Your sign-in has expired")
    with workbench.context.expect_page() as opened:
        steps.follow(workbench, "Sign in in a new tab")
    opened.value.get_by_label("Username").fill("admin1")
    opened.value.get_by_label("Password").fill(PASSWORD)
    opened.value.get_by_role("button", name="Sign in").click()
    expect(opened.value.get_by_role("heading", name="Clusters")).to_be_visible()
    press(workbench, "Save in a new draft")
    expect(steps.value_of(workbench, "priority")).to_have_text("7")
    take(complaints, "401")


def test_a_failed_request_keeps_what_was_typed(workbench, complaints):
    steps.open_value(workbench, "priority")
    editor_of(workbench).fill("7")
    workbench.context.set_offline(True)
    press(workbench, "Save in a new draft")
    expect(workbench.locator("#failure")).to_contain_text("cannot be reached")
    expect(editor_of(workbench)).to_have_value("7")
    take(complaints, "ERR_INTERNET_DISCONNECTED", "htmx:sendError")


def test_a_chosen_file_survives_a_mistake_in_the_form(workbench):
    workbench.goto("/import/")
    workbench.get_by_label("Cluster name").fill("alpha")
    workbench.get_by_label("Upload files").set_input_files(
        {"name": "a.xml", "mimeType": "text/xml", "buffer": xml().encode()}
    )
    press(workbench, "Import")
    expect(workbench.locator("#id_name_error")).to_contain_text("already a cluster")
    workbench.get_by_label("Cluster name").fill("beta")
    press(workbench, "Import")
    expect(in_tree(workbench, "root.prod.etl")).to_be_visible()


def test_a_wide_tree_pages_its_children_and_is_checked_afterwards(admin):
    steps.paste_cluster(admin, "wide", wide_xml(600))
    expect(admin.locator("#verdict")).to_contain_text("would start")
    expect(admin.locator(".problems")).not_to_contain_text("Checking")
    steps.follow(admin, "550 more…")
    steps.select_queue(admin, "root.q99")
    expect(in_tree(admin, "root.q99")).to_be_in_viewport()
    expect(admin.locator("#outline a.queue")).to_have_count(51)


def test_the_chart_and_the_partition_switch_lead_on(admin):
    steps.follow(admin, "warehouse")
    slice_ = admin.locator(".chart a").nth(1)
    path = slice_.get_attribute("aria-label").partition(":")[0]
    slice_.click()
    expect(in_tree(admin, path)).to_have_attribute("aria-current", "true")
    total = admin.locator("#outline-frame > p").inner_text()
    admin.get_by_label("Partition").select_option(index=1)
    expect(admin.locator("#outline-frame > p")).not_to_have_text(total)
    assert "partition=" in admin.url
