from importlib import import_module

import pytest

from queueconf.core.changes.merge import Side
from queueconf.core.edits import AddQueue, MoveQueue, RemoveQueue, UnsetValue
from queueconf.web.apps.changes.actions.closing import discard, reopen
from queueconf.web.apps.changes.actions.drafting import edit, redo, revert, undo
from queueconf.web.apps.changes.actions.rebasing import merge_onto_latest, rebase
from queueconf.web.apps.changes.actions.reviewing import approve, request_changes, request_review
from queueconf.web.apps.changes.discussion import Discussion
from tests.web.cast import afresh
from tests.web.html import text_of, with_class
from tests.web.pages.review.history.support import publish_directly
from tests.web.samples import setting

PAGE, DISCUSSION, OBJECTION = "/clusters/alpha/changes/1/", "//*[@id='discussion']", "//*[@id='objection']"


def test_only_edits_after_a_request_are_in_it_and_they_say_what_they_voided(cast, editor):
    change = cast.approved(setting("3"))
    edit(cast.editor, change, setting("4"), seen=change.digest)
    said = text_of(editor.get(PAGE), DISCUSSION)
    assert "“4”, which voided the approval" in said
    assert "“3”" not in said


def test_the_purpose_stays_on_top_and_an_objection_until_its_reviewer_approves(cast, editor):
    change = cast.draft()
    request_review(cast.editor, change, seen=change.digest, comment="Reports are late")
    request_changes(cast.approver, change, seen=change.digest, comment="Too much")
    assert text_of(editor.get(PAGE), OBJECTION) == "approver1 asked for changes. Too much"
    request_review(cast.editor, change, seen=change.digest, comment="It is needed")
    page = editor.get(PAGE)
    assert "again without any. Too much" in text_of(page, OBJECTION)
    assert text_of(page, with_class("purpose")) == "editor1: Reports are late"
    approve(cast.approver, change, seen=change.digest)
    assert not text_of(editor.get(PAGE), OBJECTION)


def test_an_edit_and_a_new_request_answer_an_objection(cast, editor):
    change = cast.draft()
    request_review(cast.editor, change, seen=change.digest)
    request_changes(cast.approver, change, seen=change.digest, comment="Too much")
    edit(cast.editor, change, setting("4"), seen=change.digest)
    change.refresh_from_db()
    assert text_of(editor.get(PAGE), OBJECTION)
    request_review(cast.editor, change, seen=change.digest)
    assert not text_of(editor.get(PAGE), OBJECTION)


@pytest.mark.parametrize(
    ("steps", "stands"),
    [
        ("edit undo ask", True),
        ("edit back ask", True),
        ("edit revert ask", True),
        ("edit ask undo ask", True),
        ("edit rebase back ask", True),
        ("rebase edit undo ask", True),
        ("ask edit", True),
        ("close reopen ask", True),
        ("edit undo ask edit", True),
        ("edit rename undo ask", True),
        ("edit rename rename undo ask", True),
        ("edit overwrite undo ask", True),
        ("edit rename ask", False),
        ("edit ask edit5", False),
        ("edit undo redo ask", False),
        ("edit rebase ask", False),
    ],
)
def test_only_other_values_answer_an_objection(cast, editor, steps, stands):
    change = cast.in_review(setting("3"))
    request_changes(cast.approver, change, seen=change.digest, comment="Too much")
    names = ["root.prod.e3", "root.prod.e2", "root.prod.etl"]

    def rebase_past(edits):
        onto = publish_directly(cast, edits).number
        choices = {each.id: Side.OURS for each in merge_onto_latest(afresh(change), {}).conflicts}
        rebase(cast.editor, change, seen=afresh(change).digest, onto=onto, choices=choices)

    actions = {
        "edit": lambda seen: edit(cast.editor, change, setting("4"), seen=seen),
        "back": lambda seen: edit(cast.editor, change, setting("3"), seen=seen),
        "edit5": lambda seen: edit(cast.editor, change, setting("5"), seen=seen),
        "undo": lambda seen: undo(cast.editor, change, seen=seen),
        "redo": lambda seen: redo(cast.editor, change, seen=seen),
        "revert": lambda seen: revert(cast.editor, change, 2, seen=seen),
        "ask": lambda seen: request_review(cast.editor, change, seen=seen),
        "rebase": lambda seen: rebase_past(setting("9", "root.default")),
        "rename": lambda seen: rebase_past([MoveQueue(queue=names.pop(), to=names[-1])]),
        "overwrite": lambda seen: rebase_past(setting("9")),
        "close": lambda seen: discard(cast.editor, change, seen=seen),
        "reopen": lambda seen: reopen(cast.editor, change),
    }
    for step in steps.split():
        actions[step](afresh(change).digest)
    assert ("Too much" in text_of(editor.get(PAGE), OBJECTION)) is stands


@pytest.mark.parametrize(
    "answer",
    [
        AddQueue(queue="root.new"),
        MoveQueue(queue="root.prod.streaming", to="root.prod.live"),
        RemoveQueue(queue="root.prod.streaming"),
        UnsetValue(at=setting("", name="capacity")[0].at),
    ],
    ids=lambda each: each.op,
)
def test_any_edit_answers_an_objection_even_in_an_old_log(cast, answer):
    migration = import_module("queueconf.web.apps.changes.migrations.0007_edits_of_old_objections")
    change = cast.in_review()
    request_changes(cast.approver, change, seen=change.digest, comment="Too much")
    for act, stands in (
        (lambda seen: edit(cast.editor, change, [answer], seen=seen), False),
        (lambda seen: undo(cast.editor, change, seen=seen), True),
    ):
        request_review(cast.editor, change, seen=act(afresh(change).digest).digest)
        stored = afresh(change)
        assert bool(Discussion(stored).objections) is stands
        log = cast.cluster.events.filter(change_number=1).order_by("pk").values_list("action", "actor", "edits")
        stored.objected_edits, stored.answered_reviewers = migration.objections_in(log)
        assert bool(Discussion(stored).objections) is stands


def test_one_reviewer_does_not_answer_anothers_objection(cast, editor):
    change = cast.in_review()
    for reviewer, comment in ((cast.approver, "Too much"), (cast.cluster_admin, "Too late")):
        request_changes(reviewer, change, seen=change.digest, comment=comment)
        request_review(cast.editor, change, seen=change.digest)
    assert [each.comment for each in Discussion(afresh(change)).objections] == ["Too late", "Too much"]
    approve(cast.cluster_admin, change, seen=change.digest)
    assert "Too much" in text_of(editor.get(PAGE), OBJECTION)


def test_the_heading_says_who_is_awaited_by_the_roles_of_this_moment(cast, editor):
    cast.approved()
    assert "approved" in text_of(editor.get(PAGE), with_class("change-title"))
    cast.group.members.clear()
    assert "in review waiting for 1 approval" in text_of(editor.get(PAGE), with_class("change-title"))
    assert text_of(editor.get("/clusters/alpha/changes/"), f"//table{with_class('tag')}") == "in review"
    cast.owner("owner1", "root.prod")
    page = editor.get(PAGE)
    assert "waiting for an owner of root.prod" in text_of(page, with_class("change-title"))
    assert "someone else must approve it" in text_of(page, "//*[@id='approvals']")
