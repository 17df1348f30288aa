"""Tests following queues backwards through a list of edits."""

import random

import pytest

from queueconf.core.edits import AddQueue, CopyQueue, MoveQueue, RemoveQueue
from queueconf.core.edits.moves import QueueMoves
from queueconf.core.spec.paths import DOTTED_KEYS
from queueconf.core.text.inputs import InputError
from queueconf.web.apps.changes.lineage import reversed_moves
from tests.web.samples import spec_of, xml


@pytest.mark.parametrize("seed", range(100))
def test_backwards_pairs_the_same_queues_as_forwards(seed):
    chance, made = random.Random(seed), []
    old = new = spec_of(xml())
    for _ in range(8):
        queue, parent = chance.choices(list(new.queues), k=2)
        to = f"{parent}.{chance.choice(['prod', 'users', 'etl'])}"
        edit = chance.choice(
            [AddQueue(queue=to), RemoveQueue(queue=queue), CopyQueue(queue=queue, to=to)]
            + [MoveQueue(queue=queue, to=to)] * 3
        )
        try:
            if queue != "root":
                new = edit.apply(new)
                made.append(edit)
        except InputError:
            continue
    forwards, reverse = QueueMoves(made, DOTTED_KEYS), QueueMoves(reversed_moves(made), DOTTED_KEYS)
    pairs = {(was, path) for path in new.queues if (was := forwards.before(path)) in old.queues}
    assert {(path, now) for path in old.queues if (now := reverse.before(path)) in new.queues} == pairs
