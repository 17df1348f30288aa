"""Runs the commands that queueconf prints against a stand-in for a master."""

import os
import re
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tests.paths import DOCS
from tests.schedulers.mesos.samples import MESOS, config, imported, quota, weights

pytestmark = pytest.mark.needs("curl")

SPEC = imported(weights({"a": 2}), quota(config("a", limits={"cpus": 8})))
CALLS = MESOS.write(SPEC)
QUOTA, WEIGHTS = CALLS["update-quota.json"], CALLS["update-weights.json"]
MANUAL = re.findall(r"^curl .*", (DOCS / "mesos.md").read_text(), re.M)
(STEP,) = MESOS.plan(MESOS.empty("1.11"), SPEC).steps
# Each with the bodies that it must deliver.
COMMANDS = [
    (STEP.commands[0].replace("FILE", "update-quota.json"), [QUOTA]),
    (MESOS.reload_command, [QUOTA, WEIGHTS]),
    *((line.replace("calls/", "").replace("saved/", ""), [QUOTA if "@" in line else b""]) for line in MANUAL),
]


class Master(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.received.append(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        self.send_response(self.server.status)
        if self.server.status == 307:
            # A master that does not lead names the leader without a scheme.
            self.send_header("Location", f"//127.0.0.1:{self.server.leader.server_port}{self.path}")
        self.end_headers()

    do_GET = do_POST

    def log_message(self, *_):
        pass


@pytest.fixture
def master():
    started = []

    def start(status, leader=None):
        server = HTTPServer(("127.0.0.1", 0), Master)
        server.status, server.leader, server.received = status, leader or server, []
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        started.append(server)
        return server

    yield start
    for server in started:
        server.shutdown()
        server.server_close()


@pytest.fixture
def send(tmp_path):
    for name, data in CALLS.items():
        (tmp_path / name).write_bytes(data)

    def run(command, server):
        aimed, count = re.subn(r"(MASTER|\$\(hostname\)):5050", f"127.0.0.1:{server.server_port}", command)
        assert count == 1
        return subprocess.run(["sh", "-c", aimed], cwd=tmp_path, env={"PATH": os.environ["PATH"]}, capture_output=True)

    return run


@pytest.mark.parametrize(("command", "bodies"), COMMANDS)
def test_a_command_reaches_the_leader_through_another_master(master, send, command, bodies):
    leader = master(200)
    assert send(command, master(307, leader)).returncode == 0
    assert leader.received == bodies


@pytest.mark.parametrize(("command", "bodies"), COMMANDS)
@pytest.mark.parametrize("status", [400, 401, 503])
def test_a_refusal_fails_the_command_and_nothing_more_is_sent(master, send, command, bodies, status):
    leader = master(status)
    result = send(command, master(307, leader))
    assert (result.returncode, str(status) in result.stderr.decode()) == (22, True)
    assert leader.received == bodies[:1]


@pytest.mark.parametrize("command", [command for command, _ in COMMANDS])
def test_redirects_that_reach_no_leader_fail_the_command(master, send, command):
    result = send(command, master(307))
    assert (result.returncode, b"redirects" in result.stderr) == (47, True)
