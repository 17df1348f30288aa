"""What has been typed for a parent's children, on every page of the list. None of it is stored."""

from collections.abc import Mapping, Sequence
from typing import Literal

from django.http import QueryDict
from pydantic import BaseModel, ValidationError

from queueconf.core.edits import SetValue, UnsetValue
from queueconf.core.edits.values import edit_from_input
from queueconf.core.protocols.editors.shares import ShareField, SiblingShares
from queueconf.web.pages.common.template_filters import html_id

LONGEST_TEXT = 2000

Column = Literal["capacity", "maximum"]
COLUMNS: tuple[Column, ...] = ("capacity", "maximum")


def slot_in(sibling: SiblingShares, column: Column) -> ShareField:
    return sibling.capacity if column == "capacity" else sibling.maximum


def field_name(path: str, column: str) -> str:
    return f"{column}-{html_id(path)}"


def without_line_breaks(text: str) -> str:
    """What a browser sends back for a text that was left alone."""
    return text.replace("\r", "").replace("\n", "")


class Sheet(BaseModel):
    """It travels in one hidden field, so that a request has few fields however many children there are."""

    # By path.
    typed: dict[str, dict[Column, str]] = {}
    locks: dict[str, bool] = {}
    # What the fields on screen were given. One that comes back the same is no edit, even if the draft has moved on.
    shown: dict[str, dict[Column, str]] = {}

    @classmethod
    def read(cls, data: QueryDict) -> "Sheet | None":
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

    def to_show(self, siblings: Sequence[SiblingShares]) -> str:
        shown = {each.path: {column: self.text(each, column) for column in COLUMNS} for each in siblings}
        return self.model_copy(update={"shown": shown}).model_dump_json()

    def text(self, sibling: SiblingShares, column: Column) -> str:
        return self.typed.get(sibling.path, {}).get(column, without_line_breaks(slot_in(sibling, column).text))

    def is_changed(self, sibling: SiblingShares, column: Column) -> bool:
        return self.text(sibling, column) != without_line_breaks(slot_in(sibling, column).text)

    def is_locked(self, sibling: SiblingShares) -> bool:
        return self.locks.get(sibling.path, bool(sibling.capacity.origin) or not sibling.may_use_partition)

    def fill(self, capacities: Mapping[str, str]) -> None:
        for path, text in capacities.items():
            self.typed.setdefault(path, {})["capacity"] = text

    def edits(self, siblings: Sequence[SiblingShares]) -> list[SetValue | UnsetValue]:
        changed = [(each, column) for each in siblings for column in COLUMNS if self.is_changed(each, column)]
        return [edit_from_input(slot_in(each, column).address, self.text(each, column)) for each, column in changed]
