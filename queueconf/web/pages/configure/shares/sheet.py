"""Holds the capacities typed for a parent's children, across all pages of the list, until they are saved."""

from collections.abc import Mapping, Sequence
from typing import Literal

from django.http import QueryDict
from pydantic import BaseModel, ValidationError

from queueconf.core.edits import SetValue, UnsetValue
from queueconf.core.edits.values import edit_from_input
from queueconf.core.protocols.editors.shares import ShareField, SiblingShares
from queueconf.web.pages.common.template_filters import html_id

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
