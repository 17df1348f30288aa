"""A user's queues, and the guarantees of many users, against the real ResourceManager."""

import os
import random
from collections import Counter
from dataclasses import replace

import pytest

from queueconf.core.protocols.lookups import AccessStatus
from queueconf.core.resources.amounts import Resources
from queueconf.core.simulation.user_growth import ThresholdKind, simulate_growth
from queueconf.core.spec.events import Submission
from queueconf.schedulers.registry import scheduler_for
from tests.oracle.yarn.case import Case
from tests.oracle.yarn.generate import rules
from tests.oracle.yarn.generate.draft import Draft
from tests.oracle.yarn.generate.words import GROUPS, USERS, V1, V2

FULL = os.environ.get("QUEUECONF_ORACLES") == "full"
COUNTS = {"3.4": 40, "3.3": 15, "3.5": 15} if FULL else {"3.4": 4}


def guarded(seed, version):
    """A configuration that loads, most often with ACLs on and root closed, and a user."""
    rng = random.Random(f"access/{version}/{seed}")
    while True:
        draft = Draft(rng, version)
        rules.add(draft)
        if draft.chance(0.8):
            draft.site["yarn.acl.enable"] = "true"
            draft.conf |= {"root.acl_submit_applications": " ", "root.acl_administer_queue": " "}
            for path in draft.paths()[1:]:
                if draft.chance(0.5):
                    name = draft.pick("acl_submit_applications", "acl_administer_queue")
                    draft.conf[f"{path}.{name}"] = draft.pick(draft.pick(*USERS), f" {draft.pick(*GROUPS)}", "*")
        case = Case(draft.conf, draft.site, draft.nodes, beside=draft.beside, version=version)
        spec = case.spec()
        if not scheduler_for(spec).resolve(spec).errors():
            return case, {"user": draft.pick(*USERS), "groups": rng.sample(GROUPS, draft.pick(1, 2, 3))}


@pytest.mark.parametrize("version", COUNTS)
def test_a_queue_is_open_exactly_if_a_job_that_asks_for_it_lands_there(resource_manager, version):
    disagreements, reached = [], Counter()
    for seed in range(COUNTS[version]):
        case, job = guarded(seed, version)
        spec = case.spec()
        scheduler = scheduler_for(spec)
        access = scheduler.lookups.access(scheduler.resolve(spec), job["user"], tuple(job["groups"]))

        def real(queue, case=case, job=job):
            return replace(case, steps=[job | {"queue": queue}]).ask(resource_manager(version))

        start, unnamed = real("")
        assert access.default_outcome.placed == unnamed.get("placed"), seed
        leaves = {path for path, queue in start["queues"].items() if queue["kind"] == "leaf"}
        assert {door.path for door in access.queue_accesses if not door.creates} == leaves, seed
        for door in access.queue_accesses:
            wanted = f"{door.path}.fresh" if door.creates else door.path
            answer = real(wanted)[1]
            reached[door.status] += 1
            is_open = answer.get("placed") == wanted
            # A rule that sends the job elsewhere has another queue's ACLs checked.
            is_denied = "does not have permission to submit" in answer.get("rejection", "") and not door.obstacle
            if is_open != (door.status in (AccessStatus.OPEN, AccessStatus.NEVER_STARTS)) or (
                is_denied and door.status is not AccessStatus.DENIED
            ):
                disagreements.append((seed, door, {name: answer[name] for name in answer.keys() - {"queues"}}))
    print(f"{version}: {COUNTS[version]} configurations, {reached.total()} queues: {reached}")
    assert disagreements == []
    assert set(reached) >= {AccessStatus.OPEN, AccessStatus.BLOCKED, AccessStatus.DENIED}


TREE = {"root.queues": "default,users", "root.default.capacity": "40", "root.users.capacity": "60"}
MAPPED = TREE | {"queue-mappings": "g:staff:root.users.%user"}
CROWDS = {
    "v2": MAPPED | {f"root.users.{V2}enabled": "true", f"root.users.{V2}max-queues": "7"},
    "v1": MAPPED | {f"root.users.{V1}enabled": "true", "root.users.leaf-queue-template.capacity": "30"},
    "one leaf": TREE | {"root.default.maximum-applications": "6"},
}


@pytest.mark.parametrize("crowd", CROWDS)
def test_each_users_guarantee_and_the_first_limit(resource_manager, crowd):
    case = Case(CROWDS[crowd], steps=[{"user": f"user{number}", "groups": ["staff"]} for number in range(1, 10)])
    stages, spec = case.ask(resource_manager())[1:], case.spec()
    growth = simulate_growth(scheduler_for(spec), spec, Submission(user="anyone", groups=("staff",)), len(stages))

    def part(users, of):
        if path := stages[of - 1]["placed"]:
            whole = stages[users - 1]["queues"][path]["guaranteed-resources"]
            sharers = sum(each["placed"] == path for each in stages[:users])
            return Resources({name: amount // sharers for name, amount in whole.items()})
        return None

    numbers = range(1, len(stages) + 1)
    assert [(each.newest, each.first) for each in growth.points] == [(part(n, n), part(n, 1)) for n in numbers]
    first = next(n for n in numbers if not part(n, n))
    kind = ThresholdKind.REJECTED if part(first, first) is None else ThresholdKind.NOTHING
    assert (growth.thresholds[0].user, growth.thresholds[0].kind) == (first, kind)
