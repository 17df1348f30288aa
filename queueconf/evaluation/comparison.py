"""Compares two specs: the impact on the queues, and the diff of the exported files. Both are slow."""

import difflib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from queueconf.core.changes.impact import Impact, compute_impact
from queueconf.core.changes.impact.file_changes import exported_texts
from queueconf.core.changes.impact.pairing import identity_edits
from queueconf.core.edits import Edit
from queueconf.evaluation import cache
from queueconf.evaluation.evaluated_spec import EvaluatedSpec, PairWork


class DiffLine(NamedTuple):
    # "file", "hunk", "added", "removed" or "same".
    kind: str
    text: str


_KIND_BY_PREFIX = {"@": "hunk", "+": "added", "-": "removed", " ": "same"}


@dataclass(frozen=True)
class FindEffects(PairWork[Impact]):
    # Only those that tell which queue is which.
    edits: tuple[Edit, ...]

    title = "Working out the effects"

    @property
    def identity(self) -> cache.Key:
        return *super().identity, self.edits

    def compute(self) -> Impact:
        return compute_impact(self.scheduler, self.old.spec, self.new.spec, self.edits)

    def weigh(self, value: Impact) -> int:
        return sum(1000 + 400 * len(row.effects) for row in value.rows)


class CompareFiles(PairWork[list[DiffLine]]):
    title = "Comparing the files"

    def compute(self) -> list[DiffLine]:
        return list(_compare_files(self.old, self.new))

    def weigh(self, value: list[DiffLine]) -> int:
        return 200 * len(value)


def impact_between(old: EvaluatedSpec, new: EvaluatedSpec, edits: Sequence[Edit] = ()) -> Impact:
    """Returns what going from `old` to `new` does to the queues. The edits tell which queues were moved or renamed."""
    return FindEffects(old, new, identity_edits(edits)).result()


def file_diff(old: EvaluatedSpec, new: EvaluatedSpec) -> list[DiffLine]:
    return CompareFiles(old, new).result()


def _compare_files(old: EvaluatedSpec, new: EvaluatedSpec) -> Iterator[DiffLine]:
    before, after = _exported_lines(old), _exported_lines(new)
    for name in after | before:
        # The first two lines name the files.
        if lines := list(difflib.unified_diff(before.get(name, []), after.get(name, [])))[2:]:
            yield DiffLine("file", name)
            yield from (DiffLine(_KIND_BY_PREFIX[line[0]], line.rstrip("\r\n")) for line in lines)


def _exported_lines(content: EvaluatedSpec) -> dict[str, list[str]]:
    return {name: text.split("\n") for name, text in exported_texts(content.scheduler, content.spec).items()}
