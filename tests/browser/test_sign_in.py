"""Single sign-on in Chromium, which enforces the Content-Security-Policy and SameSite on the way out and back."""

import socket

import pytest
from playwright.sync_api import expect

from tests.browser.inspection import faults_of
from tests.browser.steps import answer, follow, press
from tests.web.apps.signin.provider import openid_provider
from tests.web.samples import PASSWORD
from tests.web.serving import serving

pytestmark = pytest.mark.needs("chromium")


@pytest.fixture
def provider():
    with openid_provider() as running:
        yield running


@pytest.fixture
def server(tmp_path, provider):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # Another site than the provider's 127.0.0.1.
    url = f"http://localhost:{port}"
    client_id, secret = provider.register(f"{url}/sign-in/oidc/callback/")
    variables = {
        "QUEUECONF_URL": url,
        "QUEUECONF_OIDC_ISSUER": provider.issuer,
        "QUEUECONF_OIDC_CLIENT_ID": client_id,
        "QUEUECONF_OIDC_CLIENT_SECRET": secret,
    }
    with serving(tmp_path, "--example", "--port", str(port), variables=variables) as served:
        yield served


def authorize(page, subject):
    follow(page, "Use single sign-on")
    page.get_by_placeholder("sub").fill(subject)
    press(page, "Authorize")


def test_an_admin_connects_and_maps_a_group_whose_member_signs_in(admin, new_page, server, provider, complaints):
    provider.describe("subject-1", preferred_username="admin1@example.com", groups=["yarn-ops"])
    admin.locator(".account summary").click()
    authorize(admin, "subject-1")
    expect(admin.get_by_role("heading", name="Connect your account")).to_be_visible()
    assert faults_of(admin) == []
    admin.get_by_label("Password").fill(PASSWORD)
    press(admin, "Connect and sign in")
    expect(admin.get_by_text("admin1 now uses single sign-on").first).to_be_visible()

    admin.goto("/groups/new/")
    admin.get_by_label("Name").fill("operators")
    admin.get_by_label("Group at the sign-in provider").fill("yarn-ops")
    press(admin, "Save group")
    expect(admin.get_by_text("1 member, follows yarn-ops")).to_be_visible()
    admin.goto("/clusters/warehouse/access/")
    admin.get_by_label("User or group").select_option(label="operators")
    press(admin, "Give role")

    provider.describe("subject-2", preferred_username="editor1", groups=["yarn-ops", "staff"])
    member = new_page(base_url=server.url)
    member.goto("/clusters/warehouse/latest/queues/")
    assert faults_of(member) == []
    authorize(member, "subject-2")
    expect(member.locator("#outline")).to_be_visible()

    admin.goto("/people/")
    assert faults_of(admin) == []
    admin.get_by_role("row", name="editor1").get_by_role("button", name="Deactivate").click()
    answer(admin, "Deactivate")
    expect(admin.get_by_text("editor1 is deactivated").first).to_be_visible()
    member.reload()
    authorize(member, "subject-2")
    expect(member.get_by_text("The account editor1 is deactivated.")).to_be_visible()
    assert "status of 403" in complaints.pop()
