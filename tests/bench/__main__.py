"""`make bench`: how the cost of a job grows with its size. Both sizes run in one process, and CPU time is compared."""

import gc
import sys
import time
from statistics import fmean

from tests.bench.rows import ROWS

ROUNDS = 2


def cpu_seconds(prepare, size):
    work = prepare(size)
    gc.collect()
    start = time.process_time()
    work()
    return time.process_time() - start


def measure(row):
    """The best of a few rounds. The small size is repeated, so that a busy spell is as likely to hit it."""
    small, large = row.sizes
    rounds = [
        (fmean(cpu_seconds(row.prepare, small) for _ in range(large // small)), cpu_seconds(row.prepare, large))
        for _ in range(ROUNDS)
    ]
    return [min(times) for times in zip(*rounds, strict=True)]


def main(words):
    print("| Job | Sizes | Small | Large | Ratio | At most |\n|---|---|--:|--:|--:|--:|")
    missed = False
    for row in ROWS:
        if all(word in row.name for word in words):
            small, large = measure(row)
            missed |= (is_over := large / small > row.most)
            cells = [row.name, "{:,} and {:,}".format(*row.sizes), f"{small:.3f} s", f"{large:.3f} s"]
            cells += [f"{large / small:.1f}", f"{row.most}" + ", missed" * is_over]
            print(f"| {' | '.join(cells)} |", flush=True)
    return missed


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
