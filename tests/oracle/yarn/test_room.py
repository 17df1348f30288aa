"""How many applications run at once, against a ResourceManager that allocates their containers."""

import os
from collections import Counter

import pytest

from queueconf.core.protocols.lookups import AppDemand, LimitOutcome
from queueconf.core.resources.amounts import Resources
from tests.oracle.yarn.case import Case
from tests.oracle.yarn.generate.demands import SITE, USER, Question, question
from tests.oracle.yarn.resourcemanager import PROGRAMS, ResourceManager

FULL = os.environ.get("QUEUECONF_ORACLES") == "full"
COUNTS = {"3.4": 220, "3.3": 60, "3.5": 60} if FULL else {"3.4": 37}
# The driver stops after this many.
MOST = 40
FATES = {
    LimitOutcome.REJECTED: "rejected",
    LimitOutcome.HELD: "held",
    LimitOutcome.INACTIVE: "inactive",
    LimitOutcome.SHORT: "short",
}


def filled(filler, asked):
    """For one user, then for all."""
    demand = asked.demand
    step = {"queue": asked.queue, "create": asked.is_new, "label": demand.label, "count": demand.count}
    step |= {"master": demand.master.plain(), "container": demand.container.plain()}
    crowds = [demand.user] * MOST, [f"user{number}" for number in range(MOST)]
    nodes = [{"label": label, "resources": total} for label, total in asked.case.nodes.items()]
    return filler.ask(asked.case.files(), nodes, [step | {"users": users} for users in crowds])


def as_answer(bound):
    if bound.applications >= MOST:
        return {"running": MOST, "next": ""}
    return {"running": bound.applications, "next": FATES[bound.limit.outcome]}


@pytest.mark.needs(*PROGRAMS)
@pytest.mark.parametrize("version", COUNTS)
def test_the_count_and_the_fate_of_the_next_are_the_resource_managers(version, request):
    filler = ResourceManager(version, main="Filler")
    request.addfinalizer(filler.close)
    disagreements, binding, fates = {}, Counter(), Counter()
    for seed in range(COUNTS[version]):
        asked = question(seed, version)
        room, real = asked.room(), filled(filler, asked)
        bounds = room.one_user, room.all_users
        if (ours := [as_answer(each) for each in bounds]) != real:
            disagreements[seed] = {"ours": ours, "real": real}
        fates.update(each["next"] for each in real if each["running"])
        binding.update(each.limit.name.partition("root")[0] for each in bounds if each.applications < MOST)
    print(f"{version}: {COUNTS[version]} cases; after at least one ran: {fates}; bound by: {binding}")
    assert disagreements == {}
    assert set(fates) >= set(FATES.values())


@pytest.mark.needs(*PROGRAMS)
@pytest.mark.parametrize("version", COUNTS)
def test_the_largest_container_of_the_cluster_is_the_one_in_the_site_file(version, request):
    filler = ResourceManager(version, main="Filler")
    request.addfinalizer(filler.close)
    key, tree = "yarn.scheduler.maximum-allocation-mb", {"root.queues": "a", "root.a.capacity": 100}
    demand, fates = AppDemand(Resources({"memory-mb": 6144}), Resources(), 0, "", USER), set()
    for in_site, in_main in (4096, 8192), (8192, 4096), (8192, 16384):
        asked = Question(Case(tree | {key: in_main}, SITE | {key: in_site}, version=version), "root.a", False, demand)
        room, real = asked.room(), filled(filler, asked)
        assert [as_answer(room.one_user), as_answer(room.all_users)] == real, (in_site, in_main)
        fates.add(real[0]["next"])
    assert fates > {"rejected"}
