"""Provides model fields that are stored compressed, and read back byte for byte.

They use xz, whose window spans the copies of one file in a bundle. Each value can be unpacked by itself, and one that
was stored plain is read as it is.
"""

import base64
import lzma
from typing import Any

from django.db import models
from django.db.models.lookups import IContains

_XZ_MAGIC = b"\xfd7zXZ\0"
_TEXT_PREFIX = "xz:"
LONGEST_PLAIN_TEXT = 4000


def _compress(data: bytes) -> bytes:
    # Higher presets take several times as long, and save little.
    return lzma.compress(data, preset=2)


class CompressedBinaryField(models.BinaryField):  # type: ignore[type-arg]
    def get_prep_value(self, value: bytes | None) -> bytes | None:
        return None if value is None else _compress(value)

    def from_db_value(self, value: bytes | None, *_: object) -> bytes | None:
        return lzma.decompress(value) if value and value.startswith(_XZ_MAGIC) else value


class CompressedTextField(models.TextField):  # type: ignore[type-arg]
    """Stores a long text as a prefix and base64. A short one stays plain, so that SQL can search it."""

    def get_prep_value(self, value: str | None) -> str | None:
        if value is None or (len(value) <= LONGEST_PLAIN_TEXT and not value.startswith(_TEXT_PREFIX)):
            return value
        return _TEXT_PREFIX + base64.b64encode(_compress(value.encode())).decode()

    def from_db_value(self, value: str | None, *_: object) -> str | None:
        if value is None or not value.startswith(_TEXT_PREFIX):
            return value
        return lzma.decompress(base64.b64decode(value.removeprefix(_TEXT_PREFIX))).decode()


@CompressedTextField.register_lookup
class _PlainTextContains(IContains):
    """Skips compressed texts, in whose base64 any short word may turn up."""

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        contains, parameters = super().as_sql(compiler, connection)
        column, column_parameters = compiler.compile(self.lhs)
        return f"({contains} AND {column} NOT LIKE %s)", [*parameters, *column_parameters, f"{_TEXT_PREFIX}%"]


def as_stored(field: "models.Field[Any, Any]") -> "models.Field[Any, Any]":
    """Returns a field that reads and writes the same column without unpacking or compressing it."""
    if isinstance(field, CompressedBinaryField):
        return models.BinaryField()
    return models.TextField() if isinstance(field, CompressedTextField) else field
