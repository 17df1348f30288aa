"""Narrows down which values can differ between two trees, since resolving all of them is slow."""

from collections import defaultdict
from enum import Flag, auto

from queueconf.core.spec.model import Section
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.editors.comparison import effective_values
from queueconf.schedulers.yarn.editors.comparison.gain_or_loss import split_label
from queueconf.schedulers.yarn.resolve import unmodelled_properties
from queueconf.schedulers.yarn.resolve.key_parser import PropertyIndex
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.scheduler_wide import SCHEDULER_WIDE
from queueconf.schedulers.yarn.resolve.templates import ACL_NAMES
from queueconf.schedulers.yarn.resolve.tree import YarnTree

_READ_BY_NO_QUEUE = PropertyIndex(
    [
        *unmodelled_properties.SCHEDULER_WIDE,
        *(row for row in SCHEDULER_WIDE.values() if row.group in ("Placement", "Tuning")),
    ]
)


class Affects(Flag):
    """What a difference can do to the queues at and below it."""

    NOTHING = 0
    # Their shares are worth a look, and so is all of a dynamic queue.
    SHARES = auto()
    ACCESS = auto()
    EVERYTHING = auto()


class ChangeFilter:
    def __init__(self, old: YarnTree, new: YarnTree) -> None:
        is_same_ground = (old.spec.version, old.config.site) == (new.spec.version, new.config.site)
        self._is_resized = old.partitions != new.partitions
        self._everywhere = Affects.NOTHING if is_same_ground else Affects.EVERYTHING
        if self._is_resized or old.spec.live != new.spec.live:
            self._everywhere |= Affects.SHARES
        self._changed: dict[str, list[str]] = defaultdict(list)
        paths = old.spec.queues.keys() | new.spec.queues.keys()
        for key in _differing_keys(old, new):
            section, path, name = keys.locate_key(key, paths)
            if section is Section.QUEUE:
                self._changed[path].append(name)
            elif section is Section.OTHER or not _READ_BY_NO_QUEUE.rows(name):
                self._everywhere |= Affects.EVERYTHING
        self._with_changed_child = {path.rpartition(".")[0] for path in self._changed}
        self._reaches: dict[YarnQueue, Affects] = {}
        self._moved: dict[YarnQueue, bool] = {}

    def names(self, old: YarnQueue, new: YarnQueue) -> list[str]:
        reach = self._reach(old, new)
        if not reach:
            return []
        if Affects.EVERYTHING in reach or new.dynamic or new.path in self._changed:
            return [
                *dict.fromkeys(each.name for queue in (new, old) for each in queue.fields()),
                *effective_values.NAMES,
            ]
        names = _following_shares(new) if self._has_moved(old, new) else []
        return [*names, *(effective_values.NAMES if Affects.ACCESS in reach else [effective_values.PRIORITY_RANK])]

    def below(self, old: YarnQueue, new: YarnQueue) -> bool:
        return bool(self._reach(old, new)) or new.path in self._with_changed_child

    def _reach(self, old: YarnQueue, new: YarnQueue) -> Affects:
        if _shape(old) != _shape(new) or "." in new.name:
            return Affects.EVERYTHING
        if new not in self._reaches:
            reach = self._reach(old.parent, new.parent) if old.parent and new.parent else self._everywhere
            if new.parent and new.parent.path in self._with_changed_child:
                reach |= Affects.SHARES
            for name in self._changed.get(new.path, ()):
                reach |= _reach_of(name)
            self._reaches[new] = reach
        return self._reaches[new]

    def _has_moved(self, old: YarnQueue, new: YarnQueue) -> bool:
        """Some limits look at the ancestors' shares too."""
        if new not in self._moved:
            above = self._has_moved(old.parent, new.parent) if old.parent and new.parent else self._is_resized
            self._moved[new] = above or any(
                old.effective_share(label) != new.effective_share(label) for label in new.labels
            )
        return self._moved[new]


def _differing_keys(old: YarnTree, new: YarnTree) -> set[str]:
    before, after = old.config.raw, new.config.raw
    expanded = {key for key, text in after.items() if "${" in text and old.text(key) != new.text(key)}
    return expanded | {key for key, _ in before.items() ^ after.items()}


def _shape(queue: YarnQueue) -> object:
    return queue.path, queue.kind, queue.creation_method, queue.labels


def _reach_of(name: str) -> Affects:
    if name in ACL_NAMES or name == "max-parallel-apps":
        return Affects.ACCESS
    if split_label(name)[1] in ("capacity", "maximum-capacity", "queues") or "template." in name:
        return Affects.SHARES
    return Affects.EVERYTHING


def _following_shares(queue: YarnQueue) -> list[str]:
    rows = [row for row, *_ in queue.tree.rows.values() if row.depends_on_shares and queue.is_in_scope(row.on)]
    return [keys.with_label(label, row.name) for label in queue.labels for row in rows if row.per_label or not label]
