"""What the client does with whatever answers at an address."""

import socket
import sys
import time
from itertools import count

import pytest

from queueconf.core.protocols.live import ClusterUnreachable, RequestDeclined
from queueconf.schedulers.yarn.remote import transport
from tests.web.apps.live.standin import answering, standing_in
from tests.web.apps.live.support import read

SCHEDULER = "GET", "scheduler"


@pytest.fixture
def one():
    with standing_in() as running:
        yield running


@pytest.fixture
def other():
    with standing_in() as running:
        yield running


@pytest.mark.parametrize("status", [301, 302, 303, 307, 308])
def test_a_redirect_to_an_address_that_was_not_given_is_not_followed(one, other, status):
    one.instead[SCHEDULER] = answering(status, "This is standby RM.", Location=f"{other.address}/ws/v1/cluster/info")
    with pytest.raises((RequestDeclined, ClusterUnreachable), match=other.address):
        read(one.address)
    assert other.requests == []


def test_a_redirect_chooses_no_path(one, other):
    location = f"{other.address}/ws/v1/cluster/scheduler-conf/format"
    one.instead[SCHEDULER] = answering(307, "This is standby RM.", Location=location)
    assert read(one.address, other.address).address == other.address
    assert [each.name for each in other.requests] == ["scheduler", "scheduler-conf", "nodes", "info", "conf"]


def test_the_environment_adds_no_proxy_and_no_password(one, other, monkeypatch, tmp_path):
    (tmp_path / "netrc").write_text("machine 127.0.0.1 login someone password secret\n")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    for name in ("http_proxy", "HTTP_PROXY", "all_proxy"):
        monkeypatch.setenv(name, other.address)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    read(one.address)
    assert other.requests == []
    assert {(each.query, each.headers.get("Authorization")) for each in one.requests} == {("user.name=yarn", None)}


def test_an_endless_reply_is_cut_off(one, monkeypatch):
    def flood(handler):
        handler.answer(200)
        for _ in count():
            handler.wfile.write(b" " * 65536)

    monkeypatch.setattr(transport, "MAX_REPLY_BYTES", 1 << 20)
    one.instead[SCHEDULER] = flood
    with pytest.raises(RequestDeclined, match="past the limit of 1 MB"):
        read(one.address)


def test_a_reply_that_trickles_times_out(one):
    def trickle(handler):
        handler.answer(200)
        for _ in count():
            handler.wfile.write(b" ")
            time.sleep(0.02)

    one.instead[SCHEDULER] = trickle
    with pytest.raises(ClusterUnreachable, match=r"did not answer within the time-out of 0\.5 s"):
        read(one.address, timeout=0.5)


def test_each_address_tells_what_is_wrong_with_it(one):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        closed = f"http://127.0.0.1:{unused.getsockname()[1]}"
        with pytest.raises(ClusterUnreachable) as raised:
            read(closed, one.address.replace("http", "https"))
    assert f"{closed} cannot be reached: Connection refused." in str(raised.value)
    assert "Check that this port speaks https." in str(raised.value)


@pytest.mark.parametrize(
    ("name", "answer", "message"),
    [
        ("scheduler", answering(404, "<html>secret</html>"), "answered 404 on /ws/v1/cluster/scheduler. Check"),
        ("scheduler", answering(200, "<html><p>Welcome</p></html>"), "not the reply of a ResourceManager"),
        ("scheduler", answering(200, "There is no active RM right now."), "not well-formed XML"),
        ("scheduler", answering(200, ""), "not well-formed XML"),
        ("scheduler", answering(200, "<scheduler><schedulerInfo><rootQueue/></schedulerInfo></scheduler>"), "Capacity"),
        ("scheduler", answering(302, Location="http://["), "redirects to an invalid address"),
        ("scheduler-conf", answering(400, "Something else"), "answered 400"),
        ("scheduler-conf", answering(200, "<html/>"), "not a configuration"),
    ],
)
def test_what_is_no_resource_manager_is_declined(one, name, answer, message):
    one.instead["GET", name] = answer
    with pytest.raises(RequestDeclined, match=message):
        read(one.address)


def test_an_entity_reads_no_file(one, tmp_path):
    (tmp_path / "secret").write_text("hidden")
    declared = f'<!DOCTYPE scheduler [<!ENTITY x SYSTEM "{(tmp_path / "secret").as_uri()}">]>'
    one.instead[SCHEDULER] = answering(200, declared + one.get("scheduler").replace(">etl<", ">&x;<"))
    with pytest.raises(RequestDeclined) as raised:
        read(one.address)
    assert "hidden" not in str(raised.value)


def test_the_queues_are_read_without_the_nodes(one):
    one.instead["GET", "nodes"] = answering(200, "<nodes/>")
    reading = read(one.address)
    assert reading.nodes == ()
    (note,) = reading.notes
    assert "no running nodes" in note


def test_a_secret_in_the_store_is_not_kept(one):
    secret = "<property><name>ssl.server.keystore.password</name><value>hunter2</value></property></configuration>"
    one.instead["GET", "scheduler-conf"] = answering(200, one.get("scheduler-conf").replace("</configuration>", secret))
    reading = read(one.address)
    assert "hunter2" not in reading.model_dump_json()
    (note,) = reading.notes
    assert "1 key that may be secret" in note


def test_kerberos_without_its_extra_says_how_to_get_it(one, monkeypatch):
    monkeypatch.setitem(sys.modules, "requests_gssapi", None)
    with pytest.raises(RequestDeclined, match=r"queueconf\[kerberos\]"):
        read(one.address, kerberos=True)
    assert one.requests == []
