"""Real Salt, in an environment of its own that is made on demand. It needs no daemon and opens no port."""

import fcntl
import json
import os
import subprocess
import sys
from pathlib import Path

from tests.paths import CHECKOUT

VERSION = "3008.4"
BUILD = CHECKOUT / "build" / "salt-oracle"
HOME = BUILD / f"{VERSION}-python{sys.version_info.major}.{sys.version_info.minor}"


def install():
    """Gives why it could not, or nothing. An environment cannot be moved, so a mark says that it is whole."""
    BUILD.mkdir(parents=True, exist_ok=True)
    with (BUILD / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (HOME / "installed").exists():
            pip = [HOME / "bin" / "python", "-m", "pip", "install", "--quiet", "--no-compile", f"salt=={VERSION}"]
            for command in ([sys.executable, "-m", "venv", "--clear", HOME], pip):
                done = subprocess.run(command, capture_output=True, text=True)
                if done.returncode:
                    return f"needs Salt {VERSION}, which could not be installed: {done.stderr[-500:]}"
            (HOME / "installed").touch()
    return ""


def salt_call(folder, *arguments, **settings):
    """The folder holds salt/ and pillar/. Gives the exit status and the answer.

    No grains are collected, since that looks the machine's name up. Salt then has those that are set here.
    """
    configuration = {
        "id": "rm1",
        "file_client": "local",
        "root_dir": str(folder / "run"),
        "skip_grains": True,
        "enable_fqdns_grains": False,
        "metadata_server_grains": False,
        "module_dirs": [str(Path(__file__).parent / "extensions")],
        "file_roots": {"base": [str(folder / "salt")]},
        "pillar_roots": {"base": [str(folder / "pillar")]},
    }
    (folder / "etc").mkdir(exist_ok=True)
    (folder / "etc" / "minion").write_text(json.dumps(configuration | settings))
    options = ["--local", "--skip-grains", "-c", folder / "etc", "--out=json", "--retcode-passthrough", "-l", "quiet"]
    # Compiling Salt takes longer than running it, so its bytecode is kept, in its own environment.
    environment = {"PATH": f"{folder / 'bin'}:{os.environ['PATH']}", "HOME": str(folder), "LANG": "C.UTF-8"}
    environment["PYTHONPYCACHEPREFIX"] = str(HOME / "bytecode")
    command = [HOME / "bin" / "salt-call", *options, *arguments]
    done = subprocess.run(command, capture_output=True, timeout=3000, env=environment, cwd=folder)
    assert done.stdout, done.stderr.decode()
    return done.returncode, json.loads(done.stdout)["local"]


def batch(folder, function, requests):
    """Salt starts slowly, so one salt-call answers them all, through extensions/modules/batch.py."""
    (folder / "requests.json").write_text(json.dumps(requests))
    _, answer = salt_call(folder, f"batch.{function}", folder / "requests.json")
    assert answer is True, answer
    return json.loads((folder / "requests.json.answers").read_text())


def write_tree(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


if __name__ == "__main__":
    sys.exit(install() or None)
