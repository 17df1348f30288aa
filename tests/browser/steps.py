"""What people do on the pages."""

from pathlib import Path

from playwright.sync_api import expect

from tests.web.samples import PASSWORD


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def answer(page, name):
    """Answers the question that the server asked."""
    page.get_by_role("dialog").get_by_role("button", name=name, exact=True).click()
    settle(page)


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()
    settle(page)


def settle(page):
    expect(page.locator(".htmx-request")).to_have_count(0)


def choose_password(page):
    page.get_by_label("New password").fill(PASSWORD)
    page.get_by_label("The same again").fill(PASSWORD)
    press(page, "Save and sign in")
    expect(page.get_by_role("heading", name="Clusters")).to_be_visible()


def paste_cluster(page, name, text):
    page.goto("/import/")
    page.get_by_label("Cluster name").fill(name)
    # fill() types line by line, which takes minutes for a long file.
    page.get_by_label("Or paste the file").evaluate("(field, text) => field.value = text", text)
    press(page, "Import")
    expect(page.locator("#outline")).to_be_visible()


def in_tree(page, path):
    return page.locator(f"#outline a.queue[title='{path}']")


def select_queue(page, path):
    in_tree(page, path).click()
    settle(page)


def row_of(page, name):
    return page.locator("tr.value").filter(has=page.get_by_role("link", name=name, exact=True))


def value_of(page, name):
    return row_of(page, name).locator("td > .literal")


def open_value(page, name):
    row_of(page, name).locator("th a").click()
    settle(page)


def editor_of(page):
    return page.locator("#id_value-text")


def set_value(page, name, text):
    open_value(page, name)
    editor_of(page).fill(text)
    editor_of(page).press("Enter")
    settle(page)


def invite_colleague(page, username):
    """From a change that nobody can approve. Returns the one-time link."""
    follow(page, "Invite a colleague")
    page.get_by_label("Username").fill(username)
    press(page, "Make a link")
    return page.get_by_label("One-time link").input_value()


def from_menu(page, item):
    page.locator("#queue-menu").click()
    page.locator(".menu[open]").get_by_text(item, exact=True).click()
    settle(page)


def fill(page, **by_label):
    for label, text in by_label.items():
        page.get_by_label(label, exact=True).fill(text)


def downloaded(page, link):
    with page.expect_download() as download:
        page.get_by_role("link", name=link).first.click()
    return Path(download.value.path()).read_bytes()
