from queueconf.core.edits import SetChildren, SetNodes, SetSite, Waive
from queueconf.core.spec.model import NodeGroup, Site, Waiver
from queueconf.web.apps.changes.actions.drafting import start_draft
from tests.web.html import link_to, text_of, with_class
from tests.web.samples import setting, wide_xml

PAGE = "/clusters/alpha/changes/1/"


def row_of(page, path):
    return text_of(page, f"{with_class('effects')}//tr[th/a[normalize-space()='{path}']]")


def test_effects_show_the_edited_queue_and_those_that_follow_with_the_cause(cast, editor):
    cast.draft(setting("7200", "root.prod", "maximum-application-lifetime"))
    page = editor.get(PAGE)
    assert row_of(page, "root.prod").startswith("root.prod edited maximum-application-lifetime 14400 → 7200")
    assert row_of(page, "root.prod.etl").startswith("root.prod.etl maximum-application-lifetime 14400 → 7200")
    assert "maximum-application-lifetime of root.prod (14400 → 7200)" in row_of(page, "root.prod.etl")
    assert "root.default" not in text_of(page, with_class("effects"))


def test_edits_that_move_no_existing_queue_are_not_hidden(cast, editor):
    template = setting("9", "root.users", "auto-queue-creation-v2.leaf-template.maximum-applications")
    cast.draft([*template, SetNodes(nodes=(NodeGroup(count=3, resources="memory-mb=1024"),)), SetSite(site=Site())])
    for tab in ("", "edits"):
        page = text_of(editor.get(PAGE, {"tab": tab}), "//table").lower()
        for shown in ("leaf-template.maximum-applications", "the cluster size", "3 × 1 gib", "the site file"):
            assert shown in page


def test_added_queues_and_waivers_are_edits_too(cast, editor):
    waiver = Waiver(code="unread-key", queue="root.default", reason="Known")
    cast.draft([SetChildren(queue="root.prod", children=("etl", "streaming", "new")), Waive(waiver=waiver)])
    page = text_of(editor.get(PAGE, {"tab": "edits"}), "//table")
    assert "the children of root.prod etl, streaming etl, streaming, new" in page
    assert "the waiver of unread-key on root.default not set Known" in page
    assert link_to(editor.get(PAGE), "The waiver of unread-key on root.default") == PAGE + "problems/?show=waived"


def test_a_new_queue_is_one_row_and_its_edits(cast, editor):
    cast.draft(
        [
            SetChildren(queue="root.prod", children=("etl", "streaming", "new")),
            *setting("0", "root.prod.new", "capacity"),
        ]
    )
    row = row_of(editor.get(PAGE), "root.prod.new")
    assert row.startswith("root.prod.new new leaf capacity 0 ")
    assert "→" not in row


def test_the_file_differs_by_one_line(cast, editor):
    cast.draft()
    page = editor.get(PAGE, {"tab": "file"})
    assert text_of(page, with_class("removed")) == "- <value>2</value>"
    assert text_of(page, with_class("added")) == "+ <value>3</value>"


def test_many_effects_are_paged(cast, site_admin):
    cluster = cast.other_cluster(wide_xml(60))
    change = start_draft(cast.site_admin, cluster, setting("60w", "root.q0", "capacity"), seen=cluster.latest.digest)
    first = site_admin.get(change.get_absolute_url())
    assert "1–50 of 60" in text_of(first)
    second = site_admin.get(change.get_absolute_url() + link_to(first, "Next"))
    listed = [text_of(page, with_class("effects") + "//th/a").split() for page in (first, second)]
    assert sorted(listed[0] + listed[1]) == sorted(f"root.q{number}" for number in range(60))


def test_a_queue_counts_as_edited_even_if_that_value_stays(cast, editor):
    lifetime = setting("7200", "root.prod", "maximum-application-lifetime")
    cast.draft([*lifetime, *setting(" ", name="acl_submit_applications")])
    assert "Queues affected 3 1 without being edited" in text_of(editor.get(PAGE), with_class("tiles"))
