"""A job's result, where it rests on something that was not supplied or is not modelled."""

import pytest

from queueconf.core.simulation import scenarios
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Expectation, Scenario, Site
from queueconf.schedulers.yarn.keys import AUTHORIZER, PREPROCESSOR
from tests.oracle.yarn.case import Case
from tests.schedulers.yarn.files.samples import YARN

CONF = {"root.queues": "a,b", "root.a.capacity": "40", "root.b.capacity": "60"}
CLOSED = {"root.acl_submit_applications": " ", "root.acl_administer_queue": " "}
ABSOLUTE = {"root.a.capacity": "[memory=4096,vcores=4]", "root.b.capacity": "[memory=4096,vcores=4]"}
LARGE = {"container": "memory-mb=32768"}
NODES = {"": {"memory-mb": 102400, "vcores": 100}}
WHOLE = Site(whole=True)


def spec_of(conf=(), site=None, nodes=None):
    spec = Case(CONF | dict(conf), {}, nodes or NODES).spec()
    return spec.model_copy(update={"site": site, "nodes": spec.nodes if nodes else ()})


def submit(spec, **fields):
    return YARN.simulate(spec).submit(Submission(**{"user": "u1", "queue": "a"} | fields))


@pytest.mark.parametrize(
    ("spec", "job", "cause"),
    [
        (spec_of(), LARGE, "may allow containers of 32 GiB"),
        (spec_of(site=Site(set={"yarn.acl.enable": "true"})), LARGE, "may allow containers of 32 GiB"),
        (spec_of(CLOSED), {}, "rejected if ACLs are on"),
        (spec_of({"root.a.acl_application_max_priority": "[user=u2 max_priority=1]"}), {}, "if ACLs are on"),
        (spec_of(), {"label": "gpu"}, "has no label gpu"),
        (spec_of(), {"container": "memory-mb=1024,yarn.io/gpu=1"}, "may count yarn.io/gpu"),
        (spec_of({"root.a.maximum-capacity": "0.1", "root.a.capacity": "0.1", "root.b.capacity": "99.9"}),
         {"container": "memory-mb=4096"}, "if the cluster is too small"),
        (spec_of({"queue-mappings": "u:u2:b"}), {"tags": ("userid=u2",)}, "userid= tag"),
        (spec_of({"mapping-rule-format": "json", "mapping-rule-json-file": "/etc/rules.json"}), {"queue": ""},
         "The rules are unknown"),
        (spec_of(site=Site(set={"yarn.scheduler.queue-placement-rules": "com.example.Rule"})), {}, "com.example.Rule"),
        (spec_of(site=Site(set={"yarn.resourcemanager.scheduler.class": "com.example.Fair"})), {}, "another scheduler"),
        (spec_of(CLOSED, Site(set={"yarn.acl.enable": "true", AUTHORIZER: "com.example.Ranger"})), {}, "authorizer"),
        (spec_of(site=Site(set={PREPROCESSOR: "true"})), {}, "preprocessor"),
        (spec_of({"root.a.maximum-applications": "${most}"}), {}, "${most} is unknown"),
        (spec_of(CLOSED | {"root.a.acl_submit_applications": "${team}"}, Site(set={"yarn.acl.enable": "true"})), {},
         "${team} may admit u1"),
    ],
)  # fmt: skip
def test_what_is_missing_leaves_a_result_unsure_and_breaks_no_scenario(spec, job, cause):
    outcome = submit(spec, **job)
    assert outcome.result.code == "cannot-tell"
    assert cause in outcome.cause.text
    result = scenarios.run_scenario(
        YARN, spec, Scenario(name="s", submit=outcome.submission, expect=Expectation(rejected=True))
    )
    assert (result.holds, result.fault) == (False, "")
    assert cause in result.doubt


@pytest.mark.parametrize(
    ("spec", "job", "code"),
    [
        (spec_of(), {}, "accepted"),
        (spec_of(CLOSED | {"root.a.acl_submit_applications": "u1"}), {}, "accepted"),
        (spec_of(site=Site(set={AUTHORIZER: "com.example.Ranger"}, whole=True)), {}, "accepted"),
        (spec_of(CLOSED, WHOLE), {}, "accepted"),
        (spec_of(CLOSED | {"root.a.state": "STOPPED"}), {}, "rejected"),
        (spec_of(site=WHOLE), LARGE, "rejected"),
        (spec_of({"root.a.maximum-allocation-mb": 8192}), LARGE, "rejected"),
        (spec_of(nodes={"": {"memory-mb": 16384, "vcores": 8}}), LARGE, "rejected"),
        (spec_of({"mapping-rule-format": "json", "mapping-rule-json-file": "/etc/rules.json"}), {}, "accepted"),
        (spec_of({"root.a.max-parallel-apps": 0}), {}, "never-starts"),
        (spec_of(ABSOLUTE | {"root.a.maximum-capacity": "[memory=4096,vcores=4]"}, WHOLE),
         {"container": "memory-mb=8192"}, "never-starts"),
    ],
)  # fmt: skip
def test_a_result_is_sure_where_what_is_missing_cannot_change_it(spec, job, code):
    assert submit(spec, **job).result.code == code


@pytest.mark.parametrize(
    ("spec", "status"),
    [
        (spec_of(CLOSED), "unsure"),
        (spec_of(CLOSED, Site(set={"yarn.acl.enable": "true"})), "denied"),
        (spec_of(CLOSED, Site(set={"yarn.acl.enable": "true", AUTHORIZER: "com.example.Ranger"})), "unsure"),
        (spec_of({"root.max-parallel-apps": 0}), "never starts"),
    ],
)
def test_a_users_queues_are_no_surer_than_their_jobs(spec, status):
    assert {door.status for door in YARN.lookups.access(YARN.resolve(spec), "u1", ()).queue_accesses} == {status}


def test_a_limit_that_an_unsure_job_may_have_filled_is_unsure_until_it_finishes():
    simulation = YARN.simulate(spec_of({"root.a.max-parallel-apps": 1}))
    simulation.submit(Submission(user="u1", queue="a", **LARGE))
    assert simulation.submit(Submission(user="u2", queue="b")).result.code == "accepted"
    assert simulation.submit(Submission(user="u2", queue="a")).result.code == "cannot-tell"
    simulation.finish(1)
    simulation.finish(3)
    assert simulation.submit(Submission(user="u2", queue="a")).result.code == "accepted"


@pytest.mark.parametrize(
    ("conf", "expect", "answer"),
    [
        (CLOSED, {"placed": "root.b"}, "broken"),
        (CLOSED, {"placed": "root.a"}, "cannot tell"),
        (CLOSED, {"guaranteed": "41%"}, "broken"),
        ({}, {"guaranteed": "40%"}, "holds"),
        ({"legacy-queue-mode.enabled": "false"}, {"guaranteed": "40%"}, "holds"),
        ({}, {"guaranteed": "memory-mb=1024"}, "cannot tell"),
        ({}, {"guaranteed": "memory-mb=999999999"}, "cannot tell"),
        (ABSOLUTE, {"guaranteed": "90%"}, "cannot tell"),
        (ABSOLUTE, {"guaranteed": "memory-mb=4096"}, "cannot tell"),
        (ABSOLUTE, {"guaranteed": "memory-mb=4097"}, "broken"),
    ],
)
def test_a_scenario_is_broken_only_if_it_is_whatever_is_missing(conf, expect, answer):
    scenario = Scenario(name="s", submit=Submission(user="u1", queue="a"), expect=Expectation(**expect))
    result = scenarios.run_scenario(YARN, spec_of(conf), scenario)
    assert ("broken" if result.fault else "cannot tell" if result.doubt else "holds") == answer


def test_a_queue_that_an_unsure_job_created_breaks_no_guarantee():
    conf = {"root.a.capacity": "1w", "root.b.capacity": "1w", "root.auto-queue-creation-v2.enabled": "true"}
    spec = spec_of(conf | CLOSED | {"root.a.acl_submit_applications": "u1"})
    job, expect = Submission(user="u1", queue="a"), Expectation(guaranteed="50%")
    assert scenarios.run_scenario(YARN, spec, Scenario(name="s", submit=job, expect=expect)).holds
    before = (Submission(user="u2", queue="root.new"),)
    result = scenarios.run_scenario(YARN, spec, Scenario(name="s", before=before, submit=job, expect=expect))
    assert (result.fault, result.doubt.split(".")[0]) == ("", "An earlier job is in doubt")
