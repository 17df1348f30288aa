"""Reads and writes the backup file, which is gzipped JSON lines.

It has a header, then a header and the rows of each table, and last a SHA-256 checksum of all that.
"""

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
# Every format starts so, so that any version can tell a later version's backup from some other file.
OPENING = b'{"kind":"%s",' % KIND.encode()
# SQLite and PostgreSQL both end at 1 GB for a value.
LONGEST_LINE = 2**30

TableRow = list[Any]


class BackupHeader(BaseModel):
    kind: str = KIND
    format: int = FORMAT
    version: str
    made_at: AwareDatetime
    # The migrations that the database had, as app label and name. The rows fit the tables that these make.
    migrations: list[tuple[str, str]]


class TableHeader(BaseModel):
    table: str
    columns: list[str]
    # The last primary key that the table's sequence gave out, which may be a deleted row's.
    counter: int | None


def write(path: Path, header: BackupHeader, entries: Iterable[TableHeader | TableRow]) -> None:
    """Writes the backup atomically: nothing appears at `path` until all of it is on the disk."""
    path = path.resolve()
    is_replaceable = path.is_file() and (path.stat().st_size == 0 or _is_backup(path))
    if path.exists() and not is_replaceable:
        raise Refused(f"{path} exists and is not a backup, so it is left alone. Choose another name.")
    descriptor, scratch = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".part")
    try:
        with os.fdopen(descriptor, "wb") as file:
            with gzip.GzipFile("", "wb", 6, file) as packed:
                digest = hashlib.sha256()
                for line in map(_encode_line, chain([header], entries)):
                    digest.update(line)
                    packed.write(line)
                packed.write(_encode_line({"sha256": digest.hexdigest()}))
            file.flush()
            os.fsync(file.fileno())
        Path(scratch).replace(path)
    finally:
        Path(scratch).unlink(missing_ok=True)
    _sync_folder(path.parent)


def verify(path: Path) -> BackupHeader:
    """Reads the whole file to check its checksum, and returns its header."""
    lines = _verified_lines(path)
    try:
        fields = json.loads(next(lines))
        if fields.get("format") != FORMAT:
            raise too_new_error(path, fields.get("version"))
        header = BackupHeader.model_validate(fields)
    except (ValueError, StopIteration):
        raise damaged_error(path, "its first line cannot be read") from None
    for _ in lines:
        pass
    return header


def read_entries(path: Path) -> Generator[TableHeader | TableRow, None, None]:
    with closing(_verified_lines(path)) as lines:
        next(lines)
        for number, line in enumerate(lines, 2):
            try:
                yield json.loads(line) if line.startswith(b"[") else TableHeader.model_validate_json(line)
            except ValueError:
                raise damaged_error(path, f"line {number} cannot be read") from None


def damaged_error(path: Path, how: str) -> Refused:
    return Refused(f"{path} is damaged: {how}.")


def too_new_error(path: Path, version: object) -> Refused:
    return Refused(f"{path} was made by a later queueconf ({version}). Restore it with that version or a newer one.")


def _encode_line(entry: object) -> bytes:
    plain = entry.model_dump(mode="json") if isinstance(entry, BaseModel) else entry
    return json.dumps(plain, separators=(",", ":"), default=str).encode() + b"\n"


def _verified_lines(path: Path) -> Generator[bytes, None, None]:
    """Yields every line but the last, and then raises Refused unless that holds the right checksum."""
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
        raise damaged_error(path, "it is cut short") from None
    except (gzip.BadGzipFile, zlib.error):
        raise damaged_error(path, "it cannot be unpacked") from None
    if line != _encode_line({"sha256": digest.hexdigest()}):
        raise damaged_error(path, "its checksum is missing or does not match")


def _is_backup(path: Path) -> bool:
    try:
        with gzip.open(path) as file:
            return file.read(len(OPENING)) == OPENING
    except (EOFError, gzip.BadGzipFile, zlib.error):
        return False


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
