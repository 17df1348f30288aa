import pytest
from playwright.sync_api import expect

from tests.browser import steps
from tests.browser.inspection import NARROW, faults_of
from tests.browser.steps import follow, press
from tests.web.samples import xml

pytestmark = pytest.mark.needs("chromium")

PAGES = [
    "/",
    "/import/",
    "/people/",
    "/groups/new/",
    "/password/",
    "/sign-in/",
    "/clusters/warehouse/latest/queues/",
    "/clusters/warehouse/latest/simulate/",
    "/clusters/alpha/access/",
    "/clusters/alpha/revisions/",
    "/clusters/alpha/revisions/compare/",
    "/clusters/alpha/revisions/2/rollout/",
    "/clusters/alpha/audit/",
    "/clusters/alpha/policy/",
    "/inbox/",
    "/clusters/alpha/changes/",
    "/clusters/alpha/changes/1/?tab=edits",
    "/clusters/alpha/changes/1/?tab=file",
    "/clusters/alpha/changes/1/settings/?open=queue-mappings",
    "/clusters/alpha/changes/1/problems/",
    "/clusters/alpha/changes/1/simulate/",
    "/welcome/used/",
    "/nowhere/",
]


def test_every_page_passes_axe_in_both_themes_and_fits_1024_pixels(admin, complaints):
    page, faults = admin, []
    page.set_viewport_size(NARROW)

    def inspect():
        faults.extend(faults_of(page))

    steps.paste_cluster(page, "alpha", xml({"root.default.user-limit-facter": "2"}))
    steps.select_queue(page, "root.prod")
    steps.set_value(page, "capacity", "55")
    inspect()
    follow(page, "Review changes")
    inspect()
    link = steps.invite_colleague(page, "approver1")
    inspect()
    page.goto("/clusters/warehouse/latest/simulate/")
    follow(page, "Run the example submissions")
    inspect()
    page.goto("/clusters/alpha/latest/simulate/")
    page.get_by_label("User", exact=True).fill("u1")
    press(page, "Submit")
    steps.open_value(page, "maximum-applications")
    inspect()
    # This leaves the first change behind, with a conflict.
    page.goto("/clusters/alpha/latest/queues/?queue=root.prod")
    steps.set_value(page, "capacity", "60.0")
    inspect()
    steps.answer(page, "Start a second draft")
    follow(page, "Review changes")
    page.get_by_text("Publish without the approvals").click()
    page.get_by_label("Why it cannot wait").fill("An outage")
    press(page, "Bypass and publish")
    expect(page.locator("#bypassed")).to_be_visible()
    inspect()
    for url in (link, *PAGES):
        page.goto(url)
        inspect()
    complaints[:] = [each for each in complaints if "status of 404" not in each and "status of 410" not in each]
    assert not faults, "\n".join(map(str, faults))
