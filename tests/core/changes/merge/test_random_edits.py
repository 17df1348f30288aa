"""Properties of the merge that must hold whatever edits the two sides make."""

import os
import re
from functools import partial
from itertools import chain
from random import Random

import pytest

from queueconf.core.changes.diff import edits_with_moves
from queueconf.core.changes.merge import Side
from queueconf.core.changes.readable_diff import spec_differences
from queueconf.core.edits import apply_edits
from queueconf.core.edits.moves import QueueMoves
from queueconf.core.edits.values import is_queue_missing
from tests.core.changes.merge.samples import BASE, SLASHED_BASE, YARN, merged, put, random_edits, settled

CASES = int(os.environ.get("QUEUECONF_MERGES", "300"))


@pytest.fixture(params=[BASE, SLASHED_BASE], ids=["dots", "slashes"])
def cases(request):
    return cases_from(request.param)


def cases_from(start):
    for seed in range(CASES):
        random = Random(seed)
        base = apply_edits(start, random_edits(random, start))
        yield seed, random, base, random_edits(random, base), random_edits(random, base)


def steps(edits):
    return [[each] for each in edits]


def numbers(spec):
    """Each random edit writes a number that no other does."""
    return set(re.findall(r"\d{4,}", spec.to_json()))


def test_any_choices_give_a_sound_spec(cases):
    conflicts = 0
    for seed, random, base, ours, theirs in cases:
        result = settled(steps(ours), theirs, partial(random.choice, list(Side)), base)
        if base.paths.has_flat_keys:
            YARN.validate_spec(result.spec)
        assert not any(is_queue_missing(result.spec, base.paths.parent(path)) for path in result.spec.queues), seed
        assert all(result.steps), seed
        assert all(each.ours != each.theirs for each in result.conflicts), seed
        conflicts += bool(result.conflicts)
    assert CASES / 10 < conflicts < CASES * 0.7


def test_a_side_with_no_edits_leaves_the_other_as_it_is(cases):
    for seed, _, base, ours, _ in cases:
        for result in (merged(steps(ours), [], base=base), merged([], ours, base=base)):
            assert not result.conflicts, seed
            assert not spec_differences(result.spec, apply_edits(base, ours)), seed


def test_the_same_edits_on_both_sides_leave_nothing_to_do(cases):
    for seed, _, base, ours, _ in cases:
        result = merged(steps(ours), ours, base=base)
        assert not result.conflicts, seed
        assert not spec_differences(result.spec, apply_edits(base, ours)), seed
        assert not result.steps, seed


def test_without_a_conflict_no_value_is_lost_and_the_sides_can_swap(cases):
    for seed, _, base, ours, theirs in cases:
        result, swapped = merged(steps(ours), theirs, base=base), merged(steps(theirs), ours, base=base)
        assert bool(result.conflicts) == bool(swapped.conflicts), seed
        if not result.conflicts:
            written = numbers(apply_edits(base, ours)) | numbers(apply_edits(base, theirs))
            assert written - numbers(base) <= numbers(result.spec), seed
            assert result.spec.queues == swapped.spec.queues, seed
            assert result.spec.presets == swapped.spec.presets, seed


@pytest.mark.parametrize("side", list(Side))
def test_the_side_that_is_always_chosen_loses_no_value(cases, side):
    for seed, _, base, ours, theirs in cases:
        result = settled(steps(ours), theirs, lambda: side, base)
        written = numbers(apply_edits(base, ours if side is Side.OURS else theirs)) - numbers(base)
        assert written <= numbers(result.spec), seed


def test_a_queue_is_still_known_for_itself_after_the_merge(cases):
    for seed, random, base, ours, theirs in cases:
        marks = [put(path, "mark", path) for path in base.queues]
        marked = apply_edits(base, marks)
        result = settled(steps(ours), theirs, partial(random.choice, list(Side)), marked)
        latest = apply_edits(marked, theirs)
        for path, now in QueueMoves(chain(*result.steps), base.paths).surviving_paths(latest, result.spec).items():
            was = QueueMoves(theirs, base.paths).before(path)
            if (
                was in QueueMoves(ours, base.paths).surviving_paths(marked, apply_edits(marked, ours))
                and QueueMoves(theirs, base.paths).after(was) == path
            ):
                assert result.spec.queues[now].set.get("mark") in (was, None), seed


def test_any_edits_can_be_retraced_with_moves(cases):
    for seed, _, base, ours, _ in cases:
        later = apply_edits(base, ours)
        new_paths = {now: path for path, now in QueueMoves(ours, base.paths).surviving_paths(base, later).items()}
        back = edits_with_moves(later, base, new_paths)
        assert not spec_differences(apply_edits(later, back), base), seed
        assert {path: QueueMoves(back, base.paths).surviving_path(path) for path in new_paths} == new_paths, seed
