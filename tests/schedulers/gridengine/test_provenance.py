import pytest

from queueconf.core.edits import AddPreset, SetPresetValue, SetValue, UnsetValue, UsePresets, apply_edits
from queueconf.core.results.provenance import CandidateStatus, Source, to_json_value
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.gridengine.keys import queue_address
from queueconf.schedulers.importing import import_spec
from tests.schedulers.gridengine.samples import ENGINE, findings_in, groups, pasted, queue, spec_of, tree_of


def with_preset(spec, **values):
    edits = [SetPresetValue(preset="base", name=name, value=text) for name, text in values.items()]
    return apply_edits(spec, [AddPreset(preset="base"), *edits, UsePresets(queue="q", presets=("base",))])


def test_the_tree_runs_from_a_queue_through_its_groups_to_its_instances():
    tree = tree_of(queue())
    assert [(node.path, node.parent and node.parent.path) for node in tree.walk()] == [
        ("q", None),
        ("q@@site", "q"),
        ("q@@fast", "q@@site"),
        ("q@n1", "q@@fast"),
        ("q@n2", "q@@fast"),
        ("q@@big", "q@@site"),
        ("q@n3", "q@@big"),
        ("q@n4", "q@@site"),
        ("@fast", None),
        ("@big", None),
        ("@site", None),
    ]
    assert tree.find("q@N1") is tree.find("q@@fast").children[0]
    assert tree.find("q@n9") is None


def test_a_group_outside_the_hostlist_is_shown_for_its_overrides():
    assert tree_of(queue(hostlist="n1 n3", slots="1,[@big=2]")).find("q@@big").value("hosts").value == ("n3",)


def test_a_chain_runs_host_group_queue_preset_default():
    tree = ENGINE.resolve(with_preset(spec_of(queue(slots="2,[@fast=4],[n1=8]")), slots="3"))
    chain = tree.find("q@n1").value("slots")
    assert [(each.where, each.text, each.status) for each in chain.candidates] == [
        ("host n1", "8", CandidateStatus.WINS),
        ("host group @fast", "4", CandidateStatus.LOSES),
        ("queue q", "2", CandidateStatus.LOSES),
        ("preset base", "3", CandidateStatus.LOSES),
        ("default", "1", CandidateStatus.LOSES),
    ]
    assert (chain.source, chain.winner.origin.file, chain.winner.origin.line) == (Source.OWN, "pasted", 11)
    assert [tree.find(f"q@{host}").value("slots").trail for host in ("n2", "n3")] == ["@fast", "q"]


def test_ambiguity_is_an_outcome_of_its_own():
    value = tree_of(queue(slots="1,[@fast=4],[@big=4]")).find("q@n2").value("slots")
    assert (value.value, value.source) == (1, Source.AMBIGUOUS)
    assert [each.why for each in value.candidates[1:3]] == ["ambiguous with @big", "ambiguous with @fast"]
    assert [each.queue for each in value.inputs] == ["@fast", "@big"]


def test_an_instance_is_edited_through_its_override():
    spec = spec_of(queue(slots="1,[N1=8]"))
    tree = ENGINE.resolve(spec)
    assert [tree.find(path).address("slots").name for path in ("q", "q@@big", "q@n1", "q@n2")] == [
        "slots",
        "slots[@big]",
        "slots[N1]",
        "slots[n2]",
    ]
    assert ENGINE.prepare(spec, SetValue(at=queue_address("q@n2", "slots"), value="3")).at == queue_address(
        "q", "slots[n2]"
    )


def test_a_key_of_its_own_replaces_an_override_within_a_presets_text():
    spec = with_preset(UnsetValue(at=queue_address("q", "slots")).apply(spec_of(queue())), slots="2,[n1=3],[n2=4]")
    spec = SetValue(at=queue_address("q", "slots[n1]"), value="9").apply(spec)
    assert [ENGINE.resolve(spec).find(f"q@n{number}").value("slots").value for number in (1, 2, 3)] == [9, 4, 2]
    assert b" 2,[n1=9],[n2=4]\n" in ENGINE.write(spec)["q.queue"]


def test_values_are_typed():
    instance = tree_of(queue(slots="010", rerun="y", pe_list="smp,mpi", h_vmem="4g", priority="05")).find("q@n1")
    names = ("slots", "rerun", "pe_list", "h_vmem", "priority")
    assert [to_json_value(instance.value(name).value) for name in names] == [10, True, ["smp", "mpi"], "4g", 5]
    assert instance.value("h_vmem").value.amount == 4e9


def test_a_declared_alias_is_the_same_host():
    text = queue(hostlist="n1", slots="1,[n1.example.org=2]")
    assert tree_of(text, hosts="n1.example.org=n1").find("q@n1").path == "q@n1.example.org"
    assert tree_of(text, hosts="n1.example.org=n1").find("q@n1").value("slots").value == 2


def test_what_is_not_declared_is_assumed():
    text = queue(pe_list="make smp", user_lists="arusers")
    [assumption] = tree_of(text, hosts="n1 n2 n3 n4").assumptions
    assert "assumed to exist: smp." in assumption.text
    assert all(word in assumption.text for word in ("parallel_environments", "qconf -spl"))
    assert not tree_of(text, hosts="n1 n2 n3 n4", parallel_environments="smp").assumptions


def test_groups_nest_deeper_than_python_recurses():
    nested = {f"@g{number}": f"@g{number + 1}" for number in range(1200)} | {"@g1200": "n1"}
    spec = import_spec(pasted(groups(nested), queue(hostlist="@g0", slots="1,[@g700=5]")))
    assert ENGINE.resolve(spec).find("q@n1").value("slots").value == 5
    assert not findings_in(ENGINE.resolve(spec))
    assert ENGINE.write(spec)["load.sh"].index(b"@g1200") < ENGINE.write(spec)["load.sh"].index(b"@g0 ")


def test_too_many_members_of_nested_groups_are_refused():
    nested = {f"@g{number}": f"@g{number + 1}" for number in range(1500)} | {"@g1500": "n1"}
    with pytest.raises(InputError, match="1,000,000 members of host groups"):
        import_spec(pasted(groups(nested)))


def test_too_many_instances_are_refused():
    many = groups({"@site": " ".join(f"n{number}" for number in range(20_000))})
    with pytest.raises(InputError, match="200,000 queue instances"):
        import_spec(pasted(many, *(queue(f"q{number}") for number in range(11))))


def test_values_are_spelt_as_qconf_prints_them():
    instance = tree_of(queue(rerun="n", pe_list="none", prolog="none")).find("q@n1")
    assert [instance.value(name).text for name in ("rerun", "pe_list", "prolog")] == ["FALSE", "NONE", "NONE"]


def test_a_refused_text_is_shown_and_not_what_stands_in():
    tree = tree_of(queue(h_rt="4h,[n1=60]"))
    found = [tree.find(path).value("h_rt") for path in ("q", "q@n2", "q@n1")]
    assert [(x.text, x.source) for x in found] == [("4h", Source.INVALID), ("4h", Source.INVALID), ("60", Source.OWN)]


def test_an_instance_that_takes_no_jobs_adds_no_slots():
    total = tree_of(queue(slots="1,[@fast=4],[@big=6]")).find("q").value("total-slots")
    assert (total.value, total.note) == (4 + 6 + 1, "over 3 hosts, without 1 in state c")
