import pytest
from playwright.sync_api import expect

from tests.browser.inspection import NARROW, faults_of
from tests.browser.steps import follow, paste_cluster, press
from tests.web.apps.live.standin import standing_in
from tests.web.samples import KEYS, xml

pytestmark = pytest.mark.needs("chromium")


def test_drift_is_seen_and_overwritten_by_an_apply_that_waits_for_a_drain(admin):
    page, faults = admin, []
    page.set_viewport_size(NARROW)
    paste_cluster(page, "alpha", xml(keys=KEYS))
    with standing_in() as cluster:
        cluster.applications["root.extra"] = 2
        cluster.keys |= {"root.queues": KEYS["root.queues"] + ",extra", "root.extra.capacity": "0"}
        follow(page, "History")
        page.locator("main summary").first.click()
        press(page, "Mark as deployed")
        follow(page, "Live")
        faults += faults_of(page)

        follow(page, "Connect…")
        page.get_by_label("ResourceManager addresses").fill(f"{cluster.address}/cluster")
        page.get_by_label("User").fill("yarn")
        press(page, "Save and read the cluster")
        expect(page.get_by_text("Leave out /cluster")).to_be_visible()
        faults += faults_of(page)
        page.get_by_label("ResourceManager addresses").fill(cluster.address)
        press(page, "Save and read the cluster")
        expect(page.locator("#drift")).to_contain_text("2 differences")
        faults += faults_of(page)

        press(page, "Apply revision 1…")
        page.get_by_label("Overwrite the 2 differences").check()
        faults += faults_of(page)
        assert cluster.puts == 0
        press(page, "Apply to alpha")
        expect(page.locator("#progress")).to_contain_text("Waiting for 2 applications in root.extra")
        page.wait_for_event("response", lambda response: response.status == 204)
        faults += faults_of(page)

        cluster.applications.clear()
        expect(page.locator("#progress")).to_contain_text("The cluster took revision 1")
        assert cluster.keys == KEYS
        follow(page, "Back to the cluster")
        expect(page.locator("#drift")).to_contain_text("No difference")
    assert not faults, "\n".join(map(str, faults))
