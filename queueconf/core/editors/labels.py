"""Which queues may use which partitions."""

from typing import Protocol


class LabelsEditor(Protocol): ...
