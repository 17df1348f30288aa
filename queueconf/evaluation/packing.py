"""Turns a result into compressed JSON, and back. Equal parts are stored once, and are shared when they are read.

The JSON is a list of nodes, of which the last is the whole. A node is a plain value, or a type's name followed by the
positions of its parts. Only queueconf's own types of immutable data can be named, so reading runs no other code.
"""

import dataclasses
import json
import sys
import zlib
from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from enum import Enum
from functools import cache
from itertools import chain
from types import GenericAlias
from typing import Any

from pydantic import TypeAdapter

from queueconf.core.spec.document import Document

_PLAIN = (str, int, float, bool, type(None))
_SHORTEST_RUN = 50


@dataclasses.dataclass(frozen=True)
class _Form:
    """How the values of one type are taken apart and put together."""

    name: str
    parts_of: Callable[[Any], Iterable[object]]
    build: Callable[[list[Any]], object]


_BUILT_IN: dict[type, _Form] = {
    tuple: _Form("tuple", iter, tuple),
    list: _Form("list", iter, list),
    frozenset: _Form("frozenset", iter, frozenset),
    dict: _Form("dict", lambda value: chain(*value.items()), lambda p: dict(zip(p[::2], p[1::2], strict=True))),
    object: _Form("plain", lambda value: [json.loads(json.dumps(value))], lambda parts: parts[0]),
    Counter: _Form("Counter", lambda value: [dict(value)], lambda parts: Counter(*parts)),
    bytes: _Form("bytes", lambda value: [value.decode("latin-1")], lambda parts: parts[0].encode("latin-1")),
}


def pack(whole: object) -> bytes:
    nodes: list[object] = []
    by_content: dict[Hashable, int] = {}
    # It holds each value too, since the id of one that is freed may be used again.
    by_id: dict[int, tuple[int, object]] = {}

    def add(value: object) -> int:
        if seen := by_id.get(id(value)):
            return seen[0]
        kind: Any = type(value)
        if kind in _PLAIN:
            # 1, 1.0 and True are equal, and so are 0.0 and -0.0.
            node, content = value, value if kind is str else (kind, repr(value))
        else:
            form = _DOCUMENTS if _is_run_of_documents(value) else _form_of(kind)
            node = content = (form.name, *map(add, form.parts_of(value)))
        position = by_content.setdefault(content, len(nodes))
        if position == len(nodes):
            nodes.append(node)
        by_id[id(value)] = position, value
        return position

    add(whole)
    by_id.clear()
    return zlib.compress(json.dumps(nodes, separators=(",", ":")).encode(), 3)


def unpack(packed: bytes) -> Any:
    values = json.loads(zlib.decompress(packed))
    for position, node in enumerate(values):
        if type(node) is list:
            values[position] = _form_named(node[0]).build([values[part] for part in node[1:]])
    return values[-1]


@cache
def _form_of(kind: Any) -> _Form:
    if kind in _BUILT_IN:
        return _BUILT_IN[kind]
    name = f"{kind.__module__}:{kind.__qualname__}"
    if name.startswith("queueconf."):
        if issubclass(kind, Enum):
            return _Form(name, lambda value: [value.value], lambda parts: kind(*parts))
        if issubclass(kind, str | int | float):
            # An effect holds such a value, like a percentage, only to write it as JSON.
            return _BUILT_IN[object]
        if issubclass(kind, Document):
            return _Form(name, lambda value: [value.model_dump_json()], lambda parts: kind.model_validate_json(*parts))
        if issubclass(kind, tuple) and hasattr(kind, "_fields"):
            return _Form(name, iter, lambda parts: kind(*parts))
        if hasattr(kind, "__dataclass_params__") and kind.__dataclass_params__.frozen:
            names = [field.name for field in dataclasses.fields(kind)]
            return _Form(name, lambda value: [getattr(value, each) for each in names], lambda parts: kind(*parts))
    raise TypeError(f"A result cannot hold a {name}.")


@cache
def _form_named(name: str) -> _Form:
    built_in = next((form for form in (*_BUILT_IN.values(), _DOCUMENTS) if form.name == name), None)
    return built_in or _form_of(_type_named(name))


def _type_named(name: str, base: type = object) -> Any:
    module, _, type_name = name.partition(":")
    kind = getattr(sys.modules.get(module), type_name, None)
    if not (isinstance(kind, type) and issubclass(kind, base)):
        raise TypeError(f"A result cannot hold a {name}.")
    return kind


def _is_run_of_documents(value: object) -> bool:
    if type(value) is not tuple or len(value) < _SHORTEST_RUN:
        return False
    return isinstance(value[0], Document) and len({*map(type, value)}) == 1


@cache
def _adapter_for(name: str) -> TypeAdapter[Any]:
    documents: Any = GenericAlias(tuple, (_type_named(name, Document), ...))
    return TypeAdapter(documents)


# A fix may have an edit for each of thousands of queues. Pydantic takes those many times as fast all at once.
_DOCUMENTS: _Form = _Form(
    "documents",
    lambda value: [name := _form_of(value[0].__class__).name, _adapter_for(name).dump_json(value).decode()],
    lambda parts: _adapter_for(parts[0]).validate_json(parts[1]),
)
