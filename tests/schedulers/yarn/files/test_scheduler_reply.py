"""Reading a scheduler snapshot, a saved reply of /ws/v1/cluster/scheduler."""

import json

import pytest

from queueconf.core.spec.model import LiveQueue
from queueconf.core.text.inputs import InputError
from tests.schedulers.yarn.files.samples import YARN, file


def queue(name, applications=0, state="RUNNING", children=None, **more):
    listed = {} if children is None else {"queues": {"queue": children}}
    return {"queueName": name, "numApplications": applications, "state": state, **listed, **more}


def as_json(children):
    return json.dumps({"scheduler": {"schedulerInfo": {"queueName": "root", "queues": {"queue": children}}}})


def as_xml(children):
    def elements(name, value):
        if isinstance(value, list):
            return "".join(elements(name, item) for item in value)
        if isinstance(value, dict):
            return f"<{name}>{''.join(elements(*item) for item in value.items())}</{name}>"
        return f"<{name}>{str(value).lower() if isinstance(value, bool) else value}</{name}>"

    return elements("scheduler", json.loads(as_json(children))["scheduler"])


@pytest.mark.parametrize("written", [as_json, as_xml])
def test_3_4_says_how_each_queue_came_to_be(written):
    job = queue("job", 2, queueType="leaf", creationMethod="dynamicFlexible")
    team = queue("team", 2, children=[job], queueType="parent", creationMethod="dynamicFlexible")
    children = [
        queue("idle", queueType="leaf", creationMethod="static"),
        queue("busy", 3, queueType="leaf", creationMethod="static"),
        queue("users", 2, children=[team], queueType="parent", creationMethod="static"),
        queue("closed", state="STOPPED", children=[], queueType="parent", creationMethod="static"),
    ]
    assert YARN.read_live(file(written(children))) == (
        LiveQueue(path="root.busy", state="RUNNING", applications=3),
        LiveQueue(path="root.users.team", dynamic=True, leaf=False, state="RUNNING"),
        LiveQueue(path="root.users.team.job", dynamic=True, state="RUNNING", applications=2),
        LiveQueue(path="root.closed", leaf=False, state="STOPPED"),
    )


@pytest.mark.parametrize("written", [as_json, as_xml])
def test_in_3_3_the_children_of_a_managed_parent_are_dynamic(written):
    children = [
        queue("users", 1, children=queue("u1", 1), autoCreateChildQueueEnabled=True),
        queue("teams", 1, children=[queue("bi", 1, "DRAINING"), queue("etl")], autoCreateChildQueueEnabled=False),
        queue("empty", state="STOPPED", autoCreateChildQueueEnabled=True),
    ]
    assert YARN.read_live(file(written(children))) == (
        LiveQueue(path="root.users.u1", dynamic=True, state="RUNNING", applications=1),
        LiveQueue(path="root.teams.bi", state="DRAINING", applications=1),
        LiveQueue(path="root.empty", leaf=False, state="STOPPED"),
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"scheduler": {"schedulerInfo": {"rootQueue": {}}}}', "does not run the Capacity Scheduler"),
        ("<configuration/>", "not a reply of /ws/v1/cluster/scheduler"),
        ("This is standby RM.", "active ResourceManager"),
        (as_json([{"state": "RUNNING"}]), "under root has no queueName"),
        (as_json([queue("a", state="PAUSED")]), "reply: The live state of root.a is “PAUSED”"),
        (as_json([queue("a", "many")]), "root.a: applications"),
        (as_json([queue("a")])[:-9], "not valid YAML or JSON"),
    ],
)
def test_another_reply_gets_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        YARN.read_live(file(text, "reply"))


@pytest.mark.parametrize("written", [as_json, as_xml])
def test_applications_that_are_neither_active_nor_pending_are_held_back(written):
    children = [
        queue("limited", 6, numActiveApplications=1, numPendingApplications=2),
        queue("free", 3, numActiveApplications=1, numPendingApplications=2),
        queue("trimmed", 3),
    ]
    assert [each.held_back for each in YARN.read_live(file(written(children)))] == [3, 0, 0]
