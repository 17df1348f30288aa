import pytest
from django.core.exceptions import PermissionDenied
from django.core.files.uploadedfile import SimpleUploadedFile

from queueconf.core import edits
from queueconf.core.edits import SetValue
from queueconf.core.spec.model import Address, Section
from queueconf.core.text.inputs import InputFile
from queueconf.web.apps.changes.models import ChangeState
from queueconf.web.apps.uploads import actions, outdated_uploads
from tests.schedulers.yarn.files.samples import exported
from tests.web.html import parsed, press, text_of
from tests.web.samples import at, setting, spec_of, xml

URL = "/clusters/alpha/upload/"
EDIT = SetValue(at=at("root.default", "priority"), value="2")
EDITED = exported(EDIT.apply(spec_of(xml()))).decode()


@pytest.fixture
def send(editor):
    return lambda values, url=URL: press(editor, editor.get(url), "Open a draft", values)


def test_a_file_opens_a_draft_with_its_differences(send, cast):
    page = send({"uploads": SimpleUploadedFile("mine.xml", EDITED.encode())})
    change = cast.cluster.changes.get()
    assert (change.steps, change.author, change.state) == ([[EDIT]], cast.editor, ChangeState.DRAFT)
    assert page.redirect_chain[-1][0] == change.get_absolute_url()


def test_no_differences_open_no_draft(send, cast):
    page = send({"pasted": xml()})
    assert (page.status_code, cast.cluster.changes.count()) == (422, 0)
    assert "This does not differ from revision 1" in text_of(page)


def test_an_old_copy_starts_on_its_own_revision(send, cast):
    cast.published(setting("3"))
    send({"pasted": EDITED}, f"{URL}?from=1")
    change = cast.cluster.changes.latest("number")
    assert (change.edits, change.base.number, change.is_behind) == ([EDIT], 1, True)


def test_an_old_copy_that_is_said_to_be_the_latest_is_pointed_out(send, cast):
    cast.published(setting("3"))
    assert "was before revision 2" in text_of(send({"pasted": EDITED, "base": "2"}))


PRESET = [edits.AddPreset(preset="p"), edits.SetPresetValue(preset="p", name="state", value="RUNNING")]
PUBLISHED = {
    "a value": (setting("3"), EDITED, "user-limit-factor of root.prod.etl"),
    "a value that the file changes too": (setting("3"), xml({"root.prod.etl.user-limit-factor": "4"}), "user-limit"),
    "a key that went": ([edits.UnsetValue(at=setting("")[0].at)], EDITED, "user-limit-factor of root.prod.etl"),
    "a queue": ([edits.AddQueue(queue="root.new"), *setting("0", "root.new", "capacity")], EDITED, "root.new"),
    "a rename": ([edits.MoveQueue(queue="root.prod.streaming", to="root.prod.live")], EDITED, "root.prod.live"),
    "an order": ([edits.PlaceQueue(queue="root.default", position=0)], EDITED, "the order of the children of root"),
    "a preset": ([*PRESET, edits.UsePresets(queue="root.prod", presets=("p",))], EDITED, "state of root.prod"),
    "a comment": ([edits.SetLayout(files=spec_of(xml() + "<!-- New -->").files)], EDITED, "the comments and layout"),
}


@pytest.mark.parametrize(("published", "text", "named"), PUBLISHED.values(), ids=PUBLISHED)
def test_without_a_base_nothing_published_is_undone(editor, cast, published, text, named):
    form = editor.get(URL)
    cast.published(published)
    cast.published([edits.AddPreset(preset="later")])
    page = press(editor, form, "Open a draft", {"pasted": text})
    assert (page.status_code, cast.cluster.changes.count()) == (422, 2)
    complaint = text_of(page, "//*[@id='id_base_error']")
    assert ("This may undo revision 2" in complaint, named in complaint.partition("also changed")[2]) == (True, True)
    assert complaint.count("the comments and layout") <= 1
    assert "closest to those of revision 1." in complaint
    press(editor, page, "Open a draft", {"pasted": text, "base": "1"})
    assert cast.cluster.changes.get(number=3).base.number == 1


def test_a_fresh_copy_needs_no_base(send, cast):
    cast.published(setting("3"))
    send({"pasted": exported(EDIT.apply(cast.latest.content.spec)).decode()})
    change = cast.cluster.changes.latest("number")
    assert (change.edits, change.base.number) == ([EDIT], 2)


def test_past_the_revisions_that_are_searched_a_base_is_needed(send, cast, monkeypatch):
    monkeypatch.setattr(outdated_uploads, "REVISIONS_COMPARED", 2)
    for name in ("one", "two"):
        cast.published([edits.AddPreset(preset=name)])
    assert "too many revisions to tell" in text_of(send({"pasted": EDITED}))


def test_a_bundles_approvals_do_not_count(send, cast):
    approved = cast.published([EDIT]).revision
    cast.published([SetValue(at=EDIT.at, value="3")])
    page = send({"uploads": SimpleUploadedFile("alpha.zip", bytes(approved.bundle)), "base": "3"})
    change = cast.cluster.changes.latest("number")
    assert (change.digest, change.state, change.approvals.count()) == (approved.digest, ChangeState.DRAFT, 0)
    assert "its approvals do not count" in text_of(page)


def test_a_changed_file_of_rules_is_a_difference(send, cast):
    main = SimpleUploadedFile("capacity-scheduler.xml", xml({"mapping-rule-json-file": "/etc/rules.json"}).encode())
    send({"uploads": [main, SimpleUploadedFile("rules.json", b'{"rules": []}')]})
    content = cast.cluster.changes.get().content
    assert content.scheduler.write(content.spec)["rules.json"] == b'{"rules": []}'


def test_a_file_of_rules_can_be_the_only_difference(send, cast):
    cast.published([SetValue(at=Address(section=Section.SETTINGS, name="mapping-rule-json-file"), value="rules.json")])
    send(
        {
            "uploads": [
                SimpleUploadedFile("capacity-scheduler.xml", exported(cast.latest.content.spec)),
                SimpleUploadedFile("rules.json", b"{}"),
            ]
        }
    )
    assert cast.cluster.changes.latest("number").title == "the file rules.json"


@pytest.mark.parametrize(
    ("values", "complaint"),
    [
        ({"pasted": "<configuration>\n<property>\n</configuration>"}, "At line 3"),
        ({"pasted": "yarn.scheduler.capacity.maximum-applications=7"}, "If it is a fragment"),
        ({"pasted": EDITED, "base": "7"}, "Select a valid choice"),
        ({"pasted": ""}, "Choose a file"),
    ],
)
def test_bad_input_is_explained_and_kept(send, cast, values, complaint):
    page = send(values)
    assert (page.status_code, cast.cluster.changes.count()) == (422, 0)
    assert complaint in text_of(page)
    assert parsed(page).get_element_by_id("id_pasted").text.removeprefix("\n") == values["pasted"]


def test_a_viewer_may_not(cast):
    with pytest.raises(PermissionDenied):
        actions.upload(cast.viewer, cast.cluster, [InputFile("a.xml", xml().encode())], cast.latest)


def test_a_file_that_equals_an_earlier_revision_is_named_as_that(send, cast):
    cast.published(setting("3"))
    assert "This is revision 1 again" in text_of(send({"pasted": xml(), "base": "2"}))
