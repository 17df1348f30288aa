"""Sorts the texts of a cluster queue by attribute, and by the host or group that each is for."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from queueconf.schedulers.gridengine.attributes import Attribute, attributes_of, is_known
from queueconf.schedulers.gridengine.keys import HOSTLIST, Key, is_group
from queueconf.schedulers.gridengine.resolve import univa
from queueconf.schedulers.gridengine.resolve.groups import HostGroups
from queueconf.schedulers.gridengine.values.overrides import split_leniently, split_overrides
from queueconf.schedulers.gridengine.values.parsers import RefusedValue

MISSING = "missing-value"


@dataclass(frozen=True)
class Entry:
    """One text for one attribute: the queue's own, or an override. It is parsed when its value is first asked for."""

    attribute: Attribute
    # The host or group, as written. None for the queue's own default.
    target: str | None
    text: str
    # The spec's key that holds it. The key `slots` can hold overrides too, if its text is 1,[@gpu=4].
    name: str

    @property
    def label(self) -> str:
        return str(Key(self.attribute.name, self.target))

    @cached_property
    def _parsed(self) -> tuple[Any, RefusedValue | None]:
        try:
            if self.target is None and not self.text:
                raise RefusedValue("it has no value", MISSING)
            if self.target is None and self.text.endswith("\\"):
                raise RefusedValue("a backslash at the end would join it to the next line", "bad-syntax")
            if self.target is None and self.attribute.name != HOSTLIST:
                split_overrides(self.text)
            if self.target is not None and not {"[", "]"}.isdisjoint(self.text):
                raise RefusedValue("an override cannot hold brackets", "bad-syntax")
            return self.attribute.type.parse(self.text or self.attribute.type.blank), None
        except RefusedValue as refusal:
            return None, refusal

    @property
    def value(self) -> Any:
        return self._parsed[0]

    @property
    def refusal(self) -> RefusedValue | None:
        return self._parsed[1]


@dataclass
class AttributeEntries:
    default: Entry | None = None
    # By the canonical name of the host or group.
    overrides: dict[str, Entry] = field(default_factory=dict)
    # Overrides inside the default's text that a key of their own replaces.
    replaced: dict[str, Entry] = field(default_factory=dict)
    # Entries that are given a second time, which qmaster refuses.
    repeats: list[Entry] = field(default_factory=list)

    def __iter__(self) -> Iterator[Entry]:
        if self.default:
            yield self.default
        yield from self.overrides.values()

    @cached_property
    def groups(self) -> list[str]:
        return list(filter(is_group, self.overrides))


def one_line(text: str) -> str:
    """Replaces unprintable characters with spaces. A line break from a variable would start another attribute."""
    return text if text.isprintable() else "".join(char if char.isprintable() or char == "\t" else " " for char in text)


def is_unchecked(path: str, name: str) -> bool:
    """Returns whether this is one of Univa's and Altair's attributes, which are only kept as text."""
    return name in univa.DEFAULTS and not is_group(path)


def entries_of(path: str, values: dict[str, str], groups: HostGroups) -> dict[str, AttributeEntries]:
    table = attributes_of(path)
    found = {name: AttributeEntries() for name in table}
    keyed = [(Key.parse(name), name, one_line(text)) for name, text in values.items()]
    for key, name, text in sorted(keyed, key=lambda item: (item[0].repeat, item[0].target is not None)):
        if not is_known(path, key):
            continue
        row, entries = table[key.attribute], found[key.attribute]
        if key.target is not None:
            _add_override(entries, groups.canonical(key.target), Entry(row, key.target, text, name))
        elif entries.default:
            entries.repeats.append(Entry(row, None, text.strip(), name))
        else:
            default, inline = split_leniently(row.name, text)
            entries.default = Entry(row, None, default, name)
            for target, override_text in inline:
                _add_override(entries, groups.canonical(target), Entry(row, target, override_text, name))
    return found


def _add_override(entries: AttributeEntries, target: str, entry: Entry) -> None:
    earlier = entries.overrides.get(target)
    if earlier and entries.default and earlier.name == entries.default.name != entry.name:
        entries.replaced[target] = earlier
    elif earlier:
        entries.repeats.append(entry)
        return
    entries.overrides[target] = entry
