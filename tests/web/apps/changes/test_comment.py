from queueconf.web.apps.changes.models import ChangeState
from tests.web.cast import afresh, client_of
from tests.web.html import parsed, press, text_of

DISCUSSION, EFFECTS = "//*[@id='discussion']", "//table[contains(@class, 'effects')]"


def test_a_viewer_comments_on_the_change_and_its_approval_stands(cast):
    change, client = cast.approved(), client_of(cast.viewer)
    page = press(client, client.get(change.get_absolute_url()), "Comment", {"comment": "<i>When</i> does it go out?"})
    assert "viewer1 commented" in text_of(page, DISCUSSION)
    assert "<i>When</i> does it go out?" in text_of(page, DISCUSSION)
    assert afresh(change).state == ChangeState.APPROVED


def test_one_on_a_queue_shows_in_its_row_too(cast, editor):
    page = press(editor, editor.get(cast.in_review().get_absolute_url()), "Send", {"comment": "Too much?"})
    assert "1 comment on root.prod.etl editor1 Too much?" in text_of(page, EFFECTS)
    assert "commented on root.prod.etl" in text_of(page, DISCUSSION)


def test_one_that_is_refused_is_not_lost(cast, editor):
    page = editor.get(cast.in_review().get_absolute_url())
    page = press(editor, page, "Send", {"comment": "Too much?", "queue": "root.gone"})
    assert "There is no queue root.gone" in text_of(page)
    assert parsed(page).get_element_by_id("id_comment").value.strip() == "Too much?"


def test_an_empty_one_is_refused(cast, editor):
    assert "Write a comment" in text_of(press(editor, editor.get(cast.in_review().get_absolute_url()), "Comment"))


def test_a_drafts_title_and_comment_are_saved_without_asking_for_review(cast, editor):
    change = cast.draft()
    press(editor, editor.get(change.get_absolute_url()), "Only save", {"title": "More room", "comment": "Not yet"})
    assert (afresh(change).title, afresh(change).state, change.comments.get().text) == ("More room", "draft", "Not yet")
