import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import ImproperlyConfigured

from queueconf.web import environment, startup


def settings_under(variables, expression):
    script = f"from queueconf.web.settings import *; print({expression})"
    return subprocess.run([sys.executable, "-c", script], env=variables, capture_output=True, text=True)


def test_importing_the_settings_writes_nothing_and_debug_is_off(tmp_path):
    assert settings_under({"HOME": str(tmp_path)}, "DEBUG").stdout == "False\n"
    assert not list(tmp_path.iterdir())


def test_an_https_address_sets_hosts_origins_and_secure_cookies(tmp_path):
    variables = {"HOME": str(tmp_path), "QUEUECONF_URL": "https://queues.example:8443/"}
    shown = settings_under(variables, "ALLOWED_HOSTS[-1], *CSRF_TRUSTED_ORIGINS, SESSION_COOKIE_SECURE").stdout
    assert shown == "queues.example https://queues.example:8443 True\n"


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("QUEUECONF_DEBUG", "perhaps"),
        ("QUEUECONF_LOG_LEVEL", "loud"),
        ("QUEUECONF_SECRET_KEY", "short"),
        ("QUEUECONF_URL", "queues.example"),
        ("QUEUECONF_URL", "https://queues.example/path"),
        ("QUEUECONF_URL", "https://queues.example:port"),
        ("DATABASE_URL", "nonsense"),
        ("DATABASE_URL", "sqlite://:memory:"),
    ],
)
def test_a_bad_value_fails_loudly(tmp_path, name, value):
    last_line = settings_under({"HOME": str(tmp_path), name: value}, "").stderr.splitlines()[-1]
    assert "ImproperlyConfigured" in last_line
    assert name in last_line


def test_database_url_is_honoured_and_its_password_is_not_repeated(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgres://queueconf:hidden@127.0.0.1/queues")
    assert environment.database()["NAME"] == "queues"
    monkeypatch.setenv("DATABASE_URL", "unknown://queueconf:hidden@127.0.0.1/queues")
    with pytest.raises(ImproperlyConfigured) as raised:
        environment.database()
    assert "hidden" not in str(raised.value)


def test_racing_starts_agree_on_one_private_key(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "environ", {"QUEUECONF_DATA_DIR": str(tmp_path / "data")})

    def start(_):
        startup.configure()
        return environment.secret_key()

    with ThreadPoolExecutor(8) as pool:
        (key,) = set(pool.map(start, range(8)))
    (file,) = (tmp_path / "data").iterdir()
    assert file.read_text() == key
    assert file.stat().st_mode & 0o777 == 0o600
