"""The server's memory, through the edits, reviews and publishing of a very large cluster."""

from tests.bench import trees
from tests.bench.figure import Figure
from tests.bench.served import new_site

LEAF_EDITS = 3
LIMIT = (400e6, "the limit", 1, "MB")


def figures(size=10_000):
    spec = trees.company(size)
    with new_site() as site:
        site.import_cluster("large", spec)
        for number in range(LEAF_EDITS):
            site.edit_leaf_and_publish("large", spec, number)
        site.review_and_publish(site.edit_top_level("large"))
        web, worker = site.peak_bytes
    yield Figure(f"The web process's peak memory, at {size:,} queues", web, *LIMIT)
    yield Figure("The background worker's", worker, *LIMIT)
