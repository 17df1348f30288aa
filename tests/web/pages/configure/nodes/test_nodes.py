import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from queueconf.core.edits import SetNodes
from queueconf.core.resources.amounts import Resources
from queueconf.core.spec.model import NodeGroup
from queueconf.web.apps.changes.actions import drafting
from queueconf.web.pages.common.node_forms import MOST_GROUPS
from tests.oracle.nodes_reply.record import RECORDINGS
from tests.web.cast import afresh, client_of
from tests.web.html import parsed, press, text_of
from tests.web.samples import setting, wide_xml, xml

LATEST, DRAFT = "/clusters/alpha/latest/nodes/", "/clusters/alpha/changes/1/nodes/"
TOTALS, GUARANTEES = "//*[@id='node-totals']", "//*[@id='node-guarantees']"
GROUPS = (
    NodeGroup(count=10, resources="vcores=10, memory-mb=10240"),
    NodeGroup(count=2, label="gpu", resources="gpu=a,memory-mb=1024,gpu=b"),
)
DAEMON = json.dumps({"node-generic-resources": ["gpu=GPU-1", "gpu=GPU-2"]})


@pytest.fixture
def draft(cast):
    return cast.draft([SetNodes(nodes=GROUPS)])


def stored(cast):
    return cast.cluster.changes.latest("number").content.spec.nodes


def column(page, name):
    return [each.value or "" for each in parsed(page).xpath(f"//tbody//input[contains(@name, '-{name}')]")]


def test_ten_more_nodes_show_old_beside_new_before_and_after_saving(cast, editor):
    cast.published([SetNodes(nodes=GROUPS)])
    preview = press(editor, editor.get(LATEST), "Save to draft", {"nodes-0-count": 20, "preview": "yes"})
    assert "not saved" in text_of(preview, TOTALS)
    assert cast.cluster.changes.count() == 1
    saved = press(editor, editor.get(LATEST), "Save to draft", {"nodes-0-count": 20})
    for page in (preview, saved):
        assert "10 nodes: 100 GiB, 100 vcores 20 nodes: 200 GiB, 200 vcores" in text_of(page, TOTALS)
    assert "not saved" not in text_of(saved, TOTALS)
    assert (stored(cast)[0].count, stored(cast)[1]) == (20, GROUPS[1])


def test_the_guarantees_are_the_resource_managers(cast, editor, resource_manager):
    cast.published([SetNodes(nodes=(NodeGroup(count=7, resources="memory-mb=10000,vcores=9"),))])
    page = press(editor, editor.get(LATEST), "Save to draft", {"nodes-0-count": 17})
    files = {"capacity-scheduler.xml": xml().encode()}
    real = [
        resource_manager().ask(files, [{"resources": {"memory-mb": 10000, "vcores": 9}}] * count)[0]["queues"]
        for count in (7, 17)
    ]
    for path in ("root.prod", "root.users", "root.default"):
        before, after = (Resources(each[path]["guaranteed-resources"]) for each in real)
        assert f"{path} {before} {after}" in text_of(page, GUARANTEES)


def test_untouched_rows_are_no_edit_and_a_new_id_is_one(cast, editor, draft):
    assert "nothing to save" in text_of(press(editor, editor.get(DRAFT), "Save to draft"))
    page = press(editor, editor.get(DRAFT), "Save to draft", {"nodes-1-others": "gpu=a,gpu=c,disk=100G"})
    assert stored(cast)[1].resources == "memory-mb=1024,vcores=0,gpu=a,gpu=c,disk=100G"
    assert "not counted disk, gpu. YARN counts" in text_of(page, TOTALS)
    assert "disk=100G names a device" in text_of(page, TOTALS)


def test_adding_and_removing_rows_keep_what_was_typed_and_save_nothing(cast, editor, draft):
    page = press(editor, editor.get(DRAFT), "Add a group", {"nodes-1-count": "3"})
    page = press(editor, page, "Remove", {"nodes-2-count": "7"})
    assert (page.status_code, column(page, "count"), stored(cast)) == (200, ["3", "7"], GROUPS)
    page = press(editor, press(editor, page, "Remove"), "Remove")
    assert "No nodes are given" in text_of(press(editor, page, "Save to draft"), TOTALS)
    assert stored(cast) == ()


@pytest.mark.parametrize(("button", "counts"), [("Replace the groups", [2, 1, 1]), ("Add to them", [10, 2, 2, 1, 1])])
def test_a_reply_fills_the_rows(cast, editor, draft, button, counts):
    upload = SimpleUploadedFile("nodes.xml", (RECORDINGS / "3.4.xml").read_bytes())
    page = press(editor, editor.get(DRAFT), button, {"file-upload": upload})
    assert "Left out: 1 LOST, 1 UNHEALTHY" in text_of(page)
    assert stored(cast) == GROUPS
    press(editor, page, "Save to draft")
    assert [group.count for group in stored(cast)] == counts
    assert stored(cast)[-1] == NodeGroup(label="gpu", resources="memory-mb=16384,vcores=4,yarn.io/gpu=2")


def test_saving_reads_a_waiting_daemon_json_and_asks_for_the_rest(cast, editor):
    page = press(editor, editor.get(LATEST), "Save to draft", {"file-pasted": DAEMON})
    assert (column(page, "others"), column(page, "memory")) == (["gpu=GPU-1,gpu=GPU-2"], [""])
    assert not cast.cluster.changes.exists()
    press(editor, page, "Save to draft", {"nodes-0-memory": "0.5", "nodes-0-vcores": 4})
    assert stored(cast) == (NodeGroup(resources="memory-mb=512,vcores=4,gpu=GPU-1,gpu=GPU-2"),)


@pytest.mark.parametrize(
    ("name", "typed", "cause"),
    [
        ("nodes-0-others", "gpu={a,b};ssd=3", "Write gpu=a,gpu=b,ssd=3 instead"),
        ("nodes-0-others", "gpu=<b>,gpu=<b>", "gpu=<b> is given twice"),
        ("nodes-0-others", "vcores=4", "in its own column"),
        ("nodes-0-label", "two words", "only letters, digits"),
        ("nodes-0-memory", "0", "no memory-mb"),
        ("file-pasted", '{"nodes": [', "not valid YAML or JSON"),
    ],
)
def test_a_mistake_is_named_and_nothing_typed_is_lost(cast, editor, draft, name, typed, cause):
    page = press(editor, editor.get(DRAFT), "Save to draft", {name: typed, "nodes-1-count": "5"})
    fields = parsed(page).xpath("//main/form")[0].fields
    assert (page.status_code, fields[name].strip(), fields["nodes-1-count"]) == (422, typed, "5")
    assert cause in text_of(page, "//*[@role='alert']")
    assert stored(cast) == GROUPS


@pytest.mark.parametrize(("button", "words"), [("Save to draft", "now are: 10 × 10 GiB"), ("Add a group", "elsewhere")])
def test_an_edit_in_another_tab_is_never_passed_over(cast, editor, draft, button, words):
    page = editor.get(DRAFT)
    drafting.edit(cast.editor, draft, setting("4"), seen=draft.digest)
    page = press(editor, page, button, {"nodes-0-count": "11"})
    assert (page.status_code, column(page, "count")[0]) == (422, "11")
    assert words in text_of(page, "//*[@role='alert']")
    assert afresh(draft).content.spec.nodes == GROUPS


def test_a_reply_with_too_many_kinds_of_node_is_refused(editor, draft):
    sizes = [{"memory": 1 + each, "vCores": 1} for each in range(MOST_GROUPS + 1)]
    reply = json.dumps({"nodes": {"node": [{"state": "RUNNING", "totalResource": each} for each in sizes]}})
    page = press(editor, editor.get(DRAFT), "Replace the groups", {"file-pasted": reply})
    assert (page.status_code, column(page, "count")) == (422, ["10", "2"])
    assert "past the limit of 1,000" in text_of(page)


def test_a_viewer_reads_and_cannot_post(cast, editor, draft):
    viewer = client_of(cast.viewer)
    page = viewer.get(DRAFT)
    assert "gpu=a,memory-mb=1024,gpu=b" in text_of(page)
    assert not parsed(page).xpath("//main//input")
    assert viewer.post(DRAFT, {"preview": "yes"}).status_code == 403
    assert editor.post(DRAFT).status_code == 422


def test_many_top_level_queues_are_paged(cast, site_admin):
    cluster = cast.other_cluster(wide_xml(60))
    drafting.start_draft(cast.site_admin, cluster, [SetNodes(nodes=GROUPS)], seen=cluster.latest.digest)
    page = site_admin.get("/clusters/beta/changes/1/nodes/", {"page": 2})
    assert text_of(page, GUARANTEES + "//th/a").split() == [f"root.q{number}" for number in range(50, 60)]
