"""What is to be typed is set apart from the prose around it."""

import lxml.html
import pytest

from queueconf.core import bundle, edits
from queueconf.core.changes.impact.html_report import render_html_report
from queueconf.core.changes.impact.text_report import MarkdownReport, TextReport
from queueconf.core.results.rollout import RolloutPlan, split_commands
from queueconf.schedulers.registry import SCHEDULERS
from queueconf.schedulers.yarn.rollout.commands import RESTART, SHOW_STATES
from tests.core.changes.impact.samples import BASE, YARN, impact_after
from tests.schedulers.yarn.rollout.examples import EXAMPLES
from tests.web.samples import setting

REMOVAL = [edits.RemoveQueue(queue="root.prod.streaming"), *setting("100", name="capacity")]
REFRESH, STATUS = "yarn rmadmin -refreshQueues", "yarn queue -status root.prod.streaming"


@pytest.fixture
def plan():
    return YARN.plan(BASE, edits.apply_edits(BASE, REMOVAL))


def test_markdown_and_the_report_set_each_command_as_code(plan):
    impact = impact_after(*REMOVAL)
    assert f": `{REFRESH}`" in "\n".join(MarkdownReport().lines(impact, {"Rollout": plan}))
    assert f"  Step 1, stop: {plan.steps[0].aim}" in "\n".join(TextReport().lines(impact, {"Rollout": plan}))
    page = lxml.html.fromstring(render_html_report(impact, title="", facts=[], plan=plan, way_back=RolloutPlan()))
    one_step = [REFRESH, SHOW_STATES, RESTART]
    assert page.xpath("//code[@class='command']/text()") == [*one_step, STATUS, *one_step]


def test_no_command_is_left_in_the_prose():
    grid = SCHEDULERS["gridengine"]
    plans = [YARN.plan(*(case.spec() for case in each.cases())) for each in EXAMPLES.values()]
    plans.append(grid.plan(grid.example(), edits.RemoveQueue(queue="short.q").apply(grid.example())))
    prose = " ".join(
        text for plan in plans for step in plan.steps for text, typed in split_commands(step, step.text) if not typed
    )
    assert not [word for word in ("yarn ", "curl ", "qmod", "qstat", " sh ") if word in prose]


def test_the_instructions_name_the_endpoint_and_the_way_out(plan):
    def instructions(plan):
        return bundle.rollout_members(YARN, plan, "x")["x/STEPS.txt"].decode()

    assert "API (PUT /ws/v1/cluster/scheduler-conf)" in instructions(plan)
    assert "To abandon this midway" in instructions(plan)
    assert "abandon" not in instructions(YARN.plan(BASE, edits.apply_edits(BASE, setting("3"))))
