"""What Salt's Jinja makes of an expression, with Python's types and floats.

Nothing is compiled or run. The kinds of node that the layers' expressions allow are worked out within limits,
and any other is unknown.
"""

import json
import operator
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

import jinja2
from jinja2 import nodes

from queueconf.core.text.inputs import INVALID_XML_CHARS
from queueconf.core.variables import salt_syntax
from queueconf.core.variables.expressions import FILTERS, MAX_NUMBER, MAX_SOURCE, MAX_TEXT
from queueconf.integrations.salt.typed import FAILED, UNKNOWN, SaltFails

T = TypeVar("T")

SERIALISERS = ("json", "tojson", "yaml")
_LARGEST_EXPONENT = 100
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
}
_ID_SPELLINGS = {f"{edge}{name}{edge}.id" for name in ("grains", "opts") for edge in ("", "__")}


class Unknown(Exception):
    """The message names what it rests on."""


class Renderer:
    def __init__(self, names: Mapping[str, Any], minion: str, *, is_stack: bool) -> None:
        self._names, self._minion, self._is_stack = names, minion, is_stack
        self._jinja = jinja2.Environment(undefined=jinja2.Undefined if is_stack else jinja2.StrictUndefined)

    def text(self, source: str) -> str:
        """Raises Unknown or SaltFails."""
        if len(source) > MAX_SOURCE:
            raise Unknown("an expression of this length")
        try:
            [expression] = next(self._jinja.parse("{{ " + source + " }}").find_all(nodes.Output)).nodes
            text = _bounded(str(self._value(expression)))
        except RecursionError:
            raise Unknown("an expression of this depth") from None
        except jinja2.TemplateError as error:
            raise SaltFails((error.message or "").rstrip(".")) from None
        except (TypeError, ValueError, ArithmeticError, SyntaxError) as error:
            raise SaltFails(f"it raises a {type(error).__name__}") from None
        if INVALID_XML_CHARS.search(text):
            raise Unknown("a control character")
        return text

    def _value(self, node: nodes.Expr) -> Any:
        value = self._unchecked(node)
        if isinstance(value, str) and (UNKNOWN in value or FAILED in value):
            raise Unknown("a value that is itself unknown")
        if callable(value) and not isinstance(value, jinja2.Undefined):
            raise Unknown("a name that Jinja takes for one of Python's methods")
        return value

    def _unchecked(self, node: nodes.Expr) -> Any:
        spelling = salt_syntax.dotted_name(node)
        if spelling in _ID_SPELLINGS and spelling.startswith("__") == self._is_stack:
            return self._minion
        match node:
            case nodes.Const():
                return node.value
            case nodes.List():
                return _bounded([self._value(item) for item in node.items])
            case nodes.Dict(items=[]):
                return {}
            case nodes.Name():
                return self._named(node.name)
            case nodes.Getattr() if not node.attr.startswith("_"):
                return self._jinja.getattr(self._value(node.node), node.attr)
            case nodes.Getitem():
                return self._jinja.getitem(self._value(node.node), self._value(node.arg))
            case nodes.Call():
                return self._called(node)
            case nodes.Neg() | nodes.Pos():
                return (operator.neg if isinstance(node, nodes.Neg) else operator.pos)(self._value(node.node))
            case nodes.Concat():
                return _bounded("".join(str(self._value(part)) for part in node.nodes))
            case nodes.BinExpr() if node.operator in _OPERATORS:
                return _calculated(node.operator, self._value(node.left), self._value(node.right))
            case nodes.Filter() if node.node and not (node.kwargs or node.dyn_args or node.dyn_kwargs):
                return self._filtered(node.name, self._value(node.node), [self._value(each) for each in node.args])
            # What Jinja works out first can fail, whatever the rest would give.
            case nodes.CondExpr(test=first) | nodes.Compare(expr=first) | nodes.BinExpr(left=first):
                bool(self._value(first))
        raise Unknown("Jinja that queueconf does not work out")

    def _named(self, name: str) -> Any:
        if name in self._names:
            return self._names[name]
        # Salt's own names, such as grains and sls, are many. A stack file has only those in underscores.
        is_salts = name.startswith("__") or name == "ymlpath" if self._is_stack else name not in salt_syntax.ROOT_NAMES
        if is_salts:
            raise Unknown("the minion's grains" if "grains" in name else f"“{name}”, which is not in the tree")
        return self._jinja.undefined(name=name)

    def _called(self, node: nodes.Call) -> Any:
        function, getter = salt_syntax.dotted_name(node.node), salt_syntax.parse_getter(node)
        if function == "salt.grains.get" and not self._is_stack:
            if node.args and self._value(node.args[0]) == "id":
                return self._minion
            raise Unknown("the minion's grains")
        if getter is None or (function.endswith(".pillar.get") and (self._is_stack or function.startswith("__"))):
            str(self._value(node.node))
            raise Unknown("a function that only Salt can run")
        holder, key = self._value(getter.holder), self._value(getter.key)
        default = self._value(getter.default) if getter.default else None
        if getter.delimiter:
            return _traversed(holder, str(key).split(getter.delimiter), default)
        if not isinstance(holder, dict):
            raise SaltFails(f"what it looks {key!r} up in is no mapping")
        return holder.get(key, default)

    def _filtered(self, name: str, value: Any, arguments: list[Any]) -> Any:
        if name in SERIALISERS:
            return _bounded(json.dumps(value))
        if name not in (*FILTERS, "default", "d"):
            raise Unknown(f"the filter {name}")
        is_long = (
            name == "join" and isinstance(value, str | list | dict) and len(value) * len(str(arguments)) > MAX_TEXT
        )
        if is_long or (name == "round" and arguments and abs(arguments[0]) > _LARGEST_EXPONENT):
            raise Unknown("a value of this size")
        return self._jinja.call_filter(name, value, arguments)


def _bounded(value: T) -> T:
    if len(str(value)) > MAX_TEXT:
        raise Unknown("a value of this size")
    if not isinstance(value, str) or (UNKNOWN not in value and FAILED not in value):
        return value
    raise Unknown("a value that is itself unknown")


def _calculated(symbol: str, left: Any, right: Any) -> Any:
    if isinstance(left, int | float) and isinstance(right, int | float):
        if max(abs(left), abs(right)) > MAX_NUMBER or (symbol == "**" and abs(right) > _LARGEST_EXPONENT):
            raise Unknown("a number of this size")
    elif symbol in ("*", "%") and (isinstance(left, str | list) or isinstance(right, str | list)):
        raise Unknown(f"{symbol} on text or a list, which Jinja does not take for arithmetic")
    return _bounded(_OPERATORS[symbol](left, right))


def _traversed(value: Any, keys: list[str], default: Any) -> Any:
    for key in keys:
        spellings: list[str | int] = [key]
        with suppress(ValueError):
            spellings.append(int(key))
        if isinstance(value, list):
            # Salt looks into the mappings in a list first.
            holders = [item for item in value if isinstance(item, dict) and spellings[-1] in item]
            value = holders[0] if holders else dict(enumerate(value)) | dict(enumerate(value, -len(value)))
            spellings = spellings[-1:]
        found = [value[each] for each in spellings if each in value] if isinstance(value, dict) else []
        if not found:
            return default
        value = found[0]
    return value
