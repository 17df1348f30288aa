"""Parses one XML file as Hadoop does, and notes the byte offsets of each <property> so that an export can patch it."""

import re
from typing import NamedTuple
from xml.parsers import expat

from lxml import etree

from queueconf.core.spec.model import NativeFile
from queueconf.core.text.inputs import MAX_DEPTH, XML_LIMIT, InputError, InputFile
from queueconf.schedulers.yarn import java

_NO_DOCTYPE = "queueconf does not read XML with a DTD. Remove the DOCTYPE, and write out any entities that it defines."
_TAG = re.compile(rb"""<([^\s/>]*)(?:[^>"']|"[^"]*"|'[^']*')*+>""")
_BYTE_ORDERS = {b"\xff\xfe": "utf-16-le", b"\xfe\xff": "utf-16-be"}


class Definition(NamedTuple):
    """One <property> element, and where it is in its file."""

    key: str
    # None for an empty or missing <value>, which defines nothing.
    text: str | None
    final: bool
    file: str
    line: int
    # Where the start and end tags begin, in the text as UTF-8.
    tags: tuple[int, int]
    # Likewise for <value> and <name>. None where that is an attribute.
    value_tags: tuple[int, int] | None
    name_tags: tuple[int, int] | None
    in_fallback: bool


class Include(NamedTuple):
    """One <xi:include> element, with the contents of its <xi:fallback>."""

    href: str
    file: str
    line: int
    fallback: "list[Definition | Include]"


class ScannedFile(NamedTuple):
    items: list[Definition | Include]
    # Where the root element's start and end tags begin.
    root_tags: tuple[int, int]


def tag_at(data: bytes, start: int) -> re.Match[bytes]:
    """Matches the tag that begins at `start`. The first group is the element's name."""
    tag = _TAG.match(data, start)
    assert tag
    return tag


def element_end(data: bytes, tags: tuple[int, int]) -> int:
    opening = tag_at(data, tags[0])
    return opening.end() if opening[0].endswith(b"/>") else tag_at(data, tags[1]).end()


def is_xml(file: InputFile) -> bool:
    return bool(re.match(rb"(\xef\xbb\xbf|\xff\xfe|\xfe\xff)?[\s\x00]*<", file.data))


def is_bare_properties(file: InputFile) -> bool:
    """Whether the file has <property> elements with no root element, as a Cloudera safety valve does."""
    return bool(re.match(rb"(\xef\xbb\xbf)?(\s|<!--(?:(?!-->).)*+-->)*+<property[\s>]", file.data, re.S))


def is_document(file: InputFile) -> bool:
    return is_xml(file) and not is_bare_properties(file)


def parse(file: InputFile) -> etree._Element:
    """Parses any XML with lxml. Raises InputError if it is malformed or defines entities."""
    XML_LIMIT.check(file.data, file.name)
    parser = etree.XMLParser(resolve_entities=False, load_dtd=False, no_network=True)
    try:
        root = etree.fromstring(file.data, parser)
    except etree.XMLSyntaxError as error:
        if b"<!ENTITY" in file.data:
            raise InputError(_NO_DOCTYPE, file=file.name) from None
        cause = re.sub(
            r",? (line \d+, column \d+|use XML_PARSE_HUGE|try XML_PARSE_HUGE|see xml).*", "", error.msg, flags=re.S
        )
        raise InputError(f"This is not well-formed XML: {cause.strip()}.", file=file.name, line=error.lineno) from None
    if root.getroottree().docinfo.internalDTD is not None and b"<!ENTITY" in file.data:
        raise InputError(_NO_DOCTYPE, file=file.name)
    return root


def to_native_file(file: InputFile, name: str) -> NativeFile:
    """Decodes an XML file for storing in a spec. Refuses an encoding that would not give the same bytes back."""
    root = parse(file)
    # Python's plain "utf-16" would write every file back in one byte order.
    encoding = _BYTE_ORDERS.get(file.data[:2]) or (root.getroottree().docinfo.encoding or "utf-8").lower()
    try:
        text = file.data.decode(encoding)
        if text.encode(encoding) == file.data:
            return NativeFile.from_input({"name": name, "encoding": encoding, "text": text}, file=file.name)
    except (LookupError, UnicodeError):
        pass
    raise InputError("This file's encoding cannot be written back unchanged. Save it as UTF-8.", file=file.name)


def scan(file: NativeFile) -> ScannedFile:
    scanner = _Scanner(file.name)
    try:
        scanner.parser.Parse(file.text.encode(), True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise InputError(f"This is not well-formed XML: {cause}.", file=file.name, line=error.lineno) from None
    return ScannedFile(scanner.items, (scanner.root_start, scanner.root_end))


class _Scanner:
    """Collects properties and includes. Like Hadoop, it matches tags at any depth and ignores their namespaces.

    It also takes text from inside unknown elements, as Hadoop does.
    """

    def __init__(self, file: str) -> None:
        self.file = file
        self.items: list[Definition | Include] = []
        self.root_start = self.root_end = -1
        self.chunks: list[str] = []
        # Where the items go: the file's own list, then that of each fallback that is open.
        self.item_lists = [self.items]
        self.parser = expat.ParserCreate("utf-8")
        self.parser.buffer_text = True
        self.parser.CharacterDataHandler = self.chunks.append
        self.parser.StartElementHandler = self.start
        self.parser.EndElementHandler = self.end
        self.parser.StartDoctypeDeclHandler = self.doctype
        self.begin_property({})

    def begin_property(self, attributes: dict[str, str]) -> None:
        self.key = attributes.get("name")
        self.text = attributes.get("value")
        self.final = attributes.get("final") == "true"
        self.line = self.parser.CurrentLineNumber
        self.property_start = self.name_start = self.value_start = self.parser.CurrentByteIndex
        self.value_tags: tuple[int, int] | None = None
        self.name_tags: tuple[int, int] | None = None

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if self.root_start < 0:
            self.root_start = self.parser.CurrentByteIndex
        match tag.rpartition(":")[2]:
            case "property":
                self.begin_property(attributes)
            case "name":
                self.chunks.clear()
                self.line = self.parser.CurrentLineNumber
                self.name_start = self.parser.CurrentByteIndex
            case "value":
                self.chunks.clear()
                self.value_start = self.parser.CurrentByteIndex
            case "final" | "source" | "tag":
                self.chunks.clear()
            case "include" if "href" in attributes:
                self.item_lists[-1].append(Include(attributes["href"], self.file, self.parser.CurrentLineNumber, []))
            case "fallback":
                last = self.item_lists[-1][-1] if self.item_lists[-1] else None
                self.item_lists.append(last.fallback if isinstance(last, Include) else [])
                if len(self.item_lists) > MAX_DEPTH:
                    raise InputError(f"Fallbacks are nested past the limit of {MAX_DEPTH} levels.", file=self.file)

    def end(self, tag: str) -> None:
        at = self.root_end = self.parser.CurrentByteIndex
        match tag.rpartition(":")[2]:
            case "name" if self.chunks:
                self.key = java.trim("".join(self.chunks))
                self.name_tags = (self.name_start, at)
            case "value":
                self.value_tags = (self.value_start, at)
                if self.chunks:
                    self.text = "".join(self.chunks)
            case "final":
                self.final = "".join(self.chunks) == "true"
            case "fallback":
                self.item_lists.pop()
            case "property" if self.key is not None:
                place = (self.file, self.line, (self.property_start, at), self.value_tags, self.name_tags)
                self.item_lists[-1].append(
                    Definition(self.key, self.text, self.final, *place, len(self.item_lists) > 1)
                )

    def doctype(self, name: str, system: str | None, public: str | None, has_definitions: int) -> None:
        if system or has_definitions:
            raise InputError(_NO_DOCTYPE, file=self.file, line=self.parser.CurrentLineNumber)
