"""A slice of the generated comparison, or under `make oracles` all of it."""

import os

import pytest

from tests.oracle.yarn import differential
from tests.oracle.yarn.case import Case
from tests.oracle.yarn.shrink import shrink

FULL = os.environ.get("QUEUECONF_ORACLES") == "full"
FIRST = 100_000
COUNTS = {"3.4": 12_000, "3.3": 4_000, "3.5": 4_000} if FULL else {"3.4": 250, "3.3": 100, "3.5": 100}


@pytest.mark.parametrize("version", COUNTS)
def test_no_disagreement(resource_manager, version):
    report = differential.run(resource_manager(version), version, range(FIRST, FIRST + COUNTS[version]))
    print(f"{report}")
    assert not report.disagreements, str(report)
    assert report.counts["loaded"] * 2 >= COUNTS[version]
    if FULL:
        assert report.unreached() == []


def test_shrinking_keeps_only_what_the_disagreement_needs():
    conf = {"root.queues": "a,b", "root.a.capacity": "40", "root.b.capacity": "60", "root.b.priority": "1", "x": "y"}
    case = Case(conf, site={"yarn.acl.enable": "true"}, steps=[{"user": "u1"}, {"user": "u2"}])
    small = shrink(case, lambda each: "root.b.priority" in each.conf and {"user": "u2"} in each.steps)
    assert small == Case({"root.b.priority": "1"}, steps=[{"user": "u2"}])
