"""Reads YAML, and so JSON too, with every scalar kept as text.

PyYAML's loaders turn `on` and `010` into other things, let a repeated key win silently and expand
aliases without bound, so this builds the values from its parser's events.
"""

from collections.abc import Iterator
from typing import TypeAlias

import yaml

from queueconf.core.inputs import InputError, InputFile

MAX_NESTING = 100
MAX_NODES = 3_000_000

Node: TypeAlias = "str | list[Node] | dict[str, Node] | None"


def load(file: InputFile, *, last_duplicate_wins: bool = False) -> Node:
    builder = _Builder(file, yaml.parse(file.text(), Loader=yaml.CBaseLoader), last_duplicate_wins)
    try:
        return builder.document()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise InputError(f"This is not valid YAML or JSON: {error.problem}.", file=file.name, line=line) from None
    except yaml.YAMLError:
        raise InputError("This holds characters that YAML and JSON do not allow.", file=file.name) from None


class _Builder:
    def __init__(self, file: InputFile, events: Iterator[yaml.Event], last_duplicate_wins: bool) -> None:
        self.file = file
        self.events = events
        self.last_duplicate_wins = last_duplicate_wins
        self.anchors: dict[str, tuple[Node, int]] = {}
        self.size = 0

    def document(self) -> Node:
        found: list[Node] = []
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent) and (node := self.node(next(self.events), 0)) is not None:
                if found:
                    raise self.error("A second YAML document starts here; the file should hold one.", event)
                found.append(node)
        return found[0] if found else None

    def node(self, event: yaml.Event, depth: int) -> Node:
        assert isinstance(event, yaml.NodeEvent)
        if depth > MAX_NESTING:
            raise self.error(f"This is nested deeper than the limit of {MAX_NESTING} levels.", event)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.error(f"The alias *{event.anchor} names no earlier anchor.", event)
            node, size = self.anchors[event.anchor]
            self.grow(size, event)
            return node
        size_before = self.size
        if isinstance(event, yaml.ScalarEvent):
            self.grow(1 + len(event.value) // 64, event)
            node = None if not event.style and event.value in ("", "~", "null") else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            self.grow(1, event)
            node = [self.node(item, depth + 1) for item in self.until(yaml.SequenceEndEvent)]
        else:
            self.grow(1, event)
            node = self.mapping(depth)
        if event.anchor:
            self.anchors[event.anchor] = (node, self.size - size_before)
        return node

    def mapping(self, depth: int) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        merged: dict[str, Node] = {}
        for event in self.until(yaml.MappingEndEvent):
            key = self.node(event, depth + 1)
            if not isinstance(key, str):
                raise self.error("A key must be text.", event)
            if key in entries and not self.last_duplicate_wins:
                raise self.error(f"The key “{key}” is given twice.", event)
            value = self.node(next(self.events), depth + 1)
            if key == "<<" and isinstance(value, dict):
                merged = value | merged
            else:
                entries[key] = value
        return merged | entries

    def until(self, end: type[yaml.Event]) -> Iterator[yaml.Event]:
        while not isinstance(event := next(self.events), end):
            yield event

    def grow(self, size: int, event: yaml.Event) -> None:
        self.size += size
        if self.size > MAX_NODES:
            raise self.error(f"With its aliases expanded, this is past the limit of {MAX_NODES:,} values.", event)

    def error(self, cause: str, event: yaml.Event) -> InputError:
        return InputError(cause, file=self.file.name, line=event.start_mark.line + 1 if event.start_mark else None)
