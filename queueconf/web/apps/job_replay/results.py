"""What became of each job of a list, in little memory."""

import re
import zlib
from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from pydantic import TypeAdapter

from queueconf.core.results.traces import (
    CANNOT_TELL,
    EventOutcome,
    JobOutcome,
    JobResult,
    StepResult,
    TraceStep,
    deciding_step,
)
from queueconf.core.spec.events import Event, Wait

TRACES_IN_A_BLOCK = 200
_TRACES = TypeAdapter(list[tuple[TraceStep, ...]])
_WORD = re.compile(r"[\w-]+")


class Entry(NamedTuple):
    """One job of a run."""

    result: JobResult
    # The number of the first job that failed, or could not be told, for the same cause. 0 for one that runs.
    cause: int
    created: int


class ReplayResults:
    """Jobs are numbered from 1. Their traces are kept compressed, a block at a time."""

    def __init__(self) -> None:
        self.each: list[Entry] = []
        self.by_code: Counter[str] = Counter()
        self.by_cause: Counter[int] = Counter()
        self.by_queue: Counter[str] = Counter()
        self.created: Counter[str] = Counter()
        self.expired: Counter[str] = Counter()
        # What the scheduler does about idle queues, as the first wait tells it.
        self.on_expiry: TraceStep | None = None
        # Most jobs end alike, and can share one value.
        self._results: dict[JobResult, JobResult] = {}
        self._causes: dict[Hashable, int] = {}
        self._blocks: list[bytes] = []
        self._latest: list[tuple[TraceStep, ...]] = []

    def add(self, event: Event, news: JobOutcome | EventOutcome) -> None:
        if isinstance(news, EventOutcome):
            self.expired.update(news.removed)
            if isinstance(event, Wait) and not self.on_expiry:
                self.on_expiry = next(
                    (step for step in news.trace if step.result is StepResult.NOTED and step.address), None
                )
            return
        result, cause = self._results.setdefault(news.result, news.result), 0
        if result.queue:
            self.by_queue[result.queue] += 1
        if result.status.is_failure or not result.is_sure:
            cause = self._causes.setdefault(_cause_of(news), len(self.each) + 1)
            self.by_cause[cause] += 1
        self.each.append(Entry(result, cause, len(news.created)))
        self.by_code[result.code] += 1
        self.created.update(news.created)
        self._latest.append(news.trace)
        if len(self._latest) == TRACES_IN_A_BLOCK:
            self._blocks.append(zlib.compress(_TRACES.dump_json(self._latest), 1))
            self._latest = []

    @property
    def unsure(self) -> int:
        return self.by_code[CANNOT_TELL]

    def block(self, index: int) -> list[tuple[TraceStep, ...]]:
        return (
            _TRACES.validate_json(zlib.decompress(self._blocks[index])) if index < len(self._blocks) else self._latest
        )


class TraceReader:
    """Unpacks a block once for all of its jobs, if they are asked for in order."""

    def __init__(self, results: ReplayResults) -> None:
        self._results = results
        self._index = -1
        self._block: list[tuple[TraceStep, ...]] = []

    def of(self, number: int) -> tuple[TraceStep, ...]:
        index, offset = divmod(number - 1, TRACES_IN_A_BLOCK)
        if index != self._index:
            self._index, self._block = index, self._results.block(index)
        return self._block[offset]


def _cause_of(outcome: JobOutcome) -> Hashable:
    """Without the user's name, so that one limit that turns away a thousand users is one cause."""
    last, own = deciding_step(outcome.trace), set(_WORD.findall(outcome.submission.user))
    return last.address, hash(tuple(word for word in _WORD.findall(f"{last.text} {last.detail}") if word not in own))
