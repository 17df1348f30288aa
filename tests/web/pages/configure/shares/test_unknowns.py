"""The editors of shares are sure only of what was supplied."""

import pytest

from queueconf.core.spec.model import Site
from tests.web.html import text_of
from tests.web.pages.configure.shares.support import children, cluster_of

FAIR = Site(set={"yarn.resourcemanager.scheduler.class": "org.example.FairScheduler"})
SUM = "//*[@id='shares-sum']"


@pytest.mark.parametrize(
    ("capacity", "fields", "why"),
    [("40", {"site": FAIR}, "runs another scheduler"), ("${share}", {}, "${share} is unknown")],
)
def test_no_page_is_sure_of_shares_that_are_not_known(cast, site_admin, capacity, fields, why):
    address = cluster_of(cast, children(a="60", b=capacity), **fields)
    page = site_admin.get(address + "shares/")
    assert "Cannot tell whether YARN accepts" in text_of(page, SUM)
    assert why in text_of(page)
    assert why in text_of(site_admin.get(address + "convert/?to=weight"))
    assert "These figures may not hold" in text_of(site_admin.get(address + "nodes/"))


def test_an_unknown_capacity_is_not_counted_as_zero(cast, site_admin):
    page = site_admin.get(cluster_of(cast, children(a="60", b="${share}")) + "shares/")
    assert "60% + unknown" in text_of(page, SUM)
    assert "left" not in text_of(page, SUM)
    assert text_of(page, "//tbody/tr[2]").count("unknown") == 3


def test_a_weight_beside_an_unknown_capacity_is_unknown_too(cast, site_admin):
    page = site_admin.get(cluster_of(cast, children(a="1w", b="${share}")) + "shares/")
    assert text_of(page, "//tbody/tr[1]").count("unknown") == 3
