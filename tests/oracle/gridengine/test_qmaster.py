"""A slice of the comparison with the real qmaster, or under `make oracles` all of it."""

import os
import re
from itertools import product

import pytest

from queueconf.core.bundle.rollout_files import step_files
from queueconf.core.edits import apply_edits
from queueconf.schedulers.gridengine.files import scripts
from queueconf.schedulers.gridengine.resolve.config import CellConfig
from queueconf.schedulers.gridengine.resolve.declared import DeclaredObjects
from tests.oracle.gridengine import differential
from tests.oracle.gridengine.differential import ENGINE, differences, spec_of
from tests.oracle.gridengine.generate import sound_setup
from tests.schedulers.gridengine import samples
from tests.schedulers.gridengine.samples import WARNING_CASES, groups, queue

FULL = os.environ.get("QUEUECONF_ORACLES") == "full"
SEEDS = range(200 if FULL else 10)


@pytest.fixture
def master(cell):
    cell.clear()
    return cell


def load(master, spec):
    reply = master.script(ENGINE.write(spec))
    assert reply.status == 0, reply.text


def roll_out(master, old, new):
    """Each script twice."""
    for step in ENGINE.plan(old, new).steps:
        files = step_files(ENGINE, step)
        for name in [name for name in files if name.endswith(".sh")] * 2:
            reply = master.script(files, name)
            assert reply.status == 0, reply.text
    state = master.state()
    assert {name.lower() for name in state.objects} == {name.lower() for name in new.queues}
    assert list(differences(ENGINE.resolve(new), state)) == []


def test_no_disagreement(master):
    report = differential.run(master, SEEDS)
    print(report)
    assert not report.disagreements, str(report)
    assert report.counts["accepted"] * 2 >= len(SEEDS)
    if FULL:
        assert report.unreached() == []


@pytest.mark.parametrize(
    ("place", "name", "wrong", "seed", "complaint"),
    [
        (
            CellConfig,
            "overriding_groups",
            lambda *given, real=CellConfig.overriding_groups: real(*given)[:1],
            2,
            "ambiguous",
        ),
        (CellConfig, "winning_entry", lambda *given, real=CellConfig.winning_entry: real(*given[:3]), 2, " slots is "),
        (DeclaredObjects, "is_missing", lambda *_: False, 36, "errors [], and qmaster says"),
        (scripts, "dependencies_first", lambda edges: list(edges)[::-1], 2, "the script's first run"),
    ],
)
def test_the_comparison_can_fail(master, monkeypatch, place, name, wrong, seed, complaint):
    monkeypatch.setattr(place, name, wrong)
    assert any(complaint in each for each in differential.run(master, [seed]).disagreements)


@pytest.mark.parametrize("seed", range(1000, 1040 if FULL else 1002))
def test_a_plan_leads_from_any_setup_to_another(master, seed):
    old, new = (spec_of(sound_setup(each).files()) for each in (seed, seed + 500))
    load(master, old)
    roll_out(master, old, new)


def test_queues_that_suspend_each_other_can_be_removed(master):
    loop = [queue(name, subordinate_list=f"NONE, \\\n [@big={other}]") for name, other in ("ab", "ba")]
    old, new = samples.spec_of(*loop), spec_of({"q": queue(hostlist="n1")})
    load(master, old)
    roll_out(master, old, new)


def test_a_lone_queue_loads_just_when_its_conditions_hold(master):
    lone = spec_of({"q": queue(hostlist="@fast", slots="1,[@big=4]", subordinate_list="low")})
    assert len(ENGINE.resolve(lone).verdict().conditions) == 3
    reply = master.script(ENGINE.write(lone))
    assert (reply.status, "Stopped: qmaster refused" in reply.text) == (1, True)
    load(master, samples.spec_of(queue("low")))
    load(master, lone)
    assert master.state().instances["q@n2"]["slots"] == "4"
    disable = ENGINE.plan(lone, spec_of({"q": queue(hostlist="n3")})).steps[0].commands[0]
    assert sorted(re.findall(r'"(\S+)" \(disabled', master.run("sh", "-c", disable).text)) == ["q@n1", "q@n2"]


def test_the_printed_commands_fail_where_they_do_nothing(master):
    old, new = samples.spec_of(queue("low")), samples.spec_of(queue())
    disable, _, _, removal = ENGINE.plan(old, new).steps
    assert master.run("sh", "-c", disable.commands[0]).status == 1
    load(master, samples.spec_of(queue("low"), queue("unknown.q", subordinate_list="low")))
    reply = master.script(step_files(ENGINE, removal), "remove.sh")
    assert (reply.status, "Deletion denied" in reply.text) == (1, True)


def test_an_ambiguous_instance_goes_with_its_host(master):
    old, new = (samples.spec_of(queue(hostlist=hosts, slots="1,[@fast=4],[@big=6]")) for hosts in ("n1 n2", "n1"))
    load(master, old)
    assert master.state().ambiguous == {"q@n2"}
    assert master.run("qconf", "-dattr", "queue", "hostlist", "n2", "q").is_stored
    assert "q@n2" in master.state().instances, "qmaster no longer keeps it, so the script need not sweep"
    load(master, new)
    assert master.state().instances.keys() == {"q@n1"}


def test_a_host_that_joins_gets_what_was_rehearsed(master):
    old = samples.spec_of(queue(slots="1,[@fast=4],[@big=6]"), queue("big.q", hostlist="@big"))
    load(master, old)
    before = master.state()
    rehearsal = ENGINE.what_if.try_out(old, {"host": "n1", "group": "@big"})
    assert master.run("qconf", "-aattr", "hostgroup", "hostlist", "n1", "@big").is_stored
    after = master.state()
    assert after.instances.keys() - before.instances.keys() == set(rehearsal.created) == {"big.q@n1"}
    assert {x for x in before.instances if before.instances[x] != after.instances[x]} == set(rehearsal.altered)
    assert list(differences(rehearsal.tree, after)) == []
    assert list(differences(ENGINE.resolve(apply_edits(old, rehearsal.edits)), after)) == []


def test_qmaster_takes_all_that_is_only_a_warning(master):
    texts = [text.replace(" q\n", f" q{number}\n") for number, (_, text, _) in enumerate(WARNING_CASES)]
    spec = samples.spec_of(*texts)
    load(master, spec)
    assert list(differences(ENGINE.resolve(spec), master.state())) == []


def test_when_ambiguous_complex_values_stop_jobs(master):
    cases = product(("NONE", "slots=3", "mf=1G,s=3"), ("1", "1,[n2=2]", "1,[n1=2]", "1,[@big=2]"))
    texts = [
        queue(f"q{number}", hostlist="n2", complex_values=f"{default},[@fast=s=1],[@big=mf=2G]", slots=slots)
        for number, (default, slots) in enumerate(cases)
    ]
    load(master, spec := samples.spec_of(*texts))
    state = master.state()
    assert list(differences(ENGINE.resolve(spec), state)) == []
    assert state.instances.keys() - state.ambiguous == {"q0@n2", "q2@n2", "q3@n2"}


def test_the_export_of_an_untidy_paste_loads(master):
    text = (groups() + "  # Ours\n" + queue(slots="1, \\\n [n1=2]")).replace("\n", " \t\r\n")
    spec = spec_of({"pasted": text})
    load(master, spec)
    assert master.state().instances["q@n1"]["slots"] == "2"


def test_names_and_values_stay_text_in_the_script(master):
    names = ["$HOME", "a;b", "`id`", "x>y", "a$#"]
    texts = [queue(name, hostlist="@$x;y", prolog="/a $(touch made) `touch made` '\"") for name in names]
    load(master, spec_of({"all": groups({"@$x;y": "n1"}) + "".join(texts)}))
    state = master.state()
    assert state.objects.keys() == {*names, "@$x;y"}
    assert state.instances["`id`@n1"]["prolog"] == "/a $(touch made) `touch made` '\""
