"""A save replaces nothing unseen, and an emptied value removes its key."""

import pytest

from queueconf.core import edits
from queueconf.core.changes.readable_diff import spec_differences
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.actions import import_cluster
from tests.schedulers.gridengine import samples as grid
from tests.web.html import answer, parsed, press, text_of
from tests.web.samples import at, spec_of, xml

SAVE = "Save in a new draft"
ETL = "queues/?queue=root.prod.etl&open="
BURST = "variables/?variable=burst"
LIMIT = "user-limit-factor"


def yarn():
    return edits.apply_edits(
        spec_of(xml()),
        [
            edits.AddLayer(layer="common"),
            edits.SetVariable(layer="common", path=("burst",), value="5"),
            edits.AddLayer(layer="prod"),
            edits.SetVariable(layer="prod", path=("burst",), value="6"),
            edits.AddPreset(preset="batch"),
            edits.SetPresetValue(preset="batch", name="priority", value="{{ 3 + 4 }}"),
            edits.SetValue(at=at("root.prod.etl", LIMIT), value="{{ 1 + 1 }}"),
            edits.SetValue(at=at("root.prod.etl", "acl_submit_applications"), value=" "),
        ],
    )


def cell():
    return grid.spec_of(grid.queue(slots="1,[@fast=4],[n3=2],[n4=8]"))


@pytest.fixture
def visit(cast, site_admin):
    def opened(spec, url):
        import_cluster(cast.site_admin, "beta", spec)
        return site_admin.get(f"/clusters/beta/latest/{url}")

    return opened


def saved():
    change = Change.objects.get()
    return {each.subject: each.after for each in spec_differences(change.base.content.spec, change.content.spec)}


def test_an_override_that_is_appended_leaves_the_others(site_admin, visit):
    editor = visit(cell(), "queues/?queue=q&open=slots")
    typed = parsed(editor).get_element_by_id("id_value-text").value + ",[n1=3]"
    press(site_admin, editor, SAVE, {"value-text": typed})
    assert saved() == {"slots[n1] of q": "3"}


@pytest.mark.parametrize(
    ("spec", "url", "button", "typed", "unseen", "subject"),
    [
        (cell, "queues/?queue=q&open=slots", SAVE, {"value-text": "1,[N4=9]"}, "“8”", "slots[n4] of q"),
        (yarn, ETL, "Add to draft", {"key-name": LIMIT, "key-text": "9"}, "{{ 1 + 1 }}", f"{LIMIT} of root.prod.etl"),
        (
            yarn,
            "presets/",
            "Set in preset",
            {"value-key": "priority", "value-text": "9"},
            "{{ 3 + 4 }}",
            "priority in the preset batch",
        ),
        (
            yarn,
            BURST,
            "Save to draft",
            {"variable-layer": "common", "variable-text": "9"},
            "“5”",
            "burst in the layer common",
        ),
    ],
    ids=["override", "added-key", "preset", "other-layer"],
)
def test_a_text_that_the_form_did_not_show_is_shown_first(site_admin, visit, spec, url, button, typed, unseen, subject):
    question = press(site_admin, visit(spec(), url), button, typed)
    assert unseen in text_of(question)
    assert not Change.objects.exists()
    answer(site_admin, question, "Replace")
    assert saved() == {subject: "9"}


@pytest.mark.parametrize(
    ("url", "fields"),
    [
        ("table/", {"queue": "root.prod.etl", "do": "set", "name": LIMIT, "text": "9"}),
        ("labels/", {"withdraw": "gpu,root.prod"}),
    ],
)
def test_an_edit_of_many_queues_names_the_expression_that_it_replaces(site_admin, visit, url, fields):
    spec = edits.SetValue(at=at("root.prod", "accessible-node-labels"), value="{{ 'gpu' }}").apply(yarn())
    visit(spec, url)
    question = site_admin.post(f"/clusters/beta/latest/{url}", fields | {"seen": spec.digest()})
    assert "This replaces “{{ " in text_of(question)
    assert not Change.objects.exists()
    answer(site_admin, question, "Replace")
    assert saved()


@pytest.mark.parametrize(
    ("spec", "url", "button", "subject"),
    [
        (yarn, ETL + LIMIT, SAVE, f"{LIMIT} of root.prod.etl"),
        (yarn, ETL + "acl_submit_applications", SAVE, "acl_submit_applications of root.prod.etl"),
        (yarn, "presets/?preset=batch&open=priority", "Save to draft", "priority in the preset batch"),
        (cell, "queues/?queue=q@n4&open=slots", SAVE, "slots[n4] of q"),
        (yarn, BURST, "Save to draft", "burst in the layer prod"),
    ],
    ids=["queue", "acl", "preset", "override", "variable"],
)
def test_an_emptied_value_removes_its_key(site_admin, visit, spec, url, button, subject):
    press(site_admin, visit(spec(), url), button, {"value-text": "", "variable-text": ""})
    assert saved() == {subject: None}


@pytest.mark.parametrize(
    ("url", "button", "typed"),
    [
        (ETL + "priority", SAVE, {"value-text": ""}),
        (ETL, "Add to draft", {"key-name": LIMIT, "key-text": ""}),
        ("presets/", "Set in preset", {"value-key": "priority", "value-text": ""}),
    ],
)
def test_a_field_that_never_had_a_value_saves_nothing(site_admin, visit, url, button, typed):
    assert "Type a value first" in text_of(press(site_admin, visit(yarn(), url), button, typed))
    assert not Change.objects.exists()
