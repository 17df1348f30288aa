"""Making a dynamic queue static. The values that it must keep are the real ResourceManager's."""

import pytest

from queueconf.core.edits import apply_edits
from queueconf.core.spec.events import Submission
from queueconf.core.text.inputs import InputError
from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from tests.oracle.yarn.case import MAIN, Case

V2 = "auto-queue-creation-v2."
CONF = {
    "root.queues": "users,old",
    "root.users.capacity": "3w",
    "root.old.capacity": "1w",
    "root.old.auto-create-child-queue.enabled": "true",
    f"root.users.{V2}enabled": "true",
    f"root.users.{V2}parent-template.capacity": "4w",
    f"root.users.{V2}template.maximum-application-lifetime": "60",
    f"root.users.*.{V2}leaf-template.maximum-applications": "7",
    f"root.users.*.{V2}leaf-template.acl_submit_applications": "u1 ops",
    f"root.users.*.{V2}leaf-template.ordering-policy": "fair",
    # YARN overwrites the first on a dynamic leaf, and keeps the second.
    "root.users.g.u1.user-limit-factor": "3",
    "root.users.g.u1.priority": "2",
    "queue-mappings": "u:v1:root.old.%user,u:%user:root.users.%primary_group.%user",
}


def made_static(conf, user):
    spec = Case(conf).spec()
    simulation = YARN.simulate(spec)
    queue = simulation.tree.find(simulation.submit(Submission(user=user, groups=("g",))).placed)
    plan = YARN.editors.hierarchy.make_static(spec, queue)
    return apply_edits(spec, plan.edits), plan


def test_the_static_queue_has_the_values_that_the_real_dynamic_one_had(resource_manager):
    spec, plan = made_static(CONF, "u1")
    YARN.validate_spec(spec)
    dynamic = Case(CONF, steps=[{"user": "u1", "groups": ["g"]}]).ask(resource_manager())[-1]["queues"]
    started, next_job = Case(YARN.write(spec)[MAIN], steps=[{"user": "u2", "groups": ["g"]}]).ask(resource_manager())
    for path in ("root.users.g", "root.users.g.u1"):
        static = started["queues"][path]
        differing = {name for name in static.keys() & dynamic[path].keys() if static[name] != dynamic[path][name]}
        assert differing == {"dynamic"}
    assert next_job["queues"]["root.users.g.u2"]["maximum-applications"] == 7
    assert not any("gets another" in text for text in plan.flagged)


def test_a_v1_leaf_cannot_be_made_static():
    with pytest.raises(InputError, match="Only YARN makes the children"):
        made_static(CONF, "v1")
