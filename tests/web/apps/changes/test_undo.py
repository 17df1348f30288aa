import pytest

from queueconf.core.edits import MoveQueue, UnsetValue
from queueconf.web.apps.changes.actions.drafting import edit, redo, revert, undo
from queueconf.web.apps.changes.actions.publishing import publish
from queueconf.web.common.refusals import Refused, Stale
from tests.web.cast import afresh
from tests.web.html import press, text_of, with_class
from tests.web.samples import at, setting


def test_one_step_is_taken_back_however_many_edits_it_had(cast):
    first = cast.draft()
    second = edit(cast.editor, first, setting("4") + setting("1", name="priority"), seen=first.digest)
    assert undo(cast.editor, second, seen=second.digest).digest == first.digest


def test_undoing_everything_gives_the_base(cast):
    change = cast.draft()
    change = undo(cast.editor, change, seen=change.digest)
    assert change.digest == cast.latest.digest
    with pytest.raises(Refused, match="nothing to undo"):
        undo(cast.editor, change, seen=change.digest)


def test_a_stale_tab_does_not_undo_what_it_never_saw(cast):
    change = cast.draft()
    edit(cast.cluster_admin, change, setting("4"), seen=change.digest)
    with pytest.raises(Stale):
        undo(cast.editor, change, seen=change.digest)


def test_it_does_not_bring_an_approval_back(cast):
    approved = cast.approved()
    edited = edit(cast.editor, approved, setting("4"), seen=approved.digest)
    undo(cast.editor, edited, seen=edited.digest)
    with pytest.raises(Refused, match="needs 1 approval"):
        publish(cast.editor, approved, seen=approved.digest)


def test_the_page_says_which_step_went(cast, editor):
    change = cast.draft()
    edit(cast.editor, change, setting("1", name="priority"), seen=change.digest)
    page = press(editor, editor.get("/clusters/alpha/changes/1/settings/"), "Undo")
    assert "Undone: set priority of root.prod.etl to “1”." in text_of(page, with_class("notices"))


def test_redo_lasts_until_the_next_edit(cast, editor):
    change = cast.draft()
    page = press(editor, editor.get("/clusters/alpha/changes/1/queues/"), "Undo")
    page = press(editor, page, "Redo")
    assert afresh(change).digest == change.digest
    press(editor, page, "Undo")
    change = edit(cast.editor, change, setting("4"), seen=cast.latest.digest)
    with pytest.raises(Refused, match="nothing to redo"):
        redo(cast.editor, change, seen=change.digest)


def test_reverting_a_renaming_keeps_the_later_edit_and_the_queue_s_identity(cast, editor):
    change = cast.draft([MoveQueue(queue="root.default", to="root.other")])
    edit(cast.editor, change, setting("4"), seen=change.digest)
    page = editor.get("/clusters/alpha/changes/1/?tab=steps")
    page = press(editor, page, "Revert", {"step": "1"})
    assert "Reverted: renamed root.default to root.other." in text_of(page, with_class("notice"))
    assert page.context["scope"].moves.before("root.default") == "root.default"
    assert [each.subject for each in page.context["comparison"].differences] == ["user-limit-factor of root.prod.etl"]


def test_a_later_clearing_is_not_lost_when_the_renaming_before_it_is_reverted(cast):
    change = cast.draft([MoveQueue(queue="root.prod", to="root.live")])
    change = edit(cast.editor, change, [UnsetValue(at=at("root.live", "acl_submit_applications"))], seen=change.digest)
    with pytest.raises(Refused, match="Edit 2 builds on edit 1"):
        revert(cast.editor, change, 1, seen=change.digest)
