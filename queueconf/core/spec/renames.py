"""What a spec's files call the queues and keys that were renamed since, so that an export can rewrite them in place."""

from collections.abc import Iterable, Mapping

from queueconf.core.spec.document import Document
from queueconf.core.spec.paths import PathStyle


class Renames(Document):
    """Each gives the name now, by the name in the files. A key's name starts with its queue's path."""

    # What is below a queue goes with it, and has no entry unless it went elsewhere.
    queues: dict[str, str] = {}
    properties: dict[str, str] = {}

    def lookup(self, paths: PathStyle) -> "RenameLookup":
        return RenameLookup(self.queues, self.properties, paths)

    def moved(self, new_paths: Mapping[str, str], paths: PathStyle, staying: Iterable[str] = ()) -> "Renames":
        """After each of these queues went to its new path with its subtree, all at once.

        `staying` names the keys that were waiting under a new path, and that the queue takes over.
        """
        names, move = self.lookup(paths), RenameLookup(new_paths, {}, paths)
        # An entry that a move does not lead back to is of something that was removed, and whose place is now taken.
        queues = {old: move.queue_now(now) for old, now in self.queues.items() if move.can_rename_queue(now)}
        queues |= {
            old: to for path, to in new_paths.items() if names.queue_now(old := names.queue_in_files(path)) == path
        }
        keys = {old: move.key_now(now) for old, now in self.properties.items() if move.can_rename_key(now)}
        keys |= {old: name for name in staying if names.key_now(old := names.key_in_files(name)) == name}
        return normalize_renames(queues, keys, paths)

    def with_key(self, name: str, to: str, paths: PathStyle) -> "Renames":
        """After one key was renamed."""
        names = self.lookup(paths)
        keys = {old: now for old, now in self.properties.items() if now != to}
        if names.key_now(old := names.key_in_files(name)) == name:
            keys[old] = to
        return normalize_renames(self.queues, keys, paths)


class RenameLookup:
    """Looks a name up in either direction."""

    def __init__(self, queues: Mapping[str, str], keys: Mapping[str, str], paths: PathStyle) -> None:
        self._queues, self._keys, self._paths = queues, keys, paths
        self._queues_back = {now: old for old, now in queues.items()}
        self._keys_back = {now: old for old, now in keys.items()}
        self._every = (*queues, *keys, *self._queues_back, *self._keys_back)

    def may_be_renamed(self, name: str) -> bool:
        """Much quicker than a look-up, which most keys of a large file do not need."""
        return name.startswith(self._every)

    def queue_now(self, path: str) -> str:
        return self._followed(path, self._queues)

    def queue_in_files(self, path: str) -> str:
        return self._followed(path, self._queues_back)

    def key_now(self, name: str) -> str:
        return self._keys.get(name) or self._with_parent(name, self._queues)

    def key_in_files(self, name: str) -> str:
        return self._keys_back.get(name) or self._with_parent(name, self._queues_back)

    def can_rename_queue(self, path: str) -> bool:
        """False where another queue of the files now has the path that this one would have."""
        return self.queue_in_files(self.queue_now(path)) == path

    def can_rename_key(self, name: str) -> bool:
        return self.key_in_files(self.key_now(name)) == name

    def is_implied(self, old: str, now: str) -> bool:
        """Whether the entries of the queues above say as much."""
        return (self._with_parent(old, self._queues), self._with_parent(now, self._queues_back)) == (now, old)

    def _followed(self, path: str, entries: Mapping[str, str]) -> str:
        top = next((each for each in self._paths.upward(path) if each in entries), None)
        return path if top is None else entries[top] + path.removeprefix(top)

    def _with_parent(self, name: str, entries: Mapping[str, str]) -> str:
        """A key may be spelt like the path of a child, as root.a.capacity is, and does not go with that child."""
        parent = self._paths.parent(name)
        return self._followed(parent, entries) + name.removeprefix(parent)


def normalize_renames(queues: Mapping[str, str], keys: Mapping[str, str], paths: PathStyle) -> Renames:
    """In one form whatever led there, so that renaming back restores the digest."""
    names = RenameLookup(queues, keys, paths)
    return Renames(
        queues={old: now for old, now in sorted(queues.items()) if not names.is_implied(old, now)},
        properties={old: now for old, now in sorted(keys.items()) if not names.is_implied(old, now)},
    )
