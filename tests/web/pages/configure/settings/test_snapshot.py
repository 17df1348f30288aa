"""The scheduler snapshot, and the dynamic queues that it brings."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from queueconf.web.apps.changes.actions import drafting
from queueconf.web.apps.changes.models import Change
from tests.web.html import parsed, press, text_of, with_class
from tests.web.samples import at, reply, setting

SETTINGS = "/clusters/alpha/latest/settings/"
DYNAMIC = "/clusters/alpha/changes/1/queues/?queue=root.users.u1&open=maximum-applications"


@pytest.fixture
def supplied(editor):
    upload = SimpleUploadedFile("reply.json", reply("u1", "u2").encode())
    return press(editor, editor.get(SETTINGS), "Read snapshot into draft", {"live-upload": upload})


def test_the_assumption_leads_to_the_form(editor):
    page = editor.get(SETTINGS)
    assert "/clusters/alpha/latest/settings/#live" in parsed(page).xpath("//*[@id='assumptions']//a/@href")
    assert "/ws/v1/cluster/scheduler" in text_of(page, "//*[@id='live']")


def test_a_reply_is_supplied_reviewed_and_removed(supplied, editor):
    assert "2 dynamic queues, 2 applications" in text_of(supplied, "//*[@id='live']")
    review = editor.get("/clusters/alpha/changes/1/")
    assert "root.users.u2: dynamic leaf" in text_of(review, "//*[@id='premises']")
    assert "the saved reply" in text_of(review, with_class("effects") + "//tr[th/a='root.users.u2']")
    press(editor, supplied, "Remove the snapshot")
    assert Change.objects.get().content.spec.live is None


@pytest.mark.parametrize(
    ("text", "complaint"), [("", "Choose a file"), ('{"a": 1}', "not a reply"), ("{", "not valid")]
)
def test_a_bad_reply_is_explained_and_kept(editor, text, complaint):
    page = press(editor, editor.get(SETTINGS), "Read snapshot into draft", {"live-pasted": text})
    assert complaint in text_of(page, "//*[@id='live']" + with_class("form-error"))
    assert text_of(page, "//*[@id='id_live-pasted']") == text
    assert not Change.objects.exists()


def test_a_dynamic_queue_is_explained_and_cannot_be_edited(supplied, editor):
    page, digest = editor.get(DYNAMIC), Change.objects.get().digest
    assert "25 template" in text_of(page, with_class("open"))
    assert "dynamic" in text_of(page, with_class("selected"))
    assert not parsed(page).xpath("//*[@id='detail']//form")
    for data in ({"form": "value", "value-text": "1"}, {"form": "key", "key-name": "priority", "key-text": "1"}):
        assert "nothing was saved" in text_of(editor.post(DYNAMIC, data | {"seen": digest}))
    assert Change.objects.get().digest == digest


def test_a_key_that_the_file_has_under_a_dynamic_path_can_still_be_cleared(cast, supplied, editor):
    change = Change.objects.get()
    drafting.edit(cast.editor, change, setting("9", "root.users.u1", "maximum-applications"), seen=change.digest)
    press(editor, editor.get(DYNAMIC), "Clear")
    assert Change.objects.get().content.spec.text_at(at("root.users.u1", "maximum-applications")) is None


def test_a_reply_from_another_cluster_is_questioned(supplied, editor):
    assert "no place" not in text_of(supplied)
    page = press(editor, supplied, "Read snapshot into draft", {"live-pasted": reply("u1").replace("users", "others")})
    assert "no place for 1 queue of the snapshot: root.others.u1" in text_of(page, "//*[@id='live']")
