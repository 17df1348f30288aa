import gc
import json
import random
import sys

import pytest

from queueconf.core.results.provenance import CandidateStatus, to_json_value
from queueconf.schedulers.mesos import roles
from tests.corpus import corpus_files
from tests.schedulers.mesos import naive
from tests.schedulers.mesos.samples import MESOS, agent, config, imported, quota, resources, slaves, value

FIGURES = ("offered", "allocated", "reserved", "consumed")
SEEDS = 100
SHARED = slaves(
    agent(
        reserved=resources(reserved=["eng"], cpus=10),
        used=resources("eng/web", ["eng"], cpus=4) + resources("eng/web", cpus=3) + resources("engine", cpus=50),
    )
)


def figures(tree, role):
    return {name: to_json_value(tree.find(role).value(name).value) for name in FIGURES}


def as_the_master_says(path):
    listed = json.loads(path.read_text())["roles"]
    return {x["name"]: {name: (x | x["quota"])[name] for name in FIGURES} for x in listed}


def assert_gives(path, reply):
    """Only the agents are imported, so the expected figures cannot leak in."""
    tree = MESOS.resolve(imported(reply))
    assert {each.path: figures(tree, each.path) for each in tree.walk()} == as_the_master_says(path)


@pytest.mark.parametrize("path", corpus_files("mesos", "test-roles-consumed.json"))
def test_the_masters_own_test_of_consumed_quota(path):
    used, offered = {"cpus": 1, "mem": 10}, {"cpus": 100, "mem": 1000, "ports": 100}
    one = agent(
        reserved=resources(reserved=["role"], **used) + resources(reserved=["role"], **offered),
        used=resources("role", ["role"], **used) + resources("role", cpus=10, mem=100),
        offered=resources("role", ["role"], **offered) + resources("role", cpus=1000, mem=10000, ports=1000),
    )
    assert_gives(path, slaves(one))


@pytest.mark.parametrize("path", corpus_files("mesos", "test-roles-ancestors.json"))
def test_the_masters_own_test_of_ancestors(path):
    assert_gives(path, slaves(agent(reserved=resources(reserved=["ancestor/child"], cpus=1, mem=10))))


@pytest.mark.parametrize("path", corpus_files("mesos", "doc-roles.json"))
def test_the_documented_reply(path):
    held = {"cpus": 2, "mem": 1024, "disk": 2048}
    assert_gives(path, slaves(agent(resources(reserved=["dev"], **held), resources("dev", ["dev"], **held))))


@pytest.mark.parametrize("path", corpus_files("mesos", "test-roles-*.json"))
def test_a_reply_of_roles_is_taken_as_given_and_never_added_up(path):
    assert_gives(path, json.loads(path.read_text()))


@pytest.mark.parametrize("path", corpus_files("mesos", "state-1.5.json"))
def test_a_real_state_gives_all_but_consumed(path):
    state = json.loads(path.read_text())
    spec = imported(state)
    found = figures(MESOS.resolve(spec), "slave_public")
    assert found["allocated"] == {name: n for name, n in state["slaves"][0]["used_resources"].items() if n}
    reserved = state["slaves"][1]["reserved_resources"]["slave_public"]
    assert all(found["reserved"][name] == reserved[name] for name in ("cpus", "mem", "disk"))
    assert found["consumed"] is None
    assert "zk://" not in spec.to_json()


def test_a_parents_reservation_that_a_child_uses_counts_once():
    tree = MESOS.resolve(imported(SHARED))
    assert [figures(tree, "eng")[name] for name in FIGURES] == [{}, {"cpus": 7}, {"cpus": 10}, {"cpus": 13}]
    assert [figures(tree, "eng/web")[name] for name in FIGURES] == [{}, {"cpus": 7}, {}, {"cpus": 7}]


def test_a_figure_is_explained_by_its_parts():
    consumed = MESOS.resolve(imported(SHARED)).find("eng").value("consumed")
    allocated, unused = (each.resolved for each in consumed.inputs)
    assert [(x.where, x.text, x.why) for x in unused.candidates] == [
        ("agent1", "cpus 6", "cpus 10 reserved, less cpus 4 in use")
    ]
    (child,) = allocated.inputs
    assert child[:2] == ("eng/web", "allocated")
    parts = [(x.text, x.status, x.why) for x in child.resolved.candidates]
    assert parts == [
        ("cpus 4", CandidateStatus.ADDS, "reserved for eng"),
        ("cpus 3", CandidateStatus.ADDS, "not reserved"),
    ]


def test_the_parts_of_many_agents_are_cut_short_and_still_add_up():
    many = slaves(*(agent(used=resources("a", cpus=1), hostname="same") for _ in range(100)))
    parts = MESOS.resolve(imported(many)).find("a").value("allocated").candidates
    assert (len(parts), parts[-1].where, parts[-1].text) == (25, "76 more", "cpus 76")


def test_a_different_figure_of_the_master_is_shown_as_the_loser():
    said = {"roles": [{"name": "eng", "quota": {"consumed": {"cpus": 12}}}]}
    consumed = MESOS.resolve(imported(SHARED, said)).find("eng").value("consumed")
    assert (consumed.text, consumed.candidates[0][:3]) == ("cpus 13", ("/roles", "cpus 12", CandidateStatus.LOSES))


def test_what_is_left_is_unknown_where_the_reply_lacks_the_top_level_role():
    said = {"roles": [{"name": "eng/web", "quota": {"consumed": {"cpus": 2}}}]}
    tree = MESOS.resolve(imported(said, quota(config("eng", limits={"cpus": 8}))))
    _, cpus, _ = tree.find("eng/web").highlights("")
    assert (cpus.label, cpus.text) == ("Consumed cpus", "2 of 8")
    assert "does not tell what is left" in cpus.detail


def test_consumption_stands_against_the_limit():
    spec = imported(SHARED, quota(config("eng", limits={"cpus": 20})))
    tree = MESOS.resolve(spec)
    assert [(x.text, x.detail) for role in ("eng", "eng/web") for x in tree.find(role).highlights("")[1:2]] == [
        ("13 of 20", "65% of its limit, 7 left"),
        ("7 of 20", "35% of the limit of eng, 7 left"),
    ]
    assert value(spec, "eng/web", "headroom") == {"cpus": 7}


def test_sums_are_exact():
    tenths = slaves(*(agent(used=resources("a", cpus=0.1), hostname=f"h{x}") for x in range(3)))
    assert value(imported(tenths), "a", "consumed") == {"cpus": 0.3}


def generated(seed):
    """Now and then more is in use than is reserved, which tests the subtraction on each agent."""
    chance = random.Random(seed)

    def role():
        return "/".join(chance.choices(["a", "ab", "a.b", "b"], k=chance.randint(1, 4)))

    def amounts():
        every = {"cpus": chance.randint(0, 8000) / 1000, "mem": chance.randint(0, 9), "ports": chance.randint(1, 9)}
        return dict(chance.sample(sorted(every.items()), chance.randint(1, 3)))

    def held(stacks):
        stack = chance.choice([(), *stacks])
        holder = chance.choice([stack[-1], f"{stack[-1]}/{role()}"] if stack else ["*", role(), role()])
        return resources(holder, stack, **amounts())

    def one():
        stacks = [roles.lineage(role())[-chance.randint(1, 2) :] for _ in range(chance.randint(0, 4))]
        used, offered = ([x for _ in range(chance.randint(0, 6)) for x in held(stacks)] for _ in range(2))
        reserved = [x for stack in stacks for x in resources(reserved=stack, **amounts())]
        return agent(reserved, used, offered, hostname=chance.choice("xyz"))

    return slaves(*(one() for _ in range(chance.randint(1, 5))))


def test_generated_clusters_agree_with_a_naive_roll_up():
    compared = 0
    for seed in range(SEEDS):
        reply = generated(seed)
        tree = MESOS.resolve(imported(reply))
        paths = [each.path for each in tree.walk()]
        random.Random(seed).shuffle(paths)
        for path in paths:
            assert figures(tree, path) == naive.figures(reply, path), (seed, path)
        compared += len(paths)
    assert compared > 20 * SEEDS


def crowded(unrelated):
    """A tree whose snapshot is indexed. The unrelated roles share the agents of `eng`, and have their own too."""
    shared = [
        agent(
            resources(reserved=["eng"], cpus=10) + resources(reserved=[f"other{x}"], cpus=1),
            [each for team in range(5) for each in resources(f"eng/team{team}", ["eng"], cpus=1)],
            resources("eng/team0", cpus=1),
            hostname=f"shared{x}",
        )
        for x in range(10)
    ]
    for x in range(unrelated):
        shared[x % 10]["used_resources_full"] += resources(f"other{x}/job", cpus=1)
    own = [agent(resources(reserved=[f"other{x}"], cpus=1), hostname=f"h{x}") for x in range(unrelated)]
    tree = MESOS.resolve(imported(slaves(*shared, *own)))
    tree.find("other0").value("consumed")
    return tree


def lines_run(work):
    count = 0

    def tracer(frame, event, argument):
        nonlocal count
        count += event == "line"
        return tracer

    previous = sys.gettrace()
    gc.disable()  # A collection would run Hypothesis's callback, whose lines would count.
    sys.settrace(tracer)
    try:
        result = work()
    finally:
        sys.settrace(previous)
        gc.enable()
    return count, result


def test_one_roles_figures_cost_no_more_as_unrelated_roles_are_added():
    few, many = crowded(10), crowded(1000)
    figures(crowded(10), "eng")  # Python's own caches of isinstance are warm from here on.
    (small, first), (large, second) = lines_run(lambda: figures(few, "eng")), lines_run(lambda: figures(many, "eng"))
    assert first == second
    assert first["consumed"] == {"cpus": 100}
    assert 0 < large <= small


def test_nothing_is_summed_until_it_is_asked_for():
    tree = MESOS.resolve(imported(SHARED, quota(config("eng", limits={"cpus": 20}))))
    assert all(each.summary and each.value("weight") for each in tree.walk())
    assert "roll_up" not in vars(tree.figures)
    tree.find("eng/web").value("allocated")
    assert tree.figures.roll_up.total.cache_info().currsize == 1
