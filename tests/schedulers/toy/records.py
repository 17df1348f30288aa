"""Reads a value that is a list of records, such as limits that each name some users and an amount."""

from collections.abc import Sequence
from dataclasses import dataclass

from queueconf.core.protocols.scheduler import ValueType
from queueconf.core.text import yamltext
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.text.yamltext import YamlValue


@dataclass(frozen=True)
class Records:
    """A resolved list of records. It is a list of objects in JSON, and one line on pages."""

    items: tuple[dict[str, YamlValue], ...] = ()

    def plain(self) -> list[dict[str, YamlValue]]:
        return list(self.items)

    def __str__(self) -> str:
        lines = (", ".join(f"{name}: {_format(value)}" for name, value in record.items()) for record in self.items)
        return "; ".join(lines) or "none"


def records_type(field_names: Sequence[str]) -> ValueType:
    """Returns the type of a list whose records may have these fields. Its text is YAML or JSON."""

    def parse(text: str) -> Records:
        try:
            items = yamltext.load(InputFile("", text.encode()))
        except InputError:
            raise ValueError("is not valid YAML") from None
        records = [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
        if records != items:
            raise ValueError("is not a list of records")
        if unknown := [name for record in records for name in record if name not in field_names]:
            raise ValueError(f"has the field “{unknown[0]}”, which is not one of {', '.join(field_names)}")
        return Records(tuple(records))

    return ValueType(parse, Records(), is_structured=True)


def _format(value: YamlValue) -> str:
    if isinstance(value, dict):
        return " ".join(f"{name}={_format(item)}" for name, item in value.items())
    return " ".join(map(_format, value)) if isinstance(value, list) else value or ""
