from ipaddress import ip_network

import pytest
from django.test import Client

from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.people.groups import save_group
from queueconf.web.apps.people.users import deactivate
from queueconf.web.apps.signin.environment import SignInProxy
from tests.web.apps.signin.steps import refusal, who
from tests.web.html import link_to, press
from tests.web.samples import PASSWORD

NAME = "analyst1@EXAMPLE.COM"
SECRET = "s3" * 16


@pytest.fixture
def proxy(cast, settings):
    settings.TRUSTED_PROXIES = [ip_network("10.1.0.0/16")]
    settings.SIGN_IN_PROXY = SignInProxy([ip_network("10.1.0.9")], "X-User", ("X-Groups-1", "X-Groups-2"), SECRET)


def browser(name=NAME, peer="10.1.0.9", **headers):
    sent = {"X-User": name, "X-Forwarded-For": "192.0.2.1", "X_Proxy_Secret": SECRET} | headers
    return Client(REMOTE_ADDR=peer, headers={key: value for key, value in sent.items() if value is not None})


def test_it_is_off_by_default(cast, settings):
    settings.TRUSTED_PROXIES = [ip_network("127.0.0.1")]
    client = browser(peer="127.0.0.1", X_Remote_User=NAME, Remote_User=NAME)
    assert who(client.get("/", follow=True)) == who(client.get("/sign-in/proxy/", follow=True)) == ""


def test_the_page_that_was_wanted_opens_with_the_roles_of_the_named_groups(proxy, cast):
    save_group(cast.site_admin, cast.group, name="approvers", members=[], provider_name="équipe")
    on_the_wire = "a, équipe".encode().decode("latin-1")
    client = browser(X_Groups_1="staff", X_Groups_2=on_the_wire, X_Groups_3="unlisted")
    response = client.get("/clusters/alpha/changes/?a=1&b=2", follow=True)
    assert (response.status_code, response.redirect_chain[-1][0]) == (200, "/clusters/alpha/changes/?a=1&b=2")
    assert User.objects.get(username=NAME).provider_groups == ["a", "staff", "équipe"]
    assert browser().get("/clusters/alpha/changes/", follow=True).status_code == 404


@pytest.mark.parametrize("peer", ["192.0.2.7", "127.0.0.1", "10.1.0.8"])
def test_no_other_address_is_believed_not_even_of_a_trusted_proxy(proxy, peer):
    client = browser(peer=peer, **{"X-Forwarded-For": "10.1.0.9"})
    page = client.get("/", follow=True)
    assert (page.status_code, who(page)) == (200, "")
    assert f"came from {peer}" in refusal(client.get("/sign-in/proxy/"), 403)


def test_the_secret_is_needed(proxy, caplog):
    for secret in (None, "", SECRET[:-1]):
        client = browser(X_Proxy_Secret=secret)
        assert "the proxy's secret" in refusal(client.get("/sign-in/proxy/"), 403)
    assert who(browser().get("/", follow=True)) == NAME
    assert "s3s3" not in caplog.text


@pytest.mark.parametrize("name", ["", "(null)", "siteadmin2,analyst1", "HTTP/host@EXAMPLE.COM", "a" * 151])
def test_anything_but_one_username_is_refused(proxy, name):
    assert "X-User" in refusal(browser(name).get("/sign-in/proxy/"), 403)


def test_a_password_account_is_reached_only_with_its_password(proxy):
    client = browser("siteadmin1")
    page = client.get("/people/", follow=True)
    assert who(page) == ""
    assert press(client, page, "Connect and sign in", {"password": PASSWORD}).redirect_chain == [("/people/", 302)]
    assert who(browser("siteadmin1").get("/", follow=True)) == "siteadmin1"


def test_a_deactivated_user_stays_out(proxy, cast):
    client = browser()
    client.get("/", follow=True)
    deactivate(cast.site_admin, User.objects.get(username=NAME))
    assert "deactivated" in refusal(client.get("/", follow=True), 403)


def test_the_session_follows_the_name_but_outlasts_its_absence(proxy):
    client = browser()
    client.get("/", follow=True)
    assert who(client.get("/", headers={"X-User": ""})) == NAME
    assert who(client.get("/", headers={"X-User": "analyst2"}, follow=True)) == "analyst2"


def test_after_signing_out_there_is_a_choice_and_a_password_still_works(proxy):
    client = browser()
    client.get("/", follow=True)
    page = client.post("/sign-out/", follow=True)
    assert who(page) == ""
    assert link_to(page, f"Continue as {NAME}").startswith("/sign-in/proxy/")
    assert who(press(client, page, "Sign in", {"username": "siteadmin1", "password": PASSWORD})) == "siteadmin1"
