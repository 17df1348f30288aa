from ipaddress import ip_network

import pytest


@pytest.fixture(autouse=True)
def behind_proxies(db, settings):
    settings.TRUSTED_PROXIES = [ip_network("127.0.0.1"), ip_network("10.1.0.0/16")]


@pytest.mark.parametrize(
    ("peer", "forwarded", "address"),
    [
        ("127.0.0.1", "192.0.2.7", "192.0.2.7"),
        ("127.0.0.1", "192.0.2.1, 192.0.2.7, 10.1.0.9", "192.0.2.7"),
        ("127.0.0.1", "10.1.0.9, 192.0.2.7", "192.0.2.7"),
        ("127.0.0.1", "192.0.2.1, unknown", "127.0.0.1"),
        ("127.0.0.1", "", "127.0.0.1"),
        ("127.0.0.1", "192.0.2.7:51000", "192.0.2.7"),
        ("::ffff:127.0.0.1", "[2001:db8::7]:51000", "2001:db8::7"),
        ("192.0.2.9", "192.0.2.7", "192.0.2.9"),
    ],
)
def test_the_client_is_the_last_stranger(client, caplog, peer, forwarded, address):
    client.get("/sign-in/", REMOTE_ADDR=peer, headers={"X-Forwarded-For": forwarded})
    assert caplog.messages[-1].endswith(f" address={address}")


@pytest.mark.parametrize(
    ("peer", "scheme", "status"),
    [
        ("127.0.0.1", "http", 301),
        ("192.0.2.9", None, 301),
        ("127.0.0.1", "https", 200),
        ("10.1.0.9", "https, http", 200),
        # These would be loops.
        ("127.0.0.1", None, 200),
        ("192.0.2.9", "https", 200),
    ],
)
def test_only_plain_requests_are_redirected(client, settings, peer, scheme, status):
    settings.SECURE_SSL_REDIRECT, settings.SECURE_SSL_HOST, settings.SECURE_HSTS_SECONDS = True, "queues.example", 60
    response = client.get("/sign-in/", REMOTE_ADDR=peer, headers={"X-Forwarded-Proto": scheme} if scheme else {})
    assert response.status_code == status
    assert response.get("Location") == ("https://queues.example/sign-in/" if status == 301 else None)
    assert response.get("Strict-Transport-Security") == (None if status == 301 else "max-age=60")
