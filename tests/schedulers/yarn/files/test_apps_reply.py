"""Reading jobs from a saved reply of /ws/v1/cluster/apps."""

import json

import pytest

from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.workloads.jobs import Job
from queueconf.schedulers.yarn.files.apps_reply import read_applications

APP = {
    "id": "application_1790000000000_0007",
    "user": "007",
    "name": "month-end",
    "queue": "root.bi",
    "diagnostics": "not kept",
    "applicationTags": "a,b",
    "startedTime": 1790000001000,
    "finishedTime": 1790000009000,
    "amNodeLabelExpression": "gpu",
}
JOB = Job("007", (), "", "month-end", ("a", "b"), "gpu", "", "root.bi", 1790000001000, 1790000009000)
FIELDS = "".join(f"<{name}>{value}</{name}>" for name, value in APP.items())
NESTED = "<resourceInfo><resourceInformation><name>vcores</name></resourceInformation></resourceInfo>"


def read(document):
    text = document if isinstance(document, str) else json.dumps(document)
    return read_applications(InputFile("apps", text.encode()))


@pytest.mark.parametrize(
    "document",
    [
        {"apps": {"app": [APP | {"resourceInfo": {"name": "vcores"}}]}},
        {"apps": {"app": APP}},
        {"app": APP},
        "\ufeff" + json.dumps({"apps": {"app": [APP]}}, indent=2).replace("\n", "\r\n"),
        f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?><apps><app>{FIELDS}{NESTED}</app></apps>',
    ],
)
def test_every_form_gives_the_same_job(document):
    assert read(document) == [JOB]


def test_jobs_are_ordered_by_start_and_then_by_id():
    order = [("c", 2000, "0001"), ("b", 1000, "10000"), ("a", 1000, "9999"), ("hidden", 0, "0002")]
    apps = [APP | {"user": user, "startedTime": time, "id": f"application_1_{id}"} for user, time, id in order]
    assert [job.user for job in read({"apps": {"app": apps}})] == ["hidden", "a", "b", "c"]


def test_only_the_user_and_the_queue_are_needed():
    app = {"user": "u1", "queue": "bi", "amNodeLabelExpression": None}
    assert read({"apps": {"app": [app]}}) == [Job("u1", recorded_queue="bi")]


def test_a_name_is_kept_in_a_form_that_can_be_shown():
    assert read({"app": APP | {"name": "\ud800" + "x" * 2000}})[0].application == "?" + "x" * 1023


def test_another_kind_of_list_is_left_to_its_reader():
    assert [read("user\napps\n"), read([{"user": "u1"}]), read({"user": "u1"})] == [None, None, None]


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ({"apps": None}, "holds no applications"),
        ({"apps": {}}, "holds no applications"),
        ({"apps": {"app": []}}, "holds no applications"),
        ("<apps/>", "holds no applications"),
        ("<scheduler/>", "not a reply of /ws/v1/cluster/apps"),
        ('{"apps": {"app": [{"user": "u', "cut short"),
        ('{"apps":' + "[" * 999_999, "nested too deeply"),
        ({"apps": {"app": [APP, {"queue": "bi"}]}}, "application 2: user"),
        ({"app": APP | {"startedTime": "Monday"}}, "application 1: startedTime"),
        ({"app": APP | {"applicationTags": "\ud800"}}, "application 1: applicationTags"),
        ('<!DOCTYPE apps [<!ENTITY a "b">]><apps/>', "DTD"),
    ],
    ids=lambda each: str(each)[:30],
)
def test_a_mistake_gets_its_cause(document, cause):
    with pytest.raises(InputError, match=cause):
        read(document)


def test_a_reply_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("queueconf.schedulers.yarn.files.apps_reply.MAX_SUBMISSIONS", 1)
    with pytest.raises(InputError, match="limit of 1 applications"):
        read({"apps": {"app": [APP, APP]}})
