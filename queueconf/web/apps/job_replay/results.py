"""Collects the result and the trace of every job in a replay, using little memory."""

import re
import zlib
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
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


@dataclass(frozen=True)
class ReplayResults:
    """The entries of all jobs, with their totals. Jobs are numbered from 1."""

    entries: list[JobEntry] = field(default_factory=list)
    by_code: Counter[str] = field(default_factory=Counter)
    by_cause: Counter[int] = field(default_factory=Counter)
    by_queue: Counter[str] = field(default_factory=Counter)
    created: Counter[str] = field(default_factory=Counter)
    expired: Counter[str] = field(default_factory=Counter)
    # The trace step of the first wait that says what the scheduler does about idle dynamic queues.
    on_expiry: TraceStep | None = None
    # The traces, compressed. Read them with a `TraceReader`.
    blocks: list[bytes] = field(default_factory=list)

    @property
    def unsure(self) -> int:
        return self.by_code[CANNOT_TELL]

    def block(self, index: int) -> list[tuple[TraceStep, ...]]:
        return _TRACES.validate_json(zlib.decompress(self.blocks[index]))


class ResultCollector:
    def __init__(self) -> None:
        self._all = ReplayResults()
        # Most jobs end alike, and can share one value.
        self._results: dict[JobResult, JobResult] = {}
        self._causes: dict[Hashable, int] = {}
        self._open_block: list[tuple[TraceStep, ...]] = []

    @property
    def job_count(self) -> int:
        return len(self._all.entries)

    def add(self, event: Event, outcome: JobOutcome | EventOutcome) -> None:
        results = self._all
        if isinstance(outcome, EventOutcome):
            results.expired.update(outcome.removed)
            if isinstance(event, Wait) and not results.on_expiry:
                notes = (step for step in outcome.trace if step.result is StepResult.NOTED and step.address)
                self._all = replace(results, on_expiry=next(notes, None))
            return
        result, cause = self._results.setdefault(outcome.result, outcome.result), 0
        if result.queue:
            results.by_queue[result.queue] += 1
        if result.status.is_failure or not result.is_sure:
            cause = self._causes.setdefault(_cause_key(outcome), self.job_count + 1)
            results.by_cause[cause] += 1
        results.entries.append(JobEntry(result, cause, len(outcome.created)))
        results.by_code[result.code] += 1
        results.created.update(outcome.created)
        self._open_block.append(outcome.trace)
        if len(self._open_block) == TRACES_IN_A_BLOCK:
            self._close_block()

    def finish(self) -> ReplayResults:
        self._close_block()
        return self._all

    def _close_block(self) -> None:
        self._all.blocks.append(zlib.compress(_TRACES.dump_json(self._open_block), 1))
        self._open_block = []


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
