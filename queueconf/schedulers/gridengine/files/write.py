"""Writes a complete file for each queue and host group. An imported one keeps its comments, order and wrapping."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from queueconf.core.spec.model import Spec
from queueconf.schedulers.gridengine.attributes import attributes_of, is_known
from queueconf.schedulers.gridengine.files.scripts import LOAD, load_script
from queueconf.schedulers.gridengine.keys import Key, is_group
from queueconf.schedulers.gridengine.qconf_text import GROUP_NAME, QUEUE_NAME, Line, imported_objects
from queueconf.schedulers.gridengine.resolve import univa
from queueconf.schedulers.gridengine.resolve.config import CellConfig
from queueconf.schedulers.gridengine.resolve.entries import one_line
from queueconf.schedulers.gridengine.values.overrides import join_overrides, split_leniently

_MAX_STEM_LENGTH = 100


def write(spec: Spec) -> dict[str, bytes]:
    config, originals, names = CellConfig(spec), imported_objects(spec), file_names(spec)
    files = {LOAD: load_script(config, names).encode()}
    for path, name in names.items():
        imported = originals[path].source_lines if path in originals else []
        lines = _patched_lines(path, _attribute_texts(config, path), imported)
        files[name] = "".join(f"{line}\n" for line in lines).encode()
    return files


def file_names(spec: Spec) -> dict[str, str]:
    """Names each object's file, safely for any file system, including one that ignores letter case."""
    alike, names = Counter(path.lower() for path in spec.queues), {}
    for path in spec.queues:
        stem = quote(path.removeprefix("@"), safe="")
        if alike[path.lower()] > 1 or len(stem) > _MAX_STEM_LENGTH or stem.startswith((".", "-")):
            stem = f"{stem[:_MAX_STEM_LENGTH].lstrip('.-')}+{hashlib.sha256(path.encode()).hexdigest()[:12]}"
        names[path] = f"{stem}.{'hostgroup' if is_group(path) else 'queue'}"
    return names


def _attribute_texts(config: CellConfig, path: str) -> dict[str, list[str]]:
    """Returns each attribute's texts. There is one, unless the spec repeats it, which the file then does too."""
    found = {GROUP_NAME if is_group(path) else QUEUE_NAME: [path]}
    values = config.composition.plain.queues[path].set
    for name, entries in config.entries(path).items():
        if univa.rightly_lacks(values, name) and not entries.overrides:
            continue
        overrides = [(entry.target, entry.text) for entry in (*entries, *entries.repeats) if entry.target is not None]
        default = entries.default.text if entries.default else attributes_of(path)[name].default
        found[name] = [
            join_overrides(default, overrides),
            *(entry.text for entry in entries.repeats if entry.target is None),
        ]
    for name, text in values.items():
        key = Key.parse(name)
        if not is_known(path, key):
            found.setdefault(str(key._replace(repeat=0)), []).append(one_line(text).strip())
    return found


def _patched_lines(path: str, unwritten: dict[str, list[str]], imported: Sequence[Line]) -> Iterator[str]:
    """Yields the file's lines: the imported ones, rewritten where their values changed, and then the new ones."""
    for line in imported:
        if line.is_comment:
            yield line.raw
        elif unwritten.get(line.attribute):
            text = unwritten[line.attribute].pop(0)
            yield line.raw if _can_keep_line(line, text) else _format_line(path, line.attribute, text)
    for attribute, texts in unwritten.items():
        yield from (
            _format_line(path, attribute, text) for text in texts if text or attribute not in attributes_of(path)
        )


def _can_keep_line(line: Line, text: str) -> bool:
    """Returns whether an imported line says `text`, and has no blank or backslash that qconf would trip over."""
    pieces = line.raw.split("\n")
    is_tidy = all(piece and one_line(piece).rstrip() == piece for piece in pieces)
    had_default, had = split_leniently(line.attribute, line.text)
    default, overrides = split_leniently(line.attribute, text)
    if line.is_renamed:
        # The spec lists the override of a renamed group last.
        had, overrides = sorted(had), sorted(overrides)
    return is_tidy and (had_default, had) == (default, overrides) and line.raw.startswith(line.attribute)


def _format_line(path: str, attribute: str, text: str) -> str:
    return f"{attribute:{0 if is_group(path) else 21}} {text}".rstrip("\\ ")
