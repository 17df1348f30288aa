"""A slice of the generated sequences, or under `make oracles` all of them."""

import os

import pytest

from tests.oracle.yarn import sequences
from tests.oracle.yarn.case import Case
from tests.oracle.yarn.compare import differences, our_stages
from tests.oracle.yarn.generate.words import EXPIRING, V2

FULL = os.environ.get("QUEUECONF_ORACLES") == "full"
COUNTS = {"3.4": 1_000, "3.3": 300, "3.5": 300} if FULL else {"3.4": 34, "3.3": 19, "3.5": 20}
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
EXPIRY_GOALS = {"expired: leaf", "created again"}


@pytest.mark.parametrize("version", COUNTS)
def test_no_disagreement(resource_manager, version):
    report = sequences.run(resource_manager(version), version, range(COUNTS[version]))
    print(f"{report}")
    assert not report.disagreements, str(report)
    goals = GOALS | RARE_GOALS if FULL else GOALS
    if version != "3.3":
        goals = goals | EXPIRY_GOALS | ({"expired: parent"} if FULL else set())
    assert not [goal for goal in goals if not report.counts[goal]]


@pytest.mark.parametrize("legacy", ["true", "false"])
def test_sums_over_many_siblings_stay_exact(resource_manager, legacy):
    conf = {
        "legacy-queue-mode.enabled": legacy,
        f"root.{V2}enabled": "true",
        f"root.{V2}template.capacity": "0.1w",
        "root.q9.capacity": "0.7w",
    }
    steps = [{"user": "u1", "queue": f"root.q{number}"} for number in range(22)]
    case = Case(conf, EXPIRING, steps=[*steps, {"finish": 3}, {"finish": 10}, {"wait": 600}, steps[2]])
    real = case.ask(resource_manager())
    assert len(real[-1]["queues"]) == 22
    assert differences(case, real, our_stages(case, with_rows=False)) == []
