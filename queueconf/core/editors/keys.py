"""The keys that can be written on a queue, apart from any one queue."""

from collections.abc import Sequence
from typing import Protocol

from queueconf.core.scheduler import Field, Queue


class KeysEditor(Protocol):
    def fields(self, version: str) -> Sequence[Field]:
        """Those that some kind of queue reads, each once."""

    def why_unread(self, queue: Queue, name: str) -> str:
        """A clause that says why this key would do nothing on the queue, or "" if it is read."""
