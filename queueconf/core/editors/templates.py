"""Templates for dynamic queues."""

from typing import Protocol


class TemplatesEditor(Protocol): ...
