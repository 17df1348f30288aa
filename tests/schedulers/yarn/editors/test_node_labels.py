"""Granting and withdrawing access to a node label. What each queue may use is the real ResourceManager's answer."""

import random

import pytest

from queueconf.core.edits import apply_edits
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.yarn.scheduler import Yarn
from tests.oracle.yarn.case import NODES, Case

YARN = Yarn()
EDITOR = YARN.editors.labels
LIST, DEFAULT = "accessible-node-labels", "default-node-label-expression"
LABELLED = NODES | {label: {"memory-mb": 8192, "vcores": 8} for label in ("gpu", "ssd")}
TREE = {"root.queues": "a,b", "root.a.queues": "x,y", "root.a.x.queues": "m,n"} | {
    f"root.{path}.capacity": "50" for path in ("a", "b", "a.x", "a.y", "a.x.m", "a.x.n")
}
STARTS = {
    "nothing": {},
    "closed": {f"root.a.{LIST}": " ", f"root.b.{LIST}": " "},
    "defaults": {
        f"root.a.{LIST}": "gpu",
        f"root.a.{DEFAULT}": "gpu",
        f"root.a.y.{LIST}": "gpu",
        f"root.a.x.n.{LIST}": " ",
    },
    "stars": {f"root.{DEFAULT}": "ssd", f"root.a.x.{LIST}": "*", f"root.a.x.m.{DEFAULT}": "gpu"},
}


def tree_of(keys):
    return YARN.resolve(Case(TREE | keys, nodes=LABELLED).spec())


def real_queues(resource_manager, tree):
    nodes = [{"label": label, "resources": total} for label, total in LABELLED.items()]
    (started,) = resource_manager("3.4").ask(YARN.write(tree.spec), nodes)
    assert "refusal" not in started
    return started["queues"]


def usable(real):
    return {"gpu", "ssd"} if "*" in real[LIST] else set(real[LIST])


@pytest.mark.parametrize("start", STARTS)
def test_each_switch_loads_in_the_resource_manager_and_changes_nothing_else(resource_manager, start):
    choose, tree = random.Random(start).choice, tree_of(STARTS[start])
    before = real_queues(resource_manager, tree)
    for _ in range(6):
        target, label = choose(sorted(before.keys() - {"root"})), choose(["gpu", "ssd"])
        allowed = label not in usable(before[target])
        tree = YARN.resolve(apply_edits(tree.spec, EDITOR.switch(tree.find(target), label, allowed=allowed).edits))
        after = real_queues(resource_manager, tree)
        for path, real in after.items():
            had, has, default = usable(before[path]), usable(real), before[path][DEFAULT] or ""
            is_within, is_on_the_way = f"{path}.".startswith(f"{target}."), f"{target}.".startswith(f"{path}.")
            if is_within and not allowed:
                assert has == had - {label}
                default = "" if default == label else default
            elif is_on_the_way and allowed:
                assert has == had | {label}
            elif is_within:
                assert has - {label} == had
            else:
                assert has == had
            assert (real[DEFAULT] or "") == default
            for each in ("gpu", "ssd"):
                shown = EDITOR.access(tree.find(path), each)
                assert (shown.allowed, shown.is_default) == (each in has, real[DEFAULT] == each)
        before = after


def test_allowing_says_which_ancestors_got_the_label_and_which_queues_were_kept_as_they_were():
    added, kept, to_do = EDITOR.switch(tree_of(STARTS["closed"]).find("root.a.x.m"), "gpu", allowed=True).notes
    assert added.endswith("added to root.a, root.a.x.")
    assert "of root.a.x.n, root.a.y stay" in kept
    assert "no capacity on gpu" in to_do


def test_withdrawing_names_the_capacity_and_the_templates_that_are_left():
    template = f"root.b.auto-queue-creation-v2.template.{LIST}"
    keys = {"root.b.auto-queue-creation-v2.enabled": "true", template: "gpu", f"root.b.{LIST}.gpu.capacity": "100"}
    notes = " ".join(EDITOR.switch(tree_of(keys).find("root.b"), "gpu", allowed=False).notes)
    assert "* became a list" in notes
    assert "Capacity on gpu stays with root.b" in notes
    assert template in notes


def test_a_switch_that_yarn_would_refuse_is_not_made():
    keys = {"root.b.auto-create-child-queue.enabled": "true", f"root.b.leaf-queue-template.{LIST}.gpu.capacity": "10"}
    tree = tree_of(keys | {f"root.b.{LIST}.gpu.capacity": "100"})
    with pytest.raises(InputError, match="The template names the label gpu"):
        EDITOR.switch(tree.find("root.b"), "gpu", allowed=False)


def test_a_label_that_only_a_queue_names_is_listed():
    assert EDITOR.labels(tree_of({f"root.b.{LIST}": " old , gpu"})) == ["gpu", "old", "ssd"]
