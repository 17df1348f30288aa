"""What an edit to a large cluster costs through the server, against its import and first verdict."""

from statistics import median

from tests.bench import trees
from tests.bench.figure import Figure
from tests.bench.served import STARTS, new_site

ROUNDS = 3


def figures(size=trees.LARGE):
    spec = trees.company(size)
    with new_site() as site:
        site.warm_up()
        importing = site.import_cluster("large", spec)
        first_verdict = site.author.wait_for_verdict(STARTS)
        rounds = [site.edit_leaf_and_publish("large", spec, number) for number in range(ROUNDS)]
        top_level = site.open_change(site.edit_top_level("large"), trees.TOP_LEVEL_EDIT[0].at.queue)
    verdicts, change_page, publishing = map(median, zip(*rounds, strict=True))
    start = (importing + first_verdict, "import and first verdict")
    yield Figure(f"A leaf edit and both verdicts, at {size:,} queues", verdicts, *start, 1 / 10)
    yield Figure("Its change page", change_page, *start, 1 / 5)
    yield Figure("Publishing it", publishing, *start, 1 / 3)
    yield Figure("A top-level edit's change page", top_level, first_verdict, "first verdict", 1.5)
