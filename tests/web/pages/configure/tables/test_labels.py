import pytest

from queueconf.core.spec.model import NodeGroup
from queueconf.web.apps.changes.models import Change
from tests.web.cast import client_of
from tests.web.html import link_to, parsed, press, text_of

NODES = tuple(NodeGroup(label=label, resources="memory-mb=8192,vcores=8") for label in ("", "gpu"))
KEYS = {
    "root.prod.accessible-node-labels": " ",
    "root.users.accessible-node-labels": " ",
    "root.default.accessible-node-labels": " ",
    "root.default.accessible-node-labels.gpu.capacity": "100",
}


def on_gpu(response, path):
    return text_of(response, f"//tbody/tr[th/a[.='{path}']]/td[2]")


def test_a_cluster_without_labels_is_shown_where_to_start(editor):
    page = editor.get("/clusters/alpha/latest/labels/")
    assert link_to(page, "Label some nodes").endswith("/nodes/")


def test_what_is_wrong_can_be_picked_out(site_admin, cluster_with):
    page = site_admin.get(f"{cluster_with(KEYS, nodes=NODES)}/labels/?show=wrong")
    assert text_of(page, "//thead//th[3]") == "gpu 8 GiB, 8 vcores"
    assert text_of(page, "//tbody//th") == "root.default"
    assert "100% capacity without access 100% · 8 GiB, 8 vcores" in on_gpu(page, "root.default")


def test_allowing_a_label_is_one_step_that_says_what_else_it_did(site_admin, cluster_with):
    page = site_admin.get(f"{cluster_with(KEYS, nodes=NODES)}/labels/")
    page = press(site_admin, page, "Allow", {"allow": "gpu,root.prod.etl"})
    assert "it was added to root.prod." in text_of(page)
    assert on_gpu(page, "root.prod.etl") == "✓ may use inherited Withdraw was no access no capacity nothing guaranteed"
    assert on_gpu(page, "root.prod.streaming") == "✕ no access set here Allow"
    assert len(Change.objects.get().step_sizes) == 1


@pytest.mark.parametrize(
    ("value", "why"),
    [("ssd,root.prod", "No node or queue has"), ("gpu,root", "cannot be set"), ("gpu,root.gone", "no longer there")],
)
def test_refusals(site_admin, cluster_with, value, why):
    page = press(site_admin, site_admin.get(f"{cluster_with(KEYS, nodes=NODES)}/labels/"), "Allow", {"allow": value})
    assert (page.status_code, Change.objects.count()) == (422, 0)
    assert why in text_of(page)


def test_only_an_editor_of_the_latest_revision_can_switch(cast, site_admin, cluster_with):
    at = cluster_with(KEYS, nodes=NODES).replace("latest", "revisions/1")
    assert parsed(site_admin.get(f"{at}/labels/")).xpath("//table//button") == []
    assert client_of(cast.viewer).post("/clusters/alpha/latest/labels/").status_code == 403
