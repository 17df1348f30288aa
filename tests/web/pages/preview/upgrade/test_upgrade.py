from queueconf.web.apps.changes.models import Change
from tests.web.cast import client_of
from tests.web.html import link_to, parsed, press, text_of, with_class
from tests.web.samples import wide_xml

PREVIEW = "/clusters/alpha/latest/upgrade/"
OTHER = "/clusters/beta/latest/upgrade/"
VERDICT = "//*[@id='upgrade-verdict']"


def test_settings_lead_to_a_preview_that_saves_nothing(cast):
    viewer = client_of(cast.viewer)
    page = viewer.get(link_to(viewer.get("/clusters/alpha/latest/settings/"), "Preview 3.5"))
    assert text_of(page, "//h1") == "The same files on YARN 3.5"
    assert "✓ Would start" in text_of(page, VERDICT)
    assert not parsed(page).xpath("//main//form")
    assert not Change.objects.exists()


def test_a_version_that_would_refuse_says_why(cast, site_admin):
    cast.other_cluster(wide_xml(2))
    page = site_admin.get(OTHER, {"to": "3.3"})
    assert "✕ Would not start" in text_of(page, VERDICT)
    assert "1w" in text_of(page, with_class("finding"))


def test_problems_appear_one_way_and_go_the_other(editor):
    appearing = editor.get(PREVIEW, {"to": "3.3", "tab": "new"})
    assert "not-in-this-version" in text_of(appearing, with_class("finding"))
    press(editor, appearing, "Switch to 3.3 in a new draft")
    going = editor.get("/clusters/alpha/changes/1/upgrade/", {"to": "3.4", "tab": "gone"})
    assert "not-in-this-version" in text_of(going, with_class("finding"))


def test_a_property_that_a_version_lacks_is_named_once_here_and_in_the_review(editor):
    preview = editor.get(PREVIEW, {"to": "3.3"})
    press(editor, preview, "Switch to 3.3 in a new draft")
    for page, row in ((preview, "Not on 3.3"), (editor.get("/clusters/alpha/changes/1/"), "Only in the old version")):
        assert (
            text_of(page, with_class("effects")).replace(",", "").split().count("auto-queue-creation-v2.enabled") == 1
        )
        assert "auto-queue-creation-v2.enabled" in text_of(page, f"//tr[normalize-space(th)='{row}']")


def test_a_queue_of_another_kind_is_one_row(editor):
    table = text_of(editor.get(PREVIEW, {"to": "3.3"}), with_class("effects"))
    assert "parent → leaf" in table
    assert "does not apply" not in table


def test_a_value_that_moves_alike_everywhere_is_one_row_that_opens_to_its_queues(cast, site_admin):
    cast.other_cluster(wide_xml(60))
    page = site_admin.get(OTHER, {"to": "3.3"})
    queues = site_admin.get(link_to(page, "and 59 more"))
    assert "root.q49" not in text_of(page, with_class("effects"))
    assert "root.q49" in text_of(queues, with_class("effects"))
    assert "1–50 of 6" in text_of(queues)


def test_the_switch_is_one_step_that_leaves_the_file_alone(cast, editor):
    page = press(editor, editor.get(PREVIEW), "Switch to 3.5 in a new draft")
    assert text_of(page, with_class("cluster-name")) == "alpha YARN 3.5"
    files = [editor.get(f"/clusters/alpha/{at}/download/native/").content for at in ("latest", "changes/1")]
    assert files[0] == files[1]
    assert text_of(press(editor, page, "Undo"), with_class("cluster-name")) == "alpha YARN 3.4"


def test_an_unknown_version_or_a_stale_page_switches_nothing(cast, editor):
    assert "does not model" in text_of(editor.post(PREVIEW + "?to=2.7", {"seen": cast.latest.digest}, follow=True))
    assert "nothing was saved" in text_of(editor.post(PREVIEW + "?to=3.5", {"seen": "old"}, follow=True))
    assert not Change.objects.exists()
