from queueconf.core import edits
from queueconf.web.apps.changes.actions import drafting
from tests.web.cast import afresh
from tests.web.html import link_to, parsed, press, text_of, with_class
from tests.web.samples import setting

PAGE = "/clusters/alpha/changes/1/presets/"
BATCH = [
    edits.AddPreset(preset="batch"),
    edits.SetPresetValue(preset="batch", name="user-limit-factor", value="5"),
    *(edits.UsePresets(queue=f"root.prod{end}", presets=("batch",)) for end in ("", ".etl", ".streaming")),
]


def export(change):
    content = afresh(change).content
    return content.scheduler.write(content.spec)


def test_a_preset_is_made_filled_and_listed(cast, editor):
    page = press(editor, editor.get("/clusters/alpha/latest/presets/"), "Add preset", {"new-name": "batch"})
    page = press(editor, page, "Set in preset", {"value-key": "priority", "value-text": "{{ 1 + 2 }}"})
    page = press(editor, page, "List it", {"use-queues": "root.default, root.prod.etl"})
    assert "Used by 2 queues" in text_of(page)
    page = editor.get(link_to(page, "root.default"))
    assert "priority 3 was 0 preset batch" in text_of(page, "//tr")


def test_the_page_says_who_overrides_a_value_and_who_never_reads_it(cast, editor):
    cast.draft(BATCH)
    notes = text_of(editor.get(PAGE), "//table")
    assert "never read by root.prod: YARN reads it only on leaves." in notes
    assert "Overridden in root.prod.etl." in notes


def test_the_order_on_a_queue_decides(cast, editor):
    small = [edits.AddPreset(preset="small"), edits.SetPresetValue(preset="small", name="user-limit-factor", value="1")]
    cast.draft(BATCH + small)
    page = press(
        editor, editor.get("/clusters/alpha/changes/1/queues/?queue=root.prod.streaming&do=presets"), "Add preset"
    )
    assert page.context["queue"].value("user-limit-factor").value == 1
    page = press(editor, page, "↑")
    assert page.context["queue"].value("user-limit-factor").value == 5
    assert press(editor, page, "Take off").context["queue_presets"] == ("batch",)


def test_renaming_and_dissolving_leave_the_export(cast, editor):
    change = cast.draft(BATCH)
    before = export(change)
    page = press(editor, editor.get(PAGE), "Rename", {"rename-name": "nightly"})
    assert (afresh(change).content.spec.presets_of("root.prod"), export(change)) == (("nightly",), before)
    press(editor, page, "Remove, and write its values into its queues")
    assert (afresh(change).content.spec.presets, export(change)) == ({}, before)


def test_similar_queues_are_found_and_extracted(cast, editor):
    alike = [("user-limit-factor", "2"), ("priority", "1")]
    change = cast.draft(
        [x for end in ("etl", "streaming") for k, v in alike for x in setting(v, f"root.prod.{end}", k)]
    )
    before, page = export(change), editor.get(PAGE)
    assert "2 queues set the same 2 values" in text_of(page)
    page = editor.get(link_to(page, "Extract a preset…"))
    chosen = parsed(page).xpath("//input[@name='chosen'][@checked]/@value")
    unnamed = press(editor, page, "Extract", {"chosen": chosen})
    assert "Give the preset a name" in text_of(unnamed, with_class("form-error"))
    press(editor, page, "Extract", {"chosen": chosen, "extract-name": "prod"})
    spec = afresh(change).content.spec
    assert (spec.presets, spec.queues["root.prod.etl"].set) == ({"prod": dict(alike)}, {"capacity": "70"})
    assert export(change) == before


def test_a_stale_tab_saves_nothing_and_keeps_what_was_typed(cast, editor):
    change = cast.draft(BATCH)
    page = editor.get(f"{PAGE}?preset=batch&open=user-limit-factor")
    change = drafting.edit(cast.editor, change, [edits.RemovePreset(preset="batch"), *setting("9")], seen=change.digest)
    page = press(editor, page, "Save to draft", {"value-text": "7"})
    assert "edited elsewhere" in text_of(page, with_class("form-error"))
    assert parsed(page).xpath("//input[@name='value-text']/@value") == ["7"]
    assert afresh(change).digest == change.digest
