"""Takes the secrets out of XML files that are kept whole, and refuses edits that bring one."""

import re
from collections.abc import Iterator

from queueconf.core.edits import Edit, SetPresetValue, SetSite, SetValue
from queueconf.core.secrecy import refusal_of, refuse_secret_file, refuse_secrets_in
from queueconf.core.secret_text import LEFT_OUT, masked, secret_spans
from queueconf.core.spec import NativeFile, Section, Spec
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.files import daemons, xmlfile
from queueconf.schedulers.yarn.files.definitions import definitions_in
from queueconf.schedulers.yarn.files.xmlfile import Definition, Include

_TAG = re.compile(rb"""<(?:[^>"']|"[^"]*+"|'[^']*+')*+>""")
# A comment, an instruction, or the text that follows a tag. A key and its value are passed over.
_PROSE = re.compile(
    r"""<!--(.*?)-->|<\?(.*?)\?>|<!\[CDATA\[(.*?)\]\]>|([^<]++)"""
    r"""|<(?:\w+:)?(?:name|value)>(?:[^<]++|<!\[CDATA\[.*?\]\]>)*+|<(?:[^>"']|"[^"]*+"|'[^']*+')*+>""",
    re.S,
)


def without_secrets(files: tuple[NativeFile, ...]) -> tuple[tuple[NativeFile, ...], list[str]]:
    """Every other byte stays, and every line keeps its number. Also gives the keys and lines that lost something."""
    found = definitions_in(files)
    values = found.values()
    daemons.refuse_secret_variables(values)
    has_secret_keys = any(_is_secret(each) for every in found.by_key.values() for each in every)
    cleaned, places = [], []
    for file in files:
        text = file.text
        # What a fallback holds is not among the definitions, unless it is in force.
        if has_secret_keys or "fallback" in text:
            secret = list(filter(_is_secret, _every_definition(xmlfile.scan(file).items)))
            places += [each.key for each in secret]
            text = _without_properties(text, secret)
        if any(secret_spans(text, is_prose=True)):
            text, lines = _with_prose_masked(text)
            places += [f"line {line} of {file.name}" for line in lines]
            refuse_secret_file(file.name, text)
        cleaned.append(file if text == file.text else file.model_copy(update={"text": text}))
    for key, text in definitions_in(tuple(cleaned)).values().items() if places else ():
        # As when a comment splits a value, whose second part then passes for prose.
        if LEFT_OUT in text and text != values.get(key):
            raise refusal_of(f"The value of {key}")
    return tuple(cleaned), list(dict.fromkeys(places))


def refuse_in_edit(spec: Spec, edit: Edit) -> None:
    """Only what the edit brings is judged, so that a spec with an old secret can still be edited."""
    new: dict[str, str] = {}
    if isinstance(edit, SetValue):
        new = {keys.key_of(edit.at): edit.value}
    elif isinstance(edit, SetPresetValue) and edit.value:
        new = {keys.PREFIX + edit.name: edit.value}
    elif isinstance(edit, SetSite) and edit.site:
        new = dict(edit.site.set.items() - spec.values_in(Section.SITE).items())
    for key, text in new.items():
        if daemons.is_secret_key(key, text):
            raise refusal_of(key)
        refuse_secrets_in(text, key)


def _is_secret(definition: Definition) -> bool:
    return daemons.is_secret_key(definition.key, definition.text or "")


def _every_definition(items: list[Definition | Include]) -> Iterator[Definition]:
    for item in items:
        if isinstance(item, Definition):
            yield item
        else:
            yield from _every_definition(item.fallback)


def _without_properties(text: str, definitions: list[Definition]) -> str:
    """A comment takes the place of each."""
    data, pieces, position = text.encode(), [], 0
    for definition in sorted(definitions, key=lambda each: each.tags):
        start, last = definition.tags
        opening = _TAG.match(data, start)
        closing = opening if opening and opening[0].endswith(b"/>") else _TAG.match(data, last)
        assert closing
        name = re.sub(r"-(?=-)|\s", " ", definition.key)
        line_ends = b"".join(re.findall(rb"\r\n?|\n", data[start : closing.end()]))
        pieces += [data[position:start], f"<!-- {name} {LEFT_OUT} -->".encode(), line_ends]
        position = max(position, closing.end())
    return b"".join([*pieces, data[position:]]).decode()


def _with_prose_masked(text: str) -> tuple[str, list[int]]:
    def mask(piece: re.Match[str]) -> str:
        if not piece.lastindex or piece[0].isspace():
            return piece[0]
        start, end = piece.span(piece.lastindex)
        return text[piece.start() : start] + masked(text[start:end]) + text[end : piece.end()]

    result = _PROSE.sub(mask, text)
    pairs = enumerate(zip(text.split("\n"), result.split("\n"), strict=True), 1)
    return result, [number for number, (old, new) in pairs if old != new and LEFT_OUT in new]
