"""The questions that the server asks, as a browser without scripts meets them."""

import re

import pytest

from queueconf.core import edits
from queueconf.web.apps.changes.actions import drafting, publishing, reviewing
from queueconf.web.apps.changes.models import Change
from tests.web.api.support import Program
from tests.web.cast import afresh
from tests.web.html import answer, parsed, press, text_of
from tests.web.samples import setting

LATEST = "/clusters/alpha/latest/queues/?queue=root.prod.etl&open=priority"
IN_CHANGE = LATEST.replace("latest", "changes/1")
RENAME = [edits.MoveQueue(queue="root.prod.etl", to="root.prod.loads")]


def save(client, address, text="7"):
    label = "Save in a new draft" if address == LATEST else "Save to draft"
    return press(client, client.get(address), label, {"value-text": text})


@pytest.mark.parametrize(
    ("drafted", "said", "queue", "steps"),
    [
        (setting("3"), "keeps all that is in it", "root.prod.etl", 2),
        (setting("1", name="priority"), "replaces what it has for priority of root.prod.etl", "root.prod.etl", 2),
        (RENAME, "keeps all that is in it", "root.prod.loads", 2),
        (setting("3") + setting("7", name="priority"), "has this already", "root.prod.etl", 1),
    ],
)
def test_an_edit_on_the_latest_revision_joins_the_draft(cast, editor, drafted, said, queue, steps):
    cast.draft(drafted)
    asked = save(editor, LATEST)
    assert said in text_of(asked)
    answer(editor, asked, "Add to that draft")
    draft = Change.objects.get()
    assert (draft.content.spec.queues[queue].set["priority"], len(draft.steps)) == ("7", steps)


def test_a_second_draft_is_started_once_and_only_by_choice(cast, editor):
    cast.draft()
    asked = save(editor, LATEST, "typed")
    cancelled = answer(editor, asked, "Cancel")
    assert (parsed(cancelled).xpath("//input[@name='value-text']/@value"), Change.objects.count()) == (["typed"], 1)
    for _ in range(2):
        answer(editor, asked, "Start a second draft")
    assert [len(each.steps) for each in Change.objects.all()] == [1, 1]


def test_a_draft_that_is_behind_is_not_joined(cast, editor):
    cast.draft()
    cast.published(setting("5", "root.default"))
    assert text_of(save(editor, LATEST), "//form[@id='answer']//button") == "Start a second draft Cancel"


def test_nobody_is_asked_about_a_colleagues_draft_or_a_change_in_review(cast, editor):
    cast.draft(by=cast.cluster_admin)
    cast.in_review()
    assert "Draft: " in text_of(save(editor, LATEST))


def test_an_answer_does_not_cover_an_approval_that_came_later(cast, editor):
    change = cast.in_review()
    asked = save(editor, IN_CHANGE)
    reviewing.approve(cast.approver, change, seen=change.digest)
    asked = answer(editor, asked, "Take it out of review")
    assert not change.approvals.get().voided
    answer(editor, asked, "Void it and go on")
    assert (afresh(change).state, change.approvals.get().voided) == ("draft", True)


def test_the_api_is_not_asked(cast):
    change, program = cast.approved(), Program(cast.editor)
    cast.draft()
    step = [{"op": "set", "at": {"queue": "root.default", "name": "priority"}, "value": "7"}]
    assert program.post("clusters/alpha/changes", edits=step).status_code == 201
    assert program.post("clusters/alpha/changes/1/edits", edits=step, digest=change.digest).status_code == 200


def test_undo_in_an_old_tab_takes_back_no_other_step_with_the_same_result(cast, editor):
    change = cast.draft(setting("3"))
    old = editor.get(IN_CHANGE)
    for value in ("4", "3"):
        change = drafting.edit(cast.editor, change, setting(value), seen=change.digest)
    assert "nothing was undone" in text_of(press(editor, old, "Undo"))
    assert len(afresh(change).steps) == 3


def test_publishing_saves_the_comment_or_keeps_it_and_names_the_approvals_at_stake(cast, editor):
    change, _ = cast.approved(), cast.approved(setting("5", "root.default"))
    page = editor.get(change.get_absolute_url())
    assert re.search(r"Change 2 will be rebased[^.]* voids its approvals", text_of(page))
    refused = press(editor, page, "Publish", {"comment": "Tonight.", "seen": "older"})
    assert (text_of(refused, "//textarea[@name='comment']"), change.comments.count()) == ("Tonight.", 0)
    press(editor, page, "Publish", {"comment": "Tonight."})
    assert (afresh(change).state, change.comments.get().text) == ("published", "Tonight.")


@pytest.mark.parametrize("is_overtaken", [False, True])
def test_an_edit_to_a_published_change_goes_into_a_draft_on_what_it_became(cast, editor, is_overtaken):
    change = cast.approved()
    old = editor.get(IN_CHANGE)
    publishing.publish(cast.editor, change, seen=change.digest)
    if is_overtaken:
        cast.published(setting("1", name="priority"))
    asked = press(editor, old, "Save to draft", {"value-text": "7"})
    cancelled = answer(editor, asked, "Cancel")
    assert parsed(cancelled).xpath("//input[@name='value-text']/@value") == ["7"]
    assert "out of review" not in text_of(cancelled)
    for _ in range(2):
        answer(editor, asked, "Save in a draft")
    draft = Change.objects.get(state="draft")
    assert (draft.base.number, draft.is_behind, len(draft.steps)) == (2, is_overtaken, 1)
    assert draft.content.spec.queues["root.prod.etl"].set["priority"] == "7"
