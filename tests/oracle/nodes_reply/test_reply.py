"""Real replies, and what the scheduler that gave each one counted."""

import json
import os

import pytest

from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.yarn.editors.nodes import YarnNodes
from tests.oracle.nodes_reply.record import RECORDINGS, record
from tests.oracle.yarn.resourcemanager import PROGRAMS, RELEASES


def check(folder, version, form):
    read = YarnNodes().read(InputFile("nodes", (folder / f"{version}.{form}").read_bytes()))
    counted = json.loads((folder / f"{version}-totals.json").read_text())
    assert {group.label for group in read.groups} == set(counted)
    for label, total in counted.items():
        groups = [group for group in read.groups if group.label == label]
        assert {name: sum(group.total[name] for group in groups) for name in total} == total
    assert read.summary == "Read 4 nodes into 3 groups."
    assert read.notes == ("Only RUNNING nodes count. Left out: 1 LOST, 1 UNHEALTHY.",)


@pytest.mark.parametrize("form", ["json", "xml"])
@pytest.mark.parametrize("version", RELEASES)
def test_a_recorded_reply_gives_the_schedulers_totals(version, form):
    check(RECORDINGS, version, form)


@pytest.mark.needs(*PROGRAMS)
@pytest.mark.skipif(os.environ.get("QUEUECONF_ORACLES") != "full", reason="runs under make oracles")
@pytest.mark.parametrize("version", RELEASES)
def test_a_fresh_reply_gives_the_schedulers_totals(version, tmp_path):
    record(version, tmp_path)
    check(tmp_path, version, "json")
    check(tmp_path, version, "xml")
