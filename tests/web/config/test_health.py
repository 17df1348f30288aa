import pytest
from django.db import connection


@pytest.mark.parametrize("path", ["/healthz", "/healthz/"])
def test_a_load_balancer_needs_no_sign_in_name_or_tls(db, client, settings, path):
    settings.SECURE_SSL_REDIRECT = True
    response = client.get(path, headers={"Host": "10.1.2.3:8000"})
    assert (response.status_code, response.text, dict(response.cookies)) == (200, "ok\n", {})


def test_a_database_that_cannot_be_read_is_unhealthy(db, client, caplog):
    connection.cursor().execute("ALTER TABLE accounts_user RENAME TO gone")
    response = client.get("/healthz")
    assert response.status_code == 503
    assert "accounts_user" in caplog.text
    assert "accounts_user" not in response.text
