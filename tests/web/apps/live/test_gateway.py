"""A ResourceManager behind Knox: an address with a path, and Basic authentication."""

import base64
import logging

import pytest
from django.apps import apps

from queueconf.core import edits
from queueconf.core.protocols.live import RequestDeclined
from queueconf.core.spec.model import Site
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.yarn.resolve.resourcemanagers import STORE
from queueconf.web.apps.live.models import passwords_file
from queueconf.web.apps.rollout.actions import mark_deployed
from tests.web.apps.live.certificates import issued, serving
from tests.web.apps.live.standin import answering, standing_in
from tests.web.apps.live.support import LIVE, read, started, worked_on
from tests.web.html import press, text_of
from tests.web.samples import setting

pytestmark = pytest.mark.needs("openssl")
PATH = "/gateway/Prod-API/resourcemanager"
PASSWORD = "pä:ss\\ €1"
TOKEN = base64.b64encode(f"ops:{PASSWORD}".encode()).decode()


@pytest.fixture
def knox(tmp_path, monkeypatch):
    monkeypatch.setenv("QUEUECONF_DATA_DIR", str(tmp_path))
    authority = issued(tmp_path / "tls")
    with serving(tmp_path / "tls") as running:
        running.authority, running.origin = authority, running.address
        running.address, running.base = running.origin + PATH, f"{PATH}/v1/cluster/"
        passwords_file().write_text(f"\"{running.address}/\" = '{PASSWORD}'\r\n", encoding="utf-8-sig")
        yield running


def save(client, knox, address=None):
    given = {"addresses": address or knox.address, "authentication": "basic", "user": "ops"}
    form = client.get(f"{LIVE}connection/")
    return press(client, form, "Save and read the cluster", given | {"authorities": knox.authority})


def read_from(knox):
    return read(knox.address, authorities=knox.authority, passwords=passwords_file())


def test_it_is_read_and_applied_to(cast, site_admin, knox):
    mark_deployed(cast.cluster_admin, cast.latest)
    assert "No difference from revision 1" in text_of(save(site_admin, knox))
    assert text_of(site_admin.get(f"{LIVE}connection/"), "//option[@selected]").startswith("Basic")
    with pytest.raises(InputError, match=f"Set {STORE} in Settings"):
        started(cast, cast.published(setting("3")).revision)
    described = cast.published([edits.SetSite(site=Site(set={STORE: "zk"}))]).revision
    assert worked_on(started(cast, described)).state == "done"
    assert knox.keys["root.prod.etl.user-limit-factor"] == "3"
    assert {(each.query, each.headers["Authorization"]) for each in knox.requests} == {("", f"Basic {TOKEN}")}


def test_the_password_is_in_no_page_row_or_log_though_an_error_repeats_it(cast, site_admin, knox, caplog):
    caplog.set_level(logging.DEBUG)
    knox.instead["GET", "scheduler"] = answering(500, f"Failed for {PASSWORD} with Basic {TOKEN}")
    page = save(site_admin, knox)
    assert "Failed for (hidden) with Basic (hidden)" in text_of(page)
    rows = [str(value) for model in apps.get_models() for row in model._base_manager.values_list() for value in row]
    for text in (page.text, site_admin.get(f"{LIVE}connection/").text, caplog.text, *rows):
        assert PASSWORD not in text
        assert TOKEN not in text


def test_another_address_does_not_get_the_password(cast, site_admin, knox, tmp_path):
    save(site_admin, knox)
    knox.requests.clear()
    with serving(tmp_path / "tls") as other:
        for address in (other.address + PATH, f"{knox.origin}/gateway/other/resourcemanager"):
            assert f"There is no password for {address}." in text_of(save(site_admin, knox, address))
        assert (other.requests, knox.requests) == ([], [])
        knox.instead["GET", "scheduler"] = answering(302, Location=f"{other.address}{knox.base}scheduler")
        assert "That is not followed" in text_of(save(site_admin, knox))
        assert other.requests == []


def test_it_is_never_sent_over_http(cast, site_admin, knox):
    with standing_in() as plain:
        passwords_file().write_text(f'"{plain.address}" = "secret"')
        assert "would send the password unencrypted" in text_of(save(site_admin, knox, plain.address))
        with pytest.raises(RequestDeclined, match="unencrypted"):
            read(plain.address, passwords=passwords_file())
        assert plain.requests == []


def test_a_wrong_password_is_tried_once(knox):
    knox.instead["GET", "scheduler"] = answering(401)
    with pytest.raises(RequestDeclined, match="did not accept the password of yarn"):
        read_from(knox)
    assert len(knox.requests) == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "Add this line"), (b"a = hunter2", "not TOML"), ("a = 'hunter2'".encode("utf-16"), "not TOML in UTF-8")],
)
def test_a_bad_file_is_named_and_not_quoted(knox, content, message):
    passwords_file().write_bytes(content)
    with pytest.raises(RequestDeclined, match=message) as raised:
        read_from(knox)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(("path", "base"), [("/yarn", "/yarn/ws/v1/cluster/"), ("/rm/ws", "/rm/ws/v1/cluster/")])
def test_another_proxy_keeps_the_resource_managers_own_paths(path, base):
    with standing_in() as proxy:
        proxy.base = base
        assert read(proxy.address + path).release == "3.4.2"
