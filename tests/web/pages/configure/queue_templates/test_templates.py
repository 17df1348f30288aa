"""The templates page, without scripts."""

from urllib.parse import urlencode

import pytest

from queueconf.core.edits import AddPreset, SetPresetValue, SetVersion, UsePresets
from queueconf.evaluation import work
from queueconf.web.apps.changes.models import Change
from tests.web.cast import client_of
from tests.web.html import link_to, parsed, press, text_of, with_class
from tests.web.samples import at, setting, xml

V2 = "auto-queue-creation-v2."
USERS = {"kind": "leaf-template", "on": "root.users"}
LIMIT = V2 + "leaf-template.maximum-applications"
PREVIEW, TEMPLATE, LISTS = ("//*[@id='preview']", "//*[@id='template']", "//*[@id='template-lists']")


def url(where="latest", cluster="alpha", **state):
    return f"/clusters/{cluster}/{where}/templates/?{urlencode(state)}"


def drafted():
    return Change.objects.get().content.spec


def test_a_viewer_sees_templates_and_a_preview_but_cannot_edit(cast):
    viewer = client_of(cast.viewer)
    page = viewer.get(url(**USERS, key="maximum-applications"))
    assert "leaf-template · 1 key · reaches 1 parent" in text_of(page, LISTS)
    assert "maximum-applications 25 template" in text_of(page, PREVIEW)
    assert not parsed(page).xpath("//main//form[@method='post']")
    assert viewer.post(url(**USERS), {"form": "remove", "seen": cast.latest.digest}).status_code == 403


def test_a_preview_leaves_the_shared_tree_alone(cast, editor):
    assert "would be created" in text_of(editor.get(url(parent="root.users", child="nested")), PREVIEW)
    assert cast.latest.content.tree.find("root.users").children == []


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("capacity", "0w", "its application limit comes to 0"),
        ("maximum-capacity", "0", "may use none of the default partition"),
        ("state", "STOPPED", "it is stopped"),
    ],
)
def test_a_queue_that_would_run_no_job_gets_no_tick(cast, site_admin, name, text, cause):
    keys = {"root.queues": "users", "root.users.capacity": "100", f"root.users.{V2}enabled": "true"}
    cast.other_cluster(xml(keys=keys | {f"root.users.{V2}template.{name}": text}))
    preview = text_of(site_admin.get(url(cluster="beta", parent="root.users")), PREVIEW)
    assert "would run no job" in preview
    assert cause in preview
    assert "would be created" not in preview


def test_dynamic_queues_are_set_up_from_nothing(editor):
    page = press(editor, editor.get(url(parent="root.prod.streaming")), "Switch in a new draft", {"switch-mode": "v1"})
    page = press(editor, editor.get(link_to(page, "Add a template here")), "Choose its keys")
    page = press(editor, page, "Add a key", {"key": "capacity"})
    page = press(editor, page, "Save to draft", {"value-text": "20"})
    assert drafted().values_in("queue", "root.prod.streaming") == {
        "capacity": "30",
        "auto-create-child-queue.enabled": "true",
        "leaf-queue-template.capacity": "20",
    }
    assert "capacity 20 template" in text_of(page, PREVIEW)
    assert "on revision 1: rejected" in text_of(page, PREVIEW)


def test_an_edit_shows_old_beside_new_and_the_chain_shows_the_loser(cast, editor):
    cast.draft(setting("40", "root.users", LIMIT) + setting("9", "root", f"*.{V2}template.maximum-applications"))
    page = editor.get(url("changes/1", **USERS, open="maximum-applications"))
    assert "maximum-applications 40 was 25" in text_of(page, TEMPLATE)
    assert "maximum-applications 40 was 25" in text_of(page, PREVIEW)
    assert text_of(page, with_class("wins")).startswith("leaf-template on root.users 40")
    assert text_of(page, with_class("loses")).startswith("template on root.* 9")
    loser = editor.get(link_to(page, "template on root.*"))
    assert parsed(loser).get_element_by_id("id_value-text").value == "9"
    assert "template-always-loses" in text_of(loser, TEMPLATE)


def test_removing_a_template_is_one_step_and_takes_misspelt_keys_too(cast, editor):
    cast.draft(setting("1", "root.users", V2 + "leaf-template.priorty"))
    page = press(editor, editor.get(url("changes/1", **USERS)), "Remove template")
    assert set(drafted().values_in("queue", "root.users")) == {"capacity", V2 + "enabled"}
    assert Change.objects.get().step_sizes == [1, 2]
    assert "removed" in text_of(page, LISTS)
    assert "maximum-applications not set was 25" in text_of(page, TEMPLATE)


def test_switching_off_stays_on_that_queue(editor):
    page = press(editor, editor.get(url()), "Switch in a new draft", {"switch-mode": ""})
    assert drafted().text_at(at("root.users", V2 + "enabled")) is None
    assert "root.users creates no queues was v2" in text_of(page)
    assert "reaches no parent" in text_of(page, LISTS)


def test_what_a_preset_gives_is_overridden_only_with_notice(cast, editor):
    given = {V2 + "enabled": "true", LIMIT: "{{ 2 * 4 }}"}
    edits = [SetPresetValue(preset="dynamic", name=name, value=text) for name, text in given.items()]
    cast.draft([AddPreset(preset="dynamic"), *edits, UsePresets(queue="root.default", presets=("dynamic",))])
    page = editor.get(url("changes/1", kind="leaf-template", on="root.default", key="maximum-applications"))
    assert "maximum-applications 8 was not set preset dynamic {{ 2 * 4 }}" in text_of(page, TEMPLATE)
    assert "overrides the preset dynamic" in text_of(page, TEMPLATE)
    assert "Remove template" not in text_of(page)
    page = editor.get(url("changes/1", parent="root.default"))
    assert "comes from the preset dynamic" in text_of(page)
    press(editor, page, "Switch in draft", {"switch-mode": ""})
    assert drafted().text_at(at("root.default", V2 + "enabled")) == "false"


def test_a_stale_form_saves_nothing_and_keeps_the_text(cast, editor):
    page = editor.get(url(**USERS, key="priority"))
    cast.published()
    page = press(editor, page, "Save in a new draft", {"value-text": "<b>3"})
    assert page.status_code == 422
    assert parsed(page).get_element_by_id("id_value-text").value == "<b>3"


def test_only_what_the_version_has_is_offered(cast, editor):
    cast.draft([SetVersion(version="3.3")])
    assert parsed(editor.get(url("changes/1", new="template"))).xpath("//*[@type='radio']/@value") == [
        "leaf-queue-template"
    ]
    assert "YARN 3.3 has no v2 templates" in text_of(editor.get(url("changes/1", **USERS)))
    page = press(editor, editor.get(url("changes/1", parent="root.default")), "Switch in draft", {"switch-mode": "v2"})
    assert page.status_code == 422


def test_an_invalid_draft_has_a_provisional_preview(cast, editor):
    cast.draft(setting("lots", "root.users", "capacity"))
    shown = text_of(editor.get(url("changes/1")), PREVIEW)
    assert "provisional" in shown
    assert "would not start" in shown
    assert "maximum-applications 25 template" in shown


def test_a_crash_leads_to_its_key(cast, editor):
    cast.draft(setting("many", "root.users", LIMIT))
    page = editor.get(url("changes/1"))
    assert "would crash YARN on revision 1: created" in text_of(page, PREVIEW)
    assert parsed(editor.get(link_to(page, "See the setting"))).get_element_by_id("id_value-text").value == "many"


@pytest.mark.parametrize(
    ("state", "says"),
    [
        ({"kind": "template", "on": "users"}, "starts with root"),
        ({"kind": "template", "on": "root..a"}, "needs a name"),
        ({"kind": "template", "on": "root.a\x00"}, "needs a name"),
        ({"kind": "template", "on": "root" + ".*" * 400}, "at most"),
        ({"kind": "other", "on": "root"}, "Choose a kind"),
        ({"kind": "template", "on": "root.gone"}, "there is no queue root.gone"),
        ({"parent": "root.default.x"}, "none can be created there"),
        ({"parent": "root.users.a.b"}, "3 levels below root.users"),
        ({"new": "template"}, "root.users.*"),
    ],
)
def test_an_unusable_path_is_explained(editor, state, says):
    assert says in text_of(editor.get(url(**state)), "//*[@id='detail']")


def test_a_large_tree_is_paged_and_checked_later(cast, site_admin, monkeypatch):
    monkeypatch.setattr(work, "MOST_QUEUES_INLINE", 10)
    names = [f"q{number}" for number in range(25)]
    keys = {"root.queues": ",".join(names), f"root.*.{V2}template.priorty": "1"}
    keys |= {
        f"root.{name}.{key}": text for name in names for key, text in (("capacity", "1w"), (V2 + "enabled", "true"))
    }
    cast.other_cluster(xml(keys=keys))
    page = site_admin.get(url(cluster="beta", kind="template", on="root.*"))
    assert "would be created, if YARN starts" in text_of(page, PREVIEW)
    assert "Reaches 25 parents" in text_of(page)
    assert len(parsed(page).xpath("//*[@id='reached']//li")) == 5
    assert "unread-key" in text_of(site_admin.get(link_to_check(page)), TEMPLATE)
    assert "root.q24" in text_of(site_admin.get(url(cluster="beta", parent="root.q24")), LISTS)
    assert "root.q1 " not in text_of(site_admin.get(url(cluster="beta", find="Q2")), LISTS)


def link_to_check(page):
    return parsed(page).xpath("//*[@id='template-findings']/a/@href")[0]
