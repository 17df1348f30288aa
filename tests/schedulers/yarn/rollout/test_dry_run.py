"""The short check of a file against a valid one must give the full check's verdict."""

import copy
import random
from collections import Counter

from queueconf.core.text.inputs import InputError
from queueconf.schedulers.yarn.checked_tree import CheckedYarnTree
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.rollout.dry_run import also_starts
from tests.oracle.yarn.case import Case
from tests.oracle.yarn.generate import faults
from tests.oracle.yarn.generate.draft import Draft


def spec_of(draft):
    return Case(draft.conf, draft.site, draft.nodes, version=draft.version).spec()


def verdicts(seeds):
    for seed in seeds:
        draft = Draft(random.Random(seed), ("3.4", "3.4", "3.3")[seed % 3])
        if CheckedYarnTree(valid := spec_of(draft)).errors():
            continue
        for _ in range(4):
            other = copy.deepcopy(draft, {id(draft.rng): draft.rng})
            if draft.chance(0.5):
                faults.inject(other)
            else:
                del other.conf[draft.pick(*other.conf)]
            try:
                spec = spec_of(other)
            except InputError:
                continue
            yield also_starts(YarnTree(spec), YarnTree(valid)), not CheckedYarnTree(spec).errors()


def test_both_checks_agree_on_edited_and_broken_files():
    counts = Counter(verdicts(range(20)))
    assert counts.keys() == {(True, True), (False, False)}
    assert min(counts.values()) >= 15
