"""Plans on the real ResourceManager: the examples, a slice of the generated pairs or all, and a broken planner."""

import os
import re
from collections import Counter

import pytest

from queueconf.core.results.rollout import StepKind
from queueconf.schedulers.yarn.rollout import payloads, refresh_steps, removals, restart, search
from queueconf.schedulers.yarn.rollout.dry_run import DryRun
from tests.oracle.yarn import rollouts
from tests.oracle.yarn.case import Case
from tests.oracle.yarn.generate.words import V1
from tests.oracle.yarn.operating import Broken
from tests.oracle.yarn.resourcemanager import PROGRAMS, ResourceManager
from tests.oracle.yarn.shortcuts import ELSEWHERE, REFUSED, ROUTES
from tests.schedulers.yarn.rollout.examples import EXAMPLES, ON_GPU, children

pytestmark = pytest.mark.needs(*PROGRAMS)

FULL = os.environ.get("QUEUECONF_ORACLES") == "full"
FIRST_SEEDS, BATCH = (range(0, 500, 125), 125) if FULL else ([0], 6)
# What each full batch must meet, on the way there and again on the way back.
EACH_WAY = {
    *(f"{kind} step" for kind in StepKind),
    "removal",
    "removal of a queue with a label's share",
    "rename or move",
    "leaf to parent",
    "parent to leaf",
    "RUNNING to STOPPED",
    "STOPPED to RUNNING",
    "a queue that would stay stopped",
    "a queue that cannot be stopped",
    "a new kind",
    "dynamic queues removed",
    "site keys",
    "no saved reply",
}
GOALS = {
    "there: removal of root.a.b beside root.a_b",
    "there: smaller allocation",
    "several steps: removing all and adding it works",
    *(f"restart: {name} {outcome}" for name in ROUTES for outcome in (REFUSED, ELSEWHERE)),
}
# What is too rare for every batch to have, and the example that must show it in Hadoop's own values or in its plan.
RARE = {
    "a parent becomes a v1 parent": ["there: parent to managed-parent", "back: managed-parent to parent"],
    "a busy v1 parent becomes a leaf": ["there: managed-parent to leaf", "back: leaf to managed-parent"],
    "a busy v2 parent becomes a leaf": ["there: a v2 parent becomes a leaf"],
    "percentages beside a dynamic queue": ["there: dynamic queues in the way"],
    "weights become percentages": ["there: weight to percentage", "there: old weights", "back: percentage to weight"],
    "percentages become amounts": ["there: percentage to amounts", "back: amounts to percentage"],
    "a weight becomes 0": ["there: a weight of 0"],
    "a label's only queue goes": ["there: other labels", "back: other labels"],
    "a larger allocation": ["back: smaller allocation"],
    "allow-zero-capacity-sum is set": ["there: a key that is read once"],
    "amounts that only a start lets through": ["there: no route"],
}
assert RARE.keys() <= EXAMPLES.keys()


@pytest.fixture(scope="module")
def driver():
    """One JVM at a time."""
    running = {}

    def of(version="3.4"):
        if version not in running:
            while running:
                running.popitem()[1].close()
            running[version] = ResourceManager(version, main="Operator")
        return running[version]

    yield of
    for each in running.values():
        each.close()


def follow(driver, name, *, thorough=FULL):
    example = EXAMPLES[name]
    return rollouts.there_and_back(driver(example.version), *example.cases(), with_reply=False, thorough=thorough)


@pytest.mark.parametrize("name", sorted(EXAMPLES, key=lambda name: EXAMPLES[name].version))
def test_an_example_ends_as_a_start_does(driver, name):
    counts, example = follow(driver, name), EXAMPLES[name]
    assert not [goal for goal in RARE.get(name, ()) if not counts[goal]]
    for way in rollouts.WAYS:
        expected = Counter(f"{way}: {kind} step" for kind in getattr(example, way).split())
        assert {name: counts[name] for name in counts if re.fullmatch(f"{way}: .* step", name)} == expected


def test_shares_that_round_otherwise_in_another_order_are_warned_of(driver):
    """The weights on gpu round up to 1 MB more than there is, which the last sibling to be served goes without."""
    kept = {"legacy-queue-mode.enabled": "false", "root.a.state": "STOPPED"}
    kept |= {f"root.{name}.{ON_GPU}": share for name, share in {"u1": "75.5", "default": "7w", "a": "1000w"}.items()}
    old = kept | children("root", u1="3w", etl="7w", default="7w", a="3w") | {f"root.etl.{ON_GPU}": "3w"}
    new = kept | children("root", u1="2w", default="0w", a="1w") | {f"root.u1.{V1}enabled": "true"}
    nodes = {"": {"memory-mb": 1048576, "vcores": 2560}, "gpu": {"memory-mb": 102400, "vcores": 10}}
    counts = rollouts.there_and_back(driver(), Case(old, nodes=nodes), Case(new, nodes=nodes), thorough=False)
    assert counts["values that a note warns of"]


@pytest.mark.parametrize("first", FIRST_SEEDS)
def test_no_disagreement(driver, first):
    report = rollouts.run(driver(), "3.4", range(first, first + BATCH))
    print(f"{report}")
    assert not report.disagreements, str(report)
    goals = {"applications drained", "applications kept"}
    if FULL:
        goals |= GOALS | {f"{way}: {goal}" for way in rollouts.WAYS for goal in EACH_WAY}
    assert not [goal for goal in sorted(goals) if not report.counts[goal]]


def _by_remove_queue(changes, paths, real=payloads.body):
    """As Hadoop's documentation removes a queue. It takes the name off the parent's list itself."""
    if changes.get(key := "yarn.scheduler.capacity.root.a.queues") != "c":
        return real(changes, paths)
    rest = real({other: text for other, text in changes.items() if other != key}, paths)
    return rest.replace(b"<sched-conf>", b"<sched-conf><remove-queue>root.a.b</remove-queue>")


def _no_wait(rehearsal, paths, *_):
    for path in paths:
        rehearsal.tree.find(path).drain()


def _keeping_keys(changes, paths, real=payloads.body):
    return real({key: text for key, text in changes.items() if text is not None}, paths)


def _nothing(*_):
    return []


# What is replaced and by what, the example that must then fail, and how.
SABOTAGE = {
    "no wait for the drain": (DryRun, "drain", _no_wait, "a removal", "refresh was refused"),
    # Its regex takes root.a_b's capacity too, which leaves root's children with half.
    "remove-queue": (payloads, "body", _by_remove_queue, "root.a.b goes and root.a_b stays", "sum of 0.5 .* root "),
    "payloads unset nothing": (payloads, "body", _keeping_keys, "a removal", "the store differs"),
    "old weights are forgotten": (
        search,
        "_labels_with_stale_weight",
        _nothing,
        "weights become percentages",
        "after a start",
    ),
    "one refresh for 0w": (refresh_steps, "_paths_with_zeroed_weight", _nothing, "a weight becomes 0", "after a start"),
    "no restart": (restart, "restart_reasons", _nothing, "another calculator", "after a start"),
    "a needless restart": (restart, "restart_reasons", lambda *_: ["No reason."], "a removal", "first works"),
    "a needless drain": (removals, "is_gone_or_changes_kind", lambda *_: True, "other shares", "one refresh works"),
}


@pytest.mark.parametrize("fault", SABOTAGE)
def test_a_broken_planner_is_caught(driver, monkeypatch, fault):
    *replacement, name, complaint = SABOTAGE[fault]
    monkeypatch.setattr(*replacement)
    with pytest.raises(Broken, match=complaint):
        follow(driver, name, thorough=True)
