"""A complete file for each queue and host group. What was imported keeps its comments, order and wrapping."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from urllib.parse import quote

from queueconf.core.spec.model import Spec
from queueconf.schedulers.gridengine.files.objects import GROUP_NAME, QUEUE_NAME, Line, Original, originals
from queueconf.schedulers.gridengine.files.scripts import LOAD, load_script
from queueconf.schedulers.gridengine.keys import Key, is_group
from queueconf.schedulers.gridengine.resolve import univa
from queueconf.schedulers.gridengine.resolve.config import Config
from queueconf.schedulers.gridengine.resolve.entries import is_known, one_line, parts_of, table_of
from queueconf.schedulers.gridengine.values.overrides import join

_LONGEST_STEM = 100


def write(spec: Spec) -> dict[str, bytes]:
    config, kept, names = Config(spec), originals(spec), file_names(spec)
    texts = {LOAD: load_script(config, names)}
    for path, name in names.items():
        texts[name] = "".join(f"{line}\n" for line in _patched(path, _attributes(config, path), kept.get(path)))
    return {name: text.encode() for name, text in texts.items()}


def file_names(spec: Spec) -> dict[str, str]:
    """Safe on any file system, including one that ignores letter case."""
    alike, names = Counter(path.lower() for path in spec.queues), {}
    for path in spec.queues:
        stem = quote(path.removeprefix("@"), safe="")
        if alike[path.lower()] > 1 or len(stem) > _LONGEST_STEM or stem.startswith((".", "-")):
            stem = f"{stem[:_LONGEST_STEM].lstrip('.-')}+{hashlib.sha256(path.encode()).hexdigest()[:12]}"
        names[path] = f"{stem}.{'hostgroup' if is_group(path) else 'queue'}"
    return names


def _attributes(config: Config, path: str) -> dict[str, list[str]]:
    """The texts of each. There is one, unless the spec has a mistake, which the file then has too."""
    found = {GROUP_NAME if is_group(path) else QUEUE_NAME: [path]}
    values = config.composition.plain.queues[path].set
    for name, entries in config.entries(path).items():
        if univa.lacks(values, name) and not entries.overrides:
            continue
        overrides = [(x.target, x.text) for x in (*entries, *entries.repeats) if x.target is not None]
        default = entries.default.text if entries.default else table_of(path)[name].default
        found[name] = [join(default, overrides), *(each.text for each in entries.repeats if each.target is None)]
    for name, text in values.items():
        if not is_known(path, key := Key.parse(name)):
            found.setdefault(str(key._replace(repeat=0)), []).append(one_line(text).strip())
    return found


def _patched(path: str, waiting: dict[str, list[str]], original: Original | None) -> Iterator[str]:
    for line in original.every_line if original else ():
        if line.is_comment:
            yield line.raw
        elif waiting.get(line.attribute):
            text = waiting[line.attribute].pop(0)
            yield line.raw if _still_holds(line, text) else _line(path, line.attribute, text)
    for attribute, texts in waiting.items():
        yield from (_line(path, attribute, text) for text in texts if text or attribute not in table_of(path))


def _still_holds(line: Line, text: str) -> bool:
    """Not if it has blanks or a backslash where qconf would trip over them."""
    pieces = line.raw.split("\n")
    is_tidy = all(x and one_line(x).rstrip() == x for x in pieces)
    (had_default, had), (default, overrides) = parts_of(line.attribute, line.text), parts_of(line.attribute, text)
    if line.is_renamed:
        # The spec lists the override of a renamed group last.
        had, overrides = sorted(had), sorted(overrides)
    return is_tidy and (had_default, had) == (default, overrides) and line.raw.startswith(line.attribute)


def _line(path: str, attribute: str, text: str) -> str:
    return f"{attribute:{0 if is_group(path) else 21}} {text}".rstrip("\\ ")
