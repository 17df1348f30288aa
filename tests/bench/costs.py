"""What a piece of work costs this process. `prepare` takes a size, and returns the work."""

import gc
import time
from statistics import fmean

from tests.bench.figure import Figure

SMALL, LARGE = 1_000, 10_000
ROUNDS = 2


def cpu_seconds(prepare, size):
    work = prepare(size)
    gc.collect()
    start = time.process_time()
    work()
    return time.process_time() - start


def together(*prepares):
    """Joins several pieces of work into one."""

    def prepare(size):
        works = [each(size) for each in prepares]
        return lambda: [work() for work in works]

    return prepare


def time_growth(name, prepare, most):
    """The best of a few rounds. The small size is repeated, so that a busy spell is as likely to hit it."""
    rounds = [
        (cpu_seconds(prepare, LARGE), fmean(cpu_seconds(prepare, SMALL) for _ in range(LARGE // SMALL)))
        for _ in range(ROUNDS)
    ]
    large, small = map(min, zip(*rounds, strict=True))
    return Figure(name, large, small, f"at {SMALL:,}", most)
