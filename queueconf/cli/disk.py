"""Reads and writes files for every command, and remembers what was read, so that no command overwrites its input."""

from collections.abc import Mapping
from pathlib import Path

import click

from queueconf.core.text.inputs import MAX_FILE_BYTES, InputError, InputFile

overwrite_option = click.option("--overwrite", is_flag=True, help="Write even over a file that this command reads.")


def protect_input(path: Path) -> None:
    """Protects a file from being overwritten, because it is part of the input, whether or not it is read."""
    _inputs().append(path)


def read_file(path: Path) -> InputFile:
    protect_input(path)
    try:
        with path.open("rb") as stream:
            return InputFile(path.name, stream.read(MAX_FILE_BYTES + 1))
    except OSError as error:
        raise InputError(f"{error.strerror}.", file=str(path)) from None


def write_files(files: Mapping[Path, bytes], *, overwrite: bool) -> None:
    """Writes the files. Without `overwrite`, it writes none if one is an input, under whatever name or link."""
    inputs = {} if overwrite else {_identity(path): path for path in _inputs() if path.is_file()}
    for path in files:
        if path.is_file() and (read := inputs.get(_identity(path))):
            which = "this file" if read == path else f"this file as {read}"
            advice = "Give -o another path, or add --overwrite."
            raise InputError(f"The command reads {which}, so nothing was written. {advice}", file=str(path))
    for path, data in files.items():
        try:
            path.write_bytes(data)
        except OSError as error:
            raise InputError(f"{error.strerror}.", file=str(path)) from None


def _inputs() -> list[Path]:
    inputs: list[Path] = click.get_current_context().meta.setdefault(__name__, [])
    return inputs


def _identity(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_dev, status.st_ino
