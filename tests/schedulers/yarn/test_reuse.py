"""After any sequence of edits, what is taken over from earlier trees equals what is worked out from nothing."""

import os
from contextlib import contextmanager
from itertools import pairwise
from unittest import mock

import pytest

from queueconf.core.changes.diff import all_values
from queueconf.core.changes.impact import compute_impact
from queueconf.core.edits import SetValue
from queueconf.core.simulation.scenarios import run_scenarios
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Address, Scenario, Section
from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from queueconf.schedulers.yarn.resolve import reach
from queueconf.schedulers.yarn.resolve.config import Config
from queueconf.schedulers.yarn.resolve.layout import PARTS_OF_KEYS
from queueconf.schedulers.yarn.resolve.properties import KEY_FAMILIES
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from tests.oracle.yarn.case import Case
from tests.schedulers.yarn.edit_sequences import sequence

FULL = os.environ.get("QUEUECONF_ORACLES") == "full"
SEEDS = range(120 if FULL else 2)
STEPS = 5


@contextmanager
def from_nothing():
    """Even within one plan or comparison, no tree shares anything with another, and every queue is visited."""
    with (
        mock.patch.object(Config, "of", lambda spec, similar=(): Config(spec)),
        mock.patch.object(Config, "reach_from", return_value=reach.EVERYTHING),
    ):
        yield


def answers(scheduler, base, spec):
    """Returns the spec's tree, and all that pages show about it and about the change from `base`."""
    tree = scheduler.resolve(spec)
    scheduler = scheduler.reusing(tree)
    found = {"findings": tree.findings(), "verdict": tree.verdict()}
    found["values"] = {queue.path: all_values(queue) for queue in tree.walk()}
    found["scenarios"] = [] if tree.errors() else run_scenarios(scheduler, spec)
    found["refresh"] = scheduler.refresh(base, spec).findings_without_advice()
    found["effects"] = compute_impact(scheduler, base, spec)
    found["plans"] = scheduler.plan(base, spec), scheduler.plan(spec, base)
    return tree, found


def differences(seed):
    base, *edited = sequence(seed, STEPS)
    trees = [answers(YARN, base, base)[0]]
    for step, spec in enumerate(edited):
        tree, found = answers(YARN.reusing(trees[0], *trees[-2:]), base, spec)
        trees.append(tree)
        with from_nothing():
            _, expected = answers(YARN, base, spec)
        for name in found:
            # NaN is not equal to itself, but is written the same.
            if found[name] != expected[name] and repr(found[name]) != repr(expected[name]):
                yield step, name, found[name], expected[name]


@pytest.mark.parametrize("seed", SEEDS)
def test_reused_answers_equal_those_from_nothing(seed):
    for step, name, found, expected in differences(seed):
        assert found == expected, f"{name} after edit {step + 1}"


def test_a_refresh_that_changes_nothing_has_findings_only_where_it_looks():
    with_findings = 0
    for seed in range(1000 if FULL else 25):
        (spec,) = sequence(seed, 0)
        spec = spec.model_copy(update={"live": None}) if seed % 3 else spec
        found = YARN.refresh(spec, spec).findings_without_advice()
        with from_nothing():
            assert found == YARN.refresh(spec, spec).findings_without_advice(), seed
        with_findings += any(finding.queue for finding in found)
    assert with_findings >= 3


def test_the_sequences_mostly_leave_something_to_reuse():
    partial = [
        not Config(new).reach_from(Config(old)).is_everything
        for specs in (sequence(seed, STEPS) for seed in range(3))
        for old, new in pairwise(specs)
    ]
    assert sum(partial) > len(partial) / 3


V2 = "auto-queue-creation-v2."
TWO = {"root.queues": "a,b", "root.a.capacity": "1w", "root.b.capacity": "1w"}
UNUSED_TEMPLATE = {f"root.a.{V2}template.priority": "1", f"root.a.{V2}template.state": "RUNNING"}
NAMED_LIKE_A_WILDCARD = TWO | {"root.queues": "a,b,*", "root.*.capacity": "1w", f"root.a.{V2}enabled": "true"}
NAMED_LIKE_A_KEY = TWO | {"root.a.queues": "x,user-settings", "root.a.x.capacity": "100"}
BELOW_B = {"root.b.queues": "x", "root.b.x.capacity": "100"}
IN_PERCENT = BELOW_B | {"root.queues": "a,b", "root.a.capacity": "90", "root.b.capacity": "10"}
ODD_EDITS = {
    "a weight that moves a sibling's child": (TWO | BELOW_B, TWO | BELOW_B | {"root.a.capacity": "99w"}),
    "a sum that hides the warnings of a sibling's child": (IN_PERCENT, IN_PERCENT | {"root.a.capacity": "80"}),
    "keys in another order": (TWO | UNUSED_TEMPLATE, TWO | dict(reversed(UNUSED_TEMPLATE.items()))),
    "a queue named *": (
        NAMED_LIKE_A_WILDCARD,
        NAMED_LIKE_A_WILDCARD | {f"root.*.{V2}template.maximum-applications": 0},
    ),
    "a queue named like a key": (NAMED_LIKE_A_KEY, NAMED_LIKE_A_KEY | {"root.a.user-settings.u.weight": "-1"}),
}


@pytest.mark.parametrize(("before", "after"), ODD_EDITS.values(), ids=ODD_EDITS)
def test_an_odd_edit_changes_the_findings_as_it_does_from_nothing(before, after):
    base, spec = Case(before).spec(), Case(after).spec()
    checked, earlier = answers(YARN, base, base)
    _, found = answers(YARN.reusing(checked), base, spec)
    with from_nothing():
        assert found == answers(YARN, base, spec)[1]
    assert [each.message for each in found["findings"]] != [each.message for each in earlier["findings"]]


def test_a_queue_named_like_the_start_of_any_property_counts_as_confusing():
    assert KEY_FAMILIES <= PARTS_OF_KEYS


def organisation(teams):
    conf = {"root.queues": "a,b,c", "root.a.capacity": 50, "root.b.capacity": 30, "root.c.capacity": 20}
    for parent, count in (("root.a", 3), ("root.b", 3), ("root.c", teams)):
        conf[f"{parent}.queues"] = ",".join(f"t{number}" for number in range(count))
        conf |= {f"{parent}.t{number}.capacity": "1w" for number in range(count)}
    scenario = Scenario(name="in c", submit=Submission(user="u", queue="root.c.t0"))
    return Case(conf).spec().model_copy(update={"scenarios": (scenario,)})


@pytest.mark.parametrize(
    "capacities", [{"root.a.t0": "2w"}, {"root.a": "40", "root.b": "40"}], ids=["a leaf", "two top-level queues"]
)
def test_an_edit_builds_no_more_queues_where_the_rest_of_the_tree_is_larger(capacities):
    def queues_built(teams):
        base = spec = organisation(teams)
        for path, text in capacities.items():
            spec = SetValue(at=Address(section=Section.QUEUE, queue=path, name="capacity"), value=text).apply(spec)
        checked, _ = answers(YARN, base, base)
        with mock.patch.object(YarnQueue, "__init__", autospec=True, side_effect=YarnQueue.__init__) as building:
            tree = YARN.reusing(checked).resolve(spec)
            scheduler = YARN.reusing(checked, tree)
            assert tree.findings()
            assert run_scenarios(scheduler, spec)[0].holds
            assert scheduler.refresh(base, spec).verdict().accepts
            assert compute_impact(scheduler, base, spec).rows
            assert scheduler.plan(base, spec).steps
        return building.call_count

    assert queues_built(40) == queues_built(4)
