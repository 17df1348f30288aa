from tests.web.samples import wide_xml

EXTRACT = "/clusters/beta/latest/presets/extract/"


def test_queues_are_sent_by_name_or_else_by_the_filter(site_admin, cluster_with):
    table = f"{cluster_with(text=wide_xml(400))}/table/?find=q"
    ticked = site_admin.post(table, {"do": "extract", "queue": ["root.q1", "root.q2"]})
    assert ticked.url == f"{EXTRACT}?queue=root.q1&queue=root.q2"
    assert site_admin.post(table, {"do": "extract", "all": "yes"}).url == f"{EXTRACT}?find=q&under=root"
    leaves = site_admin.post(f"{table}&kind=leaf", {"do": "extract", "all": "yes"}, follow=True)
    assert leaves.context["form"].shared == {"capacity": "1w"}
    many = [f"root.q{number}" for number in range(300)]
    assert "too many to send" in site_admin.post(table, {"do": "extract", "queue": many}).text
