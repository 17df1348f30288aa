"""Tests which changes a user's inbox lists, and under which heading."""

from queueconf.web.apps.changes.actions.closing import discard, reopen
from queueconf.web.apps.changes.actions.drafting import edit
from queueconf.web.apps.changes.actions.reviewing import approve, request_changes
from queueconf.web.apps.changes.inbox import InboxSection, inbox_sections
from tests.web.cast import client_of
from tests.web.html import text_of
from tests.web.samples import setting
from tests.web.tasks import run_tasks


def trays(user):
    return {tray: [item.change.number for item in items] for tray, items in inbox_sections(user).items()}


def test_a_change_moves_from_its_reviewers_to_its_author(cast):
    change = cast.in_review()
    assert (trays(cast.approver), trays(cast.editor)) == ({InboxSection.REVIEW: [1]}, {InboxSection.OTHERS: [1]})
    assert trays(cast.viewer) == trays(cast.outsider) == {}
    approve(cast.approver, change, seen=change.digest)
    assert trays(cast.approver) == trays(cast.cluster_admin) == {}
    assert "ready to publish" in text_of(client_of(cast.editor).get("/inbox/"))


def test_where_an_owner_must_approve_only_they_are_asked(cast):
    owner = cast.owner("owner1", "root.prod")
    cast.in_review()
    assert (trays(owner), trays(cast.approver)) == ({InboxSection.REVIEW: [1]}, {})
    assert "You own root.prod. With this change, root.prod.etl" in text_of(client_of(owner).get("/inbox/"))


def test_an_owner_who_only_gains_is_told(cast):
    gainer, _ = cast.owner("owner1", "root.prod.etl"), cast.owner("owner2", "root.default")
    cast.in_review(setting("65", "root.prod", "capacity") + setting("5", "root.default", "capacity"))
    assert trays(gainer) == {InboxSection.TOLD: [1]}


def test_what_the_author_must_do_waits_for_them(cast):
    asked, edited, _, _ = (
        cast.in_review(),
        cast.approved(),
        cast.in_review(setting("99", name="capacity")),
        cast.draft(),
    )
    request_changes(cast.approver, asked, seen=asked.digest, comment="Less")
    edit(cast.editor, edited, setting("4"), seen=edited.digest)
    assert trays(cast.editor) == {InboxSection.ACT: [3, 1, 2], InboxSection.DRAFTS: [4]}


def test_nobody_is_asked_to_review_what_a_rebase_left_empty(cast):
    cast.in_review()
    cast.published()
    run_tasks()
    assert (trays(cast.approver), trays(cast.editor)) == ({}, {InboxSection.ACT: [1]})


def test_an_edit_hands_a_change_back_even_before_any_approval(cast):
    change = cast.in_review()
    edit(cast.editor, change, setting("4"), seen=change.digest)
    assert trays(cast.editor) == {InboxSection.ACT: [1]}


def test_a_reopened_change_is_a_draft_that_no_edit_took_out_of_review(cast):
    change = cast.in_review()
    reopen(cast.editor, discard(cast.editor, change, seen=change.digest))
    assert trays(cast.editor) == {InboxSection.DRAFTS: [1]}
