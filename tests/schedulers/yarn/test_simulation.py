"""What a trace says and links to, and a start from a saved reply. Outcomes are compared under tests/oracle."""

import pytest

from queueconf.core.results.traces import JobStatus, StepResult
from queueconf.core.spec.events import MAX_WAIT, Submission
from queueconf.core.spec.model import LiveQueue, Section
from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.simulate.caveats import V1_POLICY
from tests.oracle.yarn.case import PREFIX, Case
from tests.oracle.yarn.generate.words import EXPIRING, V1, V2

MONITOR = "yarn.resourcemanager.scheduler.monitor.enable"
CONF = {"root.queues": "a", "root.a.capacity": "1w", f"root.{V2}enabled": "true"}
NODES = {"": {"memory-mb": 102400, "vcores": 100}, "gpu": {"memory-mb": 4096, "vcores": 8}, "ssd": {}}


def started(conf=(), site=EXPIRING, nodes=NODES, **changes):
    return YARN.simulate(Case(CONF | dict(conf), site, nodes).spec().model_copy(update=changes))


def submit(simulation, queue="a", user="u1", **fields):
    return simulation.submit(Submission(user=user, queue=queue, **fields))


def step_about(result, words):
    [step] = [each for each in result.trace if words in each.text]
    return step


def key_of(step):
    return YARN.key(step.address).removeprefix(PREFIX)


@pytest.mark.parametrize(
    ("conf", "job", "words", "key"),
    [
        ({}, {"container": "memory-mb=9216"}, "the cluster allows 8 GiB", "yarn.scheduler.maximum-allocation-mb"),
        (
            {"root.maximum-allocation-vcores": 2},
            {"container": "vcores=3"},
            "2 vcores",
            "root.maximum-allocation-vcores",
        ),
        ({"root.maximum-allocation": "memory-mb=4096"}, {}, "root.a allows 0 vcores", "root.maximum-allocation"),
        ({"root.a.accessible-node-labels": "ssd"}, {"label": "gpu"}, "no access", "root.a.accessible-node-labels"),
        ({"root.default-node-label-expression": "x"}, {}, "no such label", "root.default-node-label-expression"),
    ],
)
def test_a_refused_container_links_to_the_setting(conf, job, words, key):
    last = submit(started(conf), **job).trace[-1]
    assert (last.result, key_of(last)) == (StepResult.REJECTED, key)
    assert words in last.detail


def test_a_node_given_without_cores_limits_only_memory():
    simulation = started(nodes={"": {"memory-mb": 4096}})
    assert submit(simulation, container="memory-mb=4096,vcores=4").placed
    assert submit(simulation, container="memory-mb=4097").trace[-1].detail == "no node has more than 4 GiB"


@pytest.mark.parametrize(
    ("conf", "job", "words"),
    [
        ({}, {"label": "ssd"}, "none of the given nodes has the label ssd"),
        (
            {},
            {"label": "gpu", "container": "memory-mb=5000"},
            "no node of the label gpu has room for a container of 5 GiB",
        ),
        ({}, {"label": "gpu"}, "root has no capacity key for the label gpu"),
        ({"root.a.maximum-capacity": 2}, {"container": "memory-mb=4096"}, "needs 4 GiB"),
        ({f"root.{V2}template.accessible-node-labels": " "}, {"queue": "root.x", "label": "gpu"}, "no access"),
    ],
)
def test_an_accepted_container_that_cannot_be_served_never_starts(conf, job, words):
    outcome = submit(started(conf), **job)
    assert outcome.result.status is JobStatus.NEVER_STARTS
    assert words in outcome.cause.detail


def test_an_ordinary_container_gets_no_note():
    assert not [step for step in submit(started(), container="memory-mb=8192").trace if "container" in step.text]


def test_finishing_says_why_there_is_nothing_to_finish():
    simulation = started()
    submit(simulation)
    submit(simulation, "nowhere")
    assert simulation.finish(1).trace[0].result is StepResult.FINISHED
    reasons = [simulation.finish(number).trace[0].detail for number in (1, 2, 3)]
    assert reasons == ["it has finished already", "it was rejected", "it has not been made"]


@pytest.mark.parametrize(
    ("changes", "words", "key"),
    [
        ({"site": {}, "conf": {MONITOR: "true"}}, "is not on", MONITOR),
        ({"site": {MONITOR: "true"}}, "does not list", keys.MONITOR_POLICIES),
    ],
)
def test_a_wait_links_to_the_site_key_that_keeps_queues_from_expiring(changes, words, key):
    step = step_about(started(**changes).wait(1), "not removed")
    assert (step.address.section, step.address.name) == (Section.SITE, key)
    assert words in step.detail


def test_a_wait_says_what_it_assumes():
    without_site = YARN.simulate(Case(CONF).spec().model_copy(update={"site": None}))
    assert "assumed off" in step_about(without_site.wait(1), "not removed").detail
    assert "at second 0" in step_about(started().wait(1), "every 300 seconds").detail


@pytest.mark.parametrize("time", ["0", "-1", "soon"])
def test_a_wait_survives_an_expiration_time_that_yarn_does_not(time):
    assert "would not start" in step_about(started({f"{V2}queue-expiration-time": time}).wait(600), "removed").detail


def test_ten_years_of_sweeps_every_second_remove_children_first():
    simulation = started({f"{V2}queue-expiration-time": 1})
    submit(simulation, "root.g.a")
    submit(simulation, "root.busy")
    simulation.finish(1)
    passage = simulation.wait(MAX_WAIT)
    assert passage.removed == ("root.g.a", "root.g")
    assert "the name a now means root.a" in step_about(passage, "root.g.a expires").detail


def test_a_wait_says_what_is_not_modelled():
    conf = {f"root.a.{V1}enabled": "true", "queue-mappings": "u:%user:a.%user", "root.maximum-application-lifetime": 60}
    simulation = started(conf, EXPIRING | {keys.MONITOR_POLICIES: V1_POLICY})
    assert submit(simulation, "").placed == "root.a.u1"
    assert "not modelled" in step_about(simulation.wait(59), "v1 leaf").detail
    assert "submission 1" in step_about(simulation.wait(1), "killed 1 application").detail


def test_a_saved_reply_fills_limits():
    live = (LiveQueue(path="root.a", state="RUNNING", applications=3, held_back=1),)
    conf = {"root.a.maximum-applications": 5, "root.max-parallel-apps": 3}
    simulation = started(conf, live=live)
    outcomes = [submit(simulation) for _ in range(3)]
    assert [each.result.status for each in outcomes] == ["accepted", "waiting", "rejected"]
    assert step_about(simulation.finish(1), "submission 2 now runs")
    assert YARN.resolve(simulation.tree.spec).root.applications == 0


@pytest.mark.parametrize(
    ("conf", "words"),
    [
        ({"root.a.maximum-applications": 4, "root.a.user-limit-factor": 0.5}, "may be full for u1"),
        ({"user.max-parallel-apps": 2}, "may have to wait"),
    ],
)
def test_a_limit_for_each_user_is_noted_once_the_reply_could_fill_it(conf, words):
    few, enough = (submit(started(conf, live=(LiveQueue(path="root.a", applications=n),))) for n in (1, 2))
    assert not [step for step in few.trace if words in step.text]
    assert enough.placed
    assert "names no user" in step_about(enough, words).detail


@pytest.mark.parametrize(
    ("reported", "written", "placed"),
    [("DRAINING", None, None), ("STOPPED", "RUNNING", "root.a"), ("RUNNING", "STOPPED", None)],
)
def test_a_reported_state_holds_unless_a_key_changes_it(reported, written, placed):
    live = (LiveQueue(path="root.a", state=reported, applications=1),)
    assert submit(started({"root.a.state": written} if written else {}, live=live)).placed == placed


def test_only_the_empty_queues_of_a_saved_reply_expire():
    live = (LiveQueue(path="root.idle", dynamic=True), LiveQueue(path="root.busy", dynamic=True, applications=1))
    assert started(live=live).wait(MAX_WAIT).removed == ("root.idle",)
