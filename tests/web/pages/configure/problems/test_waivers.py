import pytest

from queueconf.core.edits import UnsetValue, Waive
from queueconf.core.spec.model import Waiver
from queueconf.web.apps.changes.actions import drafting
from queueconf.web.apps.changes.models import Change
from tests.web.cast import client_of
from tests.web.html import link_to, parsed, press, text_of, with_class
from tests.web.samples import at, setting

PROBLEMS = "/clusters/alpha/changes/1/problems/"
KEY = "yarn.scheduler.capacity.root.default.colour"


@pytest.fixture
def change(cast):
    return cast.draft(setting("blue", "root.default", "colour"))


@pytest.fixture
def form(change, editor):
    return editor.get(link_to(editor.get(PROBLEMS, {"find": "colour"}), "Waive…"))


def waivers():
    return Change.objects.get().content.spec.waivers


def test_a_waived_warning_stops_counting_and_keeps_its_reason(form, editor):
    page = press(editor, form, "Waive in draft", {"reason": " Our dashboard reads it. "})
    assert page.redirect_chain == [(PROBLEMS + "?find=colour", 302)]
    assert waivers() == (Waiver(code="unread-key", queue="root.default", key=KEY, reason="Our dashboard reads it."),)
    assert not text_of(page, with_class("finding"))
    assert "Our dashboard reads it." in text_of(editor.get(link_to(page, "Waived 1")), with_class("finding"))
    assert "Our dashboard reads it." in editor.get("/clusters/alpha/changes/1/download/yaml/").text
    row = editor.get("/clusters/alpha/changes/1/queues/", {"queue": "root.default", "open": "colour"})
    assert "warning" not in text_of(row, with_class("open"))


@pytest.mark.parametrize(("reason", "complaint"), [("", "Give a reason"), (" ", "Give a reason"), ("x" * 2001, "2000")])
def test_a_bad_reason_is_refused_and_kept(form, editor, reason, complaint):
    page = press(editor, form, "Waive in draft", {"reason": reason})
    assert complaint in text_of(page, with_class("form-error"))
    assert (parsed(page).get_element_by_id("id_reason").value.lstrip("\n"), waivers()) == (reason, ())


def test_the_reason_outlives_its_warning(cast, change, form, editor):
    drafting.edit(cast.editor, change, [UnsetValue(at=at("root.default", "colour"))], seen=change.digest)
    page = press(editor, form, "Waive in draft", {"reason": "Typed with care"})
    assert "That warning has gone" in text_of(page)
    assert (text_of(page, "//textarea"), waivers()) == ("Typed with care", ())


def test_a_waiver_is_reworded_and_taken_back(form, editor):
    press(editor, form, "Waive in draft", {"reason": "First"})
    again = editor.get(link_to(editor.get(PROBLEMS, {"show": "waived"}), "Change the reason…"))
    assert text_of(again, "//textarea") == "First"
    page = press(editor, again, "Waive in draft", {"reason": "Second"})
    assert [each.reason for each in waivers()] == ["Second"]
    press(editor, page, "Take back")
    assert waivers() == ()
    assert "nothing was done" in text_of(press(editor, page, "Take back"))


def test_waivers_that_match_nothing_are_listed_and_go_together(cast, editor):
    lapsed = [Waive(waiver=Waiver(code="unread-key", key=key, reason="Old")) for key in "ab"]
    standing = Waiver(code="unread-key", queue="root.default", key=KEY, reason="Wanted")
    cast.draft([*setting("blue", "root.default", "colour"), *lapsed, Waive(waiver=standing)])
    page = editor.get(link_to(editor.get(PROBLEMS), "See which"))
    assert text_of(page, with_class("finding")).count("matches no warning") == 2
    press(editor, page, "Take them all back")
    assert waivers() == (standing,)


def test_neither_an_error_nor_a_viewer_is_offered_a_waiver(cast, editor):
    cast.draft([*setting("1", name="capacity"), *setting("blue", name="colour")])
    assert "Waive…" in text_of(editor.get(PROBLEMS))
    assert "Waive…" not in text_of(editor.get(PROBLEMS, {"show": "errors"}))
    assert "Waive…" not in text_of(client_of(cast.viewer).get(PROBLEMS))
