"""Typed text is kept or asked about, whichever way one leaves it."""

import pytest
from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.steps import editor_of, follow, press, settle
from tests.web.samples import xml

pytestmark = pytest.mark.needs("chromium")


@pytest.fixture
def page(admin):
    steps.paste_cluster(admin, "alpha", xml())
    return admin


@pytest.fixture
def asked(page):
    """The browser's questions, each answered with "stay". A test takes out those that it expects."""
    found = []

    def stay(dialog):
        found.append(dialog.message)
        if found[0] == "agree":
            found.clear()
            dialog.accept()
        else:
            dialog.dismiss()

    page.on("dialog", stay)
    yield found
    assert found == []


def ask_and_stay(page, asked, leave):
    with page.expect_event("dialog"):
        leave()
    settle(page)
    return asked.pop()


def test_every_way_out_of_a_form_asks_or_keeps_the_text(page, asked):
    follow(page, "Variables")
    for name in ("local", "site"):
        page.get_by_label("New layer").fill(name)
        press(page, "Add layer")
    text, address = page.get_by_label("Variables, as YAML"), page.url
    text.fill("burst: 2")
    page.get_by_label("New layer").fill("third")
    ways_out = {
        "another form": lambda: page.get_by_role("button", name="Add layer").click(),
        "Back": lambda: page.evaluate("history.back()"),
        "Esc": lambda: text.press("Escape"),
        "a link": lambda: page.locator("#to-presets").click(),
        "Undo": lambda: page.locator("#undo").click(),
        "its own Remove": lambda: page.get_by_role("button", name="Remove layer").click(),
    }
    for way, leave in ways_out.items():
        assert "“Variables, as YAML”" in ask_and_stay(page, asked, leave), way
        expect(text).to_have_value("burst: 2")
        assert page.url == address, way
    assert ask_and_stay(page, asked, lambda: page.evaluate("setTimeout(() => location.reload())")) == ""

    # Where the form is still there afterwards, so is the text, and nothing is asked.
    press(page, "Move site up")
    expect(page.locator("#layers a")).to_have_text(["site", "local"])
    expect(text).to_have_value("burst: 2")
    page.locator(".bar .menu summary").click()
    with page.expect_download():
        page.locator(".bar .menu a").first.click()
    page.get_by_label("New layer").fill("")

    # A refused form is still unsaved.
    text.fill("burst: [")
    press(page, "Save layer")
    expect(page.locator(".form-error")).to_be_visible()
    ask_and_stay(page, asked, lambda: page.locator("#to-presets").click())
    text.fill("burst: 3")
    press(page, "Save layer")
    follow(page, "Queues")

    steps.open_value(page, "priority")
    editor_of(page).fill("7")
    page.get_by_label("Filter queues").fill("stream")
    expect(page.locator("#outline a.queue")).to_have_count(1)
    expect(editor_of(page)).to_have_value("7")
    # The same row of another queue is another form.
    ask_and_stay(page, asked, lambda: steps.in_tree(page, "root.prod.streaming").click())
    asked.append("agree")
    page.go_back()
    expect(editor_of(page)).to_have_count(0)


def test_a_title_and_a_comment_go_along_with_a_bypass(page, asked):
    steps.select_queue(page, "root.prod.etl")
    steps.set_value(page, "user-limit-factor", "3")
    follow(page, "Review changes")
    page.get_by_label("Title").fill("More for the nightly load")
    page.get_by_label("Comment", exact=True).fill("Agreed with ops.")
    page.locator("a[href$='?tab=file']").click()
    settle(page)
    page.get_by_text("Publish without the approvals…").click()
    page.get_by_label("Why it cannot wait").fill("The load is late.")
    only_save = page.get_by_role("button", name="Only save")
    assert "Why it cannot wait" in ask_and_stay(page, asked, only_save.click)
    press(page, "Bypass and publish")
    expect(page.get_by_role("heading", name="Published as revision 2")).to_be_visible()
    expect(page.locator("main")).to_contain_text("Agreed with ops.")
    follow(page, "History")
    expect(page.locator("main")).to_contain_text("More for the nightly load")
