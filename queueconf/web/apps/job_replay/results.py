"""Collects the result and the trace of every job in a replay, using little memory."""

import re
import zlib
from collections import Counter
from collections.abc import Hashable
from functools import lru_cache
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


class JobEntry(NamedTuple):
    result: JobResult
    # Identifies why it failed or is uncertain, by the number of the first job with the same cause. 0 if it runs.
    cause: int
    # How many dynamic queues were created for it.
    created: int


class ReplayResults:
    """The entries of all jobs so far, with running totals. Jobs are numbered from 1.

    Their traces are kept compressed, a block at a time. Read them with a `TraceReader`.
    """

    def __init__(self) -> None:
        self.entries: list[JobEntry] = []
        self.by_code: Counter[str] = Counter()
        self.by_cause: Counter[int] = Counter()
        self.by_queue: Counter[str] = Counter()
        self.created: Counter[str] = Counter()
        self.expired: Counter[str] = Counter()
        # The trace step of the first wait that says what the scheduler does about idle dynamic queues.
        self.on_expiry: TraceStep | None = None
        # Most jobs end alike, and can share one value.
        self._results: dict[JobResult, JobResult] = {}
        self._causes: dict[Hashable, int] = {}
        self._blocks: list[bytes] = []
        self._open_block: list[tuple[TraceStep, ...]] = []

    def add(self, event: Event, outcome: JobOutcome | EventOutcome) -> None:
        if isinstance(outcome, EventOutcome):
            self.expired.update(outcome.removed)
            if isinstance(event, Wait) and not self.on_expiry:
                self.on_expiry = next(
                    (step for step in outcome.trace if step.result is StepResult.NOTED and step.address), None
                )
            return
        result, cause = self._results.setdefault(outcome.result, outcome.result), 0
        if result.queue:
            self.by_queue[result.queue] += 1
        if result.status.is_failure or not result.is_sure:
            cause = self._causes.setdefault(_cause_key(outcome), len(self.entries) + 1)
            self.by_cause[cause] += 1
        self.entries.append(JobEntry(result, cause, len(outcome.created)))
        self.by_code[result.code] += 1
        self.created.update(outcome.created)
        self._open_block.append(outcome.trace)
        if len(self._open_block) == TRACES_IN_A_BLOCK:
            self._blocks.append(zlib.compress(_TRACES.dump_json(self._open_block), 1))
            self._open_block = []

    @property
    def unsure(self) -> int:
        return self.by_code[CANNOT_TELL]

    def block(self, index: int) -> list[tuple[TraceStep, ...]]:
        if index >= len(self._blocks):
            return self._open_block
        return _TRACES.validate_json(zlib.decompress(self._blocks[index]))


class TraceReader:
    """Reads the jobs' traces. It unpacks a block once for all of its jobs, if they are asked for in order."""

    def __init__(self, results: ReplayResults) -> None:
        self._block = lru_cache(maxsize=1)(results.block)

    def trace_of(self, number: int) -> tuple[TraceStep, ...]:
        index, offset = divmod(number - 1, TRACES_IN_A_BLOCK)
        return self._block(index)[offset]


def _cause_key(outcome: JobOutcome) -> Hashable:
    """Returns what jobs with the same cause share. It leaves out the user, so a limit that stops many is one cause."""
    step, user_words = deciding_step(outcome.trace), set(_WORD.findall(outcome.submission.user))
    words = _WORD.findall(f"{step.text} {step.detail}")
    return step.address, hash(tuple(word for word in words if word not in user_words))
