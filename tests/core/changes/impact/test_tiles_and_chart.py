"""The tiles, the chart and the list must tell one story."""

import pytest

from queueconf.core import edits
from queueconf.core.changes.impact import compute_impact, presentation
from queueconf.core.changes.impact.chart import build_chart
from queueconf.core.changes.impact.text_report import MarkdownReport, TextReport
from queueconf.core.edits.phrases import working_title
from queueconf.core.spec.model import Address, Section
from queueconf.schedulers.registry import SCHEDULERS
from tests.core.changes.impact.samples import BASE, YARN, entry, impact_after
from tests.web.samples import setting, spec_of, wide_xml, xml

RENAME = edits.MoveQueue(queue="root.prod", to="root.main")
REMAPPED = edits.SetValue(at=Address(section=Section.SETTINGS, name="queue-mappings"), value="u:etl-bot:root.main.etl")


def test_no_row_loses_more_than_the_largest_loss():
    impact = impact_after(*setting("50", "root.prod", "capacity"), *setting("20", "root.default", "capacity"))
    assert presentation.summary_tiles(impact)[1].path == presentation.report_entries(impact)[0].subject == "root.prod"


def test_no_more_queues_lose_than_are_affected():
    impact = impact_after(*setting("3600", "root", "maximum-application-lifetime"))
    affected, losing, _ = presentation.summary_tiles(impact)
    listed = [each for each in presentation.report_entries(impact) if each.heading is presentation.Heading.LOSES]
    assert len(impact.rows) > len(impact.queues)
    assert int(affected.figure) >= int(losing.figure) == len(listed)


@pytest.mark.parametrize(
    "step",
    [
        [RENAME, REMAPPED],
        [edits.RemoveQueue(queue="root.prod.streaming"), *setting("100", name="capacity")],
        [edits.AddQueue(queue="root.default.a"), *setting("100", "root.default.a", "capacity")],
        setting("3"),
    ],
    ids=["renamed", "removed", "made a parent", "edited"],
)
def test_the_effects_name_what_the_rollout_stops(step):
    new, step = edits.prepare_all(YARN.prepare, BASE, step)
    plan = YARN.plan(BASE, new)
    assert plan.steps
    stopped = [each.queues for each in plan.steps if each.kind == "stop"]
    told = [each.row.before for each in presentation.report_entries(impact_after(*step)) if "drain" in each.text]
    assert told == [path for paths in stopped for path in paths]


def test_a_rename_does_not_pass_for_harmless():
    impact = impact_after(RENAME)
    assert presentation.summary_tiles(impact)[1][:3] == ("Stopped and drained", "1", "root.prod")
    assert "stops root.prod and every queue below it" in entry(impact, "root.main").text
    assert working_title([RENAME]) == "Renamed root.prod to root.main"


def test_grid_engine_tells_of_a_queue_that_is_opened_or_emptied():
    grid = SCHEDULERS["gridengine"]
    closed, opened = (edits.apply_edits(grid.example(), setting(x, "short.q", "user_lists")) for x in ("a", "NONE"))
    assert any(each.opens for row in compute_impact(grid, closed, opened).rows for each in row.effects)
    assert not any(each.opens for row in compute_impact(grid, opened, closed).rows for each in row.effects)
    gone = compute_impact(grid, closed, edits.RemoveQueue(queue="short.q").apply(closed))
    assert [row.before for row in gone.rows if row.interruption] == ["short.q"]


@pytest.mark.parametrize("form", [TextReport, MarkdownReport])
def test_a_refusal_comes_first(form):
    step = setting("99", name="capacity")
    plans = {"Rollout": YARN.plan(BASE, edits.apply_edits(BASE, step))}
    assert form().lines(impact_after(*step), plans)[0].startswith("YARN would not start")


def test_a_removed_queue_is_red_and_narrow_ones_keep_their_place():
    weights = {"root.queues": "a,b,c,d,e"} | {
        f"root.{x}.capacity": f"{w}w" for x, w in zip("abcde", (1, 90, 1, 20, 90), strict=True)
    }
    chart = build_chart(impact_after(edits.RemoveQueue(queue="root.d"), base=spec_of(xml(keys=weights))), "")
    trends = {each.path: each.trend for each in chart.after}
    assert set(trends.values()) == {"more"}
    assert {each.path: each.trend for each in chart.before} == {**trends, "root.d": "less"}
    assert ([each.path[-1] for each in chart.after], chart.gathered) == (list("abce"), 0)


@pytest.mark.parametrize("is_split", [True, False], ids=["leaf to parent", "parent to leaf"])
@pytest.mark.parametrize(("share", "rest"), [("10", "30"), ("5", "35"), ("20", "20")])
def test_the_chart_has_a_queue_that_gains_or_loses_its_children(is_split, share, rest):
    split = {"root.default.queues": "x,y", "root.default.x.capacity": "50", "root.default.y.capacity": "50"}
    moved = {"root.default.capacity": share, "root.users.capacity": rest}
    old, new = ({}, split | moved) if is_split else (split, moved)
    chart = build_chart(compute_impact(YARN, spec_of(xml(old)), spec_of(xml(new))), "")
    whole, divided = (chart.before, chart.after) if is_split else (chart.after, chart.before)
    assert [sum(each.width for each in bar) for bar in (whole, divided)] == pytest.approx([100, 100], abs=0.1)
    assert [each.path for each in whole if "default" in each.path] == ["root.default"]
    assert [each.path for each in divided if "default" in each.path] == ["root.default.x", "root.default.y"]
    assert chart.named[0].description.startswith("10%, " if share == "10" else f"10% → {share}%, ")


def test_the_chart_counts_what_it_draws_together():
    chart = build_chart(impact_after(*setting("90w", "root.q0", "capacity"), base=spec_of(wide_xml(60))), "")
    assert (chart.gathered, chart.after[-1].description.split(":")[0]) == (58, "58 others")
