"""Compares two specs: the impact on the queues, and the diff of the exported files. Both are slow, so cached."""

import difflib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from queueconf.core.changes.impact import Impact, compute_impact
from queueconf.core.changes.impact.file_changes import exported_texts
from queueconf.core.changes.impact.pairing import identity_edits
from queueconf.core.edits import Edit
from queueconf.evaluation.cache import Cache
from queueconf.evaluation.evaluated_spec import EvaluatedSpec


class DiffLine(NamedTuple):
    # "file", "hunk", "added", "removed" or "same".
    kind: str
    text: str


_impacts: Cache[Impact] = Cache(capacity=30_000, weigh=lambda impact: max(200, len(impact.rows)))
_file_diffs: Cache[list[DiffLine]] = Cache(capacity=200_000, weigh=lambda lines: max(5000, len(lines)))
_KIND_BY_PREFIX = {"@": "hunk", "+": "added", "-": "removed", " ": "same"}


def impact_between(old: EvaluatedSpec, new: EvaluatedSpec, edits: Sequence[Edit] = ()) -> Impact:
    """Returns what going from `old` to `new` does to the queues. The edits tell which queues were moved or renamed."""
    key = old.digest, new.digest, identity_edits(edits)
    return _impacts.get(key, lambda: compute_impact(new.scheduler, old.spec, new.spec, edits))


def file_diff(old: EvaluatedSpec, new: EvaluatedSpec) -> list[DiffLine]:
    return _file_diffs.get((old.digest, new.digest), lambda: list(_compare_files(old, new)))


def _compare_files(old: EvaluatedSpec, new: EvaluatedSpec) -> Iterator[DiffLine]:
    before, after = _exported_lines(old), _exported_lines(new)
    for name in after | before:
        # The first two lines name the files.
        if lines := list(difflib.unified_diff(before.get(name, []), after.get(name, [])))[2:]:
            yield DiffLine("file", name)
            yield from (DiffLine(_KIND_BY_PREFIX[line[0]], line.rstrip("\r\n")) for line in lines)


def _exported_lines(content: EvaluatedSpec) -> dict[str, list[str]]:
    return {name: text.split("\n") for name, text in exported_texts(content.scheduler, content.spec).items()}
