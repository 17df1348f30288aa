import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from queueconf.core.edits import SetSalt
from queueconf.core.spec.model import SaltState
from tests.integrations.salt.samples import top
from tests.web.cast import afresh, client_of
from tests.web.html import parsed, press, text_of

PAGE = "/clusters/alpha/latest/variables/pillar/"
FILES = {"top.sls": top("site"), "site.sls": "limits: {burst: 010}\ndb: {password: hunter2}\n'<b>': 1"}


def send(client, shown, files=FILES, **values):
    hidden = {x.get("name"): x.get("value") for x in parsed(shown).xpath("//form[@enctype]//input[@type='hidden']")}
    uploads = [SimpleUploadedFile(name, text.encode()) for name, text in files.items()]
    return client.post(shown.request["PATH_INFO"], hidden | {"uploads": uploads, "minion": "rm1"} | values)


def test_a_preview_stores_nothing_and_only_the_ticked_keys_are_saved(cast, editor):
    first = send(editor, editor.get(PAGE))
    assert parsed(first).xpath("//input[@name='keep']/@value") == ["limits", "db", "<b>"]
    assert not parsed(first).xpath("//input[@checked]")
    assert "hunter2" not in first.text
    second = send(editor, first, keep="limits")
    assert "site.sls, line 1 limits.burst is “010” here, and “10” in Salt" in text_of(second, "//*[@id='warnings']")
    assert not cast.cluster.changes.exists()
    assert send(editor, second, keep="limits", save="yes").status_code == 302
    change = cast.cluster.changes.get()
    assert change.content.spec.layer("site").values == {"limits": {"burst": "010"}}
    assert len(change.step_sizes) == 1
    assert "hunter2" not in change.edits_json

    other = FILES | {"site.sls": "limits: {hours: 4}"}
    again = send(editor, editor.get(PAGE.replace("latest", "changes/1")), other)
    assert "replaced" in text_of(again, "//*[@id='pillar-layers']")
    send(editor, again, other, keep="limits", save="yes")
    assert [each.values for each in afresh(change).content.spec.layers] == [{"limits": {"hours": "4"}}]


@pytest.mark.parametrize("is_overridden", [False, True])
def test_importing_again_gives_the_draft_what_the_preview_says(cast, editor, is_overridden):
    def import_tree(page, files):
        preview = send(editor, send(editor, editor.get(page), files), files, keep="q")
        assert send(editor, preview, files, keep="q", save="yes").status_code == 302
        return preview

    import_tree(PAGE, {"top.sls": top("a", "b"), "a.sls": "q: {x: 1}", "b.sls": "q: {x: 7}"})
    change = cast.cluster.changes.get()
    if is_overridden:
        page = editor.get("/clusters/alpha/changes/1/variables/?layer=b")
        press(editor, page, "Save layer", {"layer-name": "mine"})
    preview = import_tree(PAGE.replace("latest", "changes/1"), {"top.sls": top("a"), "a.sls": "q: {x: 100}"})
    [variable] = afresh(change).content.tree.composition.variables.merged()
    assert (variable.text, variable.layer) == (("7", "mine") if is_overridden else ("100", "a"))
    assert [each.text_content() for each in parsed(preview).xpath("//*[@id='pillar-variables']//td")] == [
        variable.text,
        variable.layer,
    ]
    assert ("The layer mine is not from this tree" in text_of(preview, "//*[@id='warnings']")) == is_overridden
    assert ("removed" in text_of(preview, "//*[@id='pillar-layers']")) != is_overridden


def test_only_what_was_previewed_is_saved(cast, editor):
    response = send(editor, send(editor, editor.get(PAGE)), keep="limits", save="yes")
    assert (response.status_code, cast.cluster.changes.exists()) == (422, False)
    assert "not what the preview showed" in text_of(response)


def test_a_secret_is_left_out_of_the_preview_and_the_draft_and_the_rest_is_imported(cast, editor):
    files = FILES | {"site.sls": "db: {host: h1, bindpw: hunter2, password: hunter2}"}
    preview = send(editor, send(editor, editor.get(PAGE), files), files, keep="db")
    assert "db.bindpw looks like a secret" in text_of(preview)
    saved = send(editor, preview, files, keep="db", save="yes")
    stored = cast.cluster.changes.get()
    assert stored.content.tree.composition.variables.evaluate("{{ db.host }}").text == "h1"
    assert "hunter2" not in preview.text + saved.text + stored.edits_json


def test_a_statement_is_refused_in_the_preview(cast, editor):
    first = send(editor, editor.get(PAGE))
    refused = send(editor, first, FILES | {"site.sls": "a: 1\n{% for x in y %}"})
    assert "site.sls, line 2: Jinja statements" in text_of(refused)
    assert parsed(refused).xpath("//input[@name='minion']/@value") == ["rm1"]


def test_the_state_is_an_edit_that_reviewers_see(cast, editor):
    page = editor.get("/clusters/alpha/latest/settings/")
    refused = press(editor, page, "Add the state in a draft", {"salt-folder": "conf"})
    assert "full path" in text_of(refused, "//*[@id='salt']")
    press(editor, page, "Add the state in a draft", {"salt-command": "refresh-queues"})
    assert "command: refresh-queues" in text_of(client_of(cast.approver).get("/clusters/alpha/changes/1/"))


def test_a_published_bundle_holds_the_state(cast):
    cast.published([SetSalt(salt=SaltState())])
    archive = zipfile.ZipFile(io.BytesIO(cast.latest.bundle))
    assert archive.read("salt/queueconf/files/capacity-scheduler.xml") == archive.read("capacity-scheduler.xml")
