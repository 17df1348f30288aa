"""Changes made elsewhere that take protection or jobs from a subtree."""

import json

import pytest

from queueconf.core.edits import RemoveScenario, SetScenario, SetValue
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Address, Expectation, Scenario, Section
from queueconf.web.apps.changes.approval_status import ApprovalStatus
from tests.web.html import parsed, text_of
from tests.web.samples import setting, xml

CLOSED = {
    "root.acl_submit_applications": " ",
    "root.acl_administer_queue": " admins",
    "root.prod.streaming.acl_submit_applications": "stream-bot",
    "queue-mappings-override.enable": "true",
    "mapping-rule-format": "json",
}
RULES = [
    {"type": "user", "matches": "etl-bot", "policy": "custom", "customPlacement": "root.prod.etl"},
    {"type": "user", "matches": "*", "policy": "specified"},
    {"type": "user", "matches": "*", "policy": "user", "parentQueue": "root.users"},
]
OWNED = ("root.prod.etl", "root.prod.streaming", "root.users")


@pytest.fixture
def closed(cast):
    rules = {"mapping-rule-json": json.dumps({"rules": RULES})}
    old, cast.cluster = cast.cluster, cast.other_cluster(xml(CLOSED | rules))
    old.grants.update(cluster=cast.cluster)
    return cast


def asked(cast, edits):
    cast.owner("owner1", *OWNED)
    return {
        each.subtree.path: each.subtree.summary
        for each in ApprovalStatus(cast.draft(edits)).subtree_approvals
        if each.is_waiting
    }


def scheduler_wide(name, value):
    return [SetValue(at=Address(section=Section.SETTINGS, name=name), value=value)]


@pytest.mark.parametrize("name", ["acl_submit_applications", "acl_administer_queue"])
def test_widening_an_ancestors_acl_asks_every_owner_below(closed, name):
    found = asked(closed, setting(" admins,contractors", "root", name))
    assert found.keys() == set(OWNED)
    assert found["root.prod.etl"].startswith("root.prod.etl is opened to more people")


def test_naming_those_who_were_let_in_already_does_not(closed):
    assert not asked(closed, setting(" admins", "root", "acl_submit_applications"))


@pytest.mark.parametrize(
    ("first", "losing", "perhaps"),
    [
        ({"matches": "etl-bot"}, {"root.prod.etl"}, set()),
        ({"matches": "stream-bot"}, {"root.prod.streaming", "root.users"}, {"root.prod.etl"}),
        ({"matches": "stranger"}, {"root.users"}, {"root.prod.etl", "root.prod.streaming"}),
        ({"matches": "*"}, set(OWNED), set()),
    ],
    ids=["named by a rule", "named by an ACL", "named nowhere", "everyone"],
)
def test_a_new_first_rule_asks_the_owners_of_the_queues_that_lose_jobs(closed, first, losing, perhaps):
    rules = json.dumps({"rules": [{"type": "user", "policy": "reject"} | first, *RULES]})
    found = asked(closed, scheduler_wide("mapping-rule-json", rules))
    assert {path for path, why in found.items() if "no longer gets" in why} == losing
    assert {path for path, why in found.items() if "cannot tell, since" in why} == perhaps
    assert found.keys() == losing | perhaps


def test_a_rule_that_no_job_reaches_asks_nobody(closed):
    rules = json.dumps({"rules": [*RULES, {"type": "user", "matches": "etl-bot", "policy": "reject"}]})
    assert not asked(closed, scheduler_wide("mapping-rule-json", rules))


def test_a_setting_that_lets_rules_override_asks_those_who_lose_jobs(cast):
    found = asked(cast, scheduler_wide("queue-mappings-override.enable", "true"))
    assert "no longer gets jobs that ask" in found["root.prod.streaming"]
    assert found["root.users"].startswith("root.users may lose jobs (cannot tell")


def guard(queue="", **expect):
    job = Submission(user="etl-bot", queue=queue)
    return SetScenario(scenario=Scenario(name="guard", submit=job, expect=Expectation(**expect)))


@pytest.mark.parametrize(
    ("before", "edit", "concerned"),
    [
        (guard("root.prod", rejected=True), RemoveScenario(name="guard"), {"root.prod"}),
        (guard("prod", rejected=True), RemoveScenario(name="guard"), {"root.prod"}),
        (guard(), RemoveScenario(name="guard"), {"root.prod"}),
        (guard(placed="root.prod.etl", guaranteed="10%"), guard(placed="root.prod.etl"), {"root.prod"}),
        (guard(placed="root.prod.etl"), guard(placed="root.prod.etl", guaranteed="10%"), set()),
    ],
    ids=["asked for", "by its last name", "landed in", "weakened", "strengthened"],
)
def test_a_scenario_guards_its_queue(cast, before, edit, concerned):
    cast.published([before])
    cast.owner("owner1", "root.prod", "root.users")
    assert {
        each.subtree.path for each in ApprovalStatus(cast.draft([edit])).subtree_approvals if each.is_waiting
    } == concerned


def test_the_policy_page_warns_while_root_has_no_owner(cast, editor):
    def warning():
        return parsed(editor.get("/clusters/alpha/policy/")).xpath("//*[@id='unowned-root']")

    assert not warning()
    cast.owner("owner1", "root.prod")
    assert "root has no owner" in text_of(editor.get("/clusters/alpha/policy/"))
    cast.owner("owner2", "root")
    assert not warning()
