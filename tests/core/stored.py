"""Reads the stored examples in format-1/."""

from pathlib import Path

from queueconf.core.edits import edits_from_json

FORMAT_1 = Path(__file__).parent / "format-1"


def stored(name):
    return (FORMAT_1 / name).read_bytes().decode()


def stored_edits():
    return [edit for path in sorted(FORMAT_1.glob("edits*.json")) for edit in edits_from_json(stored(path.name))]
