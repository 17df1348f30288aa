"""One draft, no approval voided unasked, and no action done twice."""

import pytest
from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.inspection import faults_of
from tests.browser.steps import answer, editor_of, follow, press, settle
from tests.web.samples import wide_xml, xml

pytestmark = pytest.mark.needs("chromium")

RULES = ",".join(f"u:user{number}:root.default" for number in range(4))


def click_twice(page, button):
    """The second click comes after the reply, on whatever is there by then."""
    button.click()
    settle(page)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    settle(page)


def test_back_joins_the_draft_and_an_approval_is_not_voided_unasked(admin, new_page, server):
    page = admin
    steps.paste_cluster(page, "alpha", xml())
    steps.select_queue(page, "root.prod.etl")
    steps.set_value(page, "priority", "3")
    page.go_back()
    expect(page.locator(".bar-title")).to_have_text("Revision 1")
    editor_of(page).fill("4")
    editor_of(page).press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("replaces what it has for priority of root.prod.etl")
    assert faults_of(page) == []
    page.keyboard.press("Escape")
    expect(editor_of(page)).to_have_value("4")
    editor_of(page).press("Enter")
    answer(page, "Add to that draft")
    expect(page.locator(".bar")).to_contain_text("2 edits")
    expect(steps.value_of(page, "priority")).to_have_text("4")

    follow(page, "Review changes")
    press(page, "Request review")
    stale = page.context.new_page()
    stale.goto("/clusters/alpha/changes/1/queues/?queue=root.default&open=priority")
    approver = new_page(base_url=server.url)
    approver.goto(steps.invite_colleague(page, "approver1"))
    steps.choose_password(approver)
    approver.goto("/clusters/alpha/changes/1/")
    press(approver, "Approve")
    editor_of(stale).fill("9")
    press(stale, "Save to draft")
    expect(stale.get_by_role("dialog")).to_contain_text("Void the approval by approver1?")
    answer(stale, "Cancel")
    expect(editor_of(stale)).to_have_value("9")
    press(stale, "Save to draft")
    answer(stale, "Void it and go on")
    expect(stale.locator(".bar")).to_contain_text("3 edits")

    # A chosen file goes along with the answer.
    page.goto("/clusters/alpha/upload/")
    edited = xml({"root.default.priority": "1"}).encode()
    page.get_by_label("Upload files").set_input_files({"name": "a.xml", "mimeType": "text/xml", "buffer": edited})
    press(page, "Open a draft")
    answer(page, "Start a second draft")
    expect(page).to_have_url(f"{server.url.rstrip('/')}/clusters/alpha/changes/2/")


def test_a_double_click_acts_once_and_undo_and_ticks_keep_their_queues(admin):
    page = admin
    steps.paste_cluster(page, "alpha", xml({"queue-mappings": RULES}))
    follow(page, "Placement")
    rules = page.get_by_role("button", name="Remove rule")
    press(page, "Remove rule 4")
    click_twice(page, page.get_by_role("button", name="Remove rule 1"))
    expect(rules).to_have_count(2)
    click_twice(page, page.locator("#undo"))
    expect(rules).to_have_count(3)

    follow(page, "Queues")
    steps.select_queue(page, "root.prod.etl")
    steps.from_menu(page, "Rename…")
    page.get_by_label("Name", exact=True).fill("loads")
    press(page, "Rename")
    for button, name in (("Undo", "etl"), ("Redo", "loads")):
        press(page, button)
        expect(page.locator("#detail h1")).to_have_text(f"root › prod › {name}")
    follow(page, "Add child")
    page.get_by_label("Names").fill("nightly")
    press(page, "Add to draft")
    press(page, "Undo")
    expect(page.locator("#detail h1")).to_have_text("root › prod › loads")

    steps.paste_cluster(page, "wide", wide_xml(105))
    follow(page, "Table")
    page.get_by_label("Property or key").fill("priority")
    page.get_by_label("Value", exact=True).fill("7")
    page.locator("#bulk-set").click()
    expect(page.locator(".form-error")).to_have_text("Tick some queues first.")
    page.get_by_label("root.q1", exact=True).check()
    follow(page, "Next")
    page.get_by_label("root.q104", exact=True).check()
    page.get_by_label("Filter by path").fill("q50")
    expect(page.locator("#sheet tbody tr")).to_have_count(1)
    expect(page.locator("#other-ticks label")).to_have_count(2)
    page.get_by_label("root.q50", exact=True).check()
    expect(page.locator("#bulk-clear")).to_contain_text("Remove the key from")
    page.locator("#bulk-set").click()
    expect(page.locator(".notice.success")).to_contain_text("3 queues")

    follow(page, "Table")
    page.get_by_label("root.q1", exact=True).check()
    page.get_by_label("Filter by path").fill("q50")
    expect(page.locator("#other-ticks label")).to_have_count(1)
    with page.expect_event("dialog") as asked:
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.evaluate("history.back()")
    assert "drop your ticks" in asked.value.message
    expect(page.get_by_label("root.q1", exact=True)).to_be_checked()


def test_a_form_that_waits_has_a_busy_button_and_is_sent_once(admin):
    page, held = admin, []
    steps.paste_cluster(page, "alpha", xml({"queue-mappings": RULES}))
    follow(page, "Placement")
    page.route("**/*", lambda route: held.append(route) if route.request.method == "POST" else route.fallback())
    button = page.get_by_role("button", name="Remove rule 4")
    button.click()
    expect(button).to_have_attribute("aria-busy", "true")
    expect(button).to_have_css("opacity", "0.8")
    button.press("Enter")
    (request,) = held
    request.fulfill(status=204)
    expect(button).not_to_have_attribute("aria-busy", "true")
