"""What merges, and what needs a choice."""

import re

import pytest

from queueconf.core import edits
from queueconf.core.changes.merge import Side
from queueconf.core.changes.readable_diff import spec_differences
from queueconf.core.edits import apply_edits
from queueconf.core.spec.model import MAX_SCENARIOS, Address, LiveQueue, NodeGroup, SaltState, Section, Site, Waiver
from queueconf.core.spec.usage import Usage
from tests.core.changes.merge.samples import BASE, merged, move, put, scenario, settled


def add(path, capacity):
    return [edits.AddQueue(queue=path), put(path, "capacity", capacity)]


def remove(path):
    return edits.RemoveQueue(queue=path)


def children(path, *names):
    return edits.SetChildren(queue=path, children=names)


def variable(path, value, layer="site"):
    return edits.SetVariable(layer=layer, path=tuple(path.split(".")), value=value)


def in_preset(name, value, preset="fair"):
    return edits.SetPresetValue(preset=preset, name=name, value=value)


def waive(queue, reason="Meant"):
    key = f"yarn.scheduler.capacity.{queue}.capacity"
    return edits.Waive(waiver=Waiver(code="zero-capacity", queue=queue, key=key, reason=reason))


def nodes(count):
    return edits.SetNodes(nodes=(NodeGroup(count=count, resources="memory-mb=1024,vcores=1"),))


def site(**values):
    return edits.SetSite(site=Site(set=values))


def in_site(name, value):
    return edits.SetValue(at=Address(section=Section.SITE, name=name), value=value)


RENAME = move("root.a", "root.z")
RENAME_PRESET = edits.RenamePreset(preset="fair", to="even")
RENAME_LAYER = edits.RenameLayer(layer="site", to="all")
# The change, what was published, and what the change becomes. None where it stays as it is.
INDEPENDENT = {
    "keys": ([put("root.a", "capacity", "9w")], [put("root.a", "priority", "2")], None),
    "children": (add("root.d", "1w"), add("root.e", "1w"), None),
    "lists of children": (
        [children("root.a", "x", "y", "p")],
        [children("root.a", "x", "y", "q")],
        [children("root.a", "x", "y", "q", "p")],
    ),
    "order and a child": ([children("root", "c", "b", "a")], [remove("root.b")], [children("root", "c", "a")]),
    "variables": ([variable("limits.b", "1")], [variable("limits.c", "2")], None),
    "preset keys": ([in_preset("priority", "3")], [in_preset("state", "RUNNING")], None),
    "scenarios": ([scenario("one")], [scenario("two")], None),
    "waivers": ([waive("root.a")], [waive("root.b")], None),
    "site keys": ([in_site("one", "1")], [in_site("two", "2")], None),
    "a key follows": ([put("root.a.x", "priority", "2")], [RENAME], [put("root.z.x", "priority", "2")]),
    "their key follows": ([RENAME], [put("root.a.x", "priority", "2")], None),
    "a child follows": (add("root.a.n", "1w"), [RENAME], add("root.z.n", "1w")),
    "a move follows": ([move("root.a.x", "root.b.x")], [RENAME], [move("root.z.x", "root.b.x")]),
    "a removal follows": ([remove("root.a.x")], [RENAME], [remove("root.z.x")]),
    "a key stays with its queue": (
        [put("root.a", "priority", "2")],
        [RENAME, move("root.b", "root.a")],
        [put("root.z", "priority", "2")],
    ),
    "their waiver follows": (
        [RENAME],
        [waive("root.a.x")],
        [RENAME, edits.Unwaive(waiver=waive("root.a.x").waiver), waive("root.z.x")],
    ),
    "a waiver follows": ([waive("root.a.x")], [RENAME], [waive("root.z.x")]),
    "a scenario follows": ([scenario("one", "root.a.x")], [RENAME], [scenario("one", "root.z.x")]),
    "a preset key follows": ([in_preset("priority", "3")], [RENAME_PRESET], [in_preset("priority", "3", "even")]),
    "a listing follows": (
        [edits.UsePresets(queue="root.b", presets=("fair",))],
        [RENAME_PRESET],
        [edits.UsePresets(queue="root.b", presets=("even",))],
    ),
    "their listing follows": ([RENAME_PRESET], [edits.UsePresets(queue="root.b", presets=("fair",))], None),
    "a variable follows": ([variable("c", "1")], [RENAME_LAYER], [variable("c", "1", "all")]),
    "a removal within a removal": ([remove("root.a")], [remove("root.a.x")], None),
    "a queue and its preset go": ([remove("root.a.x")], [edits.RemovePreset(preset="fair")], None),
    "a stray finds its queue": ([put("root", "d.priority", "2")], add("root.d", "1w"), None),
}
CONFLICTING = {
    "capacity of root.a": ([put("root.a", "capacity", "8w")], [put("root.a", "capacity", "9w")]),
    "capacity of root.b": ([edits.UnsetValue(at=put("root.b", "capacity", "").at)], [put("root.b", "capacity", "9w")]),
    "the queue root.a": ([remove("root.a")], [put("root.a.x", "priority", "2")]),
    "the queue root.b": ([remove("root.b")], add("root.b.n", "1w")),
    "the queue root.c": ([remove("root.c")], [move("root.b", "root.c.b")]),
    "the queue root.a.y": ([remove("root.a.y")], [move("root.a.y", "root.y")]),
    "the preset fair": ([edits.RemovePreset(preset="fair")], [in_preset("priority", "3")]),
    "the preset spare": ([edits.RemovePreset(preset="spare")], [edits.UsePresets(queue="root.b", presets=("spare",))]),
    "the layer site": ([edits.RemoveLayer(layer="site")], [variable("c", "1")]),
    "which queue is root.d": (add("root.d", "1w"), add("root.d", "2w")),
    "which queue is root.z": ([RENAME], [move("root.b", "root.z")]),
    "the path of the queue root.a": ([RENAME], [move("root.a", "root.b.a")]),
    "the name of the preset fair": ([RENAME_PRESET], [edits.RenamePreset(preset="fair", to="just")]),
    "root.b and root.c, moved into each other": ([move("root.b", "root.c.b")], [move("root.c", "root.b.c")]),
    "the order of the children of root": ([children("root", "b", "a", "c")], [children("root", "a", "c", "b")]),
    "limits in the layer site": ([variable("limits", "1")], [variable("limits.b", "2")]),
    "the scenario “one”": ([scenario("one", "root.b")], [scenario("one", "root.c")]),
    "the cluster size": ([nodes(1)], [nodes(2)]),
    "the site file": ([site(one="1")], [site(two="2")]),
    "the scheduler version": ([edits.SetVersion(version="3.2")], [edits.SetVersion(version="3.3")]),
    "the usage snapshot": ([edits.SetUsage(usage=Usage())], [edits.SetUsage(usage=Usage(hosts=1))]),
    "the Salt state": ([edits.SetSalt(salt=SaltState())], [edits.SetSalt(salt=SaltState(user="yarn"))]),
    "the saved reply": ([edits.SetLive(live=())], [edits.SetLive(live=(LiveQueue(path="root"),))]),
}


@pytest.mark.parametrize(("ours", "theirs", "becomes"), INDEPENDENT.values(), ids=INDEPENDENT)
def test_independent_edits_merge(ours, theirs, becomes):
    other = put("root", "state", "RUNNING")
    result = merged([[other], ours], theirs)
    assert result.conflicts == []
    assert result.steps == [[other], becomes or ours]


@pytest.mark.parametrize("swap", [False, True])
@pytest.mark.parametrize("side", list(Side))
@pytest.mark.parametrize("subject", CONFLICTING)
def test_the_chosen_side_wins_and_other_edits_stay(subject, side, swap):
    ours, theirs = CONFLICTING[subject][:: -1 if swap else 1]
    mine, other = put("root", "state", "RUNNING"), put("root", "priority", "1")
    (conflict,) = merged([[mine], ours], [*theirs, other]).conflicts
    assert conflict.subject == subject
    assert re.fullmatch(r"[a-z0-9-]+", conflict.id)
    result = merged([[mine], ours], [*theirs, other], {conflict.id: side})
    assert result.conflicts == [conflict]
    expected = apply_edits(BASE, [mine, other, *(ours if side is Side.OURS else theirs)])
    assert spec_differences(result.spec, expected) == []
    if side is Side.THEIRS:
        assert result.steps == merged([[mine], ours], [*theirs, other]).steps == [[mine]]


def test_a_conflict_shows_the_three_texts():
    (key,) = merged([[put("root.b", "capacity", "8w")]], [put("root.b", "capacity", "9w")]).conflicts
    assert (key.base, key.theirs, key.ours) == ("4w", "9w", "8w")
    (gone,) = merged([[remove("root.b")]], [put("root.b", "capacity", "9w")]).conflicts
    assert (gone.base, gone.theirs, gone.ours) == ("root.b\n  capacity: 4w", "root.b\n  capacity: 9w", None)


def test_an_edit_that_lost_leaves_the_rest_of_its_step():
    kept, later = put("root.b", "priority", "1"), put("root.c", "priority", "2")
    result = merged([[put("root.b", "capacity", "8w"), kept], [later]], [put("root.b", "capacity", "9w")])
    assert result.steps == [[kept], [later]]


def test_a_value_that_was_put_back_does_not_overwrite_theirs():
    steps = [[put("root.b", "capacity", "8w")], [put("root.b", "capacity", "4w")], [put("root.c", "priority", "2")]]
    result = merged(steps, [put("root.b", "capacity", "9w")])
    assert (result.conflicts, result.steps) == ([], steps[2:])


def test_a_choice_can_bring_up_another_conflict():
    ours, theirs = [remove("root.b"), move("root.c", "root.b")], [put("root.b", "priority", "2")]
    first, second = merged([ours], theirs).conflicts
    assert (first.subject, second.subject) == ("the queue root.b", "which queue is root.b")
    assert merged([ours], theirs, {first.id: Side.OURS}).conflicts == [first]


def test_a_move_that_wins_is_still_a_move():
    result = settled([[RENAME]], [move("root.a", "root.b.a")], lambda: Side.OURS)
    assert result.steps == [[move("root.b.a", "root.z"), children("root", "z", "b", "c")]]


def test_a_stray_key_conflicts_with_the_queue_that_it_names():
    (conflict,) = merged([[put("root", "d.capacity", "2w")]], add("root.d", "1w")).conflicts
    assert (conflict.subject, conflict.theirs, conflict.ours) == ("capacity of root.d", "1w", "2w")


def test_too_many_scenarios_together_are_a_conflict():
    base = apply_edits(BASE, [scenario(str(number)) for number in range(MAX_SCENARIOS - 1)])
    result = settled([[scenario("ours")]], [scenario("theirs")], lambda: Side.OURS, base)
    assert len(result.conflicts) == 1
    assert result.spec.scenario("ours")
    assert not result.spec.scenario("theirs")


def test_layers_keep_the_pillar_tree_that_they_came_from():
    result = merged([[edits.AddLayer(layer="ours", tree="a")]], [edits.AddLayer(layer="theirs", tree="b")])
    assert {each.name: each.tree for each in result.spec.layers if each.tree} == {"ours": "a", "theirs": "b"}
