"""Builds the tiles above a queue's table of values, which give its main figures."""

from typing import NamedTuple

from queueconf.core.protocols.tree import Highlight, Queue
from queueconf.web.pages.workbench.scope import Scope


class Tile(NamedTuple):
    highlight: Highlight
    # The text on the draft's base, or "" if it is the same.
    was: str


def queue_tiles(scope: Scope, queue: Queue, partition: str, before: Queue | None = None) -> list[Tile]:
    """`before` is the same queue on the draft's base."""
    old_texts = {}
    if before and scope.base and partition in (scope.base.tree.partitions or [""]):
        old_texts = {old.label: old.text for old in before.highlights(partition)}
    highlights = [(new, old_texts.get(new.label, "")) for new in queue.highlights(partition)]
    return [Tile(new, "" if old_text == new.text else old_text) for new, old_text in highlights]
