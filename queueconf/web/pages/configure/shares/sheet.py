"""Holds the capacities typed for a parent's children until they are saved, and previews what each child would get."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from django.http import QueryDict
from pydantic import BaseModel, ValidationError

from queueconf.core.edits import SetValue, UnsetValue, apply_edits
from queueconf.core.edits.values import edit_from_input
from queueconf.core.protocols.editors import require_editor
from queueconf.core.protocols.editors.shares import ShareField, SiblingShares
from queueconf.core.protocols.tree import Queue, Share
from queueconf.core.text.inputs import InputError
from queueconf.web.pages.common.template_filters import html_id
from queueconf.web.pages.workbench.scope import Scope

MAX_TEXT_LENGTH = 2000
Column = Literal["capacity", "maximum"]
COLUMNS: tuple[Column, ...] = ("capacity", "maximum")


def stored_field(sibling: SiblingShares, column: Column) -> ShareField:
    return sibling.capacity if column == "capacity" else sibling.maximum


def field_name(path: str, column: str) -> str:
    return f"{column}-{html_id(path)}"


def _stored_text(sibling: SiblingShares, column: Column) -> str:
    """Returns the text as a browser sends it back from an untouched input: without line breaks."""
    return stored_field(sibling, column).text.replace("\r", "").replace("\n", "")


class Sheet(BaseModel):
    """The unsaved texts and locks, by path.

    It travels as JSON in one hidden field, so that a request has few fields however many children there are.
    """

    typed: dict[str, dict[Column, str]] = {}
    locks: dict[str, bool] = {}
    # What the inputs on screen were given. One that comes back the same is no edit, even if the draft has moved on.
    shown: dict[str, dict[Column, str]] = {}

    @classmethod
    def from_post(cls, data: QueryDict) -> "Sheet | None":
        """Adds the inputs on screen to the hidden field's sheet. Returns None if that is missing or broken."""
        try:
            sheet = cls.model_validate_json(data.get("sheet", ""))
        except ValidationError:
            return None
        for path, texts in sheet.shown.items():
            sheet.locks[path] = field_name(path, "lock") in data
            for column, shown in texts.items():
                if (text := data.get(field_name(path, column), shown)) != shown:
                    sheet.typed.setdefault(path, {})[column] = text
        return sheet

    def to_hidden_field(self, on_screen: Sequence[SiblingShares]) -> str:
        shown = {sibling.path: {column: self.text(sibling, column) for column in COLUMNS} for sibling in on_screen}
        return self.model_copy(update={"shown": shown}).model_dump_json()

    def text(self, sibling: SiblingShares, column: Column) -> str:
        return self.typed.get(sibling.path, {}).get(column, _stored_text(sibling, column))

    def is_changed(self, sibling: SiblingShares, column: Column) -> bool:
        return self.text(sibling, column) != _stored_text(sibling, column)

    def is_locked(self, sibling: SiblingShares) -> bool:
        """A row starts out locked if a preset or an expression gives its capacity, or it may not use the partition."""
        return self.locks.get(sibling.path, bool(sibling.capacity.origin) or not sibling.may_use_partition)

    def set_capacities(self, capacities: Mapping[str, str]) -> None:
        for path, text in capacities.items():
            self.typed.setdefault(path, {})["capacity"] = text

    def edits(self, siblings: Sequence[SiblingShares]) -> list[SetValue | UnsetValue]:
        return [
            edit_from_input(stored_field(sibling, column).address, self.text(sibling, column))
            for sibling in siblings
            for column in COLUMNS
            if self.is_changed(sibling, column)
        ]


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
                self._tree = content.resolve_edited(apply_edits(content.spec, prepared))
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
