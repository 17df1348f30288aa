"""The verdict on a refresh, beside that on a start."""

from queueconf.core.edits import SetChildren, SetLive, SetValue, SetVersion, UnsetValue
from queueconf.core.spec.model import Address, Section
from queueconf.web.apps.changes.actions.drafting import start_draft
from queueconf.web.apps.changes.models import Change
from tests.web.html import link_to, press, text_of, with_class
from tests.web.samples import at, setting, wide_xml, xml

REVIEW = "/clusters/alpha/changes/1/"
PROBLEMS = REVIEW + "problems/"
CARD, VERDICT = "//*[@id='refresh']", "//*[@id='verdict']"
REMOVAL = [SetChildren(queue="root.prod", children=("etl",)), *setting("100", name="capacity")]


def test_an_accepted_refresh_is_assumed_until_a_reply_is_given(cast, editor):
    cast.draft()
    assert "assumed A refresh from revision 1 would be accepted." in text_of(editor.get(PROBLEMS), CARD)
    assert link_to(editor.get(REVIEW + "queues/"), "assumed") == REVIEW + "settings/#live"
    cast.draft([SetLive(live=())])
    assert "assume" not in text_of(editor.get("/clusters/alpha/changes/2/problems/"), CARD)


def test_a_refused_refresh_is_shown_and_does_not_block_publishing(cast, editor):
    cast.approved(REMOVAL)
    assert "would start with this needs rollout steps" in text_of(editor.get(REVIEW + "queues/"), VERDICT)
    problems = editor.get(PROBLEMS, {"show": "refresh"})
    assert "would be refused" in text_of(problems, CARD)
    assert "refresh-removes-queue" in text_of(problems, with_class("finding"))
    page = editor.get(REVIEW)
    assert "one refresh will not do" in text_of(page, "//*[@id='checks']")
    press(editor, page, "Publish")
    assert cast.latest.number == 2
    assert "root.prod.streaming" in text_of(editor.get(link_to(problems, "rollout steps")), with_class("rollout-steps"))


def test_an_error_that_a_start_has_too_is_listed_once(cast, editor):
    cast.draft(setting("1", name="capacity"))
    assert "for errors that a start has too" in text_of(editor.get(PROBLEMS), CARD)
    assert "on refresh" not in text_of(editor.get(PROBLEMS), with_class("finding"))


def test_a_fix_that_only_a_refresh_needs_can_be_applied(cast, editor):
    cast.draft([*REMOVAL, SetLive(live=())])
    page = press(editor, editor.get(PROBLEMS, {"show": "refresh"}), "Mark it STOPPED as it goes")
    assert "refresh accepted" in text_of(page, VERDICT)


def test_a_refresh_that_ends_elsewhere_than_a_restart_is_a_warning_to_waive(cast, editor):
    cast.published(setting("STOPPED", name="state"))
    cast.draft([UnsetValue(at=at("root.prod.etl", "state"))])
    page = editor.get("/clusters/alpha/changes/2/problems/", {"show": "refresh"})
    assert "is STOPPED after a refresh" in text_of(page, with_class("finding"))
    page = press(editor, editor.get(link_to(page, "Waive…")), "Waive in draft", {"reason": "We restart"})
    assert [each.code for each in Change.objects.get(number=2).content.spec.waivers] == ["refresh-differs"]
    assert "no longer match" not in text_of(page)


def test_another_version_has_no_refresh(cast, editor):
    cast.draft([SetVersion(version="3.5")])
    assert "another version takes a restart" in text_of(editor.get(PROBLEMS), CARD)
    assert "refresh" not in text_of(editor.get(REVIEW + "queues/"), VERDICT)


def test_a_base_that_would_not_start_has_no_refresh(cast, site_admin):
    cluster = cast.other_cluster(xml({"root.default.capacity": "9"}))
    start_draft(cast.site_admin, cluster, setting("10", "root.default", "capacity"), seen=cluster.latest.digest)
    assert "would not have started with that" in text_of(site_admin.get("/clusters/beta/changes/1/problems/"), CARD)


def test_a_large_draft_gets_both_verdicts_in_a_second_request(cast, site_admin):
    cluster = cast.other_cluster(wide_xml(302))
    start_draft(cast.site_admin, cluster, setting("2w", "root.q1", "capacity"), seen=cluster.latest.digest)
    assert "Checking every queue" in text_of(site_admin.get("/clusters/beta/changes/1/queues/"), VERDICT)
    second = site_admin.get("/clusters/beta/changes/1/problems/", headers={"HX-Target": "verdict"})
    assert "would start with this ✓ refresh accepted" in text_of(second, VERDICT)


def test_a_large_change_is_not_planned_until_its_rollout_is_opened(cast, editor, monkeypatch):
    monkeypatch.setattr("queueconf.evaluation.work.MOST_QUEUES_INLINE", 2)
    cast.approved(setting("17.25"))
    assert "not run Plan the rollout" in text_of(editor.get(REVIEW), "//*[@id='checks']")
    for tab in ("rollout", ""):
        assert "one refresh will do" in text_of(editor.get(REVIEW, {"tab": tab}), "//*[@id='checks']")


def test_a_rollout_that_cannot_be_told_does_not_pass(cast, editor):
    cast.draft([SetValue(at=Address(section=Section.SETTINGS, name="mystery"), value="1")])
    checks = text_of(editor.get(REVIEW), "//*[@id='checks']")
    assert "Cannot tell whether YARN would accept the rollout from revision 1" in checks
    assert "one refresh will do" not in checks
