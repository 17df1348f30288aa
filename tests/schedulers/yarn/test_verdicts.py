"""How refusals and refreshes are reported. Whether Hadoop refuses is compared under tests/oracle."""

import pytest

from queueconf.core.edits import apply_edits
from queueconf.core.results.findings import Severity
from queueconf.core.spec.model import LiveQueue, Waiver
from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from tests.oracle.yarn.case import PREFIX, Case

TWO = {"root.queues": "a,b", "root.a.capacity": 50, "root.b.capacity": 50}
WEIGHTS = {"root.queues": "a,b", "root.a.capacity": "9w", "root.b.capacity": "1w"}
CREATING = WEIGHTS | {"root.auto-queue-creation-v2.enabled": "true"}
BROKEN = TWO | {"root.b.capacity": 40, "root.a.state": "paused", "root.b.priority": "high", "queue-mappings": "u:u1:c"}


def spec(conf, **changes):
    return Case(conf).spec().model_copy(update=changes)


def with_code(tree, code):
    return [each for each in tree.findings() if each.code == code]


def test_every_refusal_comes_at_once_with_queue_key_and_line():
    found = {
        (each.code, each.queue, each.key.removeprefix(PREFIX), each.line)
        for each in YARN.resolve(spec(BROKEN)).errors()
    }
    assert found == {
        ("capacity-sum", "root", "root.b.capacity", 4),
        ("bad-state", "root.a", "root.a.state", 5),
        ("bad-value", "root.b", "root.b.priority", 6),
        ("bad-rule-target", "", "queue-mappings", 7),
    }


def test_a_capacity_that_does_not_parse_brings_no_second_error_about_the_sum():
    assert [each.code for each in YARN.resolve(spec(TWO | {"root.a.capacity": "50%"})).errors()] == ["bad-value"]


def test_an_error_cannot_be_waived():
    waiver = Waiver(code="bad-state", queue="root.a", key=PREFIX + "root.a.state", reason="We know.")
    (found,) = with_code(YARN.resolve(spec(BROKEN, waivers=(waiver,))), "bad-state")
    assert (found.severity, found.waived) == (Severity.ERROR, "")


def test_a_plug_in_is_no_error_and_is_named():
    tree = YARN.resolve(spec(TWO | {"root.a.ordering-policy": "com.example.Policy"}))
    assert not tree.errors()
    assert "com.example.Policy" in with_code(tree, "not-modelled")[0].message


def test_live_queues_change_shares_but_not_the_verdict_on_a_start():
    live = (LiveQueue(path="root.x", dynamic=True),)
    tree = YARN.resolve(spec(CREATING | {"queue-mappings": "u:u1:x"}, live=live))
    assert tree.find("root.x").dynamic
    assert tree.find("root.b").value("absolute-capacity").text == "9.09%"
    assert [each.code for each in tree.errors()] == ["bad-rule-target"]


def test_a_live_queue_that_could_not_exist_is_reported():
    tree = YARN.resolve(spec(TWO, live=(LiveQueue(path="root.x", dynamic=True),)))
    assert "root.x" in with_code(tree, "stale-reply")[0].message


def test_a_draining_queue_cannot_be_removed():
    one = {"root.queues": "a", "root.a.capacity": 100}
    old, live = spec(TWO | {"root.b.state": "STOPPED"}), (LiveQueue(path="root.b", state="DRAINING", applications=2),)
    assert not YARN.refresh(old, spec(one)).errors()
    assert [each.code for each in YARN.refresh(old, spec(one, live=live)).errors()] == ["refresh-removes-queue"]


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        (TWO | {"root.a.state": "STOPPED"}, TWO, "root.a is STOPPED after a refresh, but RUNNING after a restart"),
        (WEIGHTS, TWO, "root.a is guaranteed 90% after a refresh, but 50% after a restart"),
        (TWO, TWO | {"multi-node-placement-enabled": "true"}, "stays false until a restart makes it true"),
    ],
)
def test_a_refresh_that_differs_from_a_restart(old, new, says):
    (found,) = with_code(YARN.refresh(spec(old), spec(new)), "refresh-differs")
    assert says in found.message
    assert not with_code(YARN.refresh(spec(new), spec(new)), "refresh-differs")


def test_the_fix_for_a_deleted_state_starts_the_queue():
    old, new = spec(TWO | {"root.a.state": "STOPPED"}), spec(TWO)
    (found,) = with_code(YARN.refresh(old, new), "refresh-differs")
    assert not YARN.refresh(old, apply_edits(new, found.fix.edits)).find("root.a").stopped


def test_switching_the_queue_mode_by_refresh_is_flagged():
    tree = YARN.refresh(spec(TWO), spec(TWO | {"legacy-queue-mode.enabled": "false"}))
    assert "Restart instead" in with_code(tree, "not-modelled")[0].message


def test_a_waiver_covers_a_whole_merged_warning_that_has_its_first_members_subject():
    conf = TWO | {"bogus": 1} | {f"root.a.colour{number}": "red" for number in range(6)}
    (found,) = with_code(YARN.resolve(spec(conf)), "unread-key")
    waiver = Waiver(code=found.code, queue=found.queue, key=found.key, reason="Another tool reads them.")
    assert [each.waived for each in with_code(YARN.resolve(spec(conf, waivers=(waiver,))), "unread-key")] == [
        waiver.reason
    ]


def test_a_refresh_keeps_the_site_that_only_the_old_side_has():
    old = Case(TWO, site={"yarn.scheduler.maximum-allocation-mb": 65536}).spec()
    assert not YARN.refresh(old, spec(TWO, site=None)).errors()


def test_a_refresh_with_twin_queues_is_flagged():
    twin = LiveQueue(path="root.x", dynamic=True)
    assert not with_code(YARN.refresh(spec(CREATING), spec(CREATING, live=(twin,))), "not-modelled")
    (found,) = with_code(YARN.refresh(spec(CREATING), spec(CREATING, live=(twin, twin))), "not-modelled")
    assert found.queue == "root.x"


def test_a_sum_error_of_a_refresh_comes_once():
    old, new = ({"root.queues": "default,old", "root.default.capacity": x, "root.old.capacity": 50} for x in (50, 70))
    assert [each.code for each in YARN.refresh(spec(old), spec(new)).errors()] == ["capacity-sum"]


@pytest.mark.parametrize(
    ("first", "blamed"), [({"root.a.capcity": 50}, "root.a.capcity"), ({"root.a.state": "RUNNING"}, "root.a.capacity")]
)
def test_a_sum_error_points_at_the_capacity_that_is_misspelt_or_missing(first, blamed):
    (error,) = YARN.resolve(spec({"root.queues": "a,b", **first, "root.b.capacity": 50})).errors()
    assert error.key == PREFIX + blamed
    assert "a not set, b 50" in error.message


def test_keys_that_name_a_label_for_nothing_are_named_and_can_be_removed():
    stray = [f"root.accessible-node-labels.default.{name}" for name in ("capacity", "maximum-capacity")]
    old = spec(TWO | dict.fromkeys(stray, -1))
    (error,) = YARN.resolve(old).errors()
    assert all(f"{key}=-1" in error.message for key in stray)
    assert YARN.resolve(apply_edits(old, error.fix.edits)).verdict().accepts


def test_a_label_share_that_was_meant_is_not_offered_for_removal():
    (error,) = YARN.resolve(spec(TWO | {"root.accessible-node-labels.gpu.capacity": 100})).errors()
    assert error.fix is None


def test_an_old_root_offers_its_capacity_on_a_label_that_only_children_name():
    root = YARN.resolve(spec(TWO | {"root.a.accessible-node-labels.gpu.capacity": 100}, version="3.3")).find("root")
    assert "accessible-node-labels.gpu.capacity" in [each.name for each in root.fields()]
    assert root.get("accessible-node-labels.gpu.capacity").percent == 0
