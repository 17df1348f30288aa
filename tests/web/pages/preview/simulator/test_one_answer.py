"""Every page that compares a job's result on a change and its base says the same."""

import pytest

from queueconf.core.edits import SetScenario
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Expectation, Scenario
from queueconf.core.workloads.jobs import Job
from queueconf.web.apps.changes.publish_checks import check_scenarios
from queueconf.web.apps.job_replay.actions import add_job_list
from queueconf.web.pages.preview.simulator import url_encoding
from tests.web.html import press, text_of, with_class
from tests.web.samples import setting

JOB = Submission(user="etl-bot")
SCENARIO = Scenario(name="nightly", before=(JOB,), submit=JOB, expect=Expectation(placed="root.prod.etl"))
NO_ROOM = [
    *setting("0", name="maximum-capacity"),
    *setting("0", name="capacity"),
    *setting("100", "root.prod.streaming", "capacity"),
    *setting("10", name="maximum-applications"),
]
CLOSED = [*setting(" ", "root", "acl_submit_applications"), *setting(" ", "root", "acl_administer_queue")]


@pytest.mark.parametrize(
    ("edits", "moved", "tag", "scenario"),
    [
        (NO_ROOM, 2, "never starts", "broken"),
        (setting("1", name="max-parallel-apps"), 1, "waits", "broken"),
        (setting("STOPPED", name="state"), 2, "rejected", "broken"),
        (CLOSED, 2, "cannot tell", "cannot tell"),
        (setting("3"), 0, "accepted", "holds"),
        (None, 0, "accepted", "holds"),
    ],
    ids=["never starts", "waits", "rejected", "cannot tell", "the same", "renamed"],
)
def test_review_simulator_list_and_scenario_agree(cast, editor, edits, moved, tag, scenario):
    cast.published([SetScenario(scenario=SCENARIO)])
    content = cast.latest.content
    change = cast.draft(edits or content.scheduler.editors.hierarchy.move(content.spec, "root.prod", "root.live").edits)
    jobs = add_job_list(cast.editor, cast.cluster, "jobs", [Job.from_submission(JOB)] * 2)

    review = text_of(editor.get(change.get_absolute_url()), with_class("tiles"))
    figure = "Cannot tell for 2 jobs" if tag == "cannot tell" else f"{moved} of 2"
    assert f"Jobs that would move {figure}" in review
    many = editor.get(change.page("replay-jobs").with_query(list=str(jobs.pk)))
    moving = "May move" if tag == "cannot tell" else "Would move"
    assert f"{moving} {moved} " in text_of(many, "//*[@id='summary']")
    assert tag in text_of(many).lower()
    simulator = editor.get(change.page("simulate").with_query(scenario="nightly"))
    heading = text_of(simulator, "//*[@id='trace']/div[1]")
    assert tag in heading
    assert ("the same on revision 2" in heading) == (not moved)
    assert ("on revision 2: root.prod.etl" in heading) == bool(moved)
    assert scenario in text_of(simulator, "//*[@id='scenario']")
    assert scenario in text_of(editor.get(str(change.page("scenarios"))), with_class("standing"))
    assert [gate.passes for gate in check_scenarios(change)] == [scenario != "broken"]


def test_a_job_that_waits_is_saved_as_one_that_waits(cast, editor):
    change = cast.draft(setting("1", name="max-parallel-apps"))
    page = editor.get(change.page("simulate").with_query(jobs=url_encoding.encode([JOB, JOB]), do="save"))
    page = press(editor, page, "Save scenario")
    assert "✓ holds" in text_of(page, "//*[@id='scenario']")
    assert "lands in root.prod.etl and waits" in text_of(page, "//*[@id='scenario']")
