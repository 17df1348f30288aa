"""Checking a tree, against a warm ResourceManager that validates the same file."""

from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import replace
from functools import partial
from statistics import median

from queueconf.cli.loading import collect_less_often
from queueconf.core.edits import apply_edits
from queueconf.core.simulation.scenarios import broken_findings, run_scenarios
from queueconf.schedulers.registry import DEFAULT_SCHEDULER as YARN
from tests.bench import files, trees
from tests.bench.costs import SMALL, cpu_seconds
from tests.bench.figure import Figure
from tests.oracle.yarn.case import MAIN, Case
from tests.oracle.yarn.resourcemanager import ResourceManager

# How many times Hadoop validates each size. Its best time counts, and the first size has its code compiled.
ROUNDS = {1_000: 8, 5_000: 2}
EDITS = 5


def check(scheduler, spec):
    tree = scheduler.resolve(spec)
    verdict, findings = tree.verdict(), tree.findings()
    results = run_scenarios(YARN.reusing(tree), spec)
    assert verdict.accepts
    assert findings
    assert len(results) == trees.SCENARIOS
    assert not list(broken_findings(results))
    return tree


def rechecking(spec, checked, number):
    edited = apply_edits(spec, trees.leaf_edit(spec, number))
    return lambda: check(YARN.reusing(checked), edited)


def reading_and_checking(size):
    read = files.importing("deep", size)

    def work():
        assert not YARN.resolve(read()).errors()

    return work


def as_case(spec):
    nodes = defaultdict(Counter)
    for group in spec.nodes:
        for name, amount in (each.split("=") for each in group.resources.split(",")):
            nodes[group.label][name] += group.count * int(amount)
    return Case(YARN.write(spec)[MAIN], site=spec.site.set, nodes=nodes)


def hadoop_seconds(resource_manager, case, rounds):
    answers = replace(case, steps=[{}] * rounds).ask(resource_manager)
    assert [each["valid"] for each in answers] == [True] * rounds
    return min(each["seconds"] for each in answers)


def figures(rounds=ROUNDS):
    collect_less_often()
    with closing(ResourceManager("3.4", "Validator", tuning=())) as resource_manager:
        for size, count in rounds.items():
            spec = trees.company(size)
            prepare = partial(rechecking, spec, check(YARN, spec))
            ours = median(cpu_seconds(prepare, number) for number in range(EDITS))
            theirs = hadoop_seconds(resource_manager, as_case(apply_edits(spec, trees.leaf_edit(spec))), count)
            yield Figure(f"Re-check {size:,} queues after a leaf edit", ours, theirs, "Hadoop validates", 1 / 20, "ms")
        ours = min(cpu_seconds(reading_and_checking, SMALL) for _ in range(3))
        theirs = hadoop_seconds(resource_manager, trees.case("deep", SMALL), ROUNDS[SMALL])
        yield Figure(f"Read {SMALL:,} plain queues, and find errors", ours, theirs, "Hadoop validates", 0.5, "ms")
