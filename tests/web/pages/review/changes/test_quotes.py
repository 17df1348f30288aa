"""A blockquote shows its white space, so the templates must add none to what a person typed."""

from queueconf.web.apps.changes.actions import publishing, reviewing
from tests.web.html import parsed

TEXT = "Two lines,\n  the second indented"


def quotes(response):
    return [quote.text_content() for quote in parsed(response).xpath("//blockquote")]


def test_comments_and_reasons_keep_exactly_their_own_white_space(cast, editor):
    change = cast.draft()
    change = reviewing.request_review(cast.editor, change, seen=change.digest, comment=TEXT)
    reviewing.comment(cast.viewer, change, TEXT, "root.prod.etl")
    change = reviewing.request_changes(cast.approver, change, seen=change.digest, comment=TEXT)
    assert set(quotes(editor.get(change.get_absolute_url()))) == {TEXT, f"editor1: {TEXT}", f"viewer1 {TEXT}"}

    publishing.bypass(cast.cluster_admin, change, seen=change.digest, reason=TEXT)
    assert TEXT in quotes(editor.get(change.get_absolute_url()))
    assert quotes(editor.get("/clusters/alpha/revisions/")) == [TEXT]
    assert set(quotes(editor.get("/clusters/alpha/audit/"))) == {TEXT}
