"""The pages of a change, the history, a comparison, an upload and a rollback lead to each other."""

import pytest

from tests.web.html import answer, link_to, parsed, press, text_of
from tests.web.samples import setting

HISTORY = "/clusters/alpha/revisions/"


@pytest.fixture
def changes(cast):
    return cast.draft(setting("9")), cast.published(setting("3")), cast.published(setting("4"))


def heading(page):
    return text_of(page, "//h1")


def test_a_change_leads_to_what_was_published_since(editor, changes):
    behind, older, _ = (editor.get(each.get_absolute_url()) for each in changes)
    assert heading(editor.get(link_to(behind, "See what changed"))) == "From revision 1 to revision 3"
    assert heading(editor.get(link_to(older, "See what has changed since"))) == "From revision 2 to revision 3"


def test_the_history_leads_to_a_comparison_and_that_to_its_rollout(editor, changes):
    compared = editor.get(link_to(editor.get(HISTORY), "Compare with the one before"))
    assert heading(compared) == "From revision 2 to revision 3"
    swapped = editor.get(HISTORY + "compare/" + link_to(compared, "Swap sides").removeprefix(HISTORY + "compare/"))
    assert "From revision 3 to revision 2" in text_of(editor.get(link_to(swapped, "Rollout steps")))


def test_an_upload_starts_from_the_revision_of_its_row(editor, changes):
    oldest = parsed(editor.get(HISTORY)).xpath("//a[.='Upload an edited copy']/@href")[-1]
    assert parsed(editor.get(oldest)).xpath("//option[@selected]/@value") == ["1"]


@pytest.mark.parametrize("url", ["/clusters/alpha/changes/3/", HISTORY + "compare/", HISTORY + "compare/?from=3&to=2"])
def test_the_latest_change_and_a_comparison_offer_to_roll_back(cast, editor, changes, url):
    page = answer(editor, press(editor, editor.get(url), "Roll back to revision 2"), "Start a second draft")
    assert heading(page) == "Change 4: Roll back to revision 2"
    assert cast.cluster.changes.get(number=4).digest == changes[1].digest
