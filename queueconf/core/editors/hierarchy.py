"""Adding, moving and removing queues."""

from typing import Protocol


class HierarchyEditor(Protocol): ...
