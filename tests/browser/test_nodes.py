import pytest
from playwright.sync_api import expect

from tests.browser.inspection import faults_of
from tests.browser.steps import press, settle
from tests.oracle.nodes_reply.record import RECORDINGS

pytestmark = pytest.mark.needs("chromium")


def test_what_if_we_add_ten_nodes_and_then_read_the_real_ones(admin):
    admin.goto("/clusters/warehouse/latest/nodes/")
    count, totals = admin.get_by_label("Nodes, group 1"), admin.locator("#node-totals")
    count.fill("50")
    expect(totals).to_contain_text("50 nodes: 12.5 TiB, 3,200 vcores")
    expect(totals).to_contain_text("40 nodes: 10 TiB, 2,560 vcores")
    expect(count).to_be_focused()
    count.press("Enter")
    expect(admin.locator("#node-groups .tag")).to_have_text("edited")
    settle(admin)

    admin.get_by_label("Upload the file").set_input_files(RECORDINGS / "3.4.json")
    press(admin, "Add to them")
    expect(admin.locator("#nodes-read")).to_contain_text("Left out: 1 LOST, 1 UNHEALTHY")
    expect(admin.get_by_label("Nodes, group 3")).to_be_focused()
    assert faults_of(admin) == []
    press(admin, "Remove group 1")
    press(admin, "Save to draft")
    expect(admin.locator(".steps")).to_contain_text("2 edits")
    expect(totals).to_contain_text("3 nodes: 78.5 GiB, 32 vcores")
