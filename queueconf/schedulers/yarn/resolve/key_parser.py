"""Splits a key into queue path, template, label and property, whether or not that queue exists."""

import re
from collections.abc import Container, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from queueconf.core.text.inputs import MAX_DEPTH
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.releases import SINCE_3_4
from queueconf.schedulers.yarn.resolve import unmodelled_properties
from queueconf.schedulers.yarn.resolve.properties import PROPERTIES
from queueconf.schedulers.yarn.resolve.property_row import Property
from queueconf.schedulers.yarn.resolve.scheduler_wide import SCHEDULER_WIDE

LEAF_TEMPLATE, PARENT_TEMPLATE, ANY_TEMPLATE = (keys.V2 + kind + "template" for kind in ("leaf-", "parent-", ""))
TEMPLATES = (keys.V1_TEMPLATE, LEAF_TEMPLATE, PARENT_TEMPLATE, ANY_TEMPLATE)
# Beyond this a key cannot name a queue, and trying every split of it would be slow.
MOST_SEGMENTS = MAX_DEPTH + 12

Rows = tuple[Property, ...]


class PropertyIndex:
    """Finds a property table's rows by name. In a row's name, <…> stands for any text."""

    def __init__(self, rows: Iterable[Property]) -> None:
        self.exact: dict[str, Rows] = {}
        self._patterns: list[tuple[re.Pattern[str], Property]] = []
        self.words: set[str] = set()
        for row in rows:
            self.words.update(word for word in row.name.split(".") if "<" not in word)
            if "<" in row.name:
                self._patterns.append((re.compile(re.sub(r"<\w+>", ".+", re.escape(row.name))), row))
            else:
                self.exact[row.name] = (*self.exact.get(row.name, ()), row)

    def rows(self, name: str) -> Rows:
        return self.exact.get(name) or tuple(row for pattern, row in self._patterns if pattern.fullmatch(name))


QUEUE_PROPERTIES = PropertyIndex(
    [Property("queues", "", ""), *(row for row in PROPERTIES if row.lookup), *unmodelled_properties.ON_QUEUES]
)
GLOBAL_PROPERTIES = PropertyIndex(
    [
        *(row for row in SCHEDULER_WIDE.values() if not row.name.startswith("yarn.")),
        *unmodelled_properties.SCHEDULER_WIDE,
    ]
)


class ParsedKey(NamedTuple):
    """The parts of a key that ends in a real property. `path` is "" for a scheduler-wide key."""

    key: str
    path: str
    template: str
    # The property's name, including its label if it has one.
    name: str
    label: str
    rows: Rows

    def row_in(self, version: str) -> Property | None:
        lacks_template = self.template.startswith(keys.V2) and version not in SINCE_3_4
        return None if lacks_template else next((row for row in self.rows if version in row.versions), None)

    @property
    def versions(self) -> list[str]:
        return sorted({version for row in self.rows for version in row.versions if self.row_in(version)})


@lru_cache(maxsize=4096)
def find_queue_property(name: str) -> tuple[str, Rows]:
    """Returns the label in a property's name, and the table's rows for that property."""
    if name.startswith(keys.LABELS + "."):
        label, _, rest = name.removeprefix(keys.LABELS + ".").partition(".")
        return label, tuple(row for row in QUEUE_PROPERTIES.rows(rest) if row.per_label and label)
    return "", QUEUE_PROPERTIES.rows(name)


def parse_key(key: str, paths: Container[str]) -> ParsedKey | None:
    """Returns a key's parts, or None if it ends in no known property.

    A queue may be named like a property, so a split whose queue is among `paths` beats one with a longer property name.
    """
    rest = key.removeprefix(keys.PREFIX)
    path, _, name = rest.rpartition(".")
    if path in paths and (rows := QUEUE_PROPERTIES.exact.get(name)):
        return ParsedKey(key, path, "", name, "", rows)
    if not rest.startswith(keys.ROOT + ".") and (rows := GLOBAL_PROPERTIES.rows(rest)):
        return ParsedKey(key, "", "", rest, "", rows)
    splits = list(_splits(key, rest)) if rest.count(".") < MOST_SEGMENTS else []
    return next((split for split in splits if split.path in paths), splits[0] if splits else None)


def _splits(key: str, rest: str) -> Iterator[ParsedKey]:
    for dot in re.finditer(r"(?<=.)\.", rest):
        head, name = rest[: dot.start()], rest[dot.end() :]
        label, rows = find_queue_property(name)
        if rows:
            template = next((kind for kind in TEMPLATES if head.endswith("." + kind)), "")
            yield ParsedKey(key, head.removesuffix("." + template) if template else head, template, name, label, rows)
