"""Editing through the pages, without scripts."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from queueconf.web.apps.changes.actions import drafting
from queueconf.web.apps.changes.models import Change
from tests.web.html import link_to, parsed, press, text_of, with_class
from tests.web.samples import at, reply, setting, site_xml, xml

ETL = "/clusters/alpha/{}/queues/?queue=root.prod.etl&open={}"
SETTINGS = "/clusters/alpha/latest/settings/"


def drafted():
    return Change.objects.get().content.spec


def typed(response):
    return parsed(response).get_element_by_id("id_value-text").value


def test_the_first_edit_starts_a_draft_and_the_next_continues_it(editor):
    page = press(editor, editor.get(ETL.format("latest", "priority")), "Save in a new draft", {"value-text": "1"})
    assert page.redirect_chain == [(ETL.format("changes/1", "priority"), 302)]
    page = press(editor, page, "Save to draft", {"value-text": "2"})
    assert "2 edits on revision 1" in text_of(page)
    assert typed(press(editor, page, "Undo")) == "1"


@pytest.mark.parametrize("acl", [" ", " ops", "user1 "])
def test_spaces_in_an_acl_survive_and_are_drawn(editor, acl):
    page = editor.get(ETL.format("latest", "acl_submit_applications"))
    page = press(editor, page, "Save in a new draft", {"value-text": acl})
    assert drafted().text_at(at("root.prod.etl", "acl_submit_applications")) == typed(page) == acl
    assert parsed(page).xpath(with_class("chain") + "//tr[1]//*[@class='space']")
    assert f"<value>{acl}</value>" in editor.get("/clusters/alpha/changes/1/download/native/").text


def test_line_ends_are_stored_without_carriage_returns(editor):
    page = editor.get(SETTINGS, {"open": "queue-mappings"})
    page = press(editor, page, "Save in a new draft", {"value-text": "u:a:default,\r\nu:b:default"})
    assert drafted().settings["queue-mappings"] == "u:a:default,\nu:b:default"
    assert parsed(page).get_element_by_id("id_value-text").tag == "textarea"


def test_clearing_brings_back_what_lost(editor):
    page = press(editor, editor.get(ETL.format("latest", "user-limit-factor")), "Clear")
    assert drafted().text_at(at("root.prod.etl", "user-limit-factor")) is None
    assert text_of(page, with_class("open")).startswith("user-limit-factor 1 was 2 default")


def test_a_stale_tab_keeps_what_was_typed_and_can_then_save_it(cast, editor):
    change = cast.draft()
    stale = editor.get(ETL.format("changes/1", "user-limit-factor"))
    drafting.edit(cast.cluster_admin, change, setting("4"), seen=change.digest)
    page = press(editor, stale, "Save to draft", {"value-text": "5"})
    assert "edited elsewhere" in text_of(page)
    assert (typed(page), text_of(page, with_class("open") + "/td[1]")) == ("5", "4 was 2")
    press(editor, page, "Save to draft")
    assert drafted().text_at(at("root.prod.etl", "user-limit-factor")) == "5"


def test_what_was_typed_outlives_its_key(cast, editor):
    change = cast.draft(setting("1", name="colour"))
    stale = editor.get(ETL.format("changes/1", "colour"))
    drafting.undo(cast.editor, change, seen=change.digest)
    page = press(editor, stale, "Save to draft", {"value-text": "blue"})
    assert "nothing was saved" in text_of(page)
    assert parsed(page).get_element_by_id("id_key-text").value == "blue"


def test_a_numbered_revision_is_not_edited(cast, editor):
    data = {"form": "value", "value-text": "5", "seen": cast.latest.digest}
    assert "never altered" in text_of(editor.post(ETL.format("revisions/1", "priority"), data))


def test_a_key_is_added_to_a_queue(editor):
    name = "auto-queue-creation-v2.leaf-template.priority"
    page = editor.get("/clusters/alpha/latest/queues/?queue=root.users")
    page = press(editor, page, "Add to draft", {"key-name": name, "key-text": "4"})
    assert drafted().text_at(at("root.users", name)) == typed(page) == "4"


def test_a_key_is_added_outside_the_namespace(editor):
    fields = {"key-section": "other", "key-name": "site.owner", "key-text": "ops"}
    assert typed(press(editor, editor.get(SETTINGS), "Add to draft", fields)) == "ops"
    assert drafted().other == {"site.owner": "ops"}


def test_supplying_size_site_and_reply_ends_the_assumptions(editor):
    size = {"nodes-0-count": 10, "nodes-0-memory": 64, "nodes-0-vcores": 16}
    page = press(editor, editor.get("/clusters/alpha/latest/nodes/"), "Save to draft", size)
    assert "nothing to save" in text_of(press(editor, page, "Save to draft"))
    page = editor.get(link_to(page, "Settings"))
    site = SimpleUploadedFile("yarn-site.xml", site_xml({"yarn.acl.enable": "true"}).encode())
    page = press(editor, page, "Read into draft", {"site-file": site})
    assert "No resource-types.xml was given" in text_of(page)
    page = press(
        editor, page, "Read into draft", {"site-file": SimpleUploadedFile("resource-types.xml", b"<configuration/>")}
    )
    assert "Everything is supplied" in text_of(
        press(editor, page, "Read snapshot into draft", {"live-pasted": reply()})
    )
    assert drafted().partitions()[""]["vcores"] == 160


def test_a_findings_fix_is_one_step_of_a_draft(cast, site_admin):
    cast.other_cluster(xml({"root.default.user-limit-facter": "4"}))
    page = site_admin.get("/clusters/beta/latest/queues/")
    label = "Rename to user-limit-factor"
    assert typed(press(site_admin, page, label)) == "4"
    assert drafted().queues["root.default"].set == {"capacity": "10", "user-limit-factor": "4"}
    assert len(Change.objects.get().step_sizes) == 1


def test_a_stale_fix_does_nothing(cast, site_admin):
    cast.other_cluster(xml({"root.default.user-limit-facter": "4"}))
    page = site_admin.post("/clusters/beta/latest/problems/fix/", {"seen": "old", "finding": 0}, follow=True)
    assert "nothing was done" in text_of(page)
    assert not Change.objects.exists()


def test_every_finding_leads_to_a_form(cast, site_admin):
    broken = {"root.prod.queues": "etl,streaming,new", "root.default.state": "x", "maximum-applications": "many"}
    cast.other_cluster(xml(broken | {"root.gone.capacity": "1", "colour": "blue"}))
    links = parsed(site_admin.get("/clusters/beta/latest/problems/")).xpath(with_class("finding") + "//a/@href")
    assert len(links) >= 2
    for link in (link for link in links if "open=" in link):
        assert parsed(site_admin.get(link)).xpath(f"{with_class('editor')} | //details[@open]/form"), link
