"""Removes secrets from the XML files that a spec stores whole."""

import re
from collections.abc import Container, Iterator

from queueconf.core.secrets.redaction import refuse_secret_text, secret_error
from queueconf.core.spec.model import NativeFile
from queueconf.core.text.secret_text import REDACTED, mask_secrets, secret_spans
from queueconf.schedulers.yarn.files import daemon_files
from queueconf.schedulers.yarn.hadoop_xml import xmlfile
from queueconf.schedulers.yarn.hadoop_xml.definitions import read_definitions

# A comment, an instruction, or the text that follows a tag. A key and its value are passed over.
_PROSE = re.compile(
    r"""<!--(.*?)-->|<\?(.*?)\?>|<!\[CDATA\[(.*?)\]\]>|([^<]++)"""
    r"""|<(?:\w+:)?(?:name|value)>(?:[^<]++|<!\[CDATA\[.*?\]\]>)*+|<(?:[^>"']|"[^"]*+"|'[^']*+')*+>""",
    re.S,
)


def strip_secrets_from_files(
    files: tuple[NativeFile, ...], stored: Container[str]
) -> tuple[tuple[NativeFile, ...], list[str]]:
    """Returns the files without their secrets, and the keys and lines that lost something.

    Every other byte stays, and every line keeps its number. Files whose names are in `stored` are left as they are.
    """
    found = read_definitions(files)
    values = found.values()
    daemon_files.refuse_secret_variables(
        values, {key for key, definition in found.winners.items() if definition.file in stored}
    )
    has_secret_keys = any(map(_is_secret, found.in_order))
    cleaned, places = [], []
    for file in files:
        if file.name in stored:
            cleaned.append(file)
            continue
        text = file.text
        # An <xi:fallback> that is not in force can hold secrets too, and `found` does not have those.
        if has_secret_keys or "fallback" in text:
            secret = list(filter(_is_secret, _all_definitions(xmlfile.scan(file).items)))
            places += [definition.key for definition in secret]
            text = _replace_with_comments(text, secret)
        if any(secret_spans(text, is_prose=True)):
            text, lines = _with_prose_masked(text)
            places += [f"line {line} of {file.name}" for line in lines]
            refuse_secret_text("a value", text, file=file.name)
        cleaned.append(file if text == file.text else file.model_copy(update={"text": text}))
    if places:
        for key, text in read_definitions(tuple(cleaned)).values().items():
            # Masking changed a value. That happens if a comment splits it, so that its second part looks like prose.
            if REDACTED in text and text != values.get(key):
                raise secret_error(key)
    return tuple(cleaned), list(dict.fromkeys(places))


def _is_secret(definition: xmlfile.Definition) -> bool:
    return daemon_files.is_secret_key(definition.key, definition.text or "")


def _all_definitions(items: list[xmlfile.Definition | xmlfile.Include]) -> Iterator[xmlfile.Definition]:
    for item in items:
        if isinstance(item, xmlfile.Definition):
            yield item
        else:
            yield from _all_definitions(item.fallback)


def _replace_with_comments(text: str, definitions: list[xmlfile.Definition]) -> str:
    data, pieces, position = text.encode(), [], 0
    for definition in sorted(definitions, key=lambda item: item.tags):
        start, end = definition.tags[0], xmlfile.element_end(data, definition.tags)
        name = re.sub(r"-(?=-)|\s", " ", definition.key)
        line_ends = b"".join(re.findall(rb"\r\n?|\n", data[start:end]))
        pieces += [data[position:start], f"<!-- {name} {REDACTED} -->".encode(), line_ends]
        position = max(position, end)
    return b"".join([*pieces, data[position:]]).decode()


def _with_prose_masked(text: str) -> tuple[str, list[int]]:
    """Masks secrets in comments and descriptions. Returns the text, and the numbers of the lines that changed."""

    def mask(piece: re.Match[str]) -> str:
        if not piece.lastindex or piece[0].isspace():
            return piece[0]
        start, end = piece.span(piece.lastindex)
        return text[piece.start() : start] + mask_secrets(text[start:end]) + text[end : piece.end()]

    result = _PROSE.sub(mask, text)
    pairs = enumerate(zip(text.split("\n"), result.split("\n"), strict=True), 1)
    return result, [number for number, (old, new) in pairs if old != new and REDACTED in new]
