"""Plans on a real HA pair: a few examples, a slice of the generated pairs or all, and plans with a part left out."""

import os
from dataclasses import replace

import pytest

from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from tests.oracle.yarn import failovers
from tests.oracle.yarn.case import Case
from tests.oracle.yarn.operating import Broken
from tests.oracle.yarn.resourcemanager import PROGRAMS
from tests.schedulers.yarn.rollout.examples import EXAMPLES, TWO, children

pytestmark = pytest.mark.needs(*PROGRAMS)

FULL = os.environ.get("QUEUECONF_ORACLES") == "full"
REMOVAL, SHRINKING, SHARES = "a removal", "a smaller allocation where a rule points", "other shares"


@pytest.fixture(scope="module")
def drivers():
    with failovers.two_drivers("3.4") as both:
        yield both


def test_no_disagreement(drivers):
    report = failovers.run(drivers, "3.4", range(60) if FULL else [0])
    print(f"{report}")
    assert not report.disagreements, str(report)
    for store in "file", "fs":
        assert report.counts[f"there, {store} store"] + report.counts[f"back, {store} store"] >= (100 if FULL else 2)


@pytest.mark.skipif(not FULL, reason="runs under make oracles")
@pytest.mark.parametrize("name", [name for name, each in EXAMPLES.items() if each.version == "3.4"])
def test_an_example(drivers, name):
    failovers.every_way(drivers, *EXAMPLES[name].cases())


@pytest.mark.parametrize("store", ["memory", "leveldb"])
def test_a_standby_with_a_store_of_its_own_is_brought_along(drivers, store):
    assert failovers.roll_out(drivers, EXAMPLES[SHARES].cases(), store)["restarts of the standby"] == 1


def test_a_standby_that_missed_a_stop_is_not_left_for_a_later_removal(drivers):
    cases = Case(TWO), Case(TWO | {"root.b.state": "STOPPED"}), Case(children("root", a=100))
    failovers.roll_out(drivers, cases, "file")
    with pytest.raises(Broken, match=r"did not become active.*cannot be deleted"):
        failovers.roll_out(drivers, cases, "file", alter=without("restart each standby"))


def test_a_file_that_only_a_lone_resource_manager_can_run_is_refused_for_a_pair(drivers):
    lone = Case({"root.auto-create-child-queue.enabled": "true"})
    assert YARN.resolve(lone.spec()).verdict().accepts
    assert failovers.every_way(drivers, Case(TWO), lone) == {"pairs with a side that HA cannot run": 1}


def without(words):
    def alter(plan):
        return replace(plan, steps=[replace(step, text=step.text.replace(words, "")) for step in plan.steps])

    return alter


@pytest.mark.parametrize(
    ("name", "store", "left_out", "complaint"),
    [
        (REMOVAL, "file", "restart each standby", "did not become active.*root.b cannot be deleted"),
        (SHRINKING, "fs", "restart each standby", "did not become active.*Trying to reinitialize root.a the maximum"),
        (SHARES, "file", failovers.EVERYWHERE, r"capacity of root.a is 50.0, and 30\.0"),
        # A start takes from the file what the store lacks.
        ("STOPPED is deleted", "fs", "the file in place", "state of root.a is STOPPED"),
    ],
)
def test_each_instruction_is_needed(drivers, name, store, left_out, complaint):
    cases = EXAMPLES[name].cases()
    is_restless = name == "STOPPED is deleted"
    failovers.roll_out(drivers, cases, store, with_failovers=is_restless)
    with pytest.raises(Broken, match=complaint):
        failovers.roll_out(drivers, cases, store, with_failovers=is_restless, alter=without(left_out))
