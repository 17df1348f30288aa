"""Amounts of a resource that the cluster is known not to have."""

import pytest

from queueconf.core.spec.model import Site
from tests.oracle.yarn.generate.words import DOMINANT, GPU
from tests.schedulers.yarn.warn.support import spec_of, warnings

CONF = {
    "resource-calculator": DOMINANT,
    "root.default.capacity": f"[memory=4096,vcores=2,{GPU}=2]",
    "root.batch.capacity": "[memory=4096,vcores=2]",
}


@pytest.mark.parametrize(
    ("site", "queues"),
    [
        (Site(whole=True, with_resource_types=True), ["root.default"]),
        (Site(set={"yarn.resource-types": "yarn.io/fpga"}), ["root.default"]),
        (Site(set={"yarn.resource-types": GPU}), []),
        (Site(whole=True), []),
    ],
)
def test_it_is_reported_once_the_resource_types_are_known(site, queues):
    spec = spec_of(CONF).model_copy(update={"site": site})
    assert [each.queue for each in warnings(spec, "unlisted-resource")] == queues
