"""Works out what a parent's children would get with the capacities that have been typed and not yet saved."""

from collections.abc import Sequence
from typing import NamedTuple

from queueconf.core.edits import apply_edits
from queueconf.core.protocols.editors import require_editor
from queueconf.core.protocols.editors.shares import ShareField, SiblingShares
from queueconf.core.protocols.tree import Queue, Share
from queueconf.core.text.inputs import InputError
from queueconf.web.pages.configure.shares.sheet import COLUMNS, MAX_TEXT_LENGTH, Column, Sheet, field_name, stored_field
from queueconf.web.pages.workbench.scope import Scope


class CapacityCell(NamedTuple):
    """The input for one child's capacity or maximum."""

    column: Column
    input_name: str
    stored: ShareField
    text: str
    is_changed: bool
    # The text on the draft's base, or None if it is the stored one.
    base_text: str | None


class ChildRow(NamedTuple):
    """A child's share as it is stored, and as it would be with what is typed."""

    queue: Queue
    stored: Share
    # None for a dynamic queue that could no longer be created.
    previewed: Share | None
    # The same two as fractions of the parent's share. They are None where the parent has nothing.
    stored_of_parent: float | None
    previewed_of_parent: float | None
    # A dynamic queue has no inputs and no lock.
    sibling: SiblingShares | None
    cells: Sequence[CapacityCell]
    is_locked: bool


class SharesPreview:
    """The tree with the sheet's edits applied. `new_parent` is the parent in that tree."""

    def __init__(
        self, scope: Scope, parent: Queue, partition: str, sheet: Sheet, siblings: Sequence[SiblingShares]
    ) -> None:
        content = scope.content
        self._base, self._parent, self._partition, self._sheet = scope.base, parent, partition, sheet
        self._siblings = {sibling.path: sibling for sibling in siblings}
        self.edits = sheet.edits(siblings)
        if self.edits:
            self.edits += require_editor(content.scheduler.editors.shares).prerequisites(parent, partition)
        # Why the typed values cannot even be tried. The figures are then the stored ones.
        self.refusal = ""
        self._tree = content.tree
        try:
            if any(len(text) > MAX_TEXT_LENGTH for texts in sheet.typed.values() for text in texts.values()):
                raise InputError(f"A value is longer than the limit of {MAX_TEXT_LENGTH:,} characters.")
            if prepared := [content.scheduler.prepare(content.spec, edit) for edit in self.edits]:
                self._tree = content.scheduler.resolve(apply_edits(content.spec, prepared))
        except InputError as error:
            self.refusal = str(error)
        self.new_parent = self._tree.find(parent.path) or parent

    def row(self, child: Queue) -> ChildRow:
        new_child, sibling = self._tree.find(child.path), self._siblings.get(child.path)
        return ChildRow(
            queue=child,
            stored=child.share(self._partition),
            previewed=new_child.share(self._partition) if new_child else None,
            stored_of_parent=self._fraction_of(child, self._parent),
            previewed_of_parent=self._fraction_of(new_child, self.new_parent) if new_child else None,
            sibling=sibling,
            cells=[self._cell(sibling, column) for column in COLUMNS] if sibling else (),
            is_locked=sibling is not None and self._sheet.is_locked(sibling),
        )

    def _fraction_of(self, child: Queue, parent: Queue) -> float | None:
        whole = parent.share(self._partition).fraction
        return child.share(self._partition).fraction / whole if whole else None

    def _cell(self, sibling: SiblingShares, column: Column) -> CapacityCell:
        stored, base = stored_field(sibling, column), self._base
        base_text = (base.spec.text_at(stored.address) or "") if base and sibling.path in base.spec.queues else None
        return CapacityCell(
            column=column,
            input_name=field_name(sibling.path, column),
            stored=stored,
            text=self._sheet.text(sibling, column),
            is_changed=self._sheet.is_changed(sibling, column),
            base_text=None if base_text == stored.text else base_text,
        )
