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
from queueconf.schedulers.yarn.resolve.tree import YarnTree

_READ_BY_NO_QUEUE = PropertyIndex(
    [
        *unmodelled_properties.SCHEDULER_WIDE,
        *(row for row in SCHEDULER_WIDE.values() if row.group in ("Placement", "Tuning")),
    ]
)


class Affects(Flag):
    """What a changed key can affect in its queue and the queues below."""

    NOTHING = 0
    # Their shares, and every property of a dynamic queue.
    SHARES = auto()
    ACCESS = auto()
    EVERYTHING = auto()


class ChangeFilter:
    """Tells from the keys that differ which properties of a queue are worth comparing."""

    def __init__(self, old: YarnTree, new: YarnTree) -> None:
        is_same_environment = (old.spec.version, old.config.site) == (new.spec.version, new.config.site)
        self._is_resized = old.partitions != new.partitions
        self._everywhere = Affects.NOTHING if is_same_environment else Affects.EVERYTHING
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
        self._affects_cache: dict[YarnQueue, Affects] = {}
        self._share_changed_cache: dict[YarnQueue, bool] = {}

    def names(self, old: YarnQueue, new: YarnQueue) -> list[str]:
        """Returns the names of all the queue's values that differ, and perhaps of others."""
        affects = self._affects(old, new)
        if not affects:
            return []
        if Affects.EVERYTHING in affects or new.dynamic or new.path in self._changed:
            return [
                *dict.fromkeys(field.name for queue in (new, old) for field in queue.fields()),
                *effective_values.NAMES,
            ]
        names = _share_dependent_names(new) if self._share_changed(old, new) else []
        return [*names, *(effective_values.NAMES if Affects.ACCESS in affects else [effective_values.PRIORITY_RANK])]

    def below(self, old: YarnQueue, new: YarnQueue) -> bool:
        """Whether anything at or below the queue may differ."""
        return bool(self._affects(old, new)) or new.path in self._with_changed_child

    def _affects(self, old: YarnQueue, new: YarnQueue) -> Affects:
        if _shape(old) != _shape(new) or "." in new.name:
            return Affects.EVERYTHING
        if new not in self._affects_cache:
            affects = self._affects(old.parent, new.parent) if old.parent and new.parent else self._everywhere
            if new.parent and new.parent.path in self._with_changed_child:
                affects |= Affects.SHARES
            for name in self._changed.get(new.path, ()):
                affects |= _affected_by(name)
            self._affects_cache[new] = affects
        return self._affects_cache[new]

    def _share_changed(self, old: YarnQueue, new: YarnQueue) -> bool:
        """Whether the share of the queue or of an ancestor changed. Some limits depend on the ancestors' shares too."""
        if new not in self._share_changed_cache:
            above = self._share_changed(old.parent, new.parent) if old.parent and new.parent else self._is_resized
            self._share_changed_cache[new] = above or any(
                old.effective_share(label) != new.effective_share(label) for label in new.labels
            )
        return self._share_changed_cache[new]


def _differing_keys(old: YarnTree, new: YarnTree) -> set[str]:
    before, after = old.config.raw, new.config.raw
    expanded = {key for key in new.config.with_variables if old.text(key) != new.text(key)}
    return expanded | {key for key, text in after.items() if before.get(key) != text} | (before.keys() - after.keys())


def _shape(queue: YarnQueue) -> object:
    return queue.path, queue.kind, queue.creation_method, queue.labels


def _affected_by(name: str) -> Affects:
    if name in keys.ACL_NAMES or name == "max-parallel-apps":
        return Affects.ACCESS
    if split_label(name)[1] in ("capacity", "maximum-capacity", "queues") or "template." in name:
        return Affects.SHARES
    return Affects.EVERYTHING


def _share_dependent_names(queue: YarnQueue) -> list[str]:
    rows = [row for row, *_ in queue.tree.rows.values() if row.depends_on_shares and queue.is_in_scope(row.on)]
    return [keys.with_label(label, row.name) for label in queue.labels for row in rows if row.per_label or not label]
