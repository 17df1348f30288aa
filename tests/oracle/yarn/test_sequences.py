"""A slice of the generated sequences, or under `make oracles` all of them."""

import os

import pytest

from tests.oracle.yarn import sequences

FULL = os.environ.get("QUEUECONF_ORACLES") == "full"
COUNTS = {"3.4": 1_000, "3.3": 300, "3.5": 300} if FULL else {"3.4": 40, "3.3": 20, "3.5": 20}
GOALS = {
    "accepted with ACLs on",
    "accepted with ACLs off",
    "created",
    "finished",
    "ran after waiting",
    "rejected: acl",
    "rejected: label not accessible",
    "rejected: queue full",
    "rejected: size",
}
RARE_GOALS = {
    "rejected: labels off",
    "rejected: unknown label",
    "rejected: full for the user",
    "rejected: too many queues",
}
EXPIRY_GOALS = {"expired: leaf", "expired: parent", "created again"}


@pytest.mark.parametrize("version", COUNTS)
def test_no_disagreement(resource_manager, version, capsys):
    report = sequences.run(resource_manager(version), version, range(COUNTS[version]))
    if FULL:
        with capsys.disabled():
            print(f"\n{report}")
    assert not report.disagreements, str(report)
    goals = GOALS.union(RARE_GOALS if FULL else (), EXPIRY_GOALS if version != "3.3" else ())
    assert not [goal for goal in goals if not report.counts[goal]]
