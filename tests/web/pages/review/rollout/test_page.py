"""Tests a rollout's steps, its downloads and its way back."""

import io

import pytest

from queueconf.core.bundle.verification import verify_zip
from queueconf.core.edits import AddLayer, SetVersion
from queueconf.web.apps.changes.actions import drafting, publishing
from queueconf.web.apps.rollout.actions import deployed_revision, mark_deployed
from tests.web.cast import client_of
from tests.web.html import link_to, press, text_of, with_class
from tests.web.pages.review.rollout.support import downloaded, ends, kinds, unzipped
from tests.web.samples import at, setting, spec_of, xml

DRAFT, LATEST = "/clusters/alpha/changes/1/rollout/", "/clusters/alpha/latest/rollout/"
STREAMING = "root.prod.streaming"


def step(response, number):
    return text_of(response, f"//ol[@aria-label='Steps']/li[{number}]")


def test_each_step_has_its_queues_and_what_it_alters(viewer, removal):
    response = viewer.get(DRAFT)
    assert kinds(response) == ["stop", "drain", "apply"]
    assert f"state of {STREAMING} not set → STOPPED" in step(response, 1)
    assert STREAMING in step(response, 2)
    assert "→" not in step(response, 2)
    assert "the children of root.prod etl, streaming → etl" in step(response, 3)
    assert f"state of {STREAMING} STOPPED → not set" in step(response, 3)
    assert "No saved reply" in text_of(response, with_class("rollout-notes"))


def test_it_starts_from_the_deployed_revision_and_otherwise_says_what_it_assumes(cast, viewer):
    first = cast.latest
    assert "No revision comes before this one" in ends(viewer.get(LATEST))
    for value in "34":
        cast.published(setting(value))
    draft = f"/clusters/alpha/{cast.draft(setting('5')).at}/rollout/"
    assert ends(viewer.get(LATEST)) == "From revision 2 assumed to revision 3"
    assert ends(viewer.get(draft)) == "From revision 3 assumed to change 3"
    assert link_to(viewer.get(draft), "assumed") == "/clusters/alpha/revisions/#deployed"
    mark_deployed(cast.cluster_admin, first)
    assert ends(viewer.get(draft)) == "From revision 1 deployed to change 3"
    assert "2 → 5" in step(viewer.get(draft), 1)
    assert "3 → 5" in step(viewer.get(draft, {"from": 2}), 1)


def test_it_warns_where_the_steps_take_back_a_later_revision(cast, viewer):
    cast.draft(setting("5"))
    mark_deployed(cast.cluster_admin, cast.published(setting("1", name="priority")).revision)
    assert "Revision 2 is newer than this change's base" in text_of(viewer.get(DRAFT))
    assert "is newer" not in text_of(viewer.get(DRAFT, {"from": 1}))


@pytest.mark.parametrize(
    ("edits", "said"),
    [
        ([SetVersion(version="3.5")], "Only a restart will do."),
        (setting("1", name="capacity"), "There is no way there. YARN would not start"),
        ([AddLayer(layer="site")], "Nothing to roll out"),
    ],
)
def test_it_says_plainly_when_refreshes_are_not_the_answer(cast, viewer, edits, said):
    cast.draft(edits)
    assert said in text_of(viewer.get(DRAFT))


def test_a_steps_downloads_are_those_of_the_zip_and_marked_unapproved(viewer, removal):
    page = viewer.get(DRAFT)
    name, data = downloaded(viewer, link_to(page, "All steps as a zip"))
    assert name == "unapproved-alpha-change-1-rollout.zip"
    members = unzipped(data)
    name, first = downloaded(viewer, link_to(page, "Complete file of step 1"))
    assert name == "unapproved-rollout-step-1-capacity-scheduler.xml"
    assert first == members["unapproved-rollout/1-stop/capacity-scheduler.xml"]
    assert spec_of(first.decode()).text_at(at(STREAMING, "state")) == "STOPPED"
    name, payload = downloaded(viewer, link_to(page, "API payload of step 1"))
    assert name.startswith("unapproved-rollout-step-1-")
    assert [payload] == [data for name, data in members.items() if "/1-stop/api/" in name]
    last = downloaded(viewer, link_to(page, "Complete file of step 3"))[1]
    assert last == viewer.get("/clusters/alpha/changes/1/download/native/").content


def test_the_way_back_ends_in_the_file_that_it_started_from(cast, viewer):
    cast.published()
    back = viewer.get(link_to(viewer.get(LATEST), "The way back"))
    assert ends(back) == "Back from revision 2 to revision 1 assumed"
    assert downloaded(viewer, link_to(back, "Complete file of step 1")) == (
        "rollback-step-1-capacity-scheduler.xml",
        xml().encode(),
    )


def test_a_download_is_of_the_plan_that_was_on_the_screen(cast, viewer, removal):
    url = link_to(viewer.get(DRAFT), "Complete file of step 1")
    before = downloaded(viewer, url)
    mark_deployed(cast.cluster_admin, cast.published().revision)
    assert downloaded(viewer, url) == before
    drafting.undo(cast.editor, removal, seen=removal.digest)
    assert "That plan is out of date" in text_of(viewer.get(url, follow=True))


def test_a_long_step_has_a_page_of_its_own(cast, viewer):
    cast.draft([edit for number in range(9) for edit in setting("x", name=f"key{number}")])
    page = viewer.get(DRAFT)
    assert "key8" not in text_of(page)
    assert "key8 of root.prod.etl" in text_of(viewer.get(link_to(page, "All of step 1: 9 keys…")))


@pytest.mark.parametrize(
    "query", [{"step": 2}, {"step": 0}, {"step": 4}, {"step": "x"}, {"step": 2, "kind": "payloads"}]
)
def test_there_is_no_download_of_a_step_that_has_no_files(viewer, removal, query):
    assert viewer.get(f"{DRAFT}download/", query).status_code == 404


def test_a_revision_that_does_not_exist_gives_no_plan(viewer, removal):
    response = viewer.get(DRAFT, {"from": 2})
    assert (ends(response), kinds(response)) == ("This cluster has no such revision.", [])


def test_an_admin_marks_the_revision_once_it_is_rolled_out(cast, viewer):
    revision = cast.published().revision
    assert "as deployed</button>" not in viewer.get(LATEST).text
    admin = client_of(cast.cluster_admin)
    press(admin, admin.get(LATEST), "Mark revision 2 as deployed")
    assert deployed_revision(cast.cluster) == revision


def test_abandoning_after_the_stop_starts_the_queue_again(viewer, removal):
    forward = viewer.get(DRAFT)
    assert text_of(forward).count("Abandon after this step") == 1
    page = viewer.get(link_to(forward, "Abandon after this step, number 1…"))
    assert ends(page) == "Back from step 1 of the way to change 1 to revision 1 assumed"
    assert kinds(page) == ["start", "apply"]
    assert f"state of {STREAMING} STOPPED → RUNNING" in step(page, 1)
    members = unzipped(downloaded(viewer, link_to(page, "All steps as a zip"))[1])
    assert members["unapproved-rollback/STEPS.txt"].startswith(
        b"Back from step 1 of the way to change 1 to revision 1."
    )
    assert kinds(viewer.get(link_to(page, "Show the way there"))) == kinds(forward)


@pytest.mark.parametrize("after", ["2", "3", "99", "x"])
def test_abandoning_where_nothing_is_halfway_is_the_plain_way_back(viewer, removal, after):
    assert ends(viewer.get(DRAFT, {"way": "back", "after": after})) == "Back from change 1 to revision 1 assumed"


def test_a_bypassed_revision_is_marked_and_named_wherever_a_later_rollout_carries_it(cast, viewer):
    mark_deployed(cast.cluster_admin, cast.latest)
    hurried = cast.draft(setting("3"))
    publishing.bypass(cast.cluster_admin, hurried, seen=hurried.digest, reason="Outage")
    assert downloaded(viewer, link_to(viewer.get(LATEST), "All steps as a zip"))[0].startswith("unapproved-")
    assert downloaded(viewer, "/clusters/alpha/latest/download/native/")[0].startswith("unapproved-")
    cast.published(setting("4"))
    stored = bytes(cast.published(setting("5")).revision.bundle)

    said = "These steps also roll out revisions 2 to 3. Approvals were bypassed for revision 2."
    assert text_of(viewer.get(LATEST), "//*[@id='carried']") == said
    assert text_of(viewer.get(LATEST, {"from": 2}), "//*[@id='carried']") == "These steps also roll out revision 3."
    assert not text_of(viewer.get(LATEST, {"from": 3}), "//*[@id='carried']")
    assert said.encode() in unzipped(stored)["rollout/STEPS.txt"]
    assert said.encode() in unzipped(stored)["report.html"]
    assert verify_zip(io.BytesIO(stored), "b.zip").manifest.carried.in_words == said
