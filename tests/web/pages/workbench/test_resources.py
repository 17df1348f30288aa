"""Custom resources and capacity vectors."""

from queueconf.core.edits import SetSite
from queueconf.core.spec.model import Site
from queueconf.web.apps.changes.actions.drafting import start_draft
from tests.web.html import parsed, press, text_of, with_class
from tests.web.samples import xml

VECTOR = "[memory=50%,vcores=2w,yarn.io/gpu=3]"
KEYS = {
    "legacy-queue-mode.enabled": "false",
    "resource-calculator": "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator",
    "root.queues": "ml,default",
    "root.ml.capacity": VECTOR,
    "root.default.capacity": "1w",
}


def test_gpus_go_from_the_node_form_to_a_queues_figures(cast, site_admin):
    cluster = cast.other_cluster(xml(keys=KEYS))
    site = SetSite(site=Site(set={"yarn.resource-types": "yarn.io/gpu"}))
    start_draft(cast.site_admin, cluster, [site], seen=cluster.latest.digest)
    size = {"nodes-0-count": 2, "nodes-0-memory": 64, "nodes-0-vcores": 15, "nodes-0-others": "yarn.io/gpu=4"}
    page = press(site_admin, site_admin.get("/clusters/beta/changes/1/nodes/"), "Save to draft", size)
    assert "128 GiB, 30 vcores, 8 yarn.io/gpu" in text_of(page, "//*[@id='node-totals']")
    assert parsed(page).get_element_by_id("id_nodes-0-others").value == "yarn.io/gpu=4"

    page = site_admin.get("/clusters/beta/changes/1/queues/", {"queue": "root.ml"})
    assert "64 GiB 20 vcores · 3 yarn.io/gpu" in text_of(page, with_class("tiles"))
    assert "64 GiB, 20 vcores, 3 yarn.io/gpu" in text_of(page, with_class("values"))
    assert text_of(page, with_class("selected") + with_class("configured")) == "[50%,2w,3]"
