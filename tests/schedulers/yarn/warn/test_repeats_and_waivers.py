"""How repeated warnings are merged, and what a waiver covers."""

from queueconf.core.edits import Waive
from queueconf.core.results.verdicts import Verdict
from queueconf.core.spec.model import Waiver
from queueconf.schedulers.yarn.warn.common import postprocessing
from tests.schedulers.yarn.warn.support import check_fix, findings, spec_of, warnings


def with_typos(count, name="priorty"):
    names = [f"team{number}" for number in range(count)]
    conf = {"root.batch.queues": ",".join(names), "user-limit-factor": "-1", "maximum-applications": "100000"}
    for each in names:
        conf |= {f"root.batch.{each}.capacity": "1w", f"root.batch.{each}.{name}": "2"}
    return spec_of(conf, nodes={})


def waiving(finding):
    return Waive(waiver=Waiver(code=finding.code, queue=finding.queue, key=finding.key, reason="Known."))


def test_a_few_repeats_are_listed_apart():
    assert [each.queue for each in warnings(with_typos(3))] == [f"root.batch.team{number}" for number in range(3)]


def test_many_repeats_are_one_warning_with_one_fix():
    spec = with_typos(600)
    [warning] = warnings(spec)
    assert warning.queue == "root.batch"
    assert "root.batch.team3 and 596 more" in warning.message
    assert findings(check_fix(spec, warning)) == []


def test_a_waiver_covers_its_own_warning_only():
    spec = with_typos(2)
    waived = waiving(warnings(spec)[0]).apply(spec)
    assert [(each.queue, each.waived) for each in warnings(waived)] == [
        ("root.batch.team1", ""),
        ("root.batch.team0", "Known."),
    ]


def test_a_waiver_outlasts_a_change_of_figures():
    waiver = waiving(warnings(spec_of({"root.batch.maximum-capacity": "20"}))[0])
    [warning] = warnings(waiver.apply(spec_of({"root.batch.maximum-capacity": "30"})))
    assert warning.waived


def test_one_queues_waiver_does_not_spread_to_later_repeats():
    waiver = waiving(warnings(with_typos(1))[0])
    assert [(each.queue, each.waived) for each in warnings(waiver.apply(with_typos(9)))] == [
        ("root.batch", ""),
        ("root.batch.team0", "Known."),
    ]


def test_a_merged_warning_is_waived_whole():
    spec = with_typos(9)
    assert [each.waived for each in warnings(waiving(warnings(spec)[0]).apply(spec))] == ["Known."]


def test_an_error_cannot_be_waived():
    spec = spec_of({"root.batch.capacity": "40"})
    waived = findings(waiving(findings(spec)[0]).apply(spec))
    assert Verdict.from_findings(waived).refuses
    assert not waived[0].waived


def test_a_fix_that_there_was_no_time_to_try_is_not_offered(monkeypatch):
    monkeypatch.setattr(postprocessing, "KEYS_TO_READ", 0)
    assert [bool(each.fix) for each in warnings(with_typos(2))] == [True, False]


def test_nothing_is_said_of_the_user_limit_of_a_leaf_that_runs_nothing():
    small = {"root.default.capacity": "90", "root.batch.capacity": "10"}
    assert warnings(spec_of(small), "user-limit-strands")
    assert [each.code for each in warnings(spec_of(small | {"root.batch.max-parallel-apps": "0"}))] == ["runs-nothing"]
