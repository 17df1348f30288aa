"""Salt's ways to spell a variable: pillar['a'], stack.a.get('b', 1) and salt['pillar.get']('a:b', 1)."""

from collections.abc import Container
from typing import NamedTuple

from jinja2 import nodes

ROOT_NAMES = ("pillar", "stack")


class GetterCall(NamedTuple):
    """A call that looks a key up."""

    holder: nodes.Expr
    key: nodes.Expr
    default: nodes.Expr | None
    # Between the parts of a key that is a whole path.
    delimiter: str = ""

    @property
    def has_default_with_keys(self) -> bool:
        return bool(self.default.items) if isinstance(self.default, nodes.Dict | nodes.List) else False


def without_root(path: tuple[str, ...], names: Container[str]) -> tuple[str, ...]:
    """A variable that is itself called pillar or stack comes first."""
    return path[1:] if len(path) > 1 and path[0] in ROOT_NAMES and path[0] not in names else path


def dotted_name(node: nodes.Expr) -> str:
    """salt['pillar.get'] and salt.pillar.get come out alike. What is not made of plain names gives ""."""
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
    if not isinstance(node, nodes.Call) or node.dyn_args or node.dyn_kwargs:
        return None
    function, named = dotted_name(node.node), {each.key: each.value for each in node.kwargs}
    match named.pop("delimiter", nodes.Const(":")):
        case nodes.Const(value=str() as delimiter) if delimiter:
            arguments = [*node.args, *([named.pop("default")] if "default" in named else [])]
        case _:
            return None
    if named:
        return None
    if function in ("salt.pillar.get", "__salt__.pillar.get") and len(arguments) in (1, 2):
        return GetterCall(nodes.Name("pillar", "load"), arguments[0], [*arguments, nodes.Const("")][1], delimiter)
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
