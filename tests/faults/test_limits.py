"""Oversized input under a cap of 1 GB. `python -m tests.faults` also runs the slow cases, and prints the times."""

import json
import subprocess
import sys

import pytest

from tests.faults.cases import CASES

pytestmark = [
    pytest.mark.integration,
    pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap"),
]
# The page's own part is the same for every reader, so it gets the bombs and the cases that take the most memory.
UPLOADED = "past the size|entities|aliases|bomb|entries|mistakes|variables|elements"


@pytest.mark.parametrize(("way", "pattern"), [("command", ""), ("upload", UPLOADED)])
def test_each_is_refused_with_its_limit_or_read(way, pattern):
    command = [sys.executable, "-m", "tests.faults", pattern, "--way", way, "--quick", "--json"]
    rows = [json.loads(line) for line in subprocess.check_output(command, text=True).splitlines()]
    wrong = {
        name: found
        for name, _, found in rows
        if found["outcome"] != ("read" if CASES[name].refusal is None else "refused")
        or (CASES[name].refusal or "") not in found["said"]
    }
    assert wrong == {}
    assert len(rows) >= 10
