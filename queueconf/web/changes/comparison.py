"""What a change does to resolved values and to the files. Both read everything, so both are cached."""

import difflib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from queueconf.core.diff import effects
from queueconf.web.cache import Cache
from queueconf.web.clusters.content import Content


class Moved(NamedTuple):
    """Only text, so that a cached comparison does not keep two trees alive."""

    name: str
    before: str | None
    after: str | None
    edited: bool
    because: str


@dataclass
class AffectedQueue:
    path: str
    values: list[Moved] = field(default_factory=list)

    @property
    def edited(self) -> bool:
        return any(value.edited for value in self.values)


class DiffLine(NamedTuple):
    # "file", "hunk", "added", "removed" or "same".
    kind: str
    text: str


_affected: Cache[list[AffectedQueue]] = Cache(capacity=20_000, weigh=lambda queues: max(500, len(queues)))
_file_diffs: Cache[list[DiffLine]] = Cache(capacity=200_000, weigh=lambda lines: max(5000, len(lines)))
_KINDS = {"@": "hunk", "+": "added", "-": "removed", " ": "same"}


def affected_queues(old: Content, new: Content) -> list[AffectedQueue]:
    """The edited ones first, and within each the edited values first."""
    return _affected.get((old.digest, new.digest), lambda: _compare_values(old, new))


def file_diff(old: Content, new: Content) -> list[DiffLine]:
    return _file_diffs.get((old.digest, new.digest), lambda: list(_compare_files(old, new)))


def _compare_values(old: Content, new: Content) -> list[AffectedQueue]:
    queues: dict[str, AffectedQueue] = {}
    # Trees of their own: the shared ones would hold on to every value of every queue afterwards.
    for effect in effects(old.spec, old.scheduler.resolve(old.spec), new.spec, new.scheduler.resolve(new.spec)):
        before, after = effect.before, effect.after
        because = f"{after.source}: {after.note}".removesuffix(": ") if after else "no longer applies"
        moved = Moved(
            effect.name, before.text if before else None, after.text if after else None, effect.edited, because
        )
        queues.setdefault(effect.queue, AffectedQueue(effect.queue)).values.append(moved)
    for queue in queues.values():
        queue.values.sort(key=lambda value: not value.edited)
    return sorted(queues.values(), key=lambda queue: not queue.edited)


def _compare_files(old: Content, new: Content) -> Iterator[DiffLine]:
    before, after = _lines(old), _lines(new)
    for name in after | before:
        # The first two lines name the files.
        if lines := list(difflib.unified_diff(before.get(name, []), after.get(name, [])))[2:]:
            yield DiffLine("file", name)
            yield from (DiffLine(_KINDS[line[0]], line.rstrip("\r\n")) for line in lines)


def _lines(content: Content) -> dict[str, list[str]]:
    encodings = {file.name: file.encoding for file in content.spec.files}
    return {
        name: data.decode(encodings.get(name, "utf-8"), "replace").split("\n")
        for name, data in content.scheduler.write(content.spec).items()
    }
