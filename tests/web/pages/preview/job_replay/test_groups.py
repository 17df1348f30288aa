import pytest
from django.core.exceptions import PermissionDenied

from queueconf.core.workloads.user_groups import UserGroups
from queueconf.web.apps.job_replay import actions
from queueconf.web.apps.job_replay.models import groups_of
from tests.web.html import answer, press, text_of
from tests.web.samples import xml

PAGE = "/clusters/alpha/groups/"


def paste(client, text, button="Import"):
    return press(client, client.get(PAGE), button, {"pasted": text})


def test_the_table_is_imported_replaced_and_cleared(cast, editor):
    paste(editor, 'user,groups\nu1,"finance,staff"\nu2,\n')
    assert [groups_of(cast.cluster, user) for user in ("u1", "u2", "U1", "\0")] == [
        ("finance", "staff"),
        (),
        None,
        None,
    ]
    assert groups_of(cast.other_cluster(xml()), "u1") is None
    page = paste(editor, "ops:x:1:u2\n", "Replace")
    assert [groups_of(cast.cluster, user) for user in ("u1", "u2")] == [None, ("ops",)]
    assert "did not tell the primary group of 1 user" in text_of(page)
    assert "The table is empty" in text_of(answer(editor, press(editor, page, "Clear"), "Clear"))
    recorded = cast.cluster.events.filter(actor="editor1").order_by("pk")
    assert [each.action for each in recorded] == ["replace-groups", "replace-groups", "clear-groups"]


def test_a_viewer_searches_but_does_not_change(cast, editor, viewer):
    paste(editor, "user,groups\nu1,finance\nu2,<b>ops</b>\n")
    assert text_of(viewer.get(PAGE, {"find": "OPS\0"}), "//tbody") == "u2 <b>ops</b>"
    assert viewer.post(PAGE, {"clear": "yes"}).status_code == 403
    with pytest.raises(PermissionDenied):
        actions.replace_groups(cast.viewer, cast.cluster, UserGroups({"u1": ()}), seen="")


def test_a_refusal_keeps_the_table_and_the_text(cast, editor):
    old_page = editor.get(PAGE)
    paste(editor, "user,groups\nu1,finance\n")
    stale = press(editor, old_page, "Import", {"pasted": "ops:x:1:u2"})
    broken = paste(editor, "ops:x:1:u2\nnonsense", "Replace")
    assert (stale.status_code, broken.status_code) == (422, 422)
    assert "has changed since you loaded" in text_of(stale)
    assert "That line reads: nonsense" in text_of(broken)
    assert text_of(stale, "//textarea") == "ops:x:1:u2"
    assert groups_of(cast.cluster, "u1") == ("finance",)
