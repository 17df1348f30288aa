import pytest
from django.urls import NoReverseMatch, reverse

from tests.web.samples import wide_xml


@pytest.fixture
def extract():
    try:
        return reverse("extract-preset", args=["beta", "latest"])
    except NoReverseMatch:
        pytest.skip("needs the page that extracts a preset")


def test_queues_are_sent_by_name_or_else_by_the_filter(site_admin, cluster_with, extract):
    table = f"{cluster_with(text=wide_xml(400))}/table/?find=q"
    ticked = site_admin.post(table, {"do": "extract", "queue": ["root.q1", "root.q2"]})
    assert ticked.url == f"{extract}?queue=root.q1&queue=root.q2"
    assert site_admin.post(table, {"do": "extract", "all": "yes"}).url == f"{extract}?find=q&under=root"
    many = [f"root.q{number}" for number in range(300)]
    assert "too many to send" in site_admin.post(table, {"do": "extract", "queue": many}).text
