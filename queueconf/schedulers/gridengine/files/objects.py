"""Finds the queues and host groups in a text: a file of one, or a paste of many."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from queueconf.core.spec.model import Spec
from queueconf.core.spec.renames import RenameLookup, Renames
from queueconf.core.text.inputs import TokenLimit
from queueconf.schedulers.gridengine.keys import HOSTLIST, Key, is_group
from queueconf.schedulers.gridengine.resolve.attributes import ATTRIBUTES
from queueconf.schedulers.gridengine.resolve.entries import parts_of

# A queue takes 50.
_LINES = TokenLimit("lines", "\n", 300_000)
QUEUE_NAME, GROUP_NAME = NAMING = ("qname", "group_name")
_ATTRIBUTE = re.compile(r"\s*([A-Za-z_][^\s\[\]#]*)(?:\s+(.*))?", re.S)
_WORD = re.compile(r"[^\s,=:()\[\]\\]+")
_COMMAND = re.compile(r"(\[[^\]]*\][$#]|\S*[$%>#])?\s*(\w+=\S+ )?qconf\s+-")
# What it prints in place of an object or a list.
_MESSAGE = re.compile(
    r"""(error|denied|warning):\s|no [a-z ]+ defined$|(Host group|Cluster queue entry) ".*" does not exist$"""
    r"|No cluster queue or queue instance matches\b"
)


class Line(NamedTuple):
    number: int
    # With its continuation lines.
    raw: str
    # "" for a comment, an empty line, or one that is no part of any file.
    attribute: str = ""
    text: str = ""
    is_renamed: bool = False

    @property
    def is_comment(self) -> bool:
        return self.raw.lstrip(" \t").startswith("#")


@dataclass
class Original:
    """One queue or host group, as it was imported."""

    file: str
    every_line: list[Line] = field(default_factory=list)
    seen: set[str] = field(default_factory=set)

    @cached_property
    def naming(self) -> Line | None:
        return next((line for line in self.every_line if line.attribute in NAMING), None)

    @property
    def is_instance(self) -> bool:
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
        for line in (each for each in self.every_line if each.attribute and each.attribute not in NAMING):
            is_split = line.attribute in ATTRIBUTES and Key(line.attribute) not in times
            default, overrides = parts_of(line.attribute, line.text) if is_split else (line.text, [])
            for target, text in [(None, default), *overrides]:
                key = Key(line.attribute, target)
                times[key] = times.get(key, 0) + 1
                found.append((str(key._replace(repeat=times[key] * (times[key] > 1))), text, line.number))
        return found


class Contents(NamedTuple):
    objects: list[Original]
    # Neither attributes nor comments: prompts, titles, rules and qconf's messages.
    skipped: list[Line]


def contents(file: str, text: str) -> Contents:
    _LINES.check(text, file)
    found, lines = Contents([], []), list(_lines(text))
    waiting = [line.attribute for line in reversed(lines) if line.attribute]
    current, comments = None, list[Line]()
    for line in lines:
        if line.attribute:
            waiting.pop()
            if line.attribute in (*NAMING, *ATTRIBUTES) and _starts_another(current, line.attribute, waiting):
                current = Original(file)
                found.objects.append(current)
        if line.attribute and current:
            current.seen.add(line.attribute)
            if GROUP_NAME in current.seen:
                line = line._replace(text=without_comment(line.text))
            current.every_line += [*comments, line]
            comments = []
        elif line.is_comment:
            comments.append(line)
        elif line.raw.strip():
            found.skipped.append(line)
    if current:
        current.every_line += comments
    return found


def originals(spec: Spec) -> dict[str, Original]:
    """By the name that each has now, and with the spec's renames made in its lines."""
    every = (each for file in spec.files for each in contents(file.name, file.text).objects)
    found = {each.naming.text: each for each in every if each.naming and not each.is_instance}
    if spec.renamed == Renames():
        return found
    names = spec.renamed.lookup(spec.paths)
    return {
        names.queue_now(path): replace(each, every_line=[_renamed(line, path, spec, names) for line in each.every_line])
        for path, each in found.items()
        if names.can_rename_queue(path)
    }


def _renamed(line: Line, path: str, spec: Spec, names: RenameLookup) -> Line:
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
    """In a host group, unlike a queue, a comment can follow a value."""
    return re.split(r"(?:^|\s)#", text, maxsplit=1)[0].rstrip()


def _starts_another(current: Original | None, attribute: str, waiting: list[str]) -> bool:
    if current is None:
        return True
    if current.seen.isdisjoint(NAMING):
        return False
    if attribute in NAMING:
        return True
    if GROUP_NAME in current.seen:
        return HOSTLIST in current.seen and bool(waiting) and waiting[-1] in ATTRIBUTES
    # The name can come last. One attribute too many is a mistake, and two in a row are the next queue.
    is_whole = current.seen >= ATTRIBUTES.keys()
    return is_whole and bool(waiting) and waiting[-1] in ATTRIBUTES


def _lines(text: str) -> Iterator[Line]:
    pieces: list[str] = []
    for number, piece in enumerate([*text.removesuffix("\n").split("\n"), ""], 1):
        pieces.append(piece)
        if piece.rstrip().endswith("\\") and not pieces[0].lstrip().startswith("#"):
            continue
        joined = " ".join(each.rstrip().removesuffix("\\").strip() for each in pieces).strip()
        line = Line(number - len(pieces) + 1, "\n".join(pieces))
        is_chatter = _COMMAND.match(joined[:200]) or _MESSAGE.match(joined[:600])
        if not is_chatter and (found := _ATTRIBUTE.fullmatch(joined)):
            line = line._replace(attribute=found[1], text=found[2] or "")
        pieces = []
        yield line
