"""Which steps a plan has, and when it needs a restart or is impossible."""

import re

import pytest

from queueconf.core.results.rollout import RolloutPlan, StepKind
from queueconf.core.spec.model import LiveQueue
from queueconf.schedulers.yarn.checked_tree import CheckedYarnTree
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.rollout.planner import plan
from tests.oracle.yarn.case import MAIN, Case, xml
from tests.oracle.yarn.operating import files_of
from tests.schedulers.yarn.rollout.examples import EXAMPLES, TWO, children

ONE = children("root", a=100)


def kinds(found):
    return " ".join(step.kind for step in found.steps)


def planned(old, new, *, live=None):
    return plan(Case(old).spec(), Case(new).spec().model_copy(update={"live": live}))


def steps_of(name):
    return EXAMPLES[name].plans()[0].steps


@pytest.mark.parametrize("name", EXAMPLES)
def test_the_steps_there_and_back(name):
    example = EXAMPLES[name]
    assert [kinds(each) for each in example.plans()] == [example.there, example.back]


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_step_is_a_whole_file_that_starts_and_the_last_is_the_target(name):
    example = EXAMPLES[name]
    for found, target in zip(example.plans(), reversed(example.cases()), strict=True):
        files = [files_of(step.spec) for step in found.steps if step.kind is not StepKind.DRAIN]
        assert files[-1][MAIN] == target.files()[MAIN]
        for each in files:
            again = Case(each[MAIN], each["yarn-site.xml"], example.nodes, version=example.version).spec()
            assert CheckedYarnTree(again).errors() == []
        assert bool(found.restart) == (found.steps[-1].kind is StepKind.RESTART)


def test_the_same_keys_need_no_step():
    assert planned(TWO, dict(reversed(TWO.items()))) == RolloutPlan()


def test_a_target_that_would_not_start_has_no_plan():
    found = planned(TWO, children("root", a=50, b=40))
    assert not found.steps
    assert "add up to 90%" in found.impossible


def test_an_old_file_that_would_not_start_cannot_be_what_runs():
    found = planned(children("root", a=50, b=40), TWO)
    assert kinds(found) == "restart"
    assert "would not have started" in found.restart


def test_a_target_that_no_refresh_takes_is_named_as_the_cause():
    found, _ = EXAMPLES["amounts that only a start lets through"].plans()
    assert "to itself" in found.restart
    assert "root.a are guaranteed" in found.restart


def test_another_version_is_a_restart():
    found = plan(Case(TWO, version="3.3").spec(), Case(TWO).spec())
    assert kinds(found) == "restart"
    assert re.findall(r"3\.\d", found.restart) == ["3.3", "3.4"]


def test_stopping_touches_only_what_goes_and_keeps_the_comments():
    old = xml(TWO).replace(b"<configuration>", b"<configuration><!-- ours -->")
    stop, drain, _ = planned(old, ONE).steps
    assert stop.queues == drain.queues == ("root.b",)
    assert b"<!-- ours -->" in files_of(stop.spec)[MAIN]
    assert YarnTree(stop.spec).config.own == YarnTree(Case(TWO | {"root.b.state": "STOPPED"}).spec()).config.own


@pytest.mark.parametrize(
    ("by_file", "reported", "expected"),
    [
        ("STOPPED", None, "drain apply"),
        ("STOPPED", LiveQueue(path="root.b", state="STOPPED"), "apply"),
        ("STOPPED", LiveQueue(path="root.b", state="DRAINING", applications=2), "drain apply"),
        ("STOPPED", LiveQueue(path="root.b", state="RUNNING", applications=2), "stop drain apply"),
        ("RUNNING", LiveQueue(path="root.b", state="STOPPED"), "stop drain apply"),
    ],
)
def test_a_queue_counts_as_stopped_only_if_the_file_and_the_reply_agree(by_file, reported, expected):
    assert kinds(planned(TWO | {"root.b.state": by_file}, ONE, live=reported and (reported,))) == expected


def test_a_queue_that_an_earlier_refresh_left_stopped_is_started():
    found = planned(TWO, children("root", a=30, b=70), live=(LiveQueue(path="root.b", state="STOPPED"),))
    assert (kinds(found), found.steps[0].queues) == ("start apply", ("root.b",))


def test_a_stopped_leaf_holds_the_share_and_the_rules_of_a_queue_that_is_made_anew():
    tree = YarnTree(steps_of("a smaller allocation where a rule points")[2].spec)
    shares = {queue.path: (queue.share("").configured, queue.stopped) for queue in tree.root.children}
    assert shares == {"root.a-rollout": ("50%", True), "root.b": ("50%", False)}
    assert tree.get("queue-mappings") == "u:u2:root.a-rollout"


def test_a_stand_in_takes_no_name_that_is_in_use():
    old = children("root", **{"a": 50, "a-rollout": 50})
    without = planned(old, old | {"root.a.maximum-allocation-mb": 2048}).steps[2]
    assert YarnTree(without.spec).root.child_names == ["a-rollout-2", "a-rollout"]


def test_a_site_key_is_named_at_the_step_that_first_needs_it():
    texts = [step.text for step in steps_of("a smaller allocation in the site")]
    assert ["set yarn.scheduler.maximum-allocation-mb to “4096”" in text for text in texts] == [0, 0, 1, 0]


@pytest.mark.parametrize(("store", "command"), [("file", "yarn rmadmin -refreshQueues"), ("zk", "curl -X PUT")])
def test_the_command_suits_where_the_queues_are_kept(store, command):
    site = {"yarn.scheduler.configuration.store.class": store}
    (step,) = plan(Case(ONE, site).spec(), Case(TWO, site).spec()).steps
    assert command in step.text


def test_two_queues_at_one_path_are_warned_of():
    found = planned(TWO, ONE, live=(LiveQueue(path="root.a", dynamic=True),))
    assert any("a dynamic root.a beside another queue" in note for note in found.notes)


def test_a_wildcard_template_counts_as_modelled():
    found = planned(TWO, TWO | {"*.*.auto-queue-creation-v2.template.user-limit-factor": 2})
    assert found.verdict.accepts_unconditionally


def test_a_key_that_is_not_modelled_is_named():
    assert (
        "applies yarn.scheduler.capacity.mystery is not modelled"
        in planned(TWO, TWO | {"mystery": "1"}).verdict.doubts[0]
    )
