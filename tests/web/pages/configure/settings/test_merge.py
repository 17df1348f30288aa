import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from queueconf.web.apps.changes.models import Change
from tests.web.html import press, text_of, with_class
from tests.web.samples import at, xml

PREFIX = "yarn.scheduler.capacity."


@pytest.fixture
def merge_fragment(editor):
    return lambda fields: press(editor, editor.get("/clusters/alpha/latest/settings/"), "Merge into draft", fields)


def test_a_fragment_is_one_step_and_leads_to_its_edits(merge_fragment, editor):
    keys = {"root.prod.queues": "etl,streaming,ml", "root.prod.ml.capacity": "5", "root.prod.etl.capacity": "65"}
    page = merge_fragment({"fragment-pasted": "\n".join(f"{PREFIX}{key}={value}" for key, value in keys.items())})
    assert "capacity of root.prod.ml not set 5" in text_of(page, with_class("edits"))
    change = Change.objects.get()
    assert (len(change.step_sizes), change.content.checks.errors) == (1, 0)
    assert change.content.spec.text_at(at("root.prod.etl", "user-limit-factor")) == "2"
    assert "Kept as it is" in editor.get("/clusters/alpha/changes/1/download/native/").text


def test_a_fragment_can_be_uploaded(merge_fragment):
    merge_fragment(
        {"fragment-uploads": SimpleUploadedFile("part.xml", xml(keys={"maximum-applications": "7"}).encode())}
    )
    assert Change.objects.get().content.spec.settings["maximum-applications"] == "7"


@pytest.mark.parametrize(
    ("text", "complaint"),
    [("", "Choose a file"), ("<configuration>", "line 1"), (f"{PREFIX}root.prod.capacity=60", "nothing to save")],
)
def test_a_bad_fragment_is_explained_and_kept(merge_fragment, text, complaint):
    page = merge_fragment({"fragment-pasted": text})
    assert complaint in text_of(page, "//details[@open]" + with_class("form-error"))
    assert text_of(page, "//*[@id='id_fragment-pasted']") == text
    assert not Change.objects.exists()


def test_a_file_that_no_edit_could_carry_is_not_dropped_in_silence(merge_fragment):
    fragment = SimpleUploadedFile("part.xml", xml(keys={"mapping-rule-json-file": "/etc/rules.json"}).encode())
    page = merge_fragment({"fragment-uploads": [fragment, SimpleUploadedFile("rules.json", b'{"rules": []}')]})
    assert "cannot take in rules.json" in text_of(page, with_class("form-error"))
    assert not Change.objects.exists()
