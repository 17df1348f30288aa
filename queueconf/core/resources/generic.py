"""Parses Docker SwarmKit's "generic resources": counts such as ssd=3, and named devices such as gpu=a,gpu=b.

What SwarmKit refuses is refused here. So are the typing mistakes that it would silently misread, which
docs/importing.md lists.
"""

import re
from collections.abc import Iterable, Mapping, Sequence

from queueconf.core.text.inputs import InputError

# For each kind of resource, a count or the ids of its devices.
NodeResources = Mapping[str, int | tuple[str, ...]]

# The white space that Go trims, which is a little less than Python does.
_SPACES = (
    "\t\n\v\f\r \x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a"
    "\u2028\u2029\u202f\u205f\u3000"
)
# Python's csv module takes a quote inside an unquoted field, which Go's refuses.
_FIELD = re.compile(r'(?:"((?:[^"]|"")*+)"|([^",]*+))(,|\Z)')
_OLD_TERM = re.compile(r"(?:\{[^{}]*+\}|[^,;])++")
_OLD_LIST = re.compile(r"([^,;={}]++)=\s*\{([^{}]*)\}")
_EXAMPLE = "Write resources as memory-mb=32768,vcores=32, and devices as gpu=ID1,gpu=ID2."


def parse_record(text: str) -> NodeResources:
    """Parses one CSV line of name=value terms, as SwarmKit's ParseCmd does."""
    _refuse_old_spelling(text)
    if "\n" in text:
        raise InputError("Write the resources on one line, with commas between them.")
    terms, position, text = [], 0, text.removesuffix("\r")
    while field := _FIELD.match(text, position):
        terms.append(field[2] if field[1] is None else field[1].replace('""', '"'))
        if not field[3]:
            return parse_terms(terms)
        position = field.end()
    raise InputError('Quotes go around a whole term, with no space outside them: "gpu=a,b",ssd=3.')


def parse_terms(terms: Sequence[str]) -> NodeResources:
    """Parses a list of name=value terms, as found in Docker's daemon.json and read by SwarmKit's Parse."""
    _refuse_old_spelling(",".join(terms))
    values: dict[str, list[str]] = {}
    for term in terms:
        parts = [part.strip(_SPACES) for part in term.split("=")]
        if len(parts) != 2 or not all(parts):
            raise InputError(f"“{term.strip()}” is not a name and a whole number or an id. {_EXAMPLE}")
        if hidden := next((char for char in "".join(parts) if not char.isprintable()), None):
            raise InputError(f"The resources hold the invisible character U+{ord(hidden):04X}. Remove it.")
        values.setdefault(parts[0], []).append(parts[1])
    return {kind: _count_or_ids(kind, texts) for kind, texts in values.items()}


def write_record(kinds: NodeResources) -> str:
    terms = (f"{kind}={value}" for kind, has in kinds.items() for value in (has if isinstance(has, tuple) else [has]))
    return ",".join('"' + term.replace('"', '""') + '"' if re.search('[",]', term) else term for term in terms)


def _count_or_ids(kind: str, values: list[str]) -> int | tuple[str, ...]:
    if not _has_number(values):
        seen = set()
        for value in values:
            if value in seen:
                raise InputError(f"The device {kind}={value} is given twice.")
            seen.add(value)
        return tuple(values)
    if len(values) > 1:
        raise InputError(
            f"The resource {kind} is given twice or more, and a number is a count, never an id. "
            "Give one count, or ids that are not numbers."
        )
    count = _parse_int64(values[0]) or 0
    if count < 0:
        raise InputError(f"A node cannot have a negative amount of {kind}.")
    return count


def _parse_int64(text: str) -> int | None:
    """Reads a 64-bit integer as Go does. Returns None for anything else, which is then a device id."""
    if not (match := re.fullmatch(r"([+-]?)0*([0-9]{1,19})", text)):
        return None
    number = int(match[1] + match[2])
    return number if -(2**63) <= number < 2**63 else None


def _has_number(values: Iterable[str]) -> bool:
    return any(_parse_int64(value) is not None for value in values)


def _refuse_old_spelling(text: str) -> None:
    """Refuses gpu={a,b};ssd=3, which today's SwarmKit reads as a gpu named “{a” and 3 of “b};ssd”."""
    if re.search("[{};]", text):
        new = ",".join(_in_new_spelling(part.strip()) for part in _OLD_TERM.findall(text) if part.strip())
        advice = f"Write {new} instead." if "=" in new and not re.search("[{}]", new) else _EXAMPLE
        raise InputError(f"Braces and semicolons are SwarmKit's old spelling. {advice}")


def _in_new_spelling(term: str) -> str:
    if not (match := _OLD_LIST.fullmatch(term)):
        return term
    ids = tuple(device.strip() for device in match[2].split(","))
    # Device indexes can no longer be ids, so they become a count.
    return write_record({match[1].strip(): len(ids) if _has_number(ids) else ids})
