import pytest

from queueconf.core.edits import MoveQueue, SetValue
from queueconf.core.spec.model import Address, Section
from queueconf.web.apps.changes.actions.publishing import publish
from queueconf.web.apps.changes.actions.rebasing import rebase
from queueconf.web.apps.changes.actions.reviewing import approve, comment, request_review
from queueconf.web.apps.changes.models import ChangeState
from queueconf.web.common.refusals import Refused, Stale
from tests.web.cast import afresh, client_of, manifest_of
from tests.web.html import answer, parsed, press, text_of
from tests.web.samples import KEYS, setting
from tests.web.tasks import run_tasks

UNRELATED = setting("7", "root.default", "user-limit-factor")
SHARES = setting("50", name="capacity") + setting("50", "root.prod.streaming", "capacity")
BIGGER_PARENT = setting("65", "root.prod", "capacity") + setting("5", "root.default", "capacity")


def choosing(page, side):
    return dict.fromkeys(parsed(page).xpath("//input[@type='radio']/@name"), side)


def test_an_approval_outlives_an_unrelated_change_and_the_manifest_has_both_hashes(cast):
    approved = cast.approved()
    cast.published(UNRELATED)
    run_tasks()
    change = afresh(approved)
    assert (change.base.number, change.state) == (2, ChangeState.APPROVED)
    revision = publish(cast.editor, change, seen=change.digest)
    queues = revision.content.spec.queues
    assert [queues[path].set["user-limit-factor"] for path in ("root.default", "root.prod.etl")] == ["7", "3"]
    (approval,) = manifest_of(revision)["approvals"]
    assert approval["content"] == approved.digest != revision.digest == approval["rebased_to"]


def test_it_does_not_outlive_one_that_alters_its_effects(cast, editor):
    change = cast.approved(SHARES)
    cast.published(BIGGER_PARENT)
    run_tasks()
    change = afresh(change)
    assert (change.base.number, change.state) == (2, ChangeState.IN_REVIEW)
    assert "effects are no longer the same" in text_of(editor.get(change.get_absolute_url()))
    with pytest.raises(Refused, match="needs 1 approval"):
        publish(cast.editor, change, seen=change.digest)


def scheduler_wide(name, value):
    return [SetValue(at=Address(section=Section.SETTINGS, name=name), value=value)]


@pytest.mark.parametrize(
    ("published", "stands"),
    [
        ([MoveQueue(queue="root.prod.streaming", to="root.prod.live")], False),
        (setting("STOPPED", "root.prod.streaming", "state"), False),
        (scheduler_wide("queue-mappings-override.enable", "true"), False),
        (UNRELATED, True),
    ],
    ids=["renamed", "stopped", "override", "unrelated"],
)
def test_an_approved_rule_must_still_do_the_same_to_its_jobs(cast, editor, published, stands):
    change = cast.approved(scheduler_wide("queue-mappings", f"u:u1:root.prod.streaming,{KEYS['queue-mappings']}"))
    cast.published(published)
    run_tasks()
    change = afresh(change)
    assert (change.base.number, change.state) == (2, ChangeState.APPROVED if stands else ChangeState.IN_REVIEW)
    assert ("Its effects are the same" in text_of(editor.get(change.get_absolute_url()))) == stands


def test_the_checks_run_again(cast):
    change = cast.approved(setting("9000", name="default-application-lifetime"))
    cast.published(setting("3600", "root.prod", "maximum-application-lifetime"))
    run_tasks()
    change = afresh(change)
    assert change.base.number == 2
    with pytest.raises(Refused, match="would not start"):
        publish(cast.editor, change, seen=change.digest)


def test_a_draft_waits_for_its_editor(cast, editor):
    change = cast.draft()
    cast.published(UNRELATED)
    run_tasks()
    page = editor.get(change.get_absolute_url())
    assert "Nothing conflicts" in text_of(page)
    press(editor, page, "Rebase on revision 2")
    assert (afresh(change).base.number, afresh(change).state) == (2, ChangeState.DRAFT)


def test_an_approver_who_rebases_without_choosing_may_still_approve(cast):
    change = cast.in_review()
    cast.published(UNRELATED)
    change = rebase(cast.approver, change, seen=change.digest, onto=2, choices={})
    assert approve(cast.approver, change, seen=change.digest).state == ChangeState.APPROVED


@pytest.mark.parametrize(("side", "value"), [("ours", "3"), ("theirs", "5")])
def test_a_conflict_is_shown_side_by_side_and_choosing_is_editing(cast, side, value):
    change = cast.approved(setting("3") + UNRELATED)
    cast.published(setting("5"))
    run_tasks()
    client = client_of(cast.cluster_admin)
    page = client.get(change.get_absolute_url())
    assert [cell.text for cell in parsed(page).xpath("//*[@id='rebase']//td//code")] == ["2", "5", "3"]
    assert "must settle 1 conflict" in text_of(page)
    assert "waiting for a rebase" in text_of(page)
    assert "Choose a side for user-limit-factor of root.prod.etl" in text_of(
        press(client, page, "Rebase on revision 2")
    )
    answer(client, press(client, page, "Rebase on revision 2", choosing(page, side)), "Void it and go on")
    change = afresh(change)
    assert change.content.spec.queues["root.prod.etl"].set["user-limit-factor"] == value
    assert (change.state, change.approvals.get().voided) == (ChangeState.DRAFT, True)
    assert change.editors.contains(cast.cluster_admin)


def test_an_edit_follows_a_queue_that_was_renamed_meanwhile(cast):
    change = cast.in_review(setting("4", "root.prod.streaming"))
    cast.published([MoveQueue(queue="root.prod.streaming", to="root.prod.live")])
    run_tasks()
    assert afresh(change).content.spec.queues["root.prod.live"].set["user-limit-factor"] == "4"


def test_it_goes_only_onto_the_revision_that_was_shown_and_keeps_the_choices(cast, editor):
    change = cast.draft()
    cast.published(setting("5"))
    page = editor.get(change.get_absolute_url())
    cast.published(UNRELATED)
    page = press(editor, page, "Rebase on revision 2", choosing(page, "ours"))
    assert "Revision 3 was published after" in text_of(page)
    assert parsed(page).xpath("//input[@type='radio'][@checked]/@value") == ["ours"]
    assert afresh(change).base.number == 1


def test_the_same_content_on_another_base_is_not_what_was_on_screen(cast, editor):
    change, client = cast.in_review(), client_of(cast.approver)
    on_screen = client.get(change.get_absolute_url())
    cast.published(setting("5"))
    page = editor.get(change.get_absolute_url())
    press(editor, page, "Rebase on revision 2", choosing(page, "ours"))
    request_review(cast.editor, change, seen=change.digest)
    assert "rebased on revision 2 after you loaded" in text_of(press(client, on_screen, "Approve"))
    assert not change.approvals.exists()


def test_a_stale_screen_rebases_nothing(cast):
    change = cast.draft()
    cast.published(UNRELATED)
    with pytest.raises(Stale):
        rebase(cast.editor, change, seen="0" * 64, onto=2, choices={})


def test_a_comment_follows_its_queue_through_a_rename_that_was_published(cast):
    change = cast.in_review()
    comment(cast.viewer, change, "Why?", "root.prod.streaming")
    cast.published([MoveQueue(queue="root.prod.streaming", to="root.prod.live")])
    run_tasks()
    assert change.comments.get().queue == "root.prod.live"
