import pytest
from playwright.sync_api import expect

from tests.browser.inspection import NARROW, faults_of
from tests.browser.steps import answer, follow, press

pytestmark = pytest.mark.needs("chromium")


def test_a_token_is_made_used_and_revoked(admin):
    page, faults = admin, []
    page.set_viewport_size(NARROW)
    page.locator(".account summary").click()
    follow(page, "API tokens")
    page.get_by_label("Name", exact=True).fill("nightly <job>")
    page.get_by_role("checkbox", name="propose").check()
    page.get_by_label("Cluster", exact=True).select_option("warehouse")
    press(page, "Make a token")
    secret = page.get_by_label("Token", exact=True).input_value()
    faults += faults_of(page)

    def identity():
        return page.request.get("/api/v1/token", headers={"Authorization": f"Bearer {secret}"}).json()

    assert identity().items() >= {"user": "admin1", "scopes": ["read", "propose"], "cluster": "warehouse"}.items()
    follow(page, "Done")
    expect(page.get_by_role("rowheader", name="nightly <job>")).to_be_visible()
    assert secret not in page.content() + page.evaluate("JSON.stringify([{...localStorage}, {...sessionStorage}])")
    faults += faults_of(page)

    press(page, "Revoke nightly <job>")
    answer(page, "Revoke")
    expect(page.get_by_role("cell", name="revoked")).to_be_visible()
    assert "revoked" in identity()["error"]["message"]

    follow(page, "API reference")
    page.locator("#create_change summary").click()
    page.locator("#create_change").get_by_role("link", name="AddQueue").click()
    expect(page.get_by_role("heading", name="AddQueue")).to_be_in_viewport()
    assert not faults, "\n".join(map(str, faults))
