from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.inspection import NARROW, faults_of
from tests.browser.steps import follow, press, settle

pytestmark = pytest.mark.needs("chromium")


def test_from_the_table_to_a_bulk_edit_a_comparison_and_a_label(admin):
    page = admin
    page.set_viewport_size(NARROW)
    page.goto("/clusters/warehouse/latest/table/")
    page.get_by_label("Property or key").fill("priority")
    page.get_by_label("Filter by path").fill("science")
    expect(page.locator("#sheet tbody tr")).to_have_count(4)
    expect(page.get_by_label("Filter by path")).to_be_focused()
    for name in ("training", "serving"):
        page.get_by_label(f"root.science.{name}").check()
    follow(page, "capacity")
    expect(page.locator("[aria-sort=ascending]")).to_have_text("capacity")

    page.get_by_label("Value", exact=True).fill("7")
    page.get_by_label("Value", exact=True).press("Enter")
    expect(page.locator(".sheet-changed")).to_contain_text(["7 was", "7 was"])
    assert faults_of(page) == []
    with page.expect_download() as download:
        follow(page, "Download CSV")
    assert "root.science.serving,leaf,7," in Path(download.value.path()).read_text(encoding="utf-8-sig")

    press(page, "Compare two")
    expect(page.locator(".side-by-side")).to_contain_text("default-node-label-expression")
    page.get_by_label("Right queue").fill("noteb")
    expect(page.locator("#right-paths option")).to_have_count(1)
    assert faults_of(page) == []

    follow(page, "Labels")
    page.get_by_role("button", name="Allow gpu for root.science.notebooks").click()
    settle(page)
    expect(page.get_by_role("button", name="Withdraw gpu for root.science.notebooks")).to_be_focused()
    assert faults_of(page) == []


def test_the_links_between_the_tables_keep_the_subtree_that_was_typed(admin):
    admin.goto("/clusters/warehouse/latest/labels/")
    admin.get_by_label("Under a queue").fill("root.science")
    link = admin.get_by_role("navigation", name="Many queues at once").get_by_role("link", name="Table")
    expect(link).to_have_attribute("href", "/clusters/warehouse/latest/table/?under=root.science")
