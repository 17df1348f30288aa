"""Builds and talks to the Java driver around Hadoop's own ResourceManager.

A request holds `files` (name to bytes), `nodes` and `steps`. A step is a submission, or `files` to
refresh from. The answer has one stage for the start and one for each step: `queues` with every
value, and `refusal`, `crash`, `placed` or `rejection` where they apply.
"""

import base64
import contextlib
import fcntl
import hashlib
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.paths import CHECKOUT

RELEASES = {"3.3": "3.3.6", "3.4": "3.4.2", "3.5": "3.5.0"}
PROGRAMS = ("java", "javac", "mvn")
# Hadoop's own scripts open java.lang too, for JAXB.
JAVA_OPTIONS = ("-Xmx2g", "-XX:+UseSerialGC", "--add-opens=java.base/java.lang=ALL-UNNAMED")
# Short runs end sooner without the optimising compiler.
QUICK_START = ("-XX:TieredStopAtLevel=1",)
DRIVER = Path(__file__).with_name("driver")
BUILD = CHECKOUT / "build" / "yarn-oracle"


def build(version):
    """Download this version's jars and compile the driver, once. Returns the class path."""
    sources = sorted(DRIVER.iterdir())
    fingerprint = hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()[:12]
    target = BUILD / f"{RELEASES[version]}-{fingerprint}"
    with _one_at_a_time():
        _compile(version, target)
    return os.pathsep.join([str(target), (target / "jars").read_text()])


@contextlib.contextmanager
def _one_at_a_time():
    """Maven's local repository is not safe for two downloads at once."""
    BUILD.mkdir(parents=True, exist_ok=True)
    with (BUILD / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _compile(version, target):
    if not target.exists():
        scratch = Path(tempfile.mkdtemp(dir=BUILD))
        maven = ["mvn", "--quiet", "--batch-mode", "--file", DRIVER / "pom.xml"]
        options = [f"-Dhadoop.release={RELEASES[version]}", f"-Dmdep.outputFile={scratch / 'jars'}"]
        subprocess.run([*maven, *options, "dependency:build-classpath"], check=True)
        javac = ["javac", "-nowarn", "-proc:none", "-d", scratch, "-cp", (scratch / "jars").read_text()]
        subprocess.run([*javac, *DRIVER.glob("*.java")], check=True)
        shutil.copy(DRIVER / "log4j.properties", scratch)
        scratch.rename(target)


class ResourceManager:
    """One long-lived JVM. It opens no port. Other main classes take other steps, which their comments describe."""

    def __init__(self, version, main="Oracle", tuning=QUICK_START):
        self._home = tempfile.TemporaryDirectory(prefix="yarn-oracle-")
        folder = Path(self._home.name, "conf")
        folder.mkdir()
        class_path = os.pathsep.join([str(folder), build(version)])
        self._process = subprocess.Popen(
            ["java", *JAVA_OPTIONS, *tuning, "-cp", class_path, main, folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=folder,
            encoding="utf-8",
        )

    def ask(self, files, nodes=(), steps=()):
        request = {"files": files, "nodes": nodes, "steps": steps}
        line = json.dumps(request, default=lambda data: base64.b64encode(data).decode())
        print(line, file=self._process.stdin, flush=True)
        answer = self._process.stdout.readline()
        assert answer, "The driver stopped; its standard error says why."
        return json.loads(answer)

    def close(self):
        self._process.kill()
        self._process.communicate()
        self._home.cleanup()
