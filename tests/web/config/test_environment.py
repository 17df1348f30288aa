import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import ImproperlyConfigured

from queueconf.web.common import environment
from queueconf.web.config import startup
from tests.paths import CHECKOUT
from tests.web import serving
from tests.web.manual import variables_under


def settings_under(variables, expression):
    script = f"from queueconf.web.config.settings import *; print({expression})"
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
        ("QUEUECONF_TRUSTED_PROXIES", "proxy.example"),
        ("QUEUECONF_TRUSTED_PROXIES", "127.0.0.1,0.0.0.0/0"),
        ("QUEUECONF_HSTS", "1 year"),
        ("QUEUECONF_HSTS", "max-age=60"),
        ("QUEUECONF_DATADIR", "/srv/queueconf"),
        ("DATABASE_URL", "nonsense"),
        ("DATABASE_URL", "sqlite://:memory:"),
    ],
)
def test_a_bad_value_fails_loudly(tmp_path, name, value):
    last_line = settings_under({"HOME": str(tmp_path), name: value}, "").stderr.splitlines()[-1]
    assert "ImproperlyConfigured" in last_line
    assert name in last_line


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("QUEUECONF_TRUSTED_PROXY", "QUEUECONF_TRUSTED_PROXIES"),
        ("QUEUECONF_SECRET", "QUEUECONF_SECRET_KEY"),
        ("QUEUCONF_URL", "QUEUECONF_URL"),
        ("queueconf_loglevel", "QUEUECONF_LOG_LEVEL"),
    ],
)
def test_a_misspelt_variable_is_refused_without_its_value(monkeypatch, given, meant):
    monkeypatch.setattr(os, "environ", {given: "hidden"})
    with pytest.raises(ImproperlyConfigured, match=rf"^{given} is no setting of queueconf. Did you mean {meant}\?$"):
        environment.refuse_misspellings()


def test_the_variables_of_tests_and_of_kubernetes_pass_in_silence(monkeypatch):
    links = ("SERVICE_HOST", "SERVICE_PORT_HTTP", "PORT", "PORT_8000_TCP_ADDR", "DB_PORT", "DB_SERVICE_PORT")
    variables = {f"QUEUECONF_{name}": "tcp://10.0.0.1:8000" for name in links}
    monkeypatch.setattr(os, "environ", variables | {"QUEUECONF_ORACLES": "full", "QUEUE_URL": "x"})
    assert environment.unknown_variables() == []


def test_the_source_and_the_manual_have_the_variables_that_are_known():
    def named_in(*files):
        return {name for file in files for name in re.findall(r"QUEUECONF_([A-Z][A-Z_]*[A-Z])\b", file.read_text())}

    assert named_in(
        *CHECKOUT.glob("queueconf/web/**/environment.py"), CHECKOUT / "queueconf/web/config/settings.py"
    ) == set(environment.VARIABLES)
    assert set(environment.VARIABLES) <= named_in(*CHECKOUT.glob("docs/*.md"))


def check_deploy(tmp_path, variables):
    command = [sys.executable, CHECKOUT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    return subprocess.run(command, env=serving.environment(tmp_path) | variables, capture_output=True, text=True)


@pytest.mark.parametrize("sign_ins", [(), ("OpenID Connect", "Sign-in through a proxy")])
def test_the_documented_settings_pass_the_deployment_check(tmp_path, sign_ins):
    variables = variables_under("running.md", "Behind a proxy, with HTTPS")
    for heading in sign_ins:
        variables |= variables_under("sign-in.md", heading) | {"QUEUECONF_PROXY_SECRET": "0f" * 32}
    result = check_deploy(tmp_path, variables)
    assert (result.stdout, result.stderr) == ("System check identified no issues (0 silenced).\n", "")


def test_the_defaults_do_not_pass_it_and_an_unknown_variable_is_logged(tmp_path):
    result = check_deploy(tmp_path, {"QUEUECONF_PORT": "9000"})
    assert "security.W008" in result.stderr
    assert "QUEUECONF_PORT is no setting" in result.stderr


def test_an_https_address_alone_brings_no_redirect(tmp_path):
    variables = {"HOME": str(tmp_path), "QUEUECONF_URL": "https://queues.example"}
    assert settings_under(variables, "SECURE_SSL_REDIRECT, SECURE_HSTS_SECONDS").stdout == "False 0\n"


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
