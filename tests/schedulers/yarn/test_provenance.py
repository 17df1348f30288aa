"""Where values come from. The values themselves are compared with Hadoop's under tests/oracle."""

import contextlib
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from queueconf.core.edits import SetValue
from queueconf.core.results.provenance import CandidateStatus, Source
from queueconf.core.spec.events import Submission
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.importing import import_spec
from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from tests.oracle.yarn.case import MAIN, Case, xml

LIFETIME = "maximum-application-lifetime"
V2 = "auto-queue-creation-v2."
NESTED = {
    "root.queues": "a",
    f"root.{LIFETIME}": 86400,
    "root.a.capacity": 100,
    f"root.a.{LIFETIME}": 14400,
    "root.a.queues": "x",
    "root.a.x.capacity": 100,
}


def value(conf, path, name, **options):
    return YARN.resolve(Case(conf, **options).spec()).find(path).value(name)


def chain(resolved):
    return [(each.where, each.text, each.status) for each in resolved.candidates]


def test_an_inherited_value_names_the_ancestor_its_line_and_the_losers():
    resolved = value(NESTED, "root.a.x", LIFETIME)
    assert (resolved.source, resolved.note, resolved.winner.origin.line) == (Source.INHERITED, "root.a", 5)
    assert chain(resolved) == [
        ("root.a.x", None, CandidateStatus.UNSET),
        ("root.a", "14400", CandidateStatus.WINS),
        ("root", "86400", CandidateStatus.LOSES),
        ("YARN default", "-1", CandidateStatus.LOSES),
    ]


def test_an_edited_value_has_no_line():
    spec = Case(NESTED).spec()
    spec = SetValue(at=YARN.resolve(spec).find("root.a").address(LIFETIME), value="60").apply(spec)
    assert YARN.resolve(spec).find("root.a.x").value(LIFETIME).winner.origin.line is None


def test_a_derived_value_has_its_formula_and_inputs():
    resolved = value(
        {"root.queues": "a,b", "root.a.capacity": 30, "root.b.capacity": 70}, "root.a", "maximum-applications"
    )
    assert resolved.note == "10,000 scheduler-wide × 30% absolute capacity"
    assert [(each.queue, each.name) for each in resolved.inputs] == [
        ("", "maximum-applications"),
        ("root.a", "absolute-capacity"),
    ]


def test_a_value_that_does_not_parse_is_marked_and_the_rest_resolves():
    resolved = value(NESTED | {f"root.a.x.{LIFETIME}": "4h"}, "root.a.x", LIFETIME)
    assert (resolved.value, resolved.candidates[0].status) == (14400, CandidateStatus.INVALID)


def test_site_keys_appear_in_the_chain():
    resolved = value(NESTED, "root.a.x", "maximum-allocation-mb", site={"yarn.scheduler.maximum-allocation-mb": 9000})
    assert (resolved.source, resolved.winner.origin.key) == (Source.SITE, "yarn.scheduler.maximum-allocation-mb")
    assert not resolved.assumed


def test_a_switch_in_the_site_overrules_a_key_and_says_so():
    resolved = value(NESTED | {"root.a.disable_preemption": "false"}, "root.a", "disable_preemption")
    assert resolved.value is True
    assert [each.name for each in resolved.inputs] == ["yarn.resourcemanager.scheduler.monitor.enable"]
    assert chain(resolved)[0] == ("root.a", "false", CandidateStatus.LOSES)


@pytest.mark.parametrize(
    ("name", "subjects"),
    [
        ("absolute-capacity", set()),
        ("guaranteed-resources", {"nodes"}),
        ("maximum-allocation-mb", {"site"}),
        ("am-resource-limit", {"nodes", "site"}),
    ],
)
def test_only_what_rests_on_an_assumption_is_assumed(name, subjects):
    tree = YARN.resolve(import_spec([InputFile(MAIN, xml(NESTED))]))
    assert {each.subject for each in tree.find("root.a.x").value(name).assumed} == subjects


def test_a_dynamic_queue_shows_the_templates_that_won_and_lost():
    conf = {
        "root.queues": "p",
        "root.p.capacity": 100,
        f"root.p.{V2}enabled": "true",
        f"root.p.{V2}template.capacity": "5w",
        f"root.*.{V2}leaf-template.capacity": "2w",
    }
    simulation = YARN.simulate(Case(conf).spec())
    simulation.submit(Submission(user="u1", queue="root.p.x"))
    assert chain(simulation.tree.find("root.p.x").value("capacity")) == [
        ("root.p.x", None, CandidateStatus.UNSET),
        ("leaf-template on root.*", "2w", CandidateStatus.WINS),
        ("template on root.p", "5w", CandidateStatus.LOSES),
        ("dynamic queue default", "1w", CandidateStatus.LOSES),
    ]


def test_one_queue_does_not_build_its_cousins():
    conf = NESTED | {"root.queues": "a,b", "root.b.queues": "y", "root.b.y.capacity": 100}
    tree = YARN.resolve(Case(conf).spec())
    leaf = tree.find("root.a.x")
    assert all(leaf.value(each.name) for each in leaf.fields())
    assert tree.find("root.b")._child_queues is None


def test_threads_that_share_a_tree_get_the_same_queues(monkeypatch):
    tree, make = YARN.resolve(Case(NESTED).spec()), YarnQueue._make_children
    both_inside = threading.Barrier(2)

    def slowly(queue):
        with contextlib.suppress(threading.BrokenBarrierError):
            both_inside.wait(0.2)
        return make(queue)

    monkeypatch.setattr(YarnQueue, "_make_children", slowly)
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: tree.root.child_queues[0], range(2))
    assert first is second


def test_a_stand_in_for_a_bad_value_says_that_it_is_one():
    assert "would refuse" in value(NESTED | {"root.a.capacity": "lots"}, "root.a", "capacity").winner.why


def test_a_new_queue_that_is_guaranteed_more_than_its_maximum_is_pointed_out():
    simulation = YARN.simulate(Case({f"root.{V2}enabled": "true", f"root.{V2}template.maximum-capacity": 20}).spec())
    trace = simulation.submit(Submission(user="u1", queue="root.x")).trace
    [note] = [step for step in trace if "only 20%" in step.text]
    assert "guaranteed 100%" in note.text
    assert note.address.name == f"{V2}template.maximum-capacity"


def test_a_bad_value_over_an_inherited_one_that_was_overruled_still_resolves():
    conf = NESTED | {"root.default-application-lifetime": 20000, "root.a.x.default-application-lifetime": "5e1"}
    assert value(conf, "root.a.x", "default-application-lifetime").value == 14400
