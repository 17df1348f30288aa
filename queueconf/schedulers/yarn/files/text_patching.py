"""Changes some words of an XML element's text, and keeps the layout, comments, entities and CDATA around them."""

import re
from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple
from xml.etree import ElementTree

from queueconf.schedulers.yarn import keys

WORD = re.compile(r'[^\s,.:"]+|.', re.S)
_MARKUP = re.compile(r"<!--.*?-->|<\?.*?\?>|<!\[CDATA\[(.*?)\]\]>|&[^;]+;|\r\n?|.", re.S)
_LISTED_NAME = re.compile(r"([^\s,](?:[^,]*[^\s,])?)")
# Comparing takes quadratic time, so a text with more words than this is replaced whole, and its comments follow it.
_MAX_COMPARED_WORDS = 4000


class _Piece(NamedTuple):
    """One character, entity, comment or CDATA delimiter, as the file spells it."""

    raw: str
    # False for a comment, and for the ends of a CDATA section.
    is_character: bool
    in_cdata: bool = False


def copy_list_layout(old: str, new: str) -> str:
    """Returns the list of queues `new`, with the spaces and line breaks of `old`."""
    parts, names = _LISTED_NAME.split(old), keys.child_names(new)
    listed, gaps = parts[1::2], parts[2:-1:2]
    if not (listed and names):
        return new
    if len(names) != len(listed):
        # Of the gaps around a name that left, the widest stays. A new name gets the last gap.
        places, last = {name: place for place, name in enumerate(listed)}, gaps[-1] if gaps else ","
        spans = [(places.get(first, len(listed)), places.get(second, 0)) for first, second in pairwise(names)]
        gaps = [max(gaps[start:end], key=len, default=last) for start, end in spans]
    text = parts[0] + "".join(name + gap for name, gap in zip(names, [*gaps, parts[-1]], strict=True))
    return text if keys.child_names(text) == names else new


def element_text(content: str) -> str | None:
    """Returns the text that XML reads from `content`, or None if it is malformed or has child elements."""
    try:
        element = ElementTree.fromstring(f"<text>{content}</text>")
    except ElementTree.ParseError:
        return None
    return None if len(element) else element.text or ""


def patch_text(content: str, text: str, escape: Callable[[str], str]) -> str:
    """Changes `content`, the XML between two tags, as little as possible so that it reads as `text`."""
    if not re.search("[<&]", content) or not (old := element_text(content)):
        return escape(text)
    pieces = list(_split_into_pieces(content))
    places = [index for index, piece in enumerate(pieces) if piece.is_character]
    result = [piece.raw for piece in pieces]
    for start, end, words in _replacements(old, text):
        for index in places[start:end]:
            result[index] = ""
        index = places[min(start, len(places) - 1)]
        if not pieces[index].in_cdata:
            words = escape(words)
        elif not words.isascii():
            # The file's encoding may need a character reference, which CDATA cannot hold.
            words = f"]]>{escape(words)}<![CDATA["
        result[index] = words + result[index] if start < len(places) else result[index] + words
    return patched if element_text(patched := "".join(result)) == text else escape(text)


def _split_into_pieces(content: str) -> Iterator[_Piece]:
    for found in _MARKUP.finditer(content):
        if found[1] is None:
            yield _Piece(found[0], is_character=not found[0].startswith("<"))
        else:
            yield _Piece("<![CDATA[", is_character=False)
            yield from (_Piece(raw, is_character=True, in_cdata=True) for raw in re.findall(r"\r\n?|.", found[1], re.S))
            yield _Piece("]]>", is_character=False)


def _replacements(old: str, new: str) -> Iterator[tuple[int, int, str]]:
    """Yields the start and end of each stretch of `old` that differs from `new`, and its replacement."""
    # A rename keeps the commas, so the items between them can be compared one by one.
    is_parallel = old.count(",") == new.count(",")
    start = 0
    for was, now in zip(old.split(","), new.split(","), strict=True) if is_parallel else [(old, new)]:
        for before, after in _word_diff(was, now):
            if before != after:
                yield start, start + len(before), after
            start += len(before)
        start += len(",")


def _word_diff(old: str, new: str) -> list[tuple[str, str]]:
    before, after = WORD.findall(old), WORD.findall(new)
    if old == new or len(before) + len(after) > _MAX_COMPARED_WORDS:
        return [(old, new)]
    opcodes = SequenceMatcher(None, before, after).get_opcodes()
    return [("".join(before[i:j]), "".join(after[k:m])) for _, i, j, k, m in opcodes]
