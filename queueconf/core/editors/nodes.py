"""Reading a cluster's nodes."""

from typing import Protocol


class NodesEditor(Protocol): ...
