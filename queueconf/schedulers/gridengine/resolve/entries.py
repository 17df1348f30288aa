"""A cluster queue's texts, sorted by attribute and by the host or group that each is for."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from queueconf.schedulers.gridengine.keys import HOSTLIST, Key, is_group
from queueconf.schedulers.gridengine.resolve import univa
from queueconf.schedulers.gridengine.resolve.attributes import ATTRIBUTES, OF_GROUP, Attribute
from queueconf.schedulers.gridengine.resolve.groups import Groups
from queueconf.schedulers.gridengine.values.overrides import split
from queueconf.schedulers.gridengine.values.refusal import Refusal

MISSING = "missing-value"


@dataclass(frozen=True)
class Entry:
    row: Attribute
    # The host or group, as written. None for the queue's own default.
    target: str | None
    text: str
    # The key that holds it. A default's key can hold overrides too, in Grid Engine's own notation.
    name: str

    @property
    def label(self) -> str:
        return str(Key(self.row.name, self.target))

    @cached_property
    def _parsed(self) -> tuple[Any, Refusal | None]:
        try:
            if self.target is None and not self.text:
                raise Refusal("it has no value", MISSING)
            if self.target is None and self.text.endswith("\\"):
                raise Refusal("a backslash at the end would join it to the next line", "bad-syntax")
            if self.target is None and self.row.name != HOSTLIST:
                split(self.text)
            if self.target is not None and not {"[", "]"}.isdisjoint(self.text):
                raise Refusal("an override cannot hold brackets", "bad-syntax")
            return self.row.type.parse(self.text or self.row.type.blank), None
        except Refusal as refusal:
            return None, refusal

    @property
    def value(self) -> Any:
        return self._parsed[0]

    @property
    def refusal(self) -> Refusal | None:
        return self._parsed[1]


@dataclass
class Entries:
    """All that is said of one attribute."""

    default: Entry | None = None
    # By the canonical name of the host or group.
    overrides: dict[str, Entry] = field(default_factory=dict)
    # Those within the default's text that a key of their own replaces.
    replaced: dict[str, Entry] = field(default_factory=dict)
    # Said a second time, which qmaster refuses.
    repeats: list[Entry] = field(default_factory=list)

    def __iter__(self) -> Iterator[Entry]:
        yield from [self.default] if self.default else ()
        yield from self.overrides.values()

    @cached_property
    def groups(self) -> list[str]:
        return list(filter(is_group, self.overrides))


def one_line(text: str) -> str:
    """A variable can bring line breaks, which would start another attribute."""
    return text if text.isprintable() else "".join(each if each.isprintable() or each == "\t" else " " for each in text)


def table_of(path: str) -> dict[str, Attribute]:
    return OF_GROUP if is_group(path) else ATTRIBUTES


def is_known(path: str, key: Key) -> bool:
    return key.attribute in table_of(path) and (key.target is None or key.attribute != HOSTLIST)


def is_unchecked(path: str, name: str) -> bool:
    return name in univa.DEFAULTS and not is_group(path)


def entries_of(path: str, values: dict[str, str], groups: Groups) -> dict[str, Entries]:
    table = table_of(path)
    found = {name: Entries() for name in table}
    keyed = [(Key.parse(name), name, one_line(text)) for name, text in values.items()]
    for key, name, text in sorted(keyed, key=lambda each: (each[0].repeat, each[0].target is not None)):
        if not is_known(path, key):
            continue
        row, entries = table[key.attribute], found[key.attribute]
        if key.target is not None:
            _add(entries, groups.canonical(key.target), Entry(row, key.target, text, name))
        elif entries.default:
            entries.repeats.append(Entry(row, None, text.strip(), name))
        else:
            default, inline = parts_of(row.name, text)
            entries.default = Entry(row, None, default, name)
            for target, each in inline:
                _add(entries, groups.canonical(target), Entry(row, target, each, name))
    return found


def parts_of(attribute: str, text: str) -> tuple[str, list[tuple[str, str]]]:
    """A text that does not split stays whole, and is refused when it is read."""
    try:
        return (text.strip(), []) if attribute == HOSTLIST else split(text)
    except Refusal:
        return text.strip(), []


def _add(entries: Entries, target: str, entry: Entry) -> None:
    earlier = entries.overrides.get(target)
    if earlier and entries.default and earlier.name == entries.default.name != entry.name:
        entries.replaced[target] = earlier
    elif earlier:
        entries.repeats.append(entry)
        return
    entries.overrides[target] = entry
