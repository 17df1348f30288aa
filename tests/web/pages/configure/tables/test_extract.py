from queueconf.web.apps.clusters.actions import import_cluster
from tests.schedulers.mesos.samples import imported, weights
from tests.web.samples import wide_xml

EXTRACT = "/clusters/beta/latest/presets/extract/"


def test_queues_are_sent_by_name_or_else_by_the_filter(site_admin, cluster_with):
    table = f"{cluster_with(text=wide_xml(400))}/table/?find=q"
    ticked = site_admin.post(table, {"do": "extract", "queue": ["root.q1", "root.q2"]})
    assert ticked.url == f"{EXTRACT}?queue=root.q1&queue=root.q2"
    assert site_admin.post(table, {"do": "extract", "all": "yes"}).url == f"{EXTRACT}?find=q&all=yes"
    leaves = site_admin.post(f"{table}&kind=leaf", {"do": "extract", "all": "yes"}, follow=True)
    assert leaves.context["form"].shared == {"capacity": "1w"}
    many = [f"root.q{number}" for number in range(300)]
    assert "too many to send" in site_admin.post(table, {"do": "extract", "queue": many}).text


def test_all_that_match_are_sent_from_a_tree_with_many_roots(cast, site_admin):
    roles = [f"team-{number}" for number in range(300)]
    import_cluster(cast.site_admin, "beta", imported(weights(dict.fromkeys(roles, 2))))
    for filters in ("", "?find=team"):
        page = site_admin.post(f"/clusters/beta/latest/table/{filters}", {"do": "extract", "all": "yes"}, follow=True)
        assert sorted(page.context["form"].paths) == sorted(roles)
