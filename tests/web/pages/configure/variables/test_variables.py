import pytest

from queueconf.core import edits
from queueconf.core.text.secret_text import REDACTED
from queueconf.web.apps.changes.actions import drafting
from tests.web.cast import afresh
from tests.web.html import link_to, parsed, press, text_of, with_class
from tests.web.samples import setting

PAGE = "/clusters/alpha/changes/1/variables/"


@pytest.fixture
def change(cast):
    return cast.draft(
        [
            edits.AddLayer(layer="site"),
            edits.SetVariable(layer="site", path=("limits",), value={"burst": "2", "hours": "4"}),
            edits.AddLayer(layer="warehouse"),
            edits.SetVariable(
                layer="warehouse", path=("limits",), value={"bi": "{{ limits.burst * 2 }}", "hours": "6"}
            ),
            edits.AddPreset(preset="interactive"),
            edits.SetPresetValue(preset="interactive", name="user-limit-factor", value="{{ limits.bi }}"),
            *(edits.UsePresets(queue=path, presets=("interactive",)) for path in ("root.default", "root.prod.etl")),
            *setting("{{ limits.burst }}", "root.prod", "priority"),
        ]
    )


def test_provenance_runs_from_a_value_through_preset_and_variable_to_the_layer(change, editor):
    page = editor.get("/clusters/alpha/changes/1/queues/?queue=root.default&open=user-limit-factor")
    assert text_of(page, with_class("recipe")) == (
        "preset interactive {{ limits.bi }} variable limits.bi = 4 in layer warehouse, as {{ limits.burst * 2 }} "
        "variable limits.burst = 2 in layer site"
    )
    assert "burst: 2" in text_of(editor.get(link_to(page, "site")), "//textarea")


def test_the_merged_variables_name_the_winner_and_the_queues_that_use_them(change, editor):
    page = editor.get(f"{PAGE}?variable=limits.burst")
    assert "limits.hours 6 was not set warehouse over 1 more nothing" in text_of(page, "//tr")
    # root.prod.etl overrides the preset.
    assert text_of(page, with_class("readers")) == (
        "root.prod › priority root.default › user-limit-factor through the preset interactive"
    )


def test_one_variable_is_overridden_in_a_later_layer(change, editor):
    page = editor.get(f"{PAGE}?variable=limits.burst")
    press(editor, page, "Save to draft", {"variable-text": "3", "variable-layer": "warehouse"})
    tree = afresh(change).content.tree
    assert tree.find("root.prod").value("priority").value == 3
    assert tree.find("root.default").value("user-limit-factor").value == 4


def test_a_layer_is_saved_as_the_variables_that_differ(change, editor):
    text = "\ufefflimits:\r\n  burst: 2\r\n  hours: 010 # as typed\r\nteams: [bi, on]\r\n"
    press(editor, editor.get(f"{PAGE}?layer=site"), "Save layer", {"layer-text": text})
    assert [(each.path, each.value) for each in afresh(change).steps[-1]] == [
        (("limits", "hours"), "010"),
        (("teams",), ["bi", "on"]),
    ]


def test_a_typed_layer_is_saved_without_its_secrets_and_says_so(change, editor):
    typed = {"layer-text": "db: {host: h, db_pass: hunter2, url: 'x://a:hunter2@b'}"}
    page = press(editor, editor.get(f"{PAGE}?layer=site"), "Save layer", typed)
    assert "like a secret: db.db_pass, db.url." in text_of(page)
    stored = afresh(change)
    assert stored.content.spec.layer("site").values == {"db": {"host": "h", "db_pass": REDACTED, "url": REDACTED}}
    assert "hunter2" not in page.text + stored.edits_json + repr(list(stored.cluster.events.values()))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a: {{ b }}", "Put quotes around"),
        ("a: {{ b }}w", "Put quotes around"),
        ("a: 1\na: 2", "given twice"),
        ("- a", "A layer is a mapping"),
        ("a: " + "[" * 30 + "]" * 30, "limit of 20 levels"),
    ],
)
def test_a_bad_layer_comes_back_as_typed(change, editor, text, cause):
    page = press(editor, editor.get(f"{PAGE}?layer=site"), "Save layer", {"layer-text": text})
    assert cause in text_of(page, with_class("form-error"))
    assert parsed(page).xpath("//textarea")[0].text.strip() == text
    assert afresh(change).digest == change.digest


def test_reordering_makes_a_later_variable_an_error_that_blocks_publishing(change, editor):
    page = press(editor, editor.get(PAGE), "↓")
    assert "limits.burst is set in the later layer site" in text_of(page, with_class("problems"))
    assert link_to(page, "layer warehouse") == f"{PAGE}?layer=warehouse"
    assert "✕ blocks" in text_of(editor.get(change.get_absolute_url()), with_class("gates"))


def test_the_review_lists_variables_and_presets_among_the_edits(change, editor):
    listed = text_of(editor.get(f"{change.get_absolute_url()}?tab=edits"), "//table")
    assert "limits.burst in the layer site not set 2" in listed
    assert "the presets of root.default not set interactive" in listed


def test_saving_again_after_a_refusal_keeps_the_other_tab_s_variable(cast, change, editor):
    page = editor.get(f"{PAGE}?layer=site")
    drafting.edit(
        cast.editor, change, [edits.SetVariable(layer="site", path=("theirs",), value="1")], seen=change.digest
    )
    refused = press(editor, page, "Save layer", {"layer-text": "limits: {burst: 3, hours: 4}"})
    assert "edited elsewhere" in text_of(refused, with_class("form-error"))
    press(editor, refused, "Save layer")
    assert afresh(change).content.spec.layer("site").values == {"limits": {"burst": "3", "hours": "4"}, "theirs": "1"}
