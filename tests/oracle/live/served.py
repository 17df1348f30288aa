"""A real ResourceManager with its real web server. Every address of it is on loopback."""

import hashlib
import os
import signal
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from tests.oracle.yarn.resourcemanager import BUILD, JAVA_OPTIONS, PROGRAMS, QUICK_START, ResourceManager, build
from tests.schedulers.yarn.files.samples import xml

FULL = os.environ.get("QUEUECONF_ORACLES") == "full"
VERSIONS = ("3.4", "3.5", "3.3") if FULL else ("3.4",)
needs_java = pytest.mark.needs(*PROGRAMS)
at_full_size = pytest.mark.skipif(not FULL, reason="runs under make oracles")

SOURCES = sorted(Path(__file__).parent.glob("*.java"))
RM = "yarn.resourcemanager."
LISTENERS = ("", "scheduler.", "resource-tracker.", "admin.", "webapp.", "webapp.https.")
NODES = [{"resources": {"memory-mb": 51200, "vcores": 50}}] * 2
STORE = "yarn.scheduler.configuration.store.class"


def class_path(version):
    driver = build(version)
    fingerprint = hashlib.sha256(b"".join([driver.encode(), *(each.read_bytes() for each in SOURCES)])).hexdigest()
    target = BUILD / f"live-{fingerprint[:12]}"
    if not target.exists():
        with tempfile.TemporaryDirectory(dir=BUILD) as scratch:
            classes = Path(scratch, "classes")
            subprocess.run(["javac", "-nowarn", "-proc:none", "-d", classes, "-cp", driver, *SOURCES], check=True)
            if not target.exists():
                classes.rename(target)
    return os.pathsep.join([str(target), driver])


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


class Driver(ResourceManager):
    """Runs a class of this folder."""

    def __init__(self, version, main, options=()):
        self.version = version
        self._home = tempfile.TemporaryDirectory(prefix="yarn-live-")
        self.home = Path(self._home.name)
        folder = self.home / "conf"
        folder.mkdir()
        java = ["java", *JAVA_OPTIONS, *QUICK_START, f"-Djava.io.tmpdir={self.home}", *options]
        self._command = [*java, "-cp", os.pathsep.join([str(folder), class_path(version)]), main, folder]
        self._launch()

    def _launch(self):
        self._process = subprocess.Popen(
            self._command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=self.home / "conf", encoding="utf-8"
        )


class Served(Driver):
    def __init__(self, version, options=()):
        super().__init__(version, "Served", options)
        ports = dict(zip(LISTENERS, free_ports(len(LISTENERS)), strict=True))
        self.listeners = {f"{RM}{name}address": f"127.0.0.1:{port}" for name, port in ports.items()}
        self.address = f"http://127.0.0.1:{ports['webapp.']}"
        self.secure_address = f"https://127.0.0.1:{ports['webapp.https.']}"

    def start(self, scheduler_xml, site=None, nodes=NODES, files=None):
        """In place of the one that ran before."""
        settings = self.listeners | {
            f"{RM}hostname": "127.0.0.1",
            f"{RM}bind-host": "127.0.0.1",
            "yarn.nm.liveness-monitor.expiry-interval-ms": "7200000",
            "yarn.am.liveness-monitor.expiry-interval-ms": "7200000",
            "yarn.scheduler.capacity.schedule-asynchronously.enable": "false",
            "hadoop.tmp.dir": str(self.home),
            "yarn.node-attribute.fs-store.root-dir": (self.home / "attributes").as_uri(),
            "yarn.node-labels.fs-store.root-dir": (self.home / "labels").as_uri(),
            "hadoop.security.group.mapping": "GivenGroups",
        }
        self._files = {"yarn-site.xml": xml(settings | (site or {})).encode()} | (files or {})
        self.do("start", self._files | {"capacity-scheduler.xml": scheduler_xml.encode()})
        if nodes:
            self.do("nodes", nodes=nodes)

    def restart(self, scheduler_xml):
        """As a new process."""
        self._process.kill()
        self._process.communicate()
        self._launch()
        self.do("start", self._files | {"capacity-scheduler.xml": scheduler_xml})

    def store(self):
        """The site keys for an empty one."""
        return {STORE: "fs", "yarn.scheduler.configuration.fs.path": Path(tempfile.mkdtemp(dir=self.home)).as_uri()}

    @contextmanager
    def frozen(self):
        """It takes connections, and answers none until afterwards."""
        self._process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._process.send_signal(signal.SIGCONT)

    def refresh(self, scheduler_xml):
        self.do("refresh", self._files | {"capacity-scheduler.xml": scheduler_xml.encode()})

    def do(self, what, files=None, nodes=(), **details):
        (answer,) = self.ask(files or {}, nodes, [{"do": what, **details}])
        assert "refusal" not in answer, answer
        return answer


def start_pair(first, second, scheduler_xml):
    """Both start as standbys. They share a store of the scheduler's keys, and fail over when told to."""
    pair = {
        f"{RM}ha.enabled": "true",
        f"{RM}ha.automatic-failover.enabled": "false",
        f"{RM}ha.rm-ids": "rm1,rm2",
        f"{RM}cluster-id": "tests",
        **first.store(),
    }
    members = {"rm1": first, "rm2": second}
    pair |= {f"{key}.{name}": address for name, each in members.items() for key, address in each.listeners.items()}
    for name, each in members.items():
        each.start(scheduler_xml, pair | {f"{RM}ha.id": name}, nodes=())
