"""Parses what qconf prints into queues and host groups, from a file with one or a paste of many."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from queueconf.core.spec.model import Spec
from queueconf.core.spec.renames import RenameLookup, Renames
from queueconf.core.text.inputs import TokenLimit
from queueconf.schedulers.gridengine.attributes import ATTRIBUTES
from queueconf.schedulers.gridengine.keys import HOSTLIST, Key, is_group
from queueconf.schedulers.gridengine.values.overrides import split_leniently

# A queue takes 50 lines.
_LINE_LIMIT = TokenLimit("lines", "\n", 300_000)
QUEUE_NAME, GROUP_NAME = NAME_ATTRIBUTES = ("qname", "group_name")
_ATTRIBUTE = re.compile(r"\s*([A-Za-z_][^\s\[\]#]*)(?:\s+(.*))?", re.S)
_WORD = re.compile(r"[^\s,=:()\[\]\\]+")
_COMMAND = re.compile(r"(\[[^\]]*\][$#]|\S*[$%>#])?\s*(\w+=\S+ )?qconf\s+-")
# What qconf prints in place of an object or a list.
_MESSAGE = re.compile(
    r"""(error|denied|warning):\s|no [a-z ]+ defined$|(Host group|Cluster queue entry) ".*" does not exist$"""
    r"|No cluster queue or queue instance matches\b"
)


class Line(NamedTuple):
    number: int
    # The line as it was written, with its continuation lines.
    raw: str
    # Empty for a comment, a blank line, a shell prompt or a message from qconf.
    attribute: str = ""
    text: str = ""
    is_renamed: bool = False

    @property
    def is_comment(self) -> bool:
        return self.raw.lstrip(" \t").startswith("#")


@dataclass
class ImportedObject:
    """One queue or host group, with its lines as they were imported."""

    file: str
    source_lines: list[Line] = field(default_factory=list)
    # The attributes that it has.
    seen: set[str] = field(default_factory=set)

    @cached_property
    def name_line(self) -> Line | None:
        return next((line for line in self.source_lines if line.attribute in NAME_ATTRIBUTES), None)

    @property
    def is_instance(self) -> bool:
        """Whether this is the output of qconf -sq QUEUE@HOST, which cannot be loaded."""
        return "hostname" in self.seen and HOSTLIST not in self.seen

    @cached_property
    def values(self) -> dict[str, str]:
        return {name: text for name, text, _ in self._keys}

    @cached_property
    def lines(self) -> dict[str, int]:
        return {name: number for name, _, number in self._keys}

    @cached_property
    def _keys(self) -> list[tuple[str, str, int]]:
        found, times = [], dict[Key, int]()
        for line in (line for line in self.source_lines if line.attribute and line.attribute not in NAME_ATTRIBUTES):
            is_split = line.attribute in ATTRIBUTES and Key(line.attribute) not in times
            default, overrides = split_leniently(line.attribute, line.text) if is_split else (line.text, [])
            for target, text in [(None, default), *overrides]:
                key = Key(line.attribute, target)
                times[key] = times.get(key, 0) + 1
                found.append((str(key._replace(repeat=times[key] if times[key] > 1 else 0)), text, line.number))
        return found


class ParsedFile(NamedTuple):
    objects: list[ImportedObject]
    # Lines that are neither attributes nor comments: prompts, titles, rules and qconf's messages.
    skipped: list[Line]


def parse_objects(file: str, text: str) -> ParsedFile:
    _LINE_LIMIT.check(text, file)
    found, lines = ParsedFile([], []), list(_logical_lines(text))
    upcoming = [line.attribute for line in reversed(lines) if line.attribute]
    current, comments = None, list[Line]()
    for line in lines:
        if line.attribute:
            upcoming.pop()
            if _starts_next_object(current, line.attribute, upcoming):
                current = ImportedObject(file)
                found.objects.append(current)
        if line.attribute and current:
            current.seen.add(line.attribute)
            if GROUP_NAME in current.seen:
                line = line._replace(text=without_comment(line.text))
            current.source_lines += [*comments, line]
            comments = []
        elif line.is_comment:
            comments.append(line)
        elif line.raw.strip():
            found.skipped.append(line)
    if current:
        current.source_lines += comments
    return found


def imported_objects(spec: Spec) -> dict[str, ImportedObject]:
    """Returns the objects in a spec's imported files by their present names, with its renames made in their lines."""
    objects = (original for file in spec.files for original in parse_objects(file.name, file.text).objects)
    found = {
        original.name_line.text: original for original in objects if original.name_line and not original.is_instance
    }
    if spec.renamed == Renames():
        return found
    names = spec.renamed.lookup(spec.paths)
    return {
        names.queue_now(path): replace(
            original, source_lines=[_apply_renames(line, path, spec, names) for line in original.source_lines]
        )
        for path, original in found.items()
        if names.can_rename_queue(path)
    }


def _apply_renames(line: Line, path: str, spec: Spec, names: RenameLookup) -> Line:
    def word_now(found: re.Match[str]) -> str:
        if is_group(found[0]) or line.attribute in (QUEUE_NAME, "subordinate_list"):
            return spec.renamed.queues.get(found[0], found[0])
        return found[0]

    if not line.attribute:
        return line
    attribute = spec.paths.name(names.key_now(spec.paths.join(path, line.attribute)))
    indent, _, rest = line.raw.partition(line.attribute)
    raw = indent + attribute + _WORD.sub(word_now, rest)
    return Line(line.number, raw, attribute, _WORD.sub(word_now, line.text), is_renamed=raw != line.raw)


def without_comment(text: str) -> str:
    """Cuts off a trailing comment, which a host group's file allows and a queue's does not."""
    return re.split(r"(?:^|\s)#", text, maxsplit=1)[0].rstrip()


def _starts_next_object(current: ImportedObject | None, attribute: str, upcoming: list[str]) -> bool:
    """Returns whether this attribute starts the next object. `upcoming` are those that follow, last first."""
    if attribute not in (*NAME_ATTRIBUTES, *ATTRIBUTES):
        return False
    if current is None:
        return True
    if current.seen.isdisjoint(NAME_ATTRIBUTES):
        return False
    if attribute in NAME_ATTRIBUTES:
        return True
    # The name can come last. One attribute too many is a mistake, and two in a row are the next queue.
    is_whole = HOSTLIST in current.seen if GROUP_NAME in current.seen else current.seen >= ATTRIBUTES.keys()
    return is_whole and bool(upcoming) and upcoming[-1] in ATTRIBUTES


def _logical_lines(text: str) -> Iterator[Line]:
    pieces: list[str] = []
    for number, piece in enumerate([*text.removesuffix("\n").split("\n"), ""], 1):
        pieces.append(piece)
        if piece.rstrip().endswith("\\") and not pieces[0].lstrip().startswith("#"):
            continue
        joined = " ".join(part.rstrip().removesuffix("\\").strip() for part in pieces).strip()
        line = Line(number - len(pieces) + 1, "\n".join(pieces))
        is_chatter = _COMMAND.match(joined[:200]) or _MESSAGE.match(joined[:600])
        if not is_chatter and (found := _ATTRIBUTE.fullmatch(joined)):
            line = line._replace(attribute=found[1], text=found[2] or "")
        pieces = []
        yield line
