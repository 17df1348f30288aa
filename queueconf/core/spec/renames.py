"""Tracks the queues and keys that were renamed since a spec's files were imported.

Edits leave the imported files as they are. With these records, an export can rename keys where they stand, and so keep
their comments and order.
"""

from collections.abc import Iterable, Mapping

from queueconf.core.spec.document import Document
from queueconf.core.spec.paths import PathStyle


class Renames(Document):
    """Maps each name in the files to its current name. A key's name starts with its queue's path."""

    # A queue's descendants move with it, and have no entry unless they went elsewhere.
    queues: dict[str, str] = {}
    properties: dict[str, str] = {}

    def lookup(self, paths: PathStyle) -> "RenameLookup":
        return RenameLookup(self.queues, self.properties, paths)

    def moved(self, new_paths: Mapping[str, str], paths: PathStyle, staying: Iterable[str] = ()) -> "Renames":
        """Returns the records after these queues moved to their new paths, all at once and with their subtrees.

        `staying` names the stray keys that were already under a new path, and that the moved queue takes over.
        """
        names, move = self.lookup(paths), RenameLookup(new_paths, {}, paths)
        # An entry is dropped if its queue or key was removed, and the moved queue now takes that name.
        queues = {old: move.queue_now(now) for old, now in self.queues.items() if move.can_rename_queue(now)}
        queues |= {
            old: to for path, to in new_paths.items() if names.queue_now(old := names.queue_in_files(path)) == path
        }
        keys = {old: move.key_now(now) for old, now in self.properties.items() if move.can_rename_key(now)}
        keys |= {old: name for name in staying if names.key_now(old := names.key_in_files(name)) == name}
        return normalize_renames(queues, keys, paths)

    def with_key(self, name: str, to: str, paths: PathStyle) -> "Renames":
        """Returns the records after one key was renamed."""
        names = self.lookup(paths)
        keys = {old: now for old, now in self.properties.items() if now != to}
        if names.key_now(old := names.key_in_files(name)) == name:
            keys[old] = to
        return normalize_renames(self.queues, keys, paths)


class RenameLookup:
    """Translates a path or key from its name in the files to its current name, and back."""

    def __init__(self, queues: Mapping[str, str], keys: Mapping[str, str], paths: PathStyle) -> None:
        self._queues, self._keys, self._paths = queues, keys, paths
        self._queues_back = {now: old for old, now in queues.items()}
        self._keys_back = {now: old for old, now in keys.items()}
        self._prefixes = (*queues, *keys, *self._queues_back, *self._keys_back)

    def may_be_renamed(self, name: str) -> bool:
        """A quick filter, so that most keys of a large file need no look-up."""
        return name.startswith(self._prefixes)

    def queue_now(self, path: str) -> str:
        return self._translate_path(path, self._queues)

    def queue_in_files(self, path: str) -> str:
        return self._translate_path(path, self._queues_back)

    def key_now(self, name: str) -> str:
        return self._keys.get(name) or self._translate_key(name, self._queues)

    def key_in_files(self, name: str) -> str:
        return self._keys_back.get(name) or self._translate_key(name, self._queues_back)

    def can_rename_queue(self, path: str) -> bool:
        """False if another queue of the files has taken the path that this one would now have."""
        return self.queue_in_files(self.queue_now(path)) == path

    def can_rename_key(self, name: str) -> bool:
        """False if another key of the files has taken the name that this one would now have."""
        return self.key_in_files(self.key_now(name)) == name

    def is_implied(self, old: str, now: str) -> bool:
        """Whether an entry is needless, because it follows from the entry of an ancestor."""
        return (self._translate_key(old, self._queues), self._translate_key(now, self._queues_back)) == (now, old)

    def _translate_path(self, path: str, entries: Mapping[str, str]) -> str:
        top = next((above for above in self._paths.upward(path) if above in entries), None)
        return path if top is None else entries[top] + path.removeprefix(top)

    def _translate_key(self, name: str, entries: Mapping[str, str]) -> str:
        """Translates only the queue part: the key root.a.capacity must not move with a queue of that path."""
        parent = self._paths.parent(name)
        return self._translate_path(parent, entries) + name.removeprefix(parent)


def normalize_renames(queues: Mapping[str, str], keys: Mapping[str, str], paths: PathStyle) -> Renames:
    """Sorts the entries and drops needless ones, so that renaming something back restores the spec's digest."""
    names = RenameLookup(queues, keys, paths)
    return Renames(
        queues={old: now for old, now in sorted(queues.items()) if not names.is_implied(old, now)},
        properties={old: now for old, now in sorted(keys.items()) if not names.is_implied(old, now)},
    )
