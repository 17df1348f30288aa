"""A parent's children as they would be with what has been typed."""

from collections.abc import Sequence
from typing import NamedTuple

from queueconf.core.edits import apply_edits
from queueconf.core.protocols.editors import offered
from queueconf.core.protocols.editors.shares import Sibling, Slot
from queueconf.core.protocols.scheduler import Queue, Share
from queueconf.core.text.inputs import InputError
from queueconf.web.pages.configure.shares.sheet import COLUMNS, LONGEST_TEXT, Column, Sheet, field_name, slot_in
from queueconf.web.pages.workbench.scope import Scope


class Cell(NamedTuple):
    column: Column
    name: str
    slot: Slot
    text: str
    is_changed: bool
    # The text on a draft's base, where that differs.
    on_base: str | None


class Figures(NamedTuple):
    share: Share
    # None where the parent has nothing.
    of_parent: float | None


class Row(NamedTuple):
    queue: Queue
    has: Figures
    # None for a dynamic queue that could no longer be created.
    gets: Figures | None
    # A dynamic queue has none of these.
    sibling: Sibling | None = None
    cells: Sequence[Cell] = ()
    is_locked: bool = False


class Preview:
    def __init__(self, scope: Scope, parent: Queue, partition: str, sheet: Sheet, siblings: Sequence[Sibling]) -> None:
        content = scope.content
        self.scope, self.parent, self.partition, self.sheet = scope, parent, partition, sheet
        self.siblings = {each.path: each for each in siblings}
        self.edits = sheet.edits(siblings)
        if self.edits:
            self.edits += offered(content.scheduler.editors.shares).prerequisites(parent, partition)
        # Why the typed values cannot even be tried. The figures are then the stored ones.
        self.refusal = ""
        self.tree = content.tree
        try:
            if any(len(text) > LONGEST_TEXT for texts in sheet.typed.values() for text in texts.values()):
                raise InputError(f"A value is longer than the limit of {LONGEST_TEXT:,} characters.")
            if prepared := [content.scheduler.prepare(content.spec, each) for each in self.edits]:
                self.tree = content.scheduler.resolve(apply_edits(content.spec, prepared))
        except InputError as error:
            self.refusal = str(error)
        self.after = self.tree.find(parent.path) or parent

    def rows(self, children: Sequence[Queue]) -> list[Row]:
        rows = []
        for child in children:
            then, sibling = self.tree.find(child.path), self.siblings.get(child.path)
            row = Row(child, self._figures(child, self.parent), self._figures(then, self.after) if then else None)
            if sibling:
                cells = [self._cell(sibling, column) for column in COLUMNS]
                row = row._replace(sibling=sibling, cells=cells, is_locked=self.sheet.is_locked(sibling))
            rows.append(row)
        return rows

    def _figures(self, queue: Queue, parent: Queue) -> Figures:
        share, above = queue.share(self.partition), parent.share(self.partition).fraction
        return Figures(share, share.fraction / above if above else None)

    def _cell(self, sibling: Sibling, column: Column) -> Cell:
        slot, base = slot_in(sibling, column), self.scope.base
        old = base.spec.text_at(slot.address) or "" if base and sibling.path in base.spec.queues else slot.text
        text, is_changed = self.sheet.text(sibling, column), self.sheet.is_changed(sibling, column)
        name, on_base = field_name(sibling.path, column), None if old == slot.text else old
        return Cell(column, name, slot, text, is_changed, on_base)
