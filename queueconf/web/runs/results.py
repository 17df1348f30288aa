"""What became of each job of a list, in little memory."""

import re
import zlib
from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from pydantic import TypeAdapter

from queueconf.core.events import Event, Wait
from queueconf.core.simulation import Outcome, Passage, Step, StepResult

# The worst first.
STATUSES = ("fatal", "rejected", "waiting", "accepted")
TRACES_IN_A_BLOCK = 200
_TRACES = TypeAdapter(list[tuple[Step, ...]])
_WORD = re.compile(r"[\w-]+")


class Result(NamedTuple):
    status: str
    placed: str | None
    # The number of the first job that was turned away for the same cause, or 0.
    cause: int
    created: int

    def differs_from(self, other: "Result") -> bool:
        return self.placed != other.placed or (self.status == "fatal") != (other.status == "fatal")


class Results:
    """Jobs are numbered from 1. Their traces are kept compressed, a block at a time."""

    def __init__(self) -> None:
        self.each: list[Result] = []
        self.by_status: Counter[str] = Counter()
        self.by_cause: Counter[int] = Counter()
        self.by_queue: Counter[str] = Counter()
        self.created: Counter[str] = Counter()
        self.expired: Counter[str] = Counter()
        # What the scheduler does about idle queues, as the first wait tells it.
        self.on_expiry: Step | None = None
        self._causes: dict[Hashable, int] = {}
        self._blocks: list[bytes] = []
        self._latest: list[tuple[Step, ...]] = []

    def add(self, event: Event, news: Outcome | Passage) -> None:
        if isinstance(news, Passage):
            self.expired.update(news.removed)
            if isinstance(event, Wait) and not self.on_expiry:
                self.on_expiry = next(
                    (step for step in news.trace if step.verdict is StepResult.NOTED and step.address), None
                )
            return
        if news.placed:
            status, cause = "waiting" if news.waits else "accepted", 0
            self.by_queue[news.placed] += 1
        else:
            status = "fatal" if news.is_fatal else "rejected"
            cause = self._causes.setdefault(_cause_of(news), len(self.each) + 1)
            self.by_cause[cause] += 1
        self.each.append(Result(status, news.placed, cause, len(news.created)))
        self.by_status[status] += 1
        self.created.update(news.created)
        self._latest.append(news.trace)
        if len(self._latest) == TRACES_IN_A_BLOCK:
            self._blocks.append(zlib.compress(_TRACES.dump_json(self._latest), 1))
            self._latest = []

    def block(self, index: int) -> list[tuple[Step, ...]]:
        return (
            _TRACES.validate_json(zlib.decompress(self._blocks[index])) if index < len(self._blocks) else self._latest
        )


class Traces:
    """Unpacks a block once for all of its jobs, if they are asked for in order."""

    def __init__(self, results: Results) -> None:
        self._results = results
        self._index = -1
        self._block: list[tuple[Step, ...]] = []

    def of(self, number: int) -> tuple[Step, ...]:
        index, offset = divmod(number - 1, TRACES_IN_A_BLOCK)
        if index != self._index:
            self._index, self._block = index, self._results.block(index)
        return self._block[offset]


def _cause_of(outcome: Outcome) -> Hashable:
    """Without the user's name, so that one limit that turns away a thousand users is one cause."""
    last, own = outcome.trace[-1], set(_WORD.findall(outcome.submission.user))
    return last.address, hash(tuple(word for word in _WORD.findall(f"{last.text} {last.detail}") if word not in own))
