"""Drift by values, on generated configurations: none is invented, and what is compared is seen and can be adopted."""

from contextlib import closing
from dataclasses import replace

import pytest

from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from queueconf.schedulers.yarn.remote import drift, replies
from tests.oracle.live.served import FULL, VERSIONS, Driver, needs_java
from tests.oracle.live.support import CONNECTOR
from tests.oracle.yarn.case import Case
from tests.oracle.yarn.generate import generate

pytestmark = needs_java
COUNT = 600 if FULL else 25
# A float of twelve digits; a dynamic parent that is made static; two queues of one path.
ONCE_WRONG = {"3.3": [75, 520], "3.4": [430, 518], "3.5": [158, 570]}
V2 = "auto-queue-creation-v2."
BASE = {
    "root.queues": "a,b",
    "root.a.capacity": "40",
    "root.b.capacity": "60",
    "root.b.queues": "x,y",
    "root.b.x.capacity": "50",
    "root.b.y.capacity": "50",
}
SITE = {
    "yarn.resourcemanager.scheduler.monitor.enable": "true",
    "yarn.resourcemanager.monitor.capacity.preemption.intra-queue-preemption.enabled": "true",
    "yarn.cluster.max-application-priority": "9",
}
EDITS = [
    {"root.a.capacity": "40.01", "root.b.capacity": "59.99"},
    {"root.b.x.capacity": "3w", "root.b.y.capacity": "1w"},
    {"root.b.maximum-capacity": "70"},
    {"root.b.state": "STOPPED"},
    {"root.a.accessible-node-labels": "gpu", "root.a.default-node-label-expression": "gpu"},
    {"root.a.acl_submit_applications": "u1,u2 g1", "root.b.acl_administer_queue": " g1"},
    {"root.b.maximum-allocation": "memory-mb=2048,vcores=1"},
    {"root.b.max-parallel-apps": "7"},
    {"root.b.priority": "2"},
    {"root.a.ordering-policy": "fair", "root.b.ordering-policy": "priority-utilization"},
    {"root.a.minimum-user-limit-percent": "25", "root.a.user-limit-factor": "1.5"},
    {"root.a.maximum-am-resource-percent": "0.35", "root.a.maximum-applications": "12"},
    {"root.a.maximum-application-lifetime": "100", "root.b.x.default-application-lifetime": "50"},
    {"root.a.default-application-priority": "3"},
    {"root.a.disable_preemption": "true", "root.b.x.intra-queue-preemption.disable_preemption": "true"},
    {f"root.a.{V2}enabled": "true", f"root.a.{V2}leaf-template.maximum-applications": "5"},
    {"root.a.auto-create-child-queue.enabled": "true"},
    {"root.a.queues": "new", "root.a.new.capacity": "100", "root.a.new.user-limit-factor": "2"},
    {"root.b.queues": "x", "root.b.x.capacity": "100", "root.b.y.capacity": None},
    {"root.b.queues": None, "root.b.x.capacity": None, "root.b.y.capacity": None},
]


@pytest.fixture(scope="module", params=VERSIONS)
def driver(request):
    with closing(Driver(request.param, "SchedulerReply")) as running:
        yield running


def reading_of(case, driver):
    (answer,) = case.ask(driver)
    if "refusal" in answer:
        return None
    info = f"<clusterInfo><resourceManagerVersion>{case.version}.0</resourceManagerVersion></clusterInfo>".encode()
    return replies.parse_reading(
        "", info=info, scheduler=answer["scheduler"].encode(), conf=None, nodes=answer["nodes"].encode()
    )


def test_a_cluster_that_runs_the_revision_shows_no_drift(driver):
    """What a refresh leaves over from the file before is drift, so that is compared with the model of the refresh."""
    invented, loaded = {}, 0
    for seed in sorted({*range(COUNT), *ONCE_WRONG[driver.version]}):
        case = generate(seed, driver.version)
        if reading := reading_of(case, driver):
            loaded += 1
            if case.steps and "conf" in case.steps[-1]:
                before = reading_of(replace(case, steps=case.steps[:-1]), driver)
                tree = YARN.refresh(
                    before.with_cluster_state(case.spec()), before.with_cluster_state(case.spec(case.steps[-1]))
                )
                differences = list(drift.compare_values(tree, reading))
            else:
                differences = CONNECTOR.drift(case.spec(), reading).differences
            invented |= {seed: differences[:2]} if differences else {}
    print(f"{driver.version}: {loaded} of {COUNT} loaded")
    assert invented == {}
    assert loaded * 3 >= COUNT


@pytest.mark.parametrize("edit", EDITS, ids=lambda edit: next(iter(edit)))
def test_an_edit_is_seen_and_adopted_as_its_keys(driver, edit):
    is_newer = any("auto-" in key or "parallel" in key or (text or "").endswith("w") for key, text in edit.items())
    if driver.version == "3.3" and is_newer:
        pytest.skip("3.3 lacks or hides it")
    keys = {key: text for key, text in (BASE | edit).items() if text is not None}
    base, edited = (Case(each, SITE, version=driver.version) for each in (BASE, keys))
    reading = reading_of(edited, driver)
    assert CONNECTOR.drift(base.spec(), reading).differences
    adopted, notes = CONNECTOR.adopt_reading(base.spec(), reading)
    assert (adopted.queues, notes[1:]) == (edited.spec().queues, [])


def test_a_hidden_maximum_is_seen_by_its_amount(driver):
    if driver.version == "3.3":
        pytest.skip("has only legacy mode")
    keys = BASE | {"legacy-queue-mode.enabled": "false"}
    base, edited = (Case(keys | more, version=driver.version) for more in ({}, {"root.a.maximum-capacity": "50"}))
    reading = reading_of(edited, driver)
    differences = CONNECTOR.drift(base.spec(), reading).differences
    assert differences == (("root.a", "maximum-resources", "102400 MiB", "51200 MiB"),)
    assert "No key was found" in CONNECTOR.adopt_reading(base.spec(), reading).notes[-1]
