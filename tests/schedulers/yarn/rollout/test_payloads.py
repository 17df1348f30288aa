"""The bodies that a plan gives for the mutation API."""

from xml.etree import ElementTree

from queueconf.core.spec.model import Site
from queueconf.schedulers.yarn.rollout.planner import plan
from tests.oracle.yarn.case import PREFIX, Case
from tests.schedulers.yarn.rollout.examples import EXAMPLES, TWO


def entries(step):
    """By queue, and the scheduler's own under None."""
    ((name, body),) = step.payloads
    document = ElementTree.fromstring(body)
    assert (name, document.tag) == ("sched-conf.xml", "sched-conf")
    assert {part.tag for part in document} <= {"update-queue", "global-updates"}
    return {
        part.findtext("queue-name"): {each.findtext("key"): each.findtext("value") for each in part.iter("entry")}
        for part in document
    }


def test_a_removal_unsets_single_keys_and_leaves_a_lookalike_alone():
    stop, drain, apply = EXAMPLES["root.a.b goes and root.a_b stays"].plans()[0].steps
    assert entries(stop) == {"root.a.b": {"state": "STOPPED"}}
    assert drain.payloads == ()
    assert entries(apply) == {
        "root.a": {"queues": "c"},
        "root.a.b": {"capacity": None, "state": None},
        "root.a.c": {"capacity": "100"},
    }


def test_text_stays_text_and_a_removed_scheduler_wide_key_has_no_value():
    odd = " a&b <c>\n]]> é"
    (step,) = plan(Case(TWO | {"maximum-applications": 5}).spec(), Case(TWO | {"root.a.note": odd}).spec()).steps
    assert entries(step) == {"root.a": {"note": odd}, None: {PREFIX + "maximum-applications": None}}


def test_there_are_none_where_a_store_would_override_a_final_key():
    key = PREFIX + "root.a.user-limit-factor"
    site = Site(set={key: "2"}, final=(key,))
    old, new = (Case(conf).spec().model_copy(update={"site": site}) for conf in (TWO, TWO | {key: "3"}))
    found = plan(old, new)
    assert [step.payloads for step in found.steps] == [()]
    assert any("no payloads" in note and f"{key} final" in note for note in found.notes)


def test_a_restart_has_none():
    steps = EXAMPLES["another calculator and a removal"].plans()[0].steps
    assert [bool(step.payloads) for step in steps] == [True, False, False]
