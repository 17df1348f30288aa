"""The printed commands, run by a shell against a server on loopback or a stand-in for `yarn`."""

import os
import subprocess
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from queueconf.schedulers.yarn.resolve.resourcemanagers import STORE
from queueconf.schedulers.yarn.rollout import commands
from queueconf.schedulers.yarn.rollout.planner import plan
from tests.oracle.yarn.case import Case
from tests.schedulers.yarn.rollout.examples import TWO, children

APPLIED = 200, "Configuration change successfully applied."
# As Hadoop's script does, it keeps a pid file, stops nothing without one, and starts without waiting for the result.
YARN = """#!/bin/sh
case "$2" in
  status) test -e pid;;
  stop) rm -f pid;;
  start) test -e broken || touch pid;;
esac
"""


@pytest.fixture
def serve():
    def start(status, text, **headers):
        class Handler(BaseHTTPRequestHandler):
            def do_PUT(self):
                server.bodies.append(self.rfile.read(int(self.headers["Content-Length"])))
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(text.encode())

        server = stack.enter_context(HTTPServer(("127.0.0.1", 0), Handler))
        server.bodies = []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        stack.callback(server.shutdown)
        return server

    with ExitStack() as stack:
        yield start


def shell(command, folder):
    environment = {"PATH": f"{folder}:{os.environ['PATH']}", "USER": "admin"}
    return subprocess.run(["sh", "-c", command], cwd=folder, env=environment, capture_output=True, text=True)


def sent_to(server, folder):
    site = {STORE: "zk", "yarn.resourcemanager.webapp.address": f"127.0.0.1:{server.server_port}"}
    (step,) = plan(Case(TWO, site).spec(), Case(children("root", a=30, b=70), site).spec()).steps
    ((name, body),), (command,) = step.payloads, step.commands
    (folder / name).write_bytes(body)
    return shell(command, folder), body


@pytest.mark.needs("curl")
def test_a_standbys_redirect_is_followed_with_the_payload(serve, tmp_path):
    active = serve(*APPLIED)
    standby = serve(307, "This is standby RM.", Location=f"http://127.0.0.1:{active.server_port}/")
    done, body = sent_to(standby, tmp_path)
    assert (done.returncode, active.bodies) == (0, [body])


@pytest.mark.needs("curl")
def test_the_next_resourcemanager_is_tried_and_a_missing_payload_is_not_sent(serve, tmp_path):
    servers = serve(503, "Down"), serve(*APPLIED), serve(*APPLIED)
    command = commands.put_payload([f"http://127.0.0.1:{each.server_port}" for each in servers])
    assert shell(command, tmp_path).returncode
    (tmp_path / "sched-conf.xml").write_bytes(b"payload")
    assert shell(command, tmp_path).returncode == 0
    assert [each.bodies for each in servers] == [[b"payload"], [b"payload"], []]


@pytest.mark.needs("curl")
@pytest.mark.parametrize(
    ("status", "text"),
    [
        (400, "Failed to re-init queues"),
        (401, "Authentication required"),
        (307, "Can not find any active RM. Will retry in next 5 seconds."),
        (200, "There is no active RM right now."),
    ],
)
def test_a_payload_that_changed_nothing_fails_and_says_why(serve, tmp_path, status, text):
    done, _ = sent_to(serve(status, text), tmp_path)
    assert done.returncode
    assert text in done.stdout


@pytest.mark.parametrize(
    ("command", "files", "works"),
    [
        (commands.RESTART, ["pid"], True),
        (commands.RESTART, [], False),
        (commands.RESTART, ["pid", "broken"], False),
        (commands.RESTART_EMPTIED, ["pid"], True),
        (commands.RESTART_EMPTIED, [], False),
        (commands.STOP, ["pid"], True),
        (commands.STOP, [], False),
        (commands.START, [], True),
        (commands.START, ["broken"], False),
    ],
)
def test_a_daemon_that_was_not_found_or_did_not_stay_up_is_a_failure(tmp_path, command, files, works):
    for name, script in {"yarn": YARN, "sleep": "#!/bin/sh\n", **dict.fromkeys(files, "")}.items():
        (tmp_path / name).write_text(script)
        (tmp_path / name).chmod(0o755)
    done = shell(command, tmp_path)
    assert (done.returncode == 0, done.stderr == "") == (works, works)
