import os

import pytest
from django.core.exceptions import ImproperlyConfigured

from queueconf.web.apps.signin import environment

OIDC = {"OIDC_ISSUER": "https://sso.example/", "OIDC_CLIENT_ID": "queueconf", "OIDC_CLIENT_SECRET": "hidden\n"}
PROXY = {"PROXY_SIGN_IN_FROM": "127.0.0.1", "PROXY_USER_HEADER": "X-User", "PROXY_SECRET": "hidden" * 6}


@pytest.fixture
def read(monkeypatch):
    def under(variables):
        monkeypatch.setattr(os, "environ", {f"QUEUECONF_{name}": value for name, value in variables.items()})
        environment.lapse_days()
        return environment.provider(), environment.proxy(), environment.group("QUEUECONF_ADMIN_GROUP")

    return under


def test_all_is_off_by_default(read):
    assert read({}) == (None, None, "")


def test_a_secret_loses_its_line_break_and_is_not_shown(read):
    provider, proxy, _ = read(OIDC | PROXY)
    assert (provider.issuer, provider.client_secret) == ("https://sso.example/", "hidden")
    assert "hidden" not in f"{provider} {proxy}"


@pytest.mark.parametrize(
    ("others", "name", "value"),
    [
        ({}, "OIDC_GROUPS_CLAIM", "roles"),
        (OIDC, "OIDC_CLIENT_SECRET", ""),
        (OIDC, "OIDC_ISSUER", "sso.example"),
        (OIDC, "OIDC_ISSUER", "http://sso.example"),
        (OIDC, "OIDC_ISSUER", "https://user:hidden@sso.example"),
        (OIDC, "OIDC_ISSUER", "https://sso.example/.well-known/openid-configuration"),
        (OIDC, "OIDC_SCOPES", "profile email"),
        (OIDC, "OIDC_SCOPES", "openid profile,email"),
        (OIDC, "OIDC_CA_BUNDLE", "/nowhere.pem"),
        (PROXY, "PROXY_SIGN_IN_FROM", ""),
        (PROXY, "PROXY_SIGN_IN_FROM", ","),
        (PROXY, "PROXY_SIGN_IN_FROM", "::/0"),
        (PROXY, "PROXY_USER_HEADER", "REMOTE_USER"),
        (PROXY, "PROXY_GROUPS_HEADERS", "X-Groups:"),
        (PROXY, "PROXY_SECRET", "hidden"),
        (PROXY, "ADMIN_GROUP", "admins"),
        *(({}, "LAPSE_DAYS", value) for value in ("0", "366", "-1", "1.5", "never")),
    ],
)
def test_a_bad_value_fails_loudly(read, others, name, value):
    with pytest.raises(ImproperlyConfigured, match=f"QUEUECONF_{name}") as caught:
        read(others | {name: value})
    assert "hidden" not in str(caught.value)


@pytest.mark.parametrize("secret", ["", " \n", "replace-this-with-32-random-characters"])
def test_proxy_sign_in_does_not_start_without_a_secret_of_its_own(read, secret):
    with pytest.raises(ImproperlyConfigured, match=r"needs a QUEUECONF_PROXY_SECRET.*openssl rand.*X-Proxy-Secret"):
        read(PROXY | {"PROXY_SECRET": secret})


def test_a_missing_extra_is_named(read, monkeypatch):
    monkeypatch.setattr(environment, "find_spec", lambda _: None)
    with pytest.raises(ImproperlyConfigured, match=r"pip install '.\[oidc\]'"):
        read(OIDC)
