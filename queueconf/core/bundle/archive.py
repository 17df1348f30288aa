"""Writes a bundle's zip reproducibly, and opens uploaded zips within limits on their size."""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import IO

from queueconf.core.spec.specfile import SPEC_FILE
from queueconf.core.text.inputs import MAX_FILE_BYTES, InputError, InputFile

MANIFEST = "manifest.json"
SUMS = "SHA256SUMS"
# Members are not compressed, so that the bytes do not depend on the version of zlib. The exception is a large file of
# a rollout step: each step repeats the whole configuration, and the bundle must stay small enough to import.
_MAX_UNCOMPRESSED_STEP = 1024 * 1024
_MAX_ENTRIES = 50_000


def pack(members: Mapping[str, bytes]) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, data in members.items():
            entry = zipfile.ZipInfo(name)  # Its default date is fixed.
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            if "/" in name and len(data) > _MAX_UNCOMPRESSED_STEP:
                entry.compress_type = zipfile.ZIP_DEFLATED
            zipped.writestr(entry, data)
    return archive.getvalue()


def top_level_files(packed: bytes) -> dict[str, bytes]:
    """Returns the members that are in no folder. It sets no limits, so use it only on queueconf's own bundles."""
    with zipfile.ZipFile(io.BytesIO(packed)) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist() if "/" not in name}


def is_unedited(files: Sequence[InputFile]) -> bool:
    """Whether these files come from an unpacked bundle, and all that its SHA256SUMS lists still match."""
    lines = [line for file in files if file.name == SUMS for line in file.text().splitlines()]
    sums = {name: digest for digest, _, name in (line.partition("  ") for line in lines)}
    listed = [file for file in files if file.name in sums]
    return SPEC_FILE in sums and all(hashlib.sha256(file.data).hexdigest() == sums[file.name] for file in listed)


def is_zip(file: InputFile) -> bool:
    return file.data.startswith(b"PK\x03\x04")


def is_bundle(file: InputFile) -> bool:
    try:
        extract_spec_file(file)
    except InputError:
        return False
    return True


def extract_spec_file(bundle: InputFile) -> InputFile:
    with open_zip(io.BytesIO(bundle.data), bundle.name) as zipped:
        if SPEC_FILE not in zipped.namelist():
            cause = f"This zip is not a queueconf bundle: it has no {SPEC_FILE}. Unpack it and bring its files."
            raise InputError(cause, file=bundle.name)
        with open_zip_member(zipped, SPEC_FILE) as stream:
            return InputFile(f"{SPEC_FILE} in {bundle.name}", stream.read(MAX_FILE_BYTES + 1))


@contextmanager
def open_zip(stream: IO[bytes], name: str) -> Iterator[zipfile.ZipFile]:
    """Opens an untrusted zip. Any failure to read it, here or inside the `with` block, becomes an InputError."""
    try:
        # zipfile reads every entry of the directory as it opens.
        if sum(chunk.count(b"PK\x01\x02") for chunk in iter(lambda: stream.read(1 << 20), b"")) > _MAX_ENTRIES:
            raise InputError(f"This zip is past the limit of {_MAX_ENTRIES:,} entries.", file=name)
        with zipfile.ZipFile(stream) as zipped:
            yield zipped
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OSError) as error:
        raise InputError(f"This zip cannot be read: {error}.", file=name) from None


def open_zip_member(zipped: zipfile.ZipFile, name: str) -> IO[bytes]:
    # zipfile bounds what it unpacks for these two methods only.
    if zipped.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("it is compressed with a method other than deflate")
    return zipped.open(name)
