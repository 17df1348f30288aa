"""A parent's children as they would be with what has been typed."""

from collections.abc import Sequence
from typing import NamedTuple

from queueconf.core.edits import apply_edits
from queueconf.core.protocols.editors import require_editor
from queueconf.core.protocols.editors.shares import ShareField, SiblingShares
from queueconf.core.protocols.tree import Queue, Share
from queueconf.core.text.inputs import InputError
from queueconf.web.pages.configure.shares.sheet import COLUMNS, LONGEST_TEXT, Column, Sheet, field_name, slot_in
from queueconf.web.pages.workbench.scope import Scope


class CapacityCell(NamedTuple):
    column: Column
    name: str
    slot: ShareField
    text: str
    is_changed: bool
    # The text on a draft's base, where that differs.
    on_base: str | None


class ShareFigures(NamedTuple):
    share: Share
    # None where the parent has nothing.
    of_parent: float | None


class ChildRow(NamedTuple):
    queue: Queue
    has: ShareFigures
    # None for a dynamic queue that could no longer be created.
    gets: ShareFigures | None
    # A dynamic queue has none of these.
    sibling: SiblingShares | None = None
    cells: Sequence[CapacityCell] = ()
    is_locked: bool = False


class SharesPreview:
    def __init__(
        self, scope: Scope, parent: Queue, partition: str, sheet: Sheet, siblings: Sequence[SiblingShares]
    ) -> None:
        content = scope.content
        self.scope, self.parent, self.partition, self.sheet = scope, parent, partition, sheet
        self.siblings = {each.path: each for each in siblings}
        self.edits = sheet.edits(siblings)
        if self.edits:
            self.edits += require_editor(content.scheduler.editors.shares).prerequisites(parent, partition)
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

    def rows(self, children: Sequence[Queue]) -> list[ChildRow]:
        rows = []
        for child in children:
            then, sibling = self.tree.find(child.path), self.siblings.get(child.path)
            row = ChildRow(child, self._figures(child, self.parent), self._figures(then, self.after) if then else None)
            if sibling:
                cells = [self._cell(sibling, column) for column in COLUMNS]
                row = row._replace(sibling=sibling, cells=cells, is_locked=self.sheet.is_locked(sibling))
            rows.append(row)
        return rows

    def _figures(self, queue: Queue, parent: Queue) -> ShareFigures:
        share, above = queue.share(self.partition), parent.share(self.partition).fraction
        return ShareFigures(share, share.fraction / above if above else None)

    def _cell(self, sibling: SiblingShares, column: Column) -> CapacityCell:
        slot, base = slot_in(sibling, column), self.scope.base
        old = base.spec.text_at(slot.address) or "" if base and sibling.path in base.spec.queues else slot.text
        text, is_changed = self.sheet.text(sibling, column), self.sheet.is_changed(sibling, column)
        name, on_base = field_name(sibling.path, column), None if old == slot.text else old
        return CapacityCell(column, name, slot, text, is_changed, on_base)
