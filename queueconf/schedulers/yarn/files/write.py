"""Exports a spec by patching the XML files that it was imported from, so that everything unchanged keeps its bytes."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.sax.saxutils import escape, quoteattr

from queueconf.core.compose import Composition
from queueconf.core.spec.model import NativeFile, Spec
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.files.text_patching import WORD, copy_list_layout, element_text, patch_text
from queueconf.schedulers.yarn.hadoop_xml import definitions, xmlfile
from queueconf.schedulers.yarn.resolve.properties import PROPERTIES

BLANK_FILE = NativeFile(
    name=keys.MAIN_FILE, text='<?xml version="1.0" encoding="UTF-8"?>\n<configuration>\n</configuration>\n'
)
_ATTRIBUTE = re.compile(rb"""([^\s=]+)\s*=\s*("[^"]*"|'[^']*')""")
_REST_OF_LINE = re.compile(rb"[ \t]*(?:<!--(?:(?!-->)[^\n])*-->[ \t]*)*(?=\r?\n)")
_EMPTY_REST_OF_LINE = re.compile(rb"[ \t]*\r?\n")
_IN_ATTRIBUTE = {'"': "&quot;", "'": "&apos;", "\t": "&#9;", "\n": "&#10;", "\r": "&#13;"}
_RANKS = {name: rank for rank, name in enumerate(dict.fromkeys(["queues", *(row.name for row in PROPERTIES)]))}


class _Patch(NamedTuple):
    start: int
    end: int
    text: str


def write(spec: Spec) -> dict[str, bytes]:
    files = spec.files or (BLANK_FILE,)
    found = definitions.current_definitions(spec if spec.files else spec.model_copy(update={"files": files}))
    patchers = {file.name: _Patcher(file) for file in files}
    wanted = keys.native_values(Composition(spec).plain)
    unwanted = found.winners.keys() - wanted.keys()
    # Remove all of a key's definitions, or an earlier duplicate would come into force.
    for definition in [*found.displaced, *(unset for key in unwanted for unset in found.by_key[key])]:
        patchers[definition.file].remove(definition)
    for definition in found.renamed:
        if definition.key not in unwanted:
            patchers[definition.file].rename(definition)
    moved = {spec.paths.name(path) for pair in spec.renamed.queues.items() for path in pair}
    added: dict[str, str] = {}
    for key, text in wanted.items():
        current = found.winners.get(key) or found.finals.get(key) or found.by_key.get(key, [None])[-1]
        if current is None:
            added[key] = text
        elif keys.same_text(key, current.text, text):
            continue
        elif moved.isdisjoint(WORD.findall(f"{current.text} {text}")):
            patchers[current.file].change(current, text)
        else:
            patchers[current.file].reword(current, text)
    for key, neighbour in _insertion_points(added, found, spec, set(wanted)):
        patchers[files[0].name].add(key, added[key], neighbour, found.root_tags[files[0].name])
    return {name: patcher.result() for name, patcher in patchers.items()}


def _insertion_points(
    added: dict[str, str], found: definitions.Definitions, spec: Spec, wanted: set[str]
) -> Iterator[tuple[str, xmlfile.Definition | None]]:
    """Yields each new key with the definition to follow: its queue's last, or None for the end of the file."""
    if not added:
        return
    last = {
        keys.locate_key(key, spec.queues)[:2]: definition
        for key, definition in found.winners.items()
        if definition.file == keys.MAIN_FILE and not definition.in_fallback and key in wanted
    }
    places = {key: keys.locate_key(key, spec.queues) for key in added}
    # The order does not depend on how the keys were authored, so that moving one into a preset changes no byte.
    holders = {holder: index for index, holder in enumerate(dict.fromkeys(place[:2] for place in places.values()))}
    for key in sorted(added, key=lambda key: (holders[places[key][:2]], _RANKS.get(places[key][2], len(_RANKS)), key)):
        yield key, last.get(places[key][:2])


class _Patcher:
    """Collects the changes to one XML file as byte ranges, and applies them all in `result`."""

    def __init__(self, file: NativeFile) -> None:
        self.encoding = file.encoding
        self.data = file.text.encode()
        self.newline = "\r\n" if "\r\n" in file.text else "\n"
        self.patches: set[_Patch] = set()
        self.additions: dict[int, list[str]] = {}
        self.closing = ""

    def change(self, definition: xmlfile.Definition, text: str) -> None:
        if definition.value_tags and text:
            tag = xmlfile.tag_at(self.data, definition.value_tags[0])
            if tag[0].endswith(b"/>"):
                name = tag[1].decode()
                self.patches.add(_Patch(*tag.span(), f"<{name}>{self._escape(text)}</{name}>"))
            else:
                self.patches.add(_Patch(tag.end(), definition.value_tags[1], self._escape(text)))
            return
        tag = xmlfile.tag_at(self.data, definition.tags[0])
        old = self._attribute(tag, b"value")
        start, end = old.span(2) if old else (tag.end(1), tag.end(1))
        self.patches.add(_Patch(start, end, quoteattr(text) if old else f" value={quoteattr(text)}"))
        if definition.value_tags:
            # Only an attribute can hold an empty value, and the element would override it.
            self.patches.add(
                _Patch(definition.value_tags[0], xmlfile.element_end(self.data, definition.value_tags), "")
            )

    def reword(self, definition: xmlfile.Definition, text: str) -> None:
        """Changes a value that names a renamed or moved queue. The rest of the value keeps its bytes."""
        if not (definition.value_tags and text and (content := self._content(definition.value_tags))):
            self.change(definition, text)
            return
        if definition.key.endswith(".queues"):
            text = copy_list_layout(definition.text or "", text)
        self.patches.add(content._replace(text=patch_text(content.text, text, self._escape)))

    def rename(self, definition: xmlfile.Definition) -> None:
        if definition.name_tags and (content := self._content(definition.name_tags)):
            padded = element_text(content.text) or ""
            name = padded.replace(java.trim(padded), definition.key, 1)
            self.patches.add(content._replace(text=patch_text(content.text, name, self._escape)))
        elif old := self._attribute(xmlfile.tag_at(self.data, definition.tags[0]), b"name"):
            self.patches.add(_Patch(old.start(2) + 1, old.end(2) - 1, escape(definition.key, _IN_ATTRIBUTE)))

    def remove(self, definition: xmlfile.Definition) -> None:
        start, end = definition.tags[0], xmlfile.element_end(self.data, definition.tags)
        indent, rest = self._indent(start), _EMPTY_REST_OF_LINE.match(self.data, end)
        if indent is not None and rest:
            start, end = start - len(indent), rest.end()
        self.patches.add(_Patch(start, end, ""))

    def add(self, key: str, text: str, neighbour: xmlfile.Definition | None, root_tags: tuple[int, int]) -> None:
        if neighbour:
            end = xmlfile.element_end(self.data, neighbour.tags)
            at = rest.end() if (rest := _REST_OF_LINE.match(self.data, end)) else end
            outer = self._indent(neighbour.tags[0]) or ""
            inner = self._indent(neighbour.value_tags[0]) if neighbour.value_tags else None
            element = self.newline + self._property(key, text, outer, inner or outer + "  ")
        else:
            element = self._property(key, text, "  ", "    ") + self.newline
            root = xmlfile.tag_at(self.data, root_tags[0])
            at = root_tags[1] - len(self._indent(root_tags[1]) or "")
            if root[0].endswith(b"/>"):
                self.patches.add(_Patch(root.end() - 2, root.end(), ">" + self.newline))
                at, self.closing = root.end(), f"</{root[1].decode()}>"
        self.additions.setdefault(at, []).append(element)

    def result(self) -> bytes:
        added = [_Patch(at, at, "".join(elements) + self.closing) for at, elements in self.additions.items()]
        pieces, position = [], 0
        for start, end, text in sorted([*self.patches, *added]):
            pieces += [self.data[position:start].decode(), text]
            position = end
        return "".join([*pieces, self.data[position:].decode()]).encode(self.encoding, "xmlcharrefreplace")

    def _content(self, tags: tuple[int, int]) -> _Patch | None:
        """Returns the range and text between two tags, or None for an empty element such as <value/>."""
        opening = xmlfile.tag_at(self.data, tags[0])
        if opening[0].endswith(b"/>"):
            return None
        return _Patch(opening.end(), tags[1], self.data[opening.end() : tags[1]].decode())

    def _attribute(self, tag: re.Match[bytes], name: bytes) -> re.Match[bytes] | None:
        return next(
            (match for match in _ATTRIBUTE.finditer(self.data, tag.end(1), tag.end()) if match[1] == name), None
        )

    def _property(self, key: str, text: str, outer: str, inner: str) -> str:
        if not text or not key or java.trim(key) != key:
            return f"{outer}<property name={quoteattr(key)} value={quoteattr(text)}/>"
        name, value = f"{inner}<name>{self._escape(key)}</name>", f"{inner}<value>{self._escape(text)}</value>"
        return self.newline.join([f"{outer}<property>", name, value, f"{outer}</property>"])

    def _escape(self, text: str) -> str:
        return escape(text, {"\r": "&#13;"}).replace("\n", self.newline)

    def _indent(self, start: int) -> str | None:
        """Returns the indentation before `start`, or None if something else comes first on its line."""
        before = self.data[self.data.rfind(b"\n", 0, start) + 1 : start]
        return None if before.strip(b" \t") else before.decode()
