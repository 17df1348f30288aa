"""Recognises Salt's ways to read a variable: pillar['a'], stack.a.get('b', 1) and salt['pillar.get']('a:b', 1)."""

from collections.abc import Container
from typing import NamedTuple

from jinja2 import nodes

ROOT_NAMES = ("pillar", "stack")


class GetterCall(NamedTuple):
    """A call that looks up a key, such as holder.get(key, default)."""

    holder: nodes.Expr
    key: nodes.Expr
    default: nodes.Expr | None
    # Set where the key is a whole path, such as 'a:b'.
    delimiter: str = ""

    @property
    def has_default_with_keys(self) -> bool:
        return isinstance(self.default, nodes.Dict | nodes.List) and bool(self.default.items)


def without_root(path: tuple[str, ...], names: Container[str]) -> tuple[str, ...]:
    """Strips a leading "pillar" or "stack" from a path, unless `names` has a variable of that name."""
    return path[1:] if len(path) > 1 and path[0] in ROOT_NAMES and path[0] not in names else path


def dotted_name(node: nodes.Expr) -> str:
    """Returns "salt.pillar.get" for both salt['pillar.get'] and salt.pillar.get, or "" for anything but names."""
    parts: list[str] = []
    while not isinstance(node, nodes.Name):
        match node:
            case nodes.Getattr(attr=part) | nodes.Getitem(arg=nodes.Const(value=str() as part)):
                parts.append(part)
                node = node.node
            case _:
                return ""
    return ".".join([node.name, *reversed(parts)])


def parse_getter(node: nodes.Expr) -> GetterCall | None:
    """Returns the parts of a call that looks up a key, or None for any other node."""
    if not isinstance(node, nodes.Call) or node.dyn_args or node.dyn_kwargs:
        return None
    function, named = dotted_name(node.node), {keyword.key: keyword.value for keyword in node.kwargs}
    match named.pop("delimiter", nodes.Const(":")):
        case nodes.Const(value=str() as delimiter) if delimiter:
            arguments = [*node.args, *([named.pop("default")] if "default" in named else [])]
        case _:
            return None
    if named:
        return None
    if function in ("salt.pillar.get", "__salt__.pillar.get") and len(arguments) in (1, 2):
        return GetterCall(
            nodes.Name("pillar", "load"), arguments[0], arguments[1] if arguments[1:] else nodes.Const(""), delimiter
        )
    if function == "__stack__.traverse" and len(arguments) in (2, 3):
        return GetterCall(arguments[0], arguments[1], arguments[2] if arguments[2:] else None, delimiter)
    if (
        isinstance(node.node, nodes.Getattr)
        and node.node.attr == "get"
        and not node.kwargs
        and len(arguments) in (1, 2)
    ):
        return GetterCall(node.node.node, arguments[0], arguments[1] if arguments[1:] else None)
    return None
