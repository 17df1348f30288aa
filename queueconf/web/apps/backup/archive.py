"""The file: gzipped lines of JSON. A head, then each table's heading and rows, then the sum of all that."""

import gzip
import hashlib
import json
import os
import tempfile
import zlib
from collections.abc import Generator, Iterable
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import Any

from pydantic import AwareDatetime, BaseModel

from queueconf.web.common.refusals import Refused

KIND = "queueconf-backup"
FORMAT = 1
# Whatever the format, so that any version can tell a later one's backup from something else.
OPENING = b'{"kind":"%s",' % KIND.encode()
# SQLite and PostgreSQL both end at 1 GB for a value.
LONGEST_LINE = 2**30

TableRow = list[Any]


class BackupHeader(BaseModel):
    kind: str = KIND
    format: int = FORMAT
    version: str
    made_at: AwareDatetime
    # Those that the database had, as app and name. The rows fit the tables that they make.
    migrations: list[tuple[str, str]]


class TableHeader(BaseModel):
    table: str
    columns: list[str]
    # The last key that the table gave out, which may be a deleted row's.
    counter: int | None


def write(path: Path, head: BackupHeader, entries: Iterable[TableHeader | TableRow]) -> None:
    """Nothing is at `path` until all of it is on the disk."""
    path = path.resolve()
    if path.exists() and not _may_be_replaced(path):
        raise Refused(f"{path} exists and is not a backup, so it is left alone. Choose another name.")
    descriptor, scratch = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".part")
    try:
        with os.fdopen(descriptor, "wb") as file:
            with gzip.GzipFile("", "wb", 6, file) as packed:
                digest = hashlib.sha256()
                for line in map(_line, chain([head], entries)):
                    digest.update(line)
                    packed.write(line)
                packed.write(_line({"sha256": digest.hexdigest()}))
            file.flush()
            os.fsync(file.fileno())
        Path(scratch).replace(path)
    finally:
        Path(scratch).unlink(missing_ok=True)
    _sync(path.parent)


def verified_head(path: Path) -> BackupHeader:
    """Reads the file to its end."""
    lines = _lines(path)
    try:
        fields = json.loads(next(lines))
        if fields.get("format") != FORMAT:
            raise too_new(path, fields.get("version"))
        head = BackupHeader.model_validate(fields)
    except (ValueError, StopIteration):
        raise damaged(path, "its first line cannot be read") from None
    for _ in lines:
        pass
    return head


def read_entries(path: Path) -> Generator[TableHeader | TableRow, None, None]:
    with closing(_lines(path)) as lines:
        next(lines)
        for number, line in enumerate(lines, 2):
            try:
                yield json.loads(line) if line.startswith(b"[") else TableHeader.model_validate_json(line)
            except ValueError:
                raise damaged(path, f"line {number} cannot be read") from None


def damaged(path: Path, how: str) -> Refused:
    return Refused(f"{path} is damaged: {how}.")


def too_new(path: Path, version: object) -> Refused:
    return Refused(f"{path} was made by a later queueconf ({version}). Restore it with that version or a newer one.")


def _line(entry: object) -> bytes:
    plain = entry.model_dump(mode="json") if isinstance(entry, BaseModel) else entry
    return json.dumps(plain, separators=(",", ":"), default=str).encode() + b"\n"


def _lines(path: Path) -> Generator[bytes, None, None]:
    """All but the last, which is checked."""
    if not _is_backup(path):
        raise Refused(f"{path} is not a backup as `queueconf backup` writes it, gzipped, or its start is damaged.")
    digest = hashlib.sha256()
    try:
        with gzip.open(path) as file:
            line = file.readline(LONGEST_LINE)
            while following := file.readline(LONGEST_LINE):
                digest.update(line)
                yield line
                line = following
    except EOFError:
        raise damaged(path, "it is cut short") from None
    except (gzip.BadGzipFile, zlib.error):
        raise damaged(path, "it cannot be unpacked") from None
    if line != _line({"sha256": digest.hexdigest()}):
        raise damaged(path, "its checksum is missing or does not match")


def _is_backup(path: Path) -> bool:
    try:
        with gzip.open(path) as file:
            return file.read(len(OPENING)) == OPENING
    except (EOFError, gzip.BadGzipFile, zlib.error):
        return False


def _may_be_replaced(path: Path) -> bool:
    return path.is_file() and (path.stat().st_size == 0 or _is_backup(path))


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
