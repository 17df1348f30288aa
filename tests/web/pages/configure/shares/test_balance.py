"""The page that balances a parent's children, without scripts."""

from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from queueconf.core.edits import AddPreset, SetPresetValue, UnsetValue, UsePresets
from queueconf.core.spec.model import LiveQueue, NodeGroup
from queueconf.schedulers.yarn.editors.capacities.rounding import format_decimal, split_decimal
from queueconf.web.apps.changes.actions import drafting
from queueconf.web.apps.changes.models import Change
from queueconf.web.pages.configure.shares.sheet import field_name
from tests.web.cast import client_of
from tests.web.html import parsed, press, text_of
from tests.web.pages.configure.shares.support import NODES, NOT_LEGACY, children, cluster_of
from tests.web.samples import at, setting

SHARES = "/clusters/alpha/latest/shares/"
SAVE = "Save in a new draft"
SUM = "//*[@id='shares-sum']"
ERRORS = "//*[@id='shares-errors']"


def typing(column="capacity", parent="root", **texts):
    return {field_name(f"{parent}.{name}", column): text for name, text in texts.items()}


def locking(*names):
    return typing("lock", **dict.fromkeys(names, "on"))


def capacities(page):
    return [each.get("value") for each in parsed(page).xpath("//input[starts-with(@name, 'capacity-')]")]


def locks(page):
    return [each.checked for each in parsed(page).xpath("//input[@type='checkbox']")]


def saved():
    return [(each.at.queue, each.at.name, getattr(each, "value", None)) for each in Change.objects.get().edits]


@given(st.decimals(0, 100, places=5), st.lists(st.integers(0, 10**7), min_size=1, max_size=40).filter(any))
def test_parts_add_up_exactly_as_written_and_keep_their_proportions(total, proportions):
    parts = split_decimal(Fraction(total), list(map(Fraction, proportions)), 4)
    assert sum(Decimal(format_decimal(each)) for each in parts) == total
    for part, proportion in zip(parts, proportions, strict=True):
        assert abs(part - Fraction(total) * proportion / sum(proportions)) < Fraction(1, 100)
        assert proportion or not part


def test_a_preview_shows_the_remainder_and_the_error_and_stores_nothing(editor):
    page = press(editor, editor.get(SHARES), "Update the preview", typing(prod="50"))
    assert "Sum90%" in text_of(page, SUM).replace(" ", "")
    assert "10% left" in text_of(page, SUM)
    assert "add up to 90%" in text_of(page, ERRORS)
    assert "512 GiB, 128 vcores was 614.4 GiB" in text_of(page, "//tbody/tr[1]")
    assert not Change.objects.exists()


def test_saving_is_one_step_of_only_what_changed(editor):
    page = press(editor, editor.get(SHARES), "Scale to fit", typing(prod="50") | locking("prod", "default"))
    assert (capacities(page), locks(page)) == (["50", "40", "10"], [True, False, True])
    page = press(editor, page, SAVE, typing("maximum", users="80"))
    assert saved() == [
        ("root.prod", "capacity", "50"),
        ("root.users", "capacity", "40"),
        ("root.users", "maximum-capacity", "80"),
    ]
    assert Change.objects.get().step_sizes == [3]
    assert "evision 1: 60" in text_of(page, "//tbody/tr[1]")


@pytest.mark.parametrize(
    ("keys", "locked", "button", "expected"),
    [
        (children(a="50", b="50", c="0"), "", "Split equally", ["33.34", "33.33", "33.33"]),
        (children(a="1", b="1", c="2"), "", "Scale to fit", ["25", "25", "50"]),
        (children(a="33.3333", b="1", c="1"), "a", "Split equally", ["33.3333", "33.3334", "33.3333"]),
        (children(a="50.0", b="10"), "", "Split equally", ["50.0", "50"]),
        (children(a="5w", b="2w"), "", "Split equally", ["1w", "1w"]),
        (children(a="5w", b="2w", c="4w"), "a", "Split equally", ["5w", "3w", "3w"]),
        (children(a="2w", b="70", c="oops"), "a", "Split equally", ["2w", "1w", "1w"]),
        (
            children(a="[memory=2400,vcores=1]", b="[memory=1Gi,vcores=1]", c="[memory=3Gi,vcores=2]"),
            "a",
            "Scale to fit",
            ["[memory=2400,vcores=1]", "[memory=25000,vcores=33]", "[memory=75000,vcores=66]"],
        ),
        (
            NOT_LEGACY | children(a="[memory=2400,vcores=1]", b="10", c="30"),
            "a",
            "Scale to fit",
            ["[memory=2400,vcores=1]", "25", "75"],
        ),
    ],
)
def test_filling(cast, site_admin, keys, locked, button, expected):
    page = press(site_admin, site_admin.get(cluster_of(cast, keys) + "shares/"), button, locking(*locked))
    assert capacities(page) == expected
    assert "YARN accepts these capacities" in text_of(page, SUM)


@pytest.mark.parametrize(
    ("keys", "fields", "locked", "button", "why"),
    [
        (children(a="50", b="50"), {}, "ab", "Split equally", "Every row is locked"),
        (children(a="70", b="50", c="1"), {}, "ab", "Split equally", "alone add up to 120%"),
        (children(a="0", b="0"), {}, "", "Scale to fit", "all 0"),
        (children(a="NaN", b="1"), {}, "", "Scale to fit", "capacity of a cannot be read"),
        (children(a="1w", b="1w"), {}, "", "Scale to fit", "Weights fit whatever their sum"),
        (children(a="1w", b="50"), {}, "", "Split equally", "Lock a row of the kind that you want"),
        (children(a="1w", b="1w"), {"version": "3.3"}, "a", "Split equally", "cannot be read"),
        (children(a="50", b="25") | {"root.queues": "a,b,b"}, {}, "", "Split equally", "listed more than once"),
        (children(a="[memory=1,vcores=1]"), {"nodes": ()}, "", "Split equally", "only assumed"),
        (children(a="[memory=1,vcores=101]", b="[memory=1,vcores=1]"), {}, "a", "Split equally", "1 vcore too much"),
        (NOT_LEGACY | children(a="1w", b="50"), {}, "a", "Scale to fit", "cannot be balanced against weights"),
        (NOT_LEGACY | children(a="[memory=50%,vcores=2w]"), {}, "", "Split equally", "a share for each resource"),
    ],
)
def test_what_cannot_be_filled_says_why(cast, site_admin, keys, fields, locked, button, why):
    start = site_admin.get(cluster_of(cast, keys, **fields) + "shares/")
    page = press(site_admin, start, button, locking(*locked))
    assert (page.status_code, capacities(page)) == (422, capacities(start))
    assert why in text_of(page, "//*[@id='shares-refusal']")


def test_the_buttons_and_what_was_typed_reach_across_pages(cast, site_admin):
    keys = children(**{f"q{number}": "0" for number in range(120)})
    page = site_admin.get(cluster_of(cast, keys) + "shares/")
    page = press(site_admin, page, "Next", typing(q0="40.5") | locking("q0"))
    page = press(site_admin, page, "Split equally")
    assert capacities(page) == ["0.5"] * 50
    press(site_admin, page, SAVE)
    assert [value for _, _, value in saved()] == ["40.5", *["0.5"] * 119]
    assert "q119" in text_of(site_admin.get("/clusters/beta/latest/shares/?queue=root.q119"), "//tbody")


def test_a_label_without_keys_is_split_among_those_that_may_use_it(cast, site_admin):
    keys = children(a="50", b="25", c="25") | {
        "root.a.accessible-node-labels": "gpu",
        "root.b.accessible-node-labels": " ",
    }
    page = site_admin.get(cluster_of(cast, keys) + "shares/?partition=gpu")
    assert "may not use gpu" in text_of(page, "//tbody/tr[2]")
    assert "has no nodes" in text_of(page, ERRORS)
    press(site_admin, press(site_admin, page, "Split equally"), SAVE)
    assert saved() == [(path, "accessible-node-labels.gpu.capacity", "50") for path in ("root.a", "root.c")]


def test_presets_and_expressions_are_locked_marked_and_left_alone(cast, editor):
    edits = [
        AddPreset(preset="small"),
        SetPresetValue(preset="small", name="capacity", value="10"),
        UsePresets(queue="root.default", presets=("small",)),
        UnsetValue(at=at("root.default", "capacity")),
        *setting("{{ 20 * 2 }}", "root.prod", "capacity"),
    ]
    page = editor.get(f"/clusters/alpha/{cast.draft(edits).at}/shares/")
    assert locks(page) == [True, False, True]
    page = press(editor, page, "Scale to fit")
    assert capacities(page) == ["{{ 20 * 2 }}", "50", ""]
    assert "from the preset small" in text_of(page, "//tbody/tr[3]")
    page = press(editor, page, "Update the preview", typing(default="5", users="{{ nothing }}"))
    assert "instead of the preset small" in text_of(page, "//tbody/tr[3]")
    assert "capacity of root.users has no value" in text_of(page, ERRORS)


def test_dynamic_children_take_their_share_and_have_no_fields(cast, site_admin):
    keys = children(a="3w") | {"root.auto-queue-creation-v2.enabled": "true"}
    page = site_admin.get(cluster_of(cast, keys, live=(LiveQueue(path="root.u1", dynamic=True),)) + "shares/")
    page = press(site_admin, page, "Update the preview", typing(a="1w"))
    assert capacities(page) == ["1w"]
    assert "u1 dynamic 1w set by YARN 50% was 25%" in text_of(page, "//tbody/tr[2]")


def test_a_stale_save_keeps_what_was_typed_and_what_the_other_tab_saved(cast, editor):
    change = cast.draft()
    page = editor.get(f"/clusters/alpha/{change.at}/shares/")
    drafting.edit(cast.editor, change, setting("20", "root.users", "capacity"), seen=change.digest)
    page = press(editor, page, "Save to draft", typing(prod="70"))
    assert (page.status_code, capacities(page)) == (422, ["70", "20", "10"])
    assert capacities(press(editor, page, "Save to draft")) == ["70", "20", "10"]
    assert saved()[-1] == ("root.prod", "capacity", "70")


@pytest.mark.parametrize(
    ("text", "why"), [("5\x01", "XML cannot carry"), ("1" * 2001, "limit of 2,000"), ("60", "nothing to save")]
)
def test_a_refused_value_comes_back(editor, text, why):
    page = press(editor, editor.get(SHARES), SAVE, typing(prod=text))
    assert page.status_code == 422
    assert why in page.text
    assert f'value="{text}"' in page.text
    assert not Change.objects.exists()


def test_a_viewer_reads_and_a_leaf_leads_to_its_parent(cast, editor):
    viewer = client_of(cast.viewer)
    page = viewer.get(SHARES + "?queue=root.prod.etl")
    assert text_of(page, "//tbody//th") == "etl streaming"
    assert capacities(page) == []
    assert (viewer.post(SHARES).status_code, editor.post(SHARES).status_code) == (403, 302)
    assert viewer.get(SHARES + "?queue=root.gone").url.endswith("/queues/?queue=root.gone")


@pytest.mark.parametrize(("version", "on_root"), [("3.3", ["100"]), ("3.4", [])])
def test_the_first_shares_of_a_label_bring_the_key_that_root_needs(cast, site_admin, version, on_root):
    nodes = (*NODES, NodeGroup(label="gpu", resources="memory-mb=8192,vcores=8"))
    latest = cluster_of(cast, children(a="50", b="50"), nodes=nodes, version=version)
    page = site_admin.get(latest + "shares/?partition=gpu")
    assert ("also sets that to 100" in text_of(page, ERRORS)) == bool(on_root)
    press(site_admin, page, SAVE, typing(a="100"))
    assert [text for queue, _, text in saved() if queue == "root"] == on_root
    assert Change.objects.get().content.tree.find("root.a").share("gpu").guaranteed["memory-mb"] == 8192
