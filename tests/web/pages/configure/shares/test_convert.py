"""The page that converts a subtree. tests/oracle/yarn/test_shares.py compares its figures with Hadoop's."""

import pytest

from queueconf.web.apps.changes.actions import drafting
from queueconf.web.apps.changes.models import Change
from tests.web.cast import client_of
from tests.web.html import link_to, parsed, press, text_of
from tests.web.pages.configure.shares.support import NOT_LEGACY, children, cluster_of
from tests.web.samples import setting

CONVERT = "/clusters/alpha/{}/convert/?to=weight"
NESTED = children(a="100") | children("root.a", x="100")
AMOUNTS = children(a="[memory=1024,vcores=1]") | children("root.a", x="[memory=1024,vcores=1]")
V2 = children(a="1w", b="3w") | {"root.a.auto-queue-creation-v2.enabled": "true"}
V1 = children(a="100") | {"root.a.auto-create-child-queue.enabled": "true"}


def rows(page):
    return [[" ".join(cell.text_content().split()) for cell in row] for row in parsed(page).xpath("//tbody/tr")]


def test_a_subtree_is_converted_in_one_step(editor):
    page = editor.get(CONVERT.format("latest") + "&queue=root.prod")
    assert rows(page) == [["root.prod.etl", "capacity", "70", "70w"], ["root.prod.streaming", "capacity", "30", "30w"]]
    assert not Change.objects.exists()
    page = press(editor, page, "Convert in a new draft")
    assert "Converted 2 values to weights" in text_of(page)
    assert Change.objects.get().step_sizes == [2]


def test_drift_comes_largest_first_and_is_explained(cast, site_admin):
    keys = children(a="[memory=25600,vcores=50]", b="[memory=25600,vcores=10]")
    page = site_admin.get(cluster_of(cast, keys) + "convert/?to=percent&tab=drift")
    assert "Part of root is not handed out now" in text_of(page)
    assert rows(page)[0] == [
        "root.b",
        "guaranteed-resources",
        "25 GiB, 10 vcores",
        "50 GiB, 50 vcores",
        "+25 GiB, +40 vcores (400%)",
    ]


def test_outside_legacy_mode_percentages_leave_unassigned_what_was_unassigned(cast, site_admin):
    keys = NOT_LEGACY | children(a="[memory=25600,vcores=25]")
    assert rows(site_admin.get(cluster_of(cast, keys) + "convert/?to=percent"))[0][3] == "25"


def test_the_children_of_a_v2_parent_keep_their_weights(cast, site_admin):
    page = site_admin.get(cluster_of(cast, V2 | children("root.a", x="2w")) + "convert/?to=percent")
    assert [(row[0], row[3]) for row in rows(page)] == [("root.a", "25"), ("root.b", "75")]
    assert "the children and templates of root.a stay as they are" in text_of(page)


def test_replacing_an_expression_is_said(cast, editor):
    page = editor.get(CONVERT.format(cast.draft(setting("{{ 30 * 2 }}", "root.prod", "capacity")).at))
    assert rows(page)[0] == ["root.prod", "capacity", "{{ 30 * 2 }}", "60w instead of an expression"]
    assert "1 value would no longer follow" in text_of(page)


@pytest.mark.parametrize(
    ("keys", "fields", "query", "why"),
    [
        (NESTED, {}, "to=absolute&queue=root.a", "from root's children all the way down"),
        (AMOUNTS, {}, "to=percent&queue=root.a", "from root's children all the way down"),
        (NESTED, {"nodes": ()}, "to=absolute", "only assumed"),
        (AMOUNTS, {"nodes": ()}, "to=percent", "only assumed"),
        (
            NESTED | {"root.a.accessible-node-labels.gpu.capacity": "100"},
            {},
            "to=absolute",
            "no nodes on the label gpu",
        ),
        (NESTED, {"version": "3.3"}, "to=weight", "Hadoop 3.3 has no weights"),
        (children(a="100", b="0"), {"version": "3.3"}, "to=absolute", "does not count zero"),
        (V1, {"version": "3.3"}, "to=absolute", "reads no amounts in a leaf-queue-template"),
        (V2, {}, "to=absolute", "v2 queue creation is on for root.a"),
        (children(a="1w", b="50"), {}, "to=percent", "mix kinds"),
        (children(a="half"), {}, "to=weight", "root.a cannot be read"),
    ],
)
def test_what_cannot_work_says_why_and_is_not_saved(cast, site_admin, keys, fields, query, why):
    url = f"{cluster_of(cast, keys, **fields)}convert/?{query}"
    assert why in text_of(site_admin.get(url), "//*[@id='obstacles']")
    assert "nothing was saved" in text_of(site_admin.post(url, follow=True))
    assert not Change.objects.exists()


def test_an_obstacle_leads_to_its_remedy(cast, site_admin):
    page = site_admin.get(cluster_of(cast, NESTED) + "convert/?to=absolute&queue=root.a")
    assert [row[3] for row in rows(site_admin.get(link_to(page, "Try it from root")))] == [
        "[memory=102400,vcores=100]"
    ] * 2


def test_only_an_editor_who_saw_this_content_converts(cast, editor):
    change = cast.draft()
    url = CONVERT.format(change.at)
    page = editor.get(url)
    drafting.edit(cast.editor, change, setting("4"), seen=change.digest)
    press(editor, page, "Convert in the draft")
    assert client_of(cast.viewer).post(url).status_code == 403
    assert Change.objects.get().step_sizes == [1, 1]


def test_the_preview_says_what_a_refresh_would_make_of_it(cast, site_admin):
    keys = children(a="0w", b="1w") | children("root.a", x="1w")
    page = site_admin.get(cluster_of(cast, keys) + "convert/?to=percent&tab=new")
    assert "Would start A refresh would be refused" in text_of(page, "//*[@id='convert-verdict']")
    assert "error on refresh" in text_of(page)
