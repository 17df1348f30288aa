"""A throw-away PostgreSQL that listens only on a socket in a private folder."""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import psycopg

from tests.conftest import require
from tests.web.tasks import eventually


def programs_folder():
    """Debian keeps the server's programs off PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3]))
    if not debian:
        require("initdb")
    return Path(debian[-1] if debian else shutil.which("initdb")).resolve().parent


@contextmanager
def postgres():
    """Gives its DATABASE_URL."""
    programs = programs_folder()
    # Not under pytest's folder, which another user cannot enter, and whose path can be too long for a socket.
    with tempfile.TemporaryDirectory(prefix="queueconf-pg-") as folder:
        options = {"cwd": folder, "env": {}, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:  # It refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
            options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        made = ["--username=tests", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"]
        subprocess.run([programs / "initdb", "data", *made], check=True, **options)
        command = [programs / "postgres", "-D", "data", "-k", folder, "--listen_addresses=", "--fsync=off"]
        with subprocess.Popen([*command, "--log_min_messages=fatal"], **options) as server:

            def is_ready():
                assert server.poll() is None, "PostgreSQL did not start."
                return (
                    subprocess.run(
                        [programs / "pg_isready", "-h", folder, "-d", "postgres", "-U", "tests"], **options
                    ).returncode
                    == 0
                )

            try:
                eventually(is_ready)
                yield f"postgres://tests@{quote(folder, safe='')}:5432/postgres"
            finally:
                server.send_signal(signal.SIGINT)


def execute(url, *statements):
    with psycopg.connect(url, autocommit=True, options="-c default_transaction_read_only=off") as database:
        for statement in statements:
            database.execute(statement)
