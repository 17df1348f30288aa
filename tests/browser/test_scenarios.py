import pytest
from playwright.sync_api import expect

from tests.browser.inspection import NARROW, faults_of
from tests.browser.steps import fill, follow, paste_cluster, press
from tests.web.samples import xml

pytestmark = pytest.mark.needs("chromium")


def test_a_scenario_is_saved_broken_by_a_rule_edit_and_followed_to_its_trace(admin):
    page = admin
    page.set_viewport_size(NARROW)
    paste_cluster(page, "alpha", xml())
    follow(page, "Simulate")
    fill(page, User="etl-bot")
    press(page, "Submit")
    follow(page, "Save as scenario")
    fill(page, Name="The nightly load")
    assert faults_of(page) == []
    press(page, "Save scenario")
    expect(page.locator("#scenario")).to_contain_text("holds")

    follow(page, "Placement")
    press(page, "Move rule 1 down")
    expect(page.locator("#verdict")).to_contain_text("1 scenario broken")
    expect(page.locator("#verdict")).to_contain_text("YARN would start with this")
    expect(page.locator(".problems")).to_contain_text("should land in root.prod.etl, but lands in root.users.etl-bot")
    follow(page, "See the trace")
    expect(page.locator("#scenario")).to_contain_text("broken")
    expect(page.locator("#trace li").first).to_contain_text("Rule 1: anyone → root.users.%user")
    expect(page.locator("#trace")).to_contain_text("on revision 1: root.prod.etl")
    assert faults_of(page) == []
    follow(page, "Scenarios")
    assert faults_of(page) == []
    press(page, "Undo")
    expect(page.locator("#scenarios")).to_contain_text("holds")


def test_a_sequence_outlasts_another_page_and_a_half_typed_job_a_click(admin):
    page = admin
    page.goto("/clusters/warehouse/latest/simulate/")
    fill(page, **{"User": "u1", "Groups, primary first": "finance, staff"})
    press(page, "Submit")
    fill(page, User="half")
    follow(page, "Finish it")
    expect(page.get_by_label("User", exact=True)).to_have_value("half")
    follow(page, "Scenarios")
    follow(page, "Step by step")
    press(page, "Let time pass")
    expect(page.locator("#trace")).to_contain_text("removed")
    expect(page.locator("#submissions li")).to_have_count(3)
