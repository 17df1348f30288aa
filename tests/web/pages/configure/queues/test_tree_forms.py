import pytest

from queueconf.core.edits import MoveQueue, RemoveQueue
from queueconf.web.apps.changes.actions import drafting
from tests.web.cast import afresh, client_of
from tests.web.html import parsed, press, text_of, with_class
from tests.web.samples import setting

QUEUES = "/clusters/alpha/latest/queues/"


def children(cast):
    return cast.cluster.changes.get().content.spec.children()


def test_several_queues_are_added_in_one_step(cast, editor):
    page = press(editor, editor.get(f"{QUEUES}?queue=root.default&do=add"), "Add to draft", {"shape-names": "a, b,c"})
    assert children(cast)["root.default"] == ["a", "b", "c"]
    assert text_of(page, "//h1") == "root › default › a"
    assert "would start" in text_of(page, "//*[@id='verdict']")
    assert "root.default" not in press(editor, page, "Undo").context["scope"].content.spec.children()


def test_a_renamed_queue_takes_its_rules_along_and_is_compared_with_what_it_was(cast, editor):
    page = press(editor, editor.get(f"{QUEUES}?queue=root.prod&do=rename"), "Rename", {"shape-new_name": "live"})
    assert "root.prod.etl → root.live.etl" in text_of(page, with_class("notice"))
    page = editor.get("/clusters/alpha/changes/1/queues/?queue=root.live.etl")
    assert "was root.prod.etl" in text_of(page)
    assert text_of(page, "//tr[contains(@class, 'changed')]") == ""
    assert text_of(page, "//*[@id='outline']").count("moved") == 1


@pytest.mark.parametrize(
    ("do", "button", "values", "expected"),
    [
        ("move", "Move", {"shape-under": "root.default"}, (["streaming"], ["etl"])),
        ("copy", "Copy", {}, (["etl", "streaming", "etl-copy"], None)),
        ("remove", "Remove", {}, (["streaming"], None)),
        ("", "One place down", {}, (["streaming", "etl"], None)),
    ],
)
def test_the_tree_is_reshaped(cast, editor, do, button, values, expected):
    press(editor, editor.get(f"{QUEUES}?queue=root.prod.etl&do={do}"), button, values)
    assert (children(cast)["root.prod"], children(cast).get("root.default")) == expected


def test_a_removal_says_beforehand_what_names_the_queue_and_afterwards_offers_to_balance(editor):
    page = editor.get(f"{QUEUES}?queue=root.prod&do=remove")
    assert "The 2 queues below it go too" in text_of(page, "//*[@id='shape']")
    assert "user etl-bot → root.prod.etl names a queue that is removed" in text_of(page, "//*[@id='shape']")
    links = parsed(press(editor, page, "Remove")).xpath("//a[.='Balance…']/@href")
    assert set(links) == {"/clusters/alpha/changes/1/shares/?queue=root"}


def test_stop_becomes_start(editor):
    page = press(editor, editor.get(f"{QUEUES}?queue=root.prod"), "Stop")
    assert page.context["queue"].children[0].stopped
    assert not press(editor, page, "Start").context["queue"].children[0].stopped


def test_a_refused_name_comes_back_as_typed(cast, editor):
    page = press(editor, editor.get(f"{QUEUES}?queue=root&do=add"), "Add to draft", {"shape-names": "<b>, prod"})
    assert "already a queue root.prod" in text_of(page, with_class("form-error"))
    assert parsed(page).xpath("//input[@name='shape-names']/@value") == ["<b>, prod"]
    assert not cast.cluster.changes.exists()


def test_a_queue_that_another_tab_removed_keeps_what_was_typed(cast, editor):
    change = cast.draft()
    page = editor.get("/clusters/alpha/changes/1/queues/?queue=root.prod&do=rename")
    drafting.edit(cast.editor, change, [RemoveQueue(queue="root.prod")], seen=change.digest)
    page = press(editor, page, "Rename", {"shape-new_name": "live"})
    assert (page.status_code, parsed(page).xpath("//input[@name='shape-new_name']/@value")) == (422, ["live"])


def test_a_viewer_gets_no_form(cast):
    page = client_of(cast.viewer).get(f"{QUEUES}?queue=root.prod&do=remove")
    assert parsed(page).xpath("//main//form[@method='post']") == []


def test_the_editor_says_what_clearing_brings_back_and_can_return_to_the_base(cast, editor):
    change = cast.draft(setting("60", "root.prod", "maximum-application-lifetime"))
    page = editor.get("/clusters/alpha/changes/1/queues/?queue=root.prod&open=maximum-application-lifetime")
    assert text_of(page, "//*[@id='if-cleared']") == "Clearing brings back 86400 inherited root"
    press(editor, page, "Back to revision 1")
    assert afresh(change).digest == cast.latest.digest


def test_a_choice_is_one_press(cast, editor):
    press(editor, editor.get(f"{QUEUES}?queue=root.default&open=ordering-policy"), "fair")
    assert cast.cluster.changes.get().content.spec.queues["root.default"].set["ordering-policy"] == "fair"


def test_a_cluster_starts_from_nothing(site_admin):
    page = press(site_admin, site_admin.get("/new/"), "Start", {"name": "fresh", "version": "3.5"})
    assert "The tree is empty" in text_of(page)
    assert page.context["scope"].content.scheduler_title == "YARN 3.5"
    assert "already a cluster" in text_of(press(site_admin, site_admin.get("/new/"), "Start", {"name": "FRESH"}))


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ("etl", "queues/?queue=root.prod.etl"),
        ("prod", "queues/?queue=root.prod"),
        ("prod stream", "queues/?queue=root.prod.streaming"),
        ("etl capacity", "queues/?queue=root.prod.etl&open=capacity"),
        ("priority", "queues/?queue=root.default&open=priority"),
        ("queue-mappings", "settings/?open=queue-mappings"),
        ("VARIABLES", "variables/"),
        ("nothing at all", "queues/?queue=root.default"),
    ],
)
def test_the_box_goes_anywhere(editor, asked, expected):
    response = editor.get("/clusters/alpha/latest/go/", {"to": asked, "queue": "root.default"})
    assert response.url == f"/clusters/alpha/latest/{expected}"


def test_a_value_typed_for_a_queue_that_another_tab_renamed_reaches_that_queue(cast, editor):
    change = cast.draft()
    page = editor.get("/clusters/alpha/changes/1/queues/?queue=root.default&open=acl_submit_applications")
    drafting.edit(cast.editor, change, [MoveQueue(queue="root.default", to="root.other")], seen=change.digest)
    press(editor, press(editor, page, "Save to draft", {"value-text": "ops"}), "Save to draft")
    assert afresh(change).content.spec.queues["root.other"].set["acl_submit_applications"] == "ops"


def test_a_renamed_subtree_is_one_refusal_of_a_refresh(editor):
    page = press(editor, editor.get(f"{QUEUES}?queue=root.prod&do=rename"), "Rename", {"shape-new_name": "live"})
    [error] = [each.finding for each in page.context["scope"].problems.unwaived if each.is_error]
    assert error.message.startswith("root.prod and 2 queues below it are not stopped")
