"""Gives access to a pillar tree's files, from uploads or an archive. Nothing is ever unpacked to the disk."""

import bz2
import gzip
import io
import lzma
import posixpath
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import TypeAlias

from queueconf.core.bundle.archive import is_zip, open_zip, open_zip_member
from queueconf.core.text.inputs import MAX_FILE_BYTES, InputError, InputFile

MAX_ENTRIES = 10_000
MAX_PILLAR_BYTES = 1024 * 1024
MAX_TAR_BYTES = MAX_FILE_BYTES
_MAX_XZ_STREAMS = 100

# A function that returns up to that many bytes of a file. None stands for a link, which is not followed.
FileReader: TypeAlias = "Callable[[int], bytes] | None"


def _decompress_xz(data: bytes, size: int) -> bytes:
    """Decompresses up to `size` bytes, within a limit on memory.
    lzma.open and tarfile have no such limit, although a header can ask for a dictionary of 4 GB. `xz -9` needs 64 MB.
    """
    unpacked = b""
    for _ in range(_MAX_XZ_STREAMS):
        stream = lzma.LZMADecompressor(memlimit=128 << 20)
        unpacked += stream.decompress(data, size - len(unpacked))
        if len(unpacked) < size and not stream.eof:
            raise EOFError("it is cut short")
        if len(unpacked) == size or not (data := stream.unused_data.lstrip(b"\0")):
            return unpacked
    raise ValueError(f"it is past the limit of {_MAX_XZ_STREAMS} xz streams")


# Functions that decompress up to `size` bytes, by the magic bytes with which the format starts.
_DECOMPRESSORS: dict[bytes, Callable[[bytes, int], bytes]] = {
    b"\x1f\x8b": lambda data, size: gzip.GzipFile(fileobj=io.BytesIO(data)).read(size),
    b"BZh": lambda data, size: bz2.BZ2File(io.BytesIO(data)).read(size),
    b"\xfd7zXZ": _decompress_xz,
}


class PillarTree:
    """The files of a pillar tree, by path. Each is read only when it is asked for."""

    def __init__(self, entries: Iterable[tuple[str, FileReader]]) -> None:
        self._readers: dict[str, FileReader] = {}
        for count, (written, reader) in enumerate(entries):
            if count == MAX_ENTRIES:
                raise InputError(f"The tree is past the limit of {MAX_ENTRIES:,} files. Bring only its pillar folder.")
            name = path_within("", written.replace("\\", "/").encode(errors="replace").decode())
            if name in self._readers:
                raise InputError("This is there twice. To keep their folders, bring a zip or a tar.", file=name)
            if not name.startswith("__MACOSX/") and not posixpath.basename(name).startswith("._"):
                self._readers[name] = reader
        self.names = sorted(self._readers)
        self.links = [name for name in self.names if self._readers[name] is None]

    def __contains__(self, name: str) -> bool:
        return name in self._readers

    def file(self, name: str) -> InputFile:
        if (reader := self._readers[name]) is None:
            raise InputError("This is a link, which is not followed. Put the file itself in its place.", file=name)
        if len(data := reader(MAX_PILLAR_BYTES + 1)) > MAX_PILLAR_BYTES:
            raise InputError(f"A pillar file may have up to {MAX_PILLAR_BYTES >> 20} MB.", file=name)
        return InputFile(name, data)


def path_within(folder: str, name: str) -> str:
    path = posixpath.normpath(posixpath.join(folder, name))
    if path.startswith(("/", "../")) or path == "..":
        raise InputError(f"“{name}” is outside the tree, so it is not read.")
    return path


def open_tree(files: Sequence[InputFile]) -> PillarTree:
    if not any(is_zip(file) or _is_tar(file) for file in files):
        return PillarTree((file.name, _bytes_reader(file.data)) for file in files)
    if len(files) > 1:
        raise InputError("Bring one archive, or several plain files.")
    return PillarTree(_zip_entries(files[0]) if is_zip(files[0]) else _tar_entries(files[0]))


def _bytes_reader(data: bytes) -> FileReader:
    return lambda size: data[:size]


def _is_tar(file: InputFile) -> bool:
    return file.data.startswith(tuple(_DECOMPRESSORS)) or file.data[257:262] == b"ustar"


def _zip_entries(file: InputFile) -> Iterator[tuple[str, FileReader]]:
    def read(name: str, size: int) -> bytes:
        try:
            with open_zip_member(zipped, name) as stream:
                return stream.read(size)
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OSError) as error:
            raise InputError(f"{name} cannot be read: {error}.", file=file.name) from None

    with open_zip(io.BytesIO(file.data), file.name) as listed:
        entries = [entry for entry in listed.infolist() if not entry.filename.endswith(("/", "\\"))]
    # It stays open for the readers, and holds nothing but memory.
    zipped = zipfile.ZipFile(io.BytesIO(file.data))
    for entry in entries:
        yield entry.filename, None if stat.S_ISLNK(entry.external_attr >> 16) else partial(read, entry.filename)


def _tar_entries(file: InputFile) -> Iterator[tuple[str, FileReader]]:
    unpack = next((function for magic, function in _DECOMPRESSORS.items() if file.data.startswith(magic)), None)
    try:
        data = unpack(file.data, MAX_TAR_BYTES + 1) if unpack else file.data
        if len(data) > MAX_TAR_BYTES:
            raise InputError(f"Unpacked, this is past the limit of {MAX_TAR_BYTES >> 20} MB.", file=file.name)
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
            for count, entry in enumerate(archive):
                if count > 2 * MAX_ENTRIES or entry.size < 0 or entry.issparse():
                    raise ValueError("it has too many entries, or one that is no ordinary file")
                if entry.isfile():
                    yield entry.name, _bytes_reader(data[entry.offset_data : entry.offset_data + entry.size])
                elif not entry.isdir():
                    yield entry.name, None
    except (tarfile.TarError, OSError, EOFError, zlib.error, lzma.LZMAError, ValueError, RecursionError) as error:
        raise InputError(f"This is not a tar that can be read: {error}.", file=file.name) from None
