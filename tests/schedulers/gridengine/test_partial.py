"""Files that hold only part of a cell."""

import pytest

from queueconf.core.edits import AddQueue, RemoveQueue, SetValue, apply_edits
from queueconf.core.results.verdicts import Verdict, VerdictAnswer
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.gridengine import keys
from queueconf.schedulers.importing import import_spec
from tests.schedulers.gridengine.samples import ENGINE, findings_in, groups, pasted, queue, spec_of


def part(*texts):
    return import_spec(pasted(*texts))


@pytest.mark.parametrize(
    ("text", "missing", "command"),
    [
        (queue(hostlist="@all.hosts", slots="1,[n1=4]"), "host group @all.hosts", "-shgrp @all.hosts"),
        (queue(hostlist="n1", slots="1,[@gpu=4]"), "host group @gpu", "-shgrp @gpu"),
        (queue(hostlist="n1", subordinate_list="low=2"), "queue low", "-sq low"),
        (queue() + queue("other"), "host group @site", "-shgrp @site"),
        (queue(slots="1,[n9=2]") + groups({"@site": "n1 @rack"}), "host group @rack", "-shgrp @rack"),
        (queue("low") + queue(subordinate_list="low idle") + groups(), "queue idle", "-sq idle"),
        (groups({"@site": "@rack", "@big": "n1"}), "host group @rack", "-shgrp @rack"),
    ],
)
def test_a_group_or_a_queue_that_was_not_supplied_is_a_condition(text, missing, command):
    tree = ENGINE.resolve(part(text))
    [finding] = findings_in(tree)
    assert (finding.code, finding.condition) == ("not-supplied", f"the cell has the {missing}")
    assert f"Add what qconf {command} prints" in finding.message
    assert (tree.verdict().answer, tree.verdict().conditions[0]) == (VerdictAnswer.ACCEPTS, finding.condition)


@pytest.mark.parametrize(
    ("attribute", "text", "setting", "condition"),
    [
        ("hostlist", "x", "hosts", "qmaster can resolve x"),
        ("pe_list", "make x", "parallel_environments", "the cell has the parallel environment x"),
        ("xuser_lists", "x", "user_sets", "the cell has the user set x"),
        ("projects", "x", "projects", "the cell has the project x"),
        ("ckpt_list", "x", "checkpoints", "the cell has the checkpointing environment x"),
        ("calendar", "x", "calendars", "the cell has the calendar x"),
        ("complex_values", "x=1", "complexes", "the cell has the complex attribute x"),
    ],
)
def test_any_other_object_is_a_condition_until_its_kind_is_declared(attribute, text, setting, condition):
    spec = part(queue(**{"hostlist": "NONE", attribute: text}))
    assert ENGINE.resolve(spec).verdict() == Verdict(VerdictAnswer.ACCEPTS, (condition,))
    [finding] = [each for each in ENGINE.resolve(spec).findings() if each.condition]
    assert ENGINE.resolve(apply_edits(spec, finding.fix.edits)).verdict().accepts_unconditionally
    for declared, answer in (("x", VerdictAnswer.ACCEPTS), ("NONE", VerdictAnswer.REFUSES)):
        assert ENGINE.resolve(
            SetValue(at=keys.setting_address(setting), value=declared).apply(spec)
        ).verdict() == Verdict(answer)


@pytest.mark.parametrize("values", [{"hostlist": "@x"}, {"slots": "1,[@x=2]"}, {"subordinate_list": "x"}])
def test_a_whole_cell_has_an_error_for_it_until_it_is_said_to_be_partial(values):
    spec = part(groups(), queue("other"), queue(**values))
    [error] = ENGINE.resolve(spec).errors()
    assert "add what qconf" in error.message
    assert ENGINE.resolve(apply_edits(spec, error.fix.edits)).verdict().answer is VerdictAnswer.ACCEPTS


def test_the_example_is_accepted_on_no_condition():
    assert ENGINE.resolve(ENGINE.example()).verdict().accepts_unconditionally


def test_a_lone_queue_can_be_said_to_be_the_whole_cell():
    spec = part(queue())
    assert ENGINE.resolve(SetValue(at=keys.setting_address("cell"), value="whole").apply(spec)).errors()
    with pytest.raises(InputError, match="either whole or partial"):
        ENGINE.prepare(spec, SetValue(at=keys.setting_address("cell"), value="all"))


def test_adding_to_a_part_does_not_make_it_whole():
    spec = apply_edits(part(queue(subordinate_list="low")), [AddQueue(queue="@new"), AddQueue(queue="new.q")])
    assert not ENGINE.resolve(spec).errors()


def test_a_name_that_no_object_can_have_is_never_assumed():
    assert [each.code for each in ENGINE.resolve(part(queue(hostlist="@a%b"))).errors()] == ["unknown-group"]


def test_no_figure_is_sure_that_rests_on_the_hosts_of_a_missing_group():
    tree = ENGINE.resolve(part(queue(hostlist="n1 n2 @site", slots="2,[@gpu=4],[n2=8]")))
    total = tree.find("q").value("total-slots")
    assert (total.text, bool(total.assumed)) == ("at least 10", True)
    assert tree.find("q").summary == "2 hosts and those of @site"
    sure = {
        (host, name): not tree.find(f"q@{host}").value(name).assumed
        for host in ("n1", "n2")
        for name in ("slots", "h_rt")
    }
    assert [key for key, is_sure in sure.items() if not is_sure] == [("n1", "slots")]
    assert ENGINE.resolve(part(queue())).find("q").value("hosts").text == "not known"
    assert not ENGINE.resolve(spec_of(queue())).find("q").value("total-slots").assumed


def test_a_rollout_drains_the_hosts_that_it_cannot_see_and_enables_those_that_stay():
    old = part(queue(hostlist="n1 @site"), queue("other"))
    new = apply_edits(old, [SetValue(at=keys.queue_address("q", "hostlist"), value="@big"), RemoveQueue(queue="other")])
    steps = ENGINE.plan(old, new).steps
    assert [step.kind for step in steps] == ["stop", "drain", "apply", "start", "apply"]
    assert steps[0].queues == ("q@n1", "q@@site", "other")
    assert steps[3].queues == ("q@n1", "q@@site")
