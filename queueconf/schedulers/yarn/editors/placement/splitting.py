"""Splits the text of rules into entries and joins them again, so that what is not edited keeps every character."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from queueconf.schedulers.yarn.resolve.config import MAX_SUBSTITUTIONS, VARIABLE
from queueconf.schedulers.yarn.resolve.rules import DECODER

Span = tuple[int, int]

_EXPRESSION = re.compile(r"""\{\{(?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[^'"}]|\}(?!\})){0,1000}+\}\}""", re.S)
_BLANK = re.compile(r"[ \t\r\n]*")
_MAPPING = re.compile(r"[^,\x00- ](?:[^,\n]*[^,\x00- ])?")
_FIELD = re.compile(r"[^:\x00- ](?:[^:]*[^:\x00- ])?")


def mask_expressions(text: str) -> str:
    """Overwrites each expression and ${variable} with as many digits.

    Digits are valid JSON both inside and outside quotes, and never separate entries.
    """
    for pattern in (_EXPRESSION, *[VARIABLE] * min(text.count("${"), MAX_SUBSTITUTIONS)):
        text = pattern.sub(lambda found: "1" * len(found[0]), text)
    return text


def _split_at_expressions(text: str) -> Iterator[tuple[str, bool]]:
    """Yields each stretch of the text, and whether it is an expression or a variable."""
    mask, done = mask_expressions(text), 0
    for start in re.finditer(r"\{\{|\$\{", text):
        if start.start() >= done and mask[start.start()] == "1":
            end = text.rindex("}", 0, len(mask) - len(mask[start.start() :].lstrip("1"))) + 1
            yield text[done : start.start()], False
            yield text[start.start() : end], True
            done = end
    yield text[done:], False


def to_json(text: str) -> str:
    """Quotes text as a JSON string. Expressions are expanded before the JSON is read, so they are not escaped."""
    inside = (
        run if is_kept else json.dumps(run, ensure_ascii=False)[1:-1] for run, is_kept in _split_at_expressions(text)
    )
    return f'"{"".join(inside)}"'


def from_json(text: str) -> Any:
    """Reverses `to_json`, and decodes any other JSON value. Raises ValueError for an expression outside quotes."""
    if not text.startswith('"'):
        return DECODER.decode(text)
    return "".join(run if is_kept else json.loads(f'"{run}"') for run, is_kept in _split_at_expressions(text[1:-1]))


@dataclass(frozen=True)
class SplitText:
    """A text cut into items, with everything that stands before, between and after them."""

    head: str
    items: Sequence[str]
    # What stands between each item and the next.
    gaps: Sequence[str]
    tail: str
    # The separator for new items when the text has none to copy.
    usual_gap: str = ","

    @classmethod
    def cut(cls, text: str, spans: Iterable[Span], usual_gap: str = ",", *, empty_at: int = 0) -> "SplitText":
        """Cuts out the items at `spans`. If there are none, new items will go at the offset `empty_at`."""
        spans = list(spans)
        start, end = (spans[0][0], spans[-1][1]) if spans else (empty_at, empty_at)
        gaps = [text[one[1] : other[0]] for one, other in pairwise(spans)]
        return cls(text[:start], [text[slice(*span)] for span in spans], gaps, text[end:], usual_gap)

    def joined(self, items: Sequence[str]) -> str:
        """Returns the text with `items` in place of its own."""
        gaps = [*self.gaps, *[self.gaps[-1] if self.gaps else self.usual_gap] * len(items)]
        body = "".join(gap + item for gap, item in zip(["", *gaps], items, strict=False))
        return self.head + body + self.tail


NO_JSON_RULES = SplitText('{"rules": [\n  ', (), (), "\n]}", ",\n  ")


def split_mappings(text: str) -> SplitText:
    return SplitText.cut(text, (found.span() for found in _MAPPING.finditer(mask_expressions(text))))


def split_fields(mapping: str) -> list[str]:
    return [mapping[found.start() : found.end()] for found in _FIELD.finditer(mask_expressions(mapping))]


def split_json_rules(text: str) -> SplitText | None:
    """Returns None unless the text is a JSON object with a list of rules."""
    if not text:
        return NO_JSON_RULES
    mask = mask_expressions(text)
    start = _skip_blanks(mask, 0)
    try:
        document, _ = DECODER.raw_decode(mask, start)
    except (ValueError, RecursionError):
        return None
    if not isinstance(document, dict) or not isinstance(document.get("rules"), list):
        return None
    values = list(_value_spans(mask, start))
    # Of two members named "rules", the later counts.
    opening = {json.loads(mask[slice(*name)]): value[0] for name, value in _pairs(values)}["rules"]
    spans = list(_value_spans(mask, opening))
    indent = mask[opening + 1 : _skip_blanks(mask, opening + 1)]
    # An emptied list still has the indent of its first rule, and then the line of its bracket.
    empty_at = opening + 1 + len(indent.rpartition("\n")[0])
    return SplitText.cut(text, spans, "," + (indent[: empty_at - opening - 1] or indent or " "), empty_at=empty_at)


class JsonObject:
    """The text of one JSON rule, whose members can be changed one by one."""

    def __init__(self, text: str) -> None:
        pairs = list(_pairs(list(_value_spans(mask_expressions(text), 0))))
        self._split_text = SplitText.cut(text, ((name[0], value[1]) for name, value in pairs), ", ", empty_at=1)
        self._members = [
            (from_json(text[slice(*name)]), text[name[0] : value[0]], text[slice(*value)]) for name, value in pairs
        ]
        # The unparsed text of each member's value, by name.
        self.values = {name: value for name, _, value in self._members}

    def changed(self, values: dict[str, str | None]) -> str:
        """Returns the text with these members set. A value of None removes its member."""
        new = [(name, f'"{name}": ', "") for name in values if name not in self.values]
        members = [(label, values.get(name, value)) for name, label, value in self._members + new]
        return self._split_text.joined([label + value for label, value in members if value is not None])


def _skip_blanks(text: str, position: int) -> int:
    blank = _BLANK.match(text, position)
    return blank.end() if blank else position


def _value_spans(text: str, opening: int) -> Iterator[Span]:
    """Yields the spans of the items in the valid array at `opening`, or of an object's names and values in turn."""
    position = _skip_blanks(text, opening + 1)
    while text[position] not in "]}":
        _, end = DECODER.raw_decode(text, position)
        yield position, end
        position = _skip_blanks(text, end)
        if text[position] in ",:":
            position = _skip_blanks(text, position + 1)


def _pairs(spans: list[Span]) -> Iterator[tuple[Span, Span]]:
    return zip(spans[::2], spans[1::2], strict=True)
