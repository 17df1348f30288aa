"""Pages of a cluster with many queues or many revisions, against those of one with few."""

from functools import partial

from tests.bench import seed, trees
from tests.bench.figure import Figure
from tests.bench.served import STARTS, medians, new_site

# Enough to fill the first page of each list.
FEW_REVISIONS = 100
FEW_QUEUES = 100
HISTORY_PAGES = [
    f"latest/queues/?queue={trees.last_leaf('wide', seed.QUEUES)}&open=user-limit-factor",
    "changes/{last}/",
    "latest/rollout/",
    "revisions/",
    "changes/",
    "audit/",
]


def opening_queue(site, size):
    """Another one each time, so that its values are still to be worked out."""
    spec = trees.company(size)
    site.import_cluster(f"queues-{size}", spec)
    site.author.wait_for_verdict(STARTS)
    return lambda number: site.author.open(f"/clusters/queues-{size}/latest/queues/", queue=trees.leaf(spec, number))


def opening_history(site, count, _):
    return sum(site.author.open(f"/clusters/history-{count}/{page.format(last=count - 1)}") for page in HISTORY_PAGES)


def figures(size=10_000, revisions=1_000):
    with new_site(revisions, FEW_REVISIONS) as site:
        seconds = medians(20, opening_queue(site, size), opening_queue(site, FEW_QUEUES))
        yield Figure(f"Open a queue among {size:,}", *seconds, f"among {FEW_QUEUES}", 3, "ms")
        seconds = medians(20, *(partial(opening_history, site, count) for count in (revisions, FEW_REVISIONS)))
        # "No slower", with room for the difference between two runs of one request.
        yield Figure(
            f"Six pages of history, with {revisions:,} revisions", *seconds, f"with {FEW_REVISIONS}", 1.1, "ms"
        )
