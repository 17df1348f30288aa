"""Reads YAML and JSON with every scalar kept as text.

PyYAML's loaders turn `on` and `010` into other things, let a repeated key win silently and expand
aliases without bound, so this builds the values from its parser's events.
"""

import json
import re
from collections.abc import Iterator

import yaml
from typing_extensions import TypeAliasType

from queueconf.core.text.inputs import JSON_LIMIT, InputError, InputFile

# Parsed YAML or JSON, with every scalar kept as text.
YamlValue = TypeAliasType("YamlValue", "str | list[YamlValue] | dict[str, YamlValue] | None")

MAX_NESTING = 100
MAX_NODES = 3_000_000

_BARE_EXPRESSION = re.compile(r"[:-] +\{\{")
_BARE_STATEMENT = re.compile(r"(^|[:-] ) *\{%")
_ENTRY_WITH_NO_BREAK_SPACE = re.compile(r"(-|\S+:)\xa0")
_QUOTE_IT = " Put quotes around a value that starts with {{."


def load(file: InputFile, *, repeated_keys: bool = False) -> YamlValue:
    """Parses a file that holds one document. Returns None if it is empty."""
    documents = load_all(file, repeated_keys=repeated_keys)
    if len(documents) > 1:
        raise InputError("This holds several YAML documents, where it should hold one.", file=file.name)
    return documents[0] if documents else None


def load_all(file: InputFile, *, repeated_keys: bool = False) -> list[YamlValue]:
    """Parses every document in a file. A tagged value, such as `!Ref x`, becomes {"!Ref": "x"}.

    A repeated key is an error, unless `repeated_keys` is set. Then the last one wins.
    """
    text = file.text()
    JSON_LIMIT.check(file.data, file.name)
    # YAML 1.1 is not quite a superset of JSON, and its parser is far slower. So JSON is tried first,
    # and the YAML parser gives the error message for both.
    try:
        pairs = json.loads(text, strict=False, object_pairs_hook=tuple, parse_int=str, parse_float=str)
        return [_from_json(pairs, 0, repeated_keys)]
    except json.JSONDecodeError as error:
        if text.startswith(("//", "/*"), error.pos):
            raise InputError("JSON has no comments. Remove this one.", file=file.name, line=error.lineno) from None
    except (ValueError, RecursionError):
        pass
    try:
        return ValueBuilder(file, yaml.parse(text, Loader=yaml.CBaseLoader), repeated_keys).documents()
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        cause = f"This is not valid YAML or JSON: {error.problem}.{_likely_cause(text, line or 0)}"
        raise InputError(cause, file=file.name, line=line) from None
    except yaml.YAMLError:
        cause = "This holds control characters, which YAML and JSON do not allow. Save it as plain UTF-8 text."
        raise InputError(cause, file=file.name) from None


def _likely_cause(text: str, line: int) -> str:
    """Returns a hint to append to a syntax error, from the failing line and the one before it."""
    near = text.split("\n")[max(line - 2, 0) : line]
    if any("\xa0" in near_line for near_line in near):
        return " There is a no-break space on this line or the one before. Replace it with a plain space."
    if any(_BARE_STATEMENT.search(near_line) for near_line in near):
        return " Jinja's statements, which start with {%, are not run. Write out what they give."
    if any(_BARE_EXPRESSION.search(near_line) for near_line in near):
        return _QUOTE_IT
    return " Indent with spaces, not tabs." if near and near[-1].lstrip(" ").startswith("\t") else ""


def _is_joined_by_no_break_space(key: yaml.Event, value: yaml.Event) -> bool:
    """Detects `a: b` or `- b`, typed with a no-break space on the line below a key.

    That is valid YAML, but it is one string where it looks like a nested entry.
    """
    if not isinstance(value, yaml.ScalarEvent) or value.style or not _ENTRY_WITH_NO_BREAK_SPACE.match(value.value):
        return False
    return bool(key.end_mark and value.start_mark and value.start_mark.line > key.end_mark.line)


def _from_json(value: object, depth: int, repeated_keys: bool) -> YamlValue:
    """Converts parsed JSON, whose objects are tuples of pairs so that a repeated key can be seen."""
    if depth > MAX_NESTING:
        raise RecursionError
    if isinstance(value, tuple):
        entries = {_storable_text(key): _from_json(item, depth + 1, repeated_keys) for key, item in value}
        if len(entries) < len(value) and not repeated_keys:
            raise ValueError("a key is repeated")
        return entries
    if isinstance(value, list):
        return [_from_json(item, depth + 1, repeated_keys) for item in value]
    if value is None:
        return None
    return _storable_text(value) if isinstance(value, str) else json.dumps(value)


def _storable_text(text: str) -> str:
    """Raises ValueError for half a surrogate pair, which JSON can spell and nothing can store."""
    return text.encode().decode()


class ValueBuilder:
    """Builds values from the YAML parser's events, within limits on nesting and on size with aliases expanded."""

    def __init__(self, file: InputFile, events: Iterator[yaml.Event], repeated_keys: bool) -> None:
        self.file = file
        self.events = events
        self.repeated_keys = repeated_keys
        # Each anchor's value, with how many values it holds and how deeply they nest.
        self.anchors: dict[str, tuple[YamlValue, int, int]] = {}
        self.size = self.deepest = 0

    def documents(self) -> list[YamlValue]:
        starts = (event for event in self.events if isinstance(event, yaml.DocumentStartEvent))
        return [node for _ in starts if (node := self.node(next(self.events), 0)) is not None]

    def node(self, event: yaml.Event, depth: int) -> YamlValue:
        assert isinstance(event, yaml.NodeEvent)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise self.error(
                    "This alias names no earlier anchor. If the * is part of a value, put that in quotes.", event
                )
            node, size, height = self.anchors[event.anchor]
            self.grow(size, event)
            self.reach(depth + height, event)
            return node
        size_before, deepest_before, self.deepest = self.size, self.deepest, 0
        self.reach(depth, event)
        # A long text counts as several values.
        self.grow(1 + len(event.value) // 64 if isinstance(event, yaml.ScalarEvent) else 1, event)
        if isinstance(event, yaml.ScalarEvent):
            node = None if not event.style and event.value in ("", "~", "null") else event.value
        elif isinstance(event, yaml.SequenceStartEvent):
            node = [self.node(item, depth + 1) for item in self.until(yaml.SequenceEndEvent)]
        else:
            node = self.mapping(depth)
        assert isinstance(event, yaml.ScalarEvent | yaml.CollectionStartEvent)
        if event.tag and event.tag.startswith("!") and event.tag != "!":
            node = {event.tag: node}
        if event.anchor:
            self.anchors[event.anchor] = (node, self.size - size_before, self.deepest - depth)
        self.deepest = max(self.deepest, deepest_before)
        return node

    def mapping(self, depth: int) -> dict[str, YamlValue]:
        entries: dict[str, YamlValue] = {}
        merged: dict[str, YamlValue] = {}
        for event in self.until(yaml.MappingEndEvent):
            key = self.node(event, depth + 1)
            if not isinstance(key, str):
                raise self.error(f"A key must be text.{_QUOTE_IT if isinstance(key, dict) else ''}", event)
            if key in entries and not self.repeated_keys:
                raise self.error(f"The key “{key}” is given twice.", event)
            first = next(self.events)
            if _is_joined_by_no_break_space(event, first):
                raise self.error("A no-break space makes this line one text. Replace it with a plain space.", first)
            value = self.node(first, depth + 1)
            if key != "<<" or getattr(event, "style", None):
                entries[key] = value
                continue
            for source in value if isinstance(value, list) else [value]:
                if not isinstance(source, dict):
                    raise self.error("Only mappings can be merged with <<.", event)
                merged = source | merged
        return merged | entries

    def until(self, end: type[yaml.Event]) -> Iterator[yaml.Event]:
        """Yields the next events, up to the one that ends the current list or mapping."""
        while not isinstance(event := next(self.events), end):
            yield event

    def reach(self, depth: int, event: yaml.Event) -> None:
        """Records that a value is nested this deeply, and enforces MAX_NESTING."""
        self.deepest = max(self.deepest, depth)
        if depth > MAX_NESTING:
            raise self.error(f"This is nested deeper than the limit of {MAX_NESTING} levels.", event)

    def grow(self, size: int, event: yaml.Event) -> None:
        """Counts `size` more values, and enforces MAX_NODES."""
        self.size += size
        if self.size > MAX_NODES:
            raise self.error(f"With its aliases expanded, this is past the limit of {MAX_NODES:,} values.", event)

    def error(self, cause: str, event: yaml.Event) -> InputError:
        return InputError(cause, file=self.file.name, line=event.start_mark.line + 1 if event.start_mark else None)
