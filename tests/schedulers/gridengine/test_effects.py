import pytest

from queueconf.core.changes.impact import compute_impact
from queueconf.core.changes.impact.presentation import headline
from queueconf.core.edits import SetValue, UnsetValue, apply_edits
from queueconf.core.edits.preset_refactoring import extract_preset, shared_values, suggest_presets
from queueconf.core.protocols.editors.comparer import Direction
from queueconf.core.spec.model import Spec
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.gridengine.keys import queue_address
from tests.schedulers.gridengine.samples import ENGINE, NEAR_IDENTICAL, near_identical, queue, spec_of

HIERARCHY, FITS = ENGINE.editors.hierarchy, ENGINE.editors.properties.fits_preset


def effects(old, new, edits=()):
    return {
        (row.path, each.name): (each.before, each.after, each.direction, [cause.subject for cause in each.causes])
        for row in compute_impact(ENGINE, old, new, edits).rows
        for each in row.effects
    }


def folded(spec: Spec) -> Spec:
    paths = list(NEAR_IDENTICAL)
    return apply_edits(spec, extract_preset(spec, "base", paths, shared_values(spec, paths, FITS)))


def test_four_queue_files_fold_into_one_preset_with_no_effect():
    spec = near_identical()
    assert suggest_presets(spec, FITS)[0].paths == tuple(NEAR_IDENTICAL)
    after = folded(spec)
    assert len(after.presets["base"]) == 46
    assert after.queues["dedicated.q"].set == {
        "seq_no": "5",
        "slots": "50",
        "slots[n4]": "10",
        "rerun": "FALSE",
        "terminate_method": "/opt/stop $job_pid",
    }
    assert compute_impact(ENGINE, spec, after).is_empty
    assert ENGINE.write(after) == ENGINE.write(spec)


def test_a_slip_in_one_override_shows():
    spec = near_identical()
    slipped = SetValue(at=queue_address("dedicated.q", "slots[n4]"), value="100").apply(folded(spec))
    cause = ["slots[n4] of dedicated.q"]
    assert effects(spec, slipped) == {
        ("dedicated.q", "slots[n4]"): ("10", "100", "gain", cause),
        ("dedicated.q", "total-slots"): ("160", "250", "gain", cause),
        ("dedicated.q@n4", "slots"): ("10", "100", "gain", cause),
    }


def test_an_override_that_was_forgotten_shows():
    spec = near_identical()
    found = effects(spec, UnsetValue(at=queue_address("dedicated.q", "terminate_method")).apply(folded(spec)))
    assert found["dedicated.q@n1", "terminate_method"][:2] == ("/opt/stop $job_pid", "NONE")
    assert len(found) == 5


def test_a_host_group_edit_reaches_queues_that_nobody_touched():
    spec = spec_of(queue(slots="1,[@fast=4],[@big=6]"), queue("other", hostlist="@big"))
    edits = [
        SetValue(at=queue_address("@big", "hostlist"), value="n1 n3"),
        SetValue(at=queue_address("other", "seq_no"), value="4"),
    ]
    found, cause = effects(spec, apply_edits(spec, edits)), ["hostlist of @big"]
    assert found["q@n1", "slots"] == ("4", "1", "loss", cause)
    assert found["q@n1", "ambiguous-attributes"] == ("none", "slots", "loss", cause)
    assert found["q@n2", "ambiguous-attributes"] == ("slots", "none", "gain", cause)
    assert found["other@n1", "queue"] == (None, "queue instance", "gain", cause)
    assert found["other@n2", "queue"] == ("queue instance", None, "loss", cause)


def test_drawing_a_host_under_another_group_is_no_effect():
    spec = spec_of(queue(hostlist="@fast @big"))
    found = effects(spec, SetValue(at=queue_address("q", "hostlist"), value="@big @fast").apply(spec))
    assert {path for path, _ in found} == {"q"}


@pytest.mark.parametrize(
    ("name", "before", "after", "direction"),
    [
        ("h_vmem", "4G", "4g", "loss"),
        ("h_rt", "1:0:0", "INFINITY", "gain"),
        ("user_lists", "NONE", "staff", "loss"),
        ("user_lists", "staff", "staff guests", "gain"),
        ("xprojects", "alpha", "NONE", "gain"),
        ("qtype", "BATCH INTERACTIVE", "BATCH", "loss"),
        ("shell", "/bin/sh", "/bin/bash", "unclear"),
    ],
)
def test_directions(name, before, after, direction):
    assert effects(*(spec_of(queue(**{name: text})) for text in (before, after)))["q@n1", name][2] == direction


def test_a_host_joins_a_group():
    spec = spec_of(queue(slots="1,[@fast=4],[@big=6]"), queue("big.q", hostlist="@big"), queue("far", hostlist="n4"))
    new = ENGINE.what_if.try_out(spec, {"host": "N9", "group": "big"})
    assert (new.is_accepted, new.created, new.altered) == (True, ("q@n9", "big.q@n9"), ())
    assert new.tree.find("q@n9").value("slots").value == 6
    assert new.edits == (SetValue(at=queue_address("@big", "hostlist"), value="n2 n3 n9"),)
    old = ENGINE.what_if.try_out(spec, {"host": "n1", "group": "@big"})
    assert (old.created, old.altered) == (("big.q@n1",), ("q@n1",))
    assert any(step.text.startswith("q@n1 takes no jobs") and "slots" in step.text for step in old.trace)
    assert ENGINE.what_if.try_out(spec, {"host": "n2", "group": "@big"}).edits == ()


def test_a_joining_that_qmaster_would_refuse():
    loop = [
        queue(a, hostlist=hosts, subordinate_list=f"slots=2({b})")
        for a, b, hosts in (("a", "b", "n1"), ("b", "a", "@big"))
    ]
    assert not ENGINE.what_if.try_out(spec_of(*loop), {"host": "n1", "group": "@big"}).is_accepted


@pytest.mark.parametrize(("host", "group"), [("a b", "@big"), ("@fast", "@big"), ("n1", "@bigg"), ("", "")])
def test_a_what_if_that_makes_no_sense(host, group):
    with pytest.raises(InputError):
        ENGINE.what_if.try_out(spec_of(queue()), {"host": host, "group": group})


def test_references_follow_a_renamed_group_or_queue():
    spec = spec_of(queue("low"), queue(slots="1,[@BIG=6]", subordinate_list="low=2,[@big=slots=2(low)]"))
    for old, new in (("@big", "@huge"), ("low", "idle")):
        spec = apply_edits(spec, HIERARCHY.move(spec, old, new).edits)
    assert not ENGINE.resolve(spec).errors()
    assert b" idle=2,[@huge=slots=2(idle:0:sr)]\n" in ENGINE.write(spec)["q.queue"]
    assert ENGINE.resolve(spec).find("q@n3").value("slots").value == 6


def test_references_go_with_what_is_removed():
    spec = ENGINE.example()
    for path in ("@bigmem", "scavenge.q"):
        spec = apply_edits(spec, HIERARCHY.remove(spec, path).edits)
    assert not ENGINE.resolve(spec).findings()
    assert not any(b"bigmem" in data or b"scavenge" in data for data in ENGINE.write(spec).values())


def test_a_reference_in_an_expression_is_flagged():
    spec = SetValue(at=queue_address("q", "hostlist"), value="{{ '@big' }}").apply(spec_of(queue()))
    assert "q still names @big" in HIERARCHY.move(spec, "@big", "@huge").flagged[0]


def test_a_plan_drains_what_goes_and_removes_it_last():
    old = spec_of(queue(), queue("old"))
    new = apply_edits(
        old, [*HIERARCHY.remove(old, "old").edits, SetValue(at=queue_address("@big", "hostlist"), value="n2")]
    )
    steps = ENGINE.plan(old, new).steps
    assert [(step.kind, step.queues) for step in steps] == [
        ("stop", ("q@n3", "old")),
        ("drain", ("q@n3", "old")),
        ("apply", ()),
        ("apply", ()),
    ]
    assert dict(steps[-1].scripts)["remove.sh"].endswith(b"\nqueue old\n")
    assert [step.kind for step in ENGINE.plan(new, old).steps] == ["apply"]
    assert ENGINE.plan(old, old).steps == ()
    assert "would refuse" in ENGINE.plan(old, spec_of(queue(slots="x"))).impossible


@pytest.mark.parametrize(
    ("name", "before", "after", "direction"),
    [
        ("complex_values", "h_vmem=256G", "h_vmem=1G", "loss"),
        ("complex_values", "h_vmem=1G", "h_vmem=2048M", "gain"),
        ("complex_values", "NONE", "h_vmem=1G", Direction.UNCLEAR),
        ("initial_state", "default", "disabled", "loss"),
        ("initial_state", "disabled", "enabled", "gain"),
        ("h_rt", "24:00:00", "4h", Direction.UNCLEAR),
    ],
)
def test_which_way_a_value_moves(name, before, after, direction):
    old, new = (
        SetValue(at=queue_address("dedicated.q", name), value=text).apply(near_identical()) for text in (before, after)
    )
    assert effects(old, new)["dedicated.q@n4", name][2] == direction


def test_instances_are_not_counted_as_queues():
    spec = near_identical()
    impact = compute_impact(
        ENGINE, spec, SetValue(at=queue_address("dedicated.q", "slots[n4]"), value="100").apply(spec)
    )
    assert headline(impact).endswith(" 1 queue and 1 queue instance.")
