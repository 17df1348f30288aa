"""Withholds a part of a case's description. A job's result that is still sure must be the one that the whole gives.

The whole description's results are the ones that the generated comparison puts to Hadoop.

python -m tests.oracle.yarn.withheld VERSION COUNT [FIRST_SEED]
"""

import random
import sys
from collections import Counter

from queueconf.core.resources.amounts import MEMORY
from queueconf.core.results.traces import JobOutcome, JobStatus
from queueconf.core.simulation.job_replay import play_event
from queueconf.core.spec.events import Finish, Submission, Wait
from queueconf.core.spec.model import Site
from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from queueconf.schedulers.yarn.keys import PREFIX
from queueconf.schedulers.yarn.resolve.sizing import is_fraction_known
from queueconf.schedulers.yarn.simulate.applications import SIZE_MARGIN
from queueconf.schedulers.yarn.simulate.container_fit import SMALL_CLUSTER
from tests.oracle.yarn.generate import generate
from tests.oracle.yarn.generate.sequences import sequence


def parts_of(spec, seed):
    """Only such as keep to what docs/simulating.md assumes of the rest."""
    rng = random.Random(seed)
    own = {key: text for key, text in spec.site.set.items() if key.startswith(PREFIX)}
    half = {key: text for key, text in spec.site.set.items() if rng.random() < 0.5}
    yield "no site", spec.model_copy(update={"site": Site(set=own) if own else None})
    yield "half the site", spec.model_copy(update={"site": Site(set=own | half)})
    without_nodes = spec.model_copy(update={"nodes": ()})
    if _is_of_ordinary_size(YARN.resolve(spec), YARN.resolve(without_nodes)):
        yield "no nodes", without_nodes


def _is_of_ordinary_size(tree, assumed):
    totals = {label: total for label, total in tree.partitions.items() if total}
    if any(total[name] < least for total in totals.values() for name, least in SMALL_CLUSTER.items()):
        return False
    has_amounts = not all(is_fraction_known(queue, "") for queue in assumed.walk())
    return not has_amounts or tree.total("")[MEMORY] <= SIZE_MARGIN * assumed.total("")[MEMORY]


def outcomes(spec, steps):
    """Up to the first refresh, or the first crash."""
    simulation = YARN.simulate(spec)
    for step in steps:
        if "conf" in step:
            return
        kind = Submission if "user" in step else Finish if "finish" in step else Wait
        if isinstance(news := play_event(simulation, kind(**step)), JobOutcome):
            yield news
            if news.result.status is JobStatus.FATAL:
                return


def false_certainties(case, seed, counts):
    if any(case.nodes):
        # The driver turns labels on wherever a node has one.
        case.site["yarn.node-labels.enabled"] = "true"
    spec = case.complete_spec()
    if not case.steps or not YARN.resolve(spec).verdict().accepts:
        return
    whole = list(outcomes(spec, case.steps))
    counts.update(f"whole: {'sure' if each.result.is_sure else 'unsure'}" for each in whole)
    for name, part in parts_of(spec, seed):
        for number, (real, ours) in enumerate(zip(whole, outcomes(part, case.steps), strict=False), 1):
            counts[f"{name}: {'sure' if ours.result.is_sure else 'unsure'}"] += 1
            if ours.result.is_sure and ours.result != real.result._replace(is_sure=True):
                yield f"job {number}, {name}: {ours.trace[-1].in_one_line}; with all: {real.trace[-1].in_one_line}"
                break


def run(version, seeds):
    counts = Counter()
    found = [
        f"{make.__name__} {seed}, {each}"
        for seed in seeds
        for make in (generate, sequence)
        for each in false_certainties(make(seed, version), seed, counts)
    ]
    return found, counts


if __name__ == "__main__":
    version, count, first = [*sys.argv[1:], "0"][:3]
    found, counts = run(version, range(int(first), int(first) + int(count)))
    print(*found, *(f"{count:>8,} {name}" for name, count in sorted(counts.items())), sep="\n")
    sys.exit(bool(found))
