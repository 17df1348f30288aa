import pytest

from queueconf.core import edits
from queueconf.core.changes.diff import edits_between
from queueconf.core.changes.impact import compute_impact
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.variables.expressions import escape_jinja
from queueconf.schedulers.reimporting import proposal_from_files
from tests.schedulers.mesos.samples import (
    MESOS,
    ODD,
    agent,
    config,
    edited,
    files,
    imported,
    put,
    quota,
    resources,
    slaves,
    value,
    weights,
)

HIERARCHY = MESOS.editors.hierarchy
SEEN = slaves(agent(used=resources("a/seen/deep", cpus=2)))
BASE = imported(weights({"a": 3, "a/b": 2, "z": 1}), quota(config("a", limits={"cpus": 8})), SEEN)


def effects(old, *changes):
    new, prepared = edits.prepare_all(MESOS.prepare, old, changes)
    rows = compute_impact(MESOS, old, new, prepared).rows
    return {(row.path, each.name): each for row in rows for each in row.effects}


def uploaded(base, *documents):
    proposal = proposal_from_files(files(*documents), base)
    return edits.apply_edits(base, proposal.edits), proposal.notes


def test_a_weight_is_not_inherited_and_a_limit_binds_the_subtree():
    tree = MESOS.resolve(BASE)
    assert [each.path for each in tree.walk()] == ["a", "a/b", "a/seen", "a/seen/deep", "z"]
    weight, limits = (tree.find("a/seen/deep").value(name) for name in ("weight", "limits-in-force"))
    assert (weight.text, weight.source) == ("1", "default")
    assert (limits.text, limits.source, limits.note) == ("cpus 8", "inherited", "a")


def test_a_role_that_only_the_snapshot_has_can_be_configured():
    assert "a/seen" not in BASE.queues
    spec = edited(BASE, put("a/seen/deep", "weight", "4"))
    assert list(spec.queues) == ["a", "a/b", "a/seen", "a/seen/deep", "z"]
    assert value(spec, "a/seen/deep", "weight") == 4
    assert effects(BASE, put("a/seen/deep", "weight", "4"))["a/seen/deep", "weight"].edited
    with pytest.raises(InputError):
        edited(BASE, put("a/unseen", "weight", "4"))


def test_adding_a_path_brings_its_ancestors():
    spec = edited(BASE, *HIERARCHY.add(BASE, "", [f"x/{ODD}"], "2").edits)
    assert [(path, each.set) for path, each in spec.queues.items()][-2:] == [("x", {}), (f"x/{ODD}", {"weight": "2"})]


@pytest.mark.parametrize(("parent", "name"), [("", "a"), ("a", "*"), ("", "-x"), ("", "x/"), ("*", "x"), ("", "")])
def test_a_name_that_is_taken_or_refused_cannot_be_added(parent, name):
    with pytest.raises(InputError):
        HIERARCHY.add(BASE, parent, [name], "")


def test_a_move_says_what_becomes_of_quota_and_of_frameworks():
    plan = HIERARCHY.move(BASE, "a", "new/a")
    assert "only a plan" in plan.flagged[0]
    assert "The snapshot has a" in plan.flagged[1]
    assert value(edited(BASE, *plan.edits), "a/seen", "limits-in-force") is None
    assert "comes under the limits of a" in HIERARCHY.move(BASE, "z", "a/z").flagged[0]


@pytest.mark.parametrize("edit", [put("a", "limit.cpus", "1"), put("", "other", "1"), edits.SetNodes(nodes=())])
def test_what_no_call_could_carry_is_refused(edit):
    with pytest.raises(InputError):
        edited(BASE, edit)


def test_a_lower_limit_is_a_loss_for_the_whole_subtree():
    found = effects(BASE, put("a", "limits.cpus", "4"))
    assert {path for path, _ in found} == {"a", "a/b", "a/seen", "a/seen/deep"}
    below = found["a/seen/deep", "limits-in-force"]
    assert (below.direction, [each.subject for each in below.causes]) == ("loss", ["limits.cpus of a"])


def test_a_higher_weight_is_a_loss_for_the_siblings_alone():
    found = effects(BASE, put("z", "weight", "3"), put("a/b", "limits.fpgas", "1"))
    assert {key: each.direction for key, each in found.items()} == {
        ("z", "weight"): "gain",
        ("z", "relative-weight"): "gain",
        ("a", "relative-weight"): "loss",
        ("a/b", "limits.fpgas"): "none",
    }
    lost = found["a", "relative-weight"]
    assert (lost.before, lost.after, [each.subject for each in lost.causes]) == ("75%", "50%", ["weight of z"])


def test_a_newer_snapshot_is_a_premise_and_costs_nobody_anything():
    newer = edited(BASE, edits.SetUsage(usage=imported(slaves(agent(used=resources("other", cpus=1)))).usage))
    impact = compute_impact(MESOS, BASE, newer)
    assert [each.subject for each in impact.premises] == ["the usage snapshot"]
    assert (impact.rows, impact.concerns) == ((), ())
    assert edits.apply_edits(BASE, edits_between(BASE, newer)) == newer


def test_an_uploaded_call_changes_only_what_it_names():
    base = edited(MESOS.example(), put("eng/web", "limits.cpus", "40"))
    spec, notes = uploaded(base, quota(config("analytics"), config("new", limits={"cpus": 1})))
    assert spec.queues.keys() - base.queues.keys() == {"new"}
    assert {x for x in base.queues if spec.queues[x] != base.queues[x]} == {"analytics"}
    assert (spec.queues["analytics"].set, spec.usage) == ({"weight": "2"}, base.usage)
    assert "keeps the quota of eng" in notes[0]


def test_an_uploaded_reply_tells_of_every_role_but_not_of_plans():
    base = edited(BASE, put("a/b", "limits.cpus", "4"))
    spec, _ = uploaded(base, {"roles": [{"name": x, "weight": 1, "quota": {"limit": {}}} for x in ("a", "a/b")]})
    assert {x: each.set for x, each in spec.queues.items()} == {"a": {}, "a/b": {"limits.cpus": "4"}, "z": {}}


def test_an_upload_does_not_take_the_braces_in_a_listed_role_for_an_expression():
    base = edited(imported(weights({"a": 2})), put("", "roles", escape_jinja("a,b{{1}}")))
    spec, _ = uploaded(base, weights({"a": 3}))
    assert (value(spec, "a", "weight"), spec.settings) == (3, base.settings)


def test_uploading_the_export_changes_nothing():
    base = edited(MESOS.example(), edits.RemoveQueue(queue="analytics"), put("eng", "weight", "3.0"))
    assert proposal_from_files([InputFile(*each) for each in MESOS.write(base).items()], base) == ([], [], {})
