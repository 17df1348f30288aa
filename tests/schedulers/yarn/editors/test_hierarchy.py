"""Reshaping the tree. Where jobs land afterwards is the real ResourceManager's answer."""

import json

import pytest

from queueconf.core.edits import AddLayer, SetValue, SetVariable, Waive, apply_edits
from queueconf.core.spec.model import Address, Section, Waiver
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from tests.oracle.yarn.case import MAIN, PREFIX, Case

EDITOR = YARN.editors.hierarchy
TREE = {
    "root.queues": "prod,dev,default",
    "root.prod.queues": "etl,users",
    "root.dev.queues": "lab",
    **{f"root.{path}.capacity": "1w" for path in ("prod", "dev", "default", "prod.etl", "prod.users", "dev.lab")},
    "root.prod.etl.priority": "3",
    "root.default.priority": "${yarn.scheduler.capacity.root.prod.etl.priority}",
    "root.prod.users.auto-queue-creation-v2.enabled": "true",
    "root.prod.users.auto-queue-creation-v2.template.maximum-applications": "7",
}
LEGACY = {
    "queue-mappings": "u:a:root.prod.etl,\n u:b:etl, g:g:users.%user,u:etl:lab",
    "yarn.scheduler.queue-placement-rules.app-name": "load:prod.etl",
}
RULES = [
    {"type": "user", "matches": "a", "policy": "custom", "customPlacement": "root.prod.etl"},
    {"type": "user", "matches": "b", "policy": "setDefaultQueue", "value": "etl"},
    {"type": "user", "matches": "b", "policy": "defaultQueue"},
    {"type": "group", "matches": "g", "policy": "user", "parentQueue": "users"},
    {"type": "user", "matches": "etl", "policy": "custom", "customPlacement": "lab"},
    {"type": "application", "matches": "load", "policy": "custom", "customPlacement": "prod.etl"},
]
JSON = {"mapping-rule-format": "json", "mapping-rule-json": json.dumps({"rules": RULES}, indent=1)}
JOBS = [
    {"user": user, "groups": [group], "queue": "", "application": name}
    for user, group, name in [("a", "x", ""), ("b", "x", ""), ("c", "g", ""), ("etl", "x", ""), ("d", "x", "load")]
]


def after(spec, plan):
    for edit in plan.edits:
        spec = YARN.prepare(spec, edit).apply(spec)
    YARN.validate_spec(spec)
    return spec


@pytest.mark.parametrize("rules", [LEGACY, JSON], ids=["legacy", "json"])
@pytest.mark.parametrize(
    ("verb", "path", "to"),
    [
        ("move", "root.prod", "root.live"),
        ("move", "root.prod.etl", "root.prod.lab"),
        ("move", "root.prod.users", "root.dev.people"),
        ("copy", "root.prod", "root.dev.prod"),
    ],
)
def test_every_job_follows_its_queue(resource_manager, rules, verb, path, to):
    case = Case(TREE | rules, steps=JOBS)
    spec = case.spec()
    reshaped = after(spec, getattr(EDITOR, verb)(spec, path, to))
    old, new = (each.ask(resource_manager()) for each in (case, Case(YARN.write(reshaped)[MAIN], steps=JOBS)))
    expected = [stage["placed"].replace(path, to if verb == "move" else path) for stage in old[1:]]
    assert [stage["placed"] for stage in new[1:]] == expected
    assert new[-1]["queues"][expected[2]]["maximum-applications"] == 7
    assert new[0]["queues"]["root.default"]["priority"] == 3


@pytest.mark.parametrize("version", ["3.3", "3.4"])
@pytest.mark.parametrize(
    "capacities",
    [("60", "40"), ("[memory=4096,vcores=4]", "[memory=2048,vcores=2]"), ("1w", "3w")],
    ids=["percent", "absolute", "weight"],
)
def test_added_queues_leave_a_tree_that_loads(resource_manager, version, capacities):
    if version == "3.3" and capacities[0] == "1w":
        capacities = ("100", "0")
    conf = {"root.queues": "a,b", "root.a.capacity": capacities[0], "root.b.capacity": capacities[1]}
    spec = Case(conf, version=version).spec()
    for parent, names in (("root", ["c"]), ("root.a", ["x", "y", "z"]), ("root.b", ["w"])):
        spec = after(spec, EDITOR.add(spec, parent, names, ""))
    [started] = Case(YARN.write(spec)[MAIN], version=version).ask(resource_manager(version))
    assert sorted(started.get("queues", [started])) == sorted(spec.queues)


@pytest.mark.parametrize("version", ["3.3", "3.4"])
def test_a_first_child_takes_over_its_parent_s_share_of_a_label(resource_manager, version):
    gpu, nodes = "accessible-node-labels.gpu.", {label: {"memory-mb": 8192, "vcores": 8} for label in ("", "gpu")}
    conf = {"root.queues": "a", "root.a.capacity": "100", f"root.{gpu}capacity": "100", f"root.a.{gpu}capacity": "100"}
    spec = Case(conf, nodes=nodes, version=version).spec()
    export = YARN.write(after(spec, EDITOR.add(spec, "root.a", ["x"], "")))[MAIN]
    [started] = Case(export, nodes=nodes, version=version).ask(resource_manager(version))
    assert started["queues"]["root.a.x"][gpu + "guaranteed-resources"] == nodes["gpu"]


def test_a_subtree_stops_and_starts_on_a_refresh(resource_manager):
    spec = Case(TREE | {"root.prod.etl.state": "RUNNING"}).spec()
    stopped = after(spec, EDITOR.stop(spec, "root.prod"))
    started = after(stopped, EDITOR.start(stopped, "root.prod"))
    steps = [{"conf": YARN.write(each)[MAIN]} for each in (stopped, started)]
    stages = Case(YARN.write(spec)[MAIN], steps=steps).ask(resource_manager())
    states = [{queue["state"] for path, queue in each["queues"].items() if "prod" in path} for each in stages]
    assert states == [{"RUNNING"}, {"STOPPED"}, {"RUNNING"}]
    with pytest.raises(InputError, match="Start that first"):
        EDITOR.start(stopped, "root.prod.etl")


def test_a_renamed_queue_keeps_its_place_and_a_waiver_follows():
    waiver = Waiver(code="unread-key", queue="root.prod.etl", key=PREFIX + "root.prod.etl.x", reason="Known")
    spec = Waive(waiver=waiver).apply(Case(TREE | {"root.prod.etl.x": "1"}).spec())
    renamed = after(spec, EDITOR.move(spec, "root.prod", "root.live"))
    assert renamed.children()["root"] == ["live", "dev", "default"]
    assert [each.waived for each in YARN.resolve(renamed).findings() if each.code == "unread-key"] == ["Known"]


@pytest.mark.parametrize(
    ("more", "plan", "flag"),
    [
        (LEGACY, ("remove", "root.dev"), "etl → lab names a queue that is removed"),
        ({"queue-mappings": "u:x:${q}", "/q": "root.dev.lab"}, ("move", "root.dev", "root.x"), "from a ${variable}"),
        ({}, ("add", "root.dev", ["default"], ""), "now called default"),
        ({}, ("remove", "root.default"), "Jobs that name no queue go to root.default"),
        ({"queue-mappings": "u:%user:%primary_group"}, ("move", "root.dev.lab", "root.dev.x"), "picks a queue by name"),
        (
            {"root.prod.*.auto-queue-creation-v2.template.priority": "1"},
            ("move", "root.prod.users", "root.dev.users"),
            "root.prod.* no longer reach root.dev.users",
        ),
        ({"root.new.state": "STOPPED"}, ("add", "root", ["new"], ""), "already had keys for root.new"),
    ],
)
def test_what_cannot_follow_is_flagged(more, plan, flag):
    verb, *arguments = plan
    assert flag in " ".join(getattr(EDITOR, verb)(Case(TREE | more).spec(), *arguments).flagged)


@pytest.mark.parametrize(
    ("written", "expected"),
    [("u:{{ who }}:root.dev.lab", "u:{{ who }}:root.test.lab"), ("u:a:{{ where }}", "u:a:{{ where }}")],
)
def test_an_expression_in_a_rule_is_kept(written, expected):
    variables = [SetVariable(layer="x", path=(k,), value=v) for k, v in (("who", "a"), ("where", "root.dev.lab"))]
    mappings = SetValue(at=Address(section=Section.SETTINGS, name="queue-mappings"), value=written)
    spec = apply_edits(Case(TREE).spec(), [AddLayer(layer="x"), *variables, mappings])
    plan = EDITOR.move(spec, "root.dev", "root.test")
    assert after(spec, plan).settings["queue-mappings"] == expected
    assert bool(plan.flagged) == (written == expected)


@pytest.mark.parametrize(
    ("plan", "cause"),
    [
        (("move", "root.prod", "root.prod.etl.prod"), "into itself"),
        (("move", "root.prod", "root.dev"), "already a queue root.dev"),
        (("move", "root.prod", "nowhere.prod"), "There is no queue nowhere"),
        (("add", "root", ["a,b"], ""), "cannot name a queue"),
        (("add", "root", ["a.b"], ""), "cannot name a queue"),
        (("add", "root", ["accessible-node-labels"], ""), "means something else"),
        (("add", "root.old", ["a"], ""), "creates its children itself"),
        (("add", "root.dev", ["a"], ""), "Clear its key “queues” first"),
        (("remove", "root"), "always stays"),
    ],
)
def test_what_cannot_be_done_says_why(plan, cause):
    odd = {"root.queues": "prod,dev,old", "root.old.auto-create-child-queue.enabled": "true", "root.dev.queues": "a,a"}
    verb, *arguments = plan
    with pytest.raises(InputError, match=cause):
        getattr(EDITOR, verb)(Case(TREE | odd).spec(), *arguments)
