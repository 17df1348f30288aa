"""The flow, and each way in which a provider's reply can be wrong."""

import hashlib
import socket
import time
from urllib.parse import parse_qsl, urlsplit

import jwt
import pytest
from django.contrib.sessions.models import Session
from django.test import Client

from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.signin.environment import OidcProvider
from tests.web.apps.signin.provider import DISCOVERY, KEYS, TOKEN, USER_INFO, new_key
from tests.web.apps.signin.steps import CALLBACK, refusal, way_back, who
from tests.web.html import link_to


def query_of(address):
    return dict(parse_qsl(urlsplit(address).query))


def test_it_leads_from_the_sign_in_page_to_the_page_that_was_wanted(provider, client):
    provider.describe("subject-1", preferred_username="analyst1", email="analyst1@example.com")
    start = link_to(client.get("/inbox/?a=1&b=2", follow=True), "Use single sign-on")
    response = client.get(provider.answer(client.get(start)["Location"], sub="subject-1"))
    assert (response["Location"], who(response)) == ("/inbox/?a=1&b=2", "analyst1")
    user = User.objects.get(username="analyst1")
    assert (user.issuer, user.subject, user.email) == (provider.issuer, "subject-1", "analyst1@example.com")
    assert not user.has_usable_password()
    assert not user.is_site_admin
    assert 11 * 3600 < client.session.get_expiry_age() <= 12 * 3600


@pytest.mark.parametrize("wanted", ["https://elsewhere.example/", "//elsewhere.example/", "people"])
def test_it_leads_nowhere_else(provider, client, wanted):
    provider.describe("subject-1", preferred_username="analyst1")
    assert client.get(way_back(client, provider, "subject-1", wanted))["Location"] == "/"


def test_the_verifier_matches_the_challenge_and_the_endpoints_query_is_kept(provider, client):
    provider.spoilers[DISCOVERY] = lambda reply: (
        reply | {"authorization_endpoint": reply["authorization_endpoint"] + "?p=staff"}
    )
    address = client.get("/sign-in/oidc/")["Location"]
    client.get(provider.answer(address, sub="subject-1"))
    digest = hashlib.sha256(provider.forms[TOKEN]["code_verifier"].encode()).digest()
    asked = query_of(address)
    assert (asked["code_challenge"], asked["p"]) == (jwt.utils.base64url_encode(digest).decode(), "staff")


@pytest.mark.parametrize(
    ("registered", "offered", "is_let_in"),
    [
        ("basic", [], True),
        ("basic", ["post", "basic"], True),
        ("post", ["basic", "post"], True),
        ("post", ["post"], True),
        ("post", ["basic"], False),
        ("post", [], False),
    ],
)
def test_the_secret_goes_as_the_client_was_registered(provider, arrive, settings, registered, offered, is_let_in):
    settings.SIGN_IN_PROVIDER = OidcProvider(
        provider.issuer, *provider.register(CALLBACK, f"client_secret_{registered}")
    )
    methods = {"token_endpoint_auth_methods_supported": [f"client_secret_{each}" for each in offered]}
    provider.spoilers[DISCOVERY] = lambda reply: reply | methods
    if is_let_in:
        assert who(arrive()) == "analyst1"
    else:
        assert "invalid_client. Check QUEUECONF_OIDC_CLIENT_ID" in refusal(arrive(), 502)
        assert "client_secret" not in provider.forms[TOKEN]


@pytest.mark.parametrize("status", [401, 403])
def test_refused_user_info_fails_only_a_sign_in_that_would_lose_by_it(provider, arrive, status):
    provider.spoilers[USER_INFO] = lambda _: ("", status)
    assert who(arrive()) == "analyst1"
    provider.reissue(email=None)
    assert who(arrive(groups=["staff"])) == "analyst1"
    for needed in ("groups", "preferred_username"):
        provider.reissue(**{needed: None})
        assert f"details, it answered {status}" in refusal(arrive(groups=["staff"]), 502)
    assert User.objects.get(username="analyst1").provider_groups == ["staff"]


def test_a_way_back_works_once_and_only_in_the_browser_that_set_out(provider, client):
    provider.describe("subject-1", preferred_username="analyst1")
    first, second = (way_back(client, provider, "subject-1") for _ in range(2))
    assert "not started in this browser" in refusal(Client().get(first), 403)
    assert who(client.get(first)) == "analyst1"
    assert client.get(first).status_code == 403
    assert client.get(second).status_code == 302


def test_the_providers_refusal_is_named_but_no_sentence_of_a_link_is_shown(provider, client):
    denied = provider.answer(client.get("/sign-in/oidc/")["Location"], action="deny")
    assert refusal(client.get(denied), 403).endswith("It said: access_denied.")
    assert "Call" not in client.get(CALLBACK, {"error": "Call us", "error_description": "Call us"}).text


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"iss": "https://other.example"}, "is from another issuer"),
        ({"iss": None}, "has no “iss”"),
        ({"aud": "other"}, "is for another audience"),
        ({"aud": None}, "has no “aud”"),
        ({"azp": "other"}, "was issued to another client"),
        ({"exp": 1_000_000_000}, "has expired"),
        ({"exp": None}, "has no “exp”"),
        ({"nbf": 9_000_000_000}, "is not valid yet"),
        ({"nonce": "other"}, "has the nonce of another sign-in"),
        ({"nonce": None}, "has the nonce of another sign-in"),
        ({"sub": None}, "has no “sub”"),
        ({"sub": ""}, "has no “sub”"),
        ({"key": new_key()}, "has a wrong signature"),
        ({"headers": {"kid": "other"}}, "is signed with a key that it does not publish"),
        ({"algorithm": "none"}, "is not signed with a public key"),
        ({"algorithm": "HS256", "key": "shared" * 8}, "is not signed with a public key"),
    ],
)
def test_a_wrong_token_is_refused(provider, arrive, caplog, changes, said):
    provider.reissue(**changes)
    assert f"Its token {said}" in refusal(arrive(), 502)
    assert said in caplog.text
    assert not User.objects.exclude(issuer="").exists()


def test_a_new_key_one_without_a_name_and_a_fast_clock_are_taken(provider, arrive):
    provider.reissue(headers={}, iat=int(time.time()) + 30)
    assert who(arrive()) == "analyst1"


def test_what_the_token_lacks_comes_from_the_user_info_of_the_same_subject(provider, arrive, settings):
    key = provider.reissue(preferred_username=None)
    assert who(arrive()) == "analyst1"
    signed = {"iss": provider.issuer, "aud": settings.SIGN_IN_PROVIDER.client_id}
    provider.spoilers[USER_INFO] = lambda info: (
        jwt.encode(info | signed, key, "ES256"),
        {"Content-Type": "application/jwt"},
    )
    assert who(arrive()) == "analyst1"
    provider.spoilers[USER_INFO] = lambda info: info | {"sub": "subject-2"}
    assert "not those of the user" in refusal(arrive(), 502)


@pytest.mark.parametrize(
    ("path", "spoil", "said"),
    [
        (
            TOKEN,
            lambda reply: ({"error": "invalid_grant", "was": reply}, 400),
            "tokens, it answered 400, invalid_grant.",
        ),
        (TOKEN, lambda reply: reply | {"id_token": None}, "tokens, its answer had no usable id_token."),
        (TOKEN, lambda reply: reply | {"id_token": "x"}, "Its token cannot be read."),
        (TOKEN, lambda reply: [reply], "tokens, its answer could not be read."),
        (KEYS, lambda _: "<html>", "its keys, its answer could not be read."),
        (KEYS, lambda _: {"keys": []}, "its keys, its answer could not be read."),
        (USER_INFO, lambda _: ("Away", 503), "details, it answered 503."),
    ],
)
def test_a_broken_reply_is_explained_without_being_quoted(provider, arrive, caplog, path, spoil, said):
    provider.spoilers[path] = spoil
    response = arrive()
    assert said in refusal(response, 502)
    assert provider.replies[TOKEN]["access_token"] not in caplog.text + response.text


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"issuer": "https://other.example"}, "It calls itself https://other.example, but QUEUECONF_OIDC_ISSUER is"),
        ({"token_endpoint": "http://sso.example/token"}, "which is no https address"),
        ({"jwks_uri": None}, "no usable jwks_uri"),
    ],
)
def test_a_wrong_configuration_stops_it_before_it_starts(provider, client, changes, said):
    provider.spoilers[DISCOVERY] = lambda reply: reply | changes
    assert said in refusal(client.get("/sign-in/oidc/"), 502)


def test_a_provider_that_is_away_or_silent(db, client, settings, monkeypatch):
    monkeypatch.setattr("queueconf.web.apps.signin.oidc.TIMEOUT_SECONDS", 0.5)
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        settings.SIGN_IN_PROVIDER = OidcProvider(f"http://127.0.0.1:{port.getsockname()[1]}", "id", "secret")
        assert "it could not be reached" in refusal(client.get("/sign-in/oidc/"), 502)
        port.listen()
        assert "it did not answer in" in refusal(client.get("/sign-in/oidc/"), 502)
    assert client.get("/sign-in/").status_code == 200


def test_no_code_token_or_secret_is_logged_or_kept(provider, arrive, settings, caplog):
    arrive()
    kept = caplog.text + str([each.get_decoded() for each in Session.objects.all()])
    assert "analyst1 signed in" in kept
    secrets = [provider.forms[TOKEN][name] for name in ("code", "code_verifier")]
    secrets += [provider.replies[TOKEN][name] for name in ("id_token", "access_token", "refresh_token")]
    assert [each for each in (*secrets, settings.SIGN_IN_PROVIDER.client_secret) if each in kept] == []
