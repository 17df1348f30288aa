"""`queueconf serve` and `queueconf recover-admin`."""

import re
import socket
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest

from tests.web.samples import PASSWORD
from tests.web.serving import run, serving


def choose_password(link, **fields):
    """Returns the page that follows."""
    opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())
    with opener.open(link) as response:
        token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', response.read().decode())[1]
    fields |= {"password": PASSWORD, "again": PASSWORD, "csrfmiddlewaretoken": token}
    with opener.open(link, urlencode(fields).encode()) as response:
        return response.read().decode()


@pytest.mark.integration
def test_first_start_restart_and_recovery(tmp_path):
    with serving(tmp_path, "--example") as first:
        assert first.url.startswith("http://127.0.0.1:")
        assert "warehouse" in choose_password(first.first_admin_link, username="admin1")
    with serving(tmp_path, "--example") as second:
        assert second.first_admin_link is None
        recovery = run("recover-admin", "--port", second.url.rpartition(":")[2], folder=tmp_path)
        page = choose_password(re.search(r"http://\S+", recovery.stdout)[0])
    assert "admin1" in page
    assert page.count('href="/clusters/warehouse/"') == 1


def test_a_busy_port_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run("serve", "--port", port, folder=tmp_path)
    assert result.returncode == 2
    assert f"Port {port} on 127.0.0.1 is in use" in result.stderr


def test_an_unusable_data_folder_is_explained(tmp_path):
    (tmp_path / "data").write_text("a file")
    result = run("serve", "--port", 0, folder=tmp_path)
    assert result.returncode == 2
    assert "QUEUECONF_DATA_DIR" in result.stderr


def test_recovery_does_not_start_a_new_installation(tmp_path):
    result = run("recover-admin", "admin1", folder=tmp_path)
    assert result.returncode == 2
    assert "There is no installation" in result.stderr
    assert not (tmp_path / "data").exists()
