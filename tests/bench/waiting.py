"""Other people's requests, while eight wait for a large cluster's first verdict."""

import time
from concurrent.futures import ThreadPoolExecutor
from statistics import fmean

from tests.bench import trees
from tests.bench.figure import Figure
from tests.bench.served import STARTS, new_site

WAITING, WARM_UP_ROUNDS, IDLE_ROUNDS = 8, 10, 40
PAUSE_SECONDS = 0.05


def load_page(site):
    tab = site.author.new_tab()
    tab.open("/clusters/large/latest/problems/")
    tab.wait_for_verdict(STARTS)


def call_api(site):
    assert site.api("GET", "clusters/large/revisions/latest/findings").json()["valid"]


def open_small_cluster(tab):
    seconds = tab.open("/clusters/history-1/latest/queues/")
    assert STARTS in tab.text_of("verdict")
    return seconds


def check_health(tab):
    return tab.open("/healthz")


def mean_seconds(site, is_enough):
    """Repeats the two requests, each by itself, so that a freeze holds up both. A median would hide one."""

    def repeat(request, tab):
        samples = []
        while not samples or not is_enough(samples):
            time.sleep(PAUSE_SECONDS)
            samples.append(request(tab))
        return fmean(samples)

    with ThreadPoolExecutor(2) as pool:
        tabs = [site.approver.new_tab() for _ in range(2)]
        return list(pool.map(repeat, (open_small_cluster, check_health), tabs))


def measure(wait, size):
    """Returns each request's seconds while others wait, and when idle."""
    # A server of its own, which has seen no tree like this one.
    with new_site(1) as site, ThreadPoolExecutor(WAITING) as pool:
        mean_seconds(site, lambda samples: len(samples) == WARM_UP_ROUNDS)
        idle = mean_seconds(site, lambda samples: len(samples) == IDLE_ROUNDS)
        site.import_cluster("large", trees.company(size))
        waiting = [pool.submit(wait, site) for _ in range(WAITING)]
        busy = mean_seconds(site, lambda _: any(each.done() for each in waiting))
        for each in waiting:
            each.result()
    return zip(busy, idle, strict=True)


def figures(size=trees.LARGE):
    for kind, wait in {"page loads": load_page, "API calls": call_api}.items():
        page, health = measure(wait, size)
        yield Figure(f"A small cluster's page, while eight {kind} wait", *page, "idle", 5, "ms")
        yield Figure("`/healthz` meanwhile", *health, "idle", 5, "ms")
