"""Evaluates a Jinja expression as Salt would, with Python's types and floats.

Nothing is compiled or run. The kinds of syntax node that a layer's expressions allow are interpreted here, within
limits. Any other raises CannotEvaluate.
"""

import json
import operator
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import jinja2
from jinja2 import nodes

from queueconf.core.text.inputs import INVALID_XML_CHARS
from queueconf.core.variables import salt_syntax
from queueconf.core.variables.expressions import FILTERS, MAX_NUMBER, MAX_SOURCE, MAX_TEXT
from queueconf.integrations.salt.salt_yaml import SaltFails, has_placeholder

SERIALISERS = ("json", "tojson", "yaml")
_MAX_EXPONENT = 100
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


class CannotEvaluate(Exception):
    """queueconf cannot tell what Salt would give. The message names what the result depends on."""


class JinjaRenderer:
    """Evaluates expressions against `names`, the variables that Salt gives an SLS file or a PillarStack file."""

    def __init__(self, names: Mapping[str, Any], minion: str, *, is_stack: bool) -> None:
        self._names, self._minion, self._is_stack = names, minion, is_stack
        self._jinja = jinja2.Environment(undefined=jinja2.Undefined if is_stack else jinja2.StrictUndefined)

    def render(self, source: str) -> str:
        """Returns the expression's result as text. Raises CannotEvaluate or SaltFails."""
        if len(source) > MAX_SOURCE:
            raise CannotEvaluate("an expression of this length")
        try:
            [expression] = next(self._jinja.parse("{{ " + source + " }}").find_all(nodes.Output)).nodes
            text: str = _check_result(str(self._evaluate(expression)))
        except RecursionError:
            raise CannotEvaluate("an expression of this depth") from None
        except jinja2.TemplateError as error:
            raise SaltFails((error.message or "").rstrip(".")) from None
        except (TypeError, ValueError, ArithmeticError, SyntaxError) as error:
            raise SaltFails(f"it raises a {type(error).__name__}") from None
        if INVALID_XML_CHARS.search(text):
            raise CannotEvaluate("a control character")
        return text

    def _evaluate(self, node: nodes.Expr) -> Any:
        value = self._evaluate_node(node)
        if has_placeholder(value):
            raise CannotEvaluate("a value that is itself unknown")
        if callable(value) and not isinstance(value, jinja2.Undefined):
            raise CannotEvaluate("a name that Jinja takes for one of Python's methods")
        return value

    def _evaluate_node(self, node: nodes.Expr) -> Any:
        spelling = salt_syntax.dotted_name(node)
        if spelling in _ID_SPELLINGS and spelling.startswith("__") == self._is_stack:
            return self._minion
        match node:
            case nodes.Const():
                return node.value
            case nodes.List():
                return _check_result([self._evaluate(item) for item in node.items])
            case nodes.Dict(items=[]):
                return {}
            case nodes.Name():
                return self._look_up(node.name)
            case nodes.Getattr() if not node.attr.startswith("_"):
                return self._jinja.getattr(self._evaluate(node.node), node.attr)
            case nodes.Getitem():
                return self._jinja.getitem(self._evaluate(node.node), self._evaluate(node.arg))
            case nodes.Call():
                return self._call(node)
            case nodes.Neg() | nodes.Pos():
                operand = self._evaluate(node.node)
                return -operand if isinstance(node, nodes.Neg) else +operand
            case nodes.Concat():
                return _check_result("".join(str(self._evaluate(part)) for part in node.nodes))
            case nodes.BinExpr() if node.operator in _OPERATORS:
                return _calculate(node.operator, self._evaluate(node.left), self._evaluate(node.right))
            case nodes.Filter() if node.node and not (node.kwargs or node.dyn_args or node.dyn_kwargs):
                return self._apply_filter(
                    node.name, self._evaluate(node.node), [self._evaluate(arg) for arg in node.args]
                )
            # These are not supported. But Jinja evaluates their first operand in any case, so Salt may fail on that.
            case nodes.CondExpr(test=first) | nodes.Compare(expr=first) | nodes.BinExpr(left=first):
                bool(self._evaluate(first))
        raise CannotEvaluate("Jinja that queueconf does not work out")

    def _look_up(self, name: str) -> Any:
        if name in self._names:
            return self._names[name]
        # Salt's own names, such as grains and sls, are many. A stack file has only those in underscores.
        comes_from_salt = (
            name.startswith("__") or name == "ymlpath" if self._is_stack else name not in salt_syntax.ROOT_NAMES
        )
        if comes_from_salt:
            raise CannotEvaluate("the minion's grains" if "grains" in name else f"“{name}”, which is not in the tree")
        return self._jinja.undefined(name=name)

    def _call(self, node: nodes.Call) -> Any:
        function, getter = salt_syntax.dotted_name(node.node), salt_syntax.parse_getter(node)
        if function == "salt.grains.get" and not self._is_stack:
            if node.args and self._evaluate(node.args[0]) == "id":
                return self._minion
            raise CannotEvaluate("the minion's grains")
        if getter is None or (function.endswith(".pillar.get") and (self._is_stack or function.startswith("__"))):
            str(self._evaluate(node.node))  # Salt fails first if the function's name is undefined.
            raise CannotEvaluate("a function that only Salt can run")
        holder, key = self._evaluate(getter.holder), self._evaluate(getter.key)
        default = self._evaluate(getter.default) if getter.default else None
        if getter.delimiter:
            return _traverse(holder, str(key).split(getter.delimiter), default)
        if not isinstance(holder, dict):
            raise SaltFails(f"what it looks {key!r} up in is no mapping")
        return holder.get(key, default)

    def _apply_filter(self, name: str, value: Any, arguments: list[Any]) -> Any:
        if name in SERIALISERS:
            return _check_result(json.dumps(value))
        if name not in (*FILTERS, "default", "d"):
            raise CannotEvaluate(f"the filter {name}")
        is_long = (
            name == "join" and isinstance(value, str | list | dict) and len(value) * len(str(arguments)) > MAX_TEXT
        )
        if is_long or (name == "round" and arguments and abs(arguments[0]) > _MAX_EXPONENT):
            raise CannotEvaluate("a value of this size")
        return self._jinja.call_filter(name, value, arguments)


def _check_result(value: Any) -> Any:
    if len(str(value)) > MAX_TEXT:
        raise CannotEvaluate("a value of this size")
    if has_placeholder(value):
        raise CannotEvaluate("a value that is itself unknown")
    return value


def _calculate(symbol: str, left: Any, right: Any) -> Any:
    if isinstance(left, int | float) and isinstance(right, int | float):
        if max(abs(left), abs(right)) > MAX_NUMBER or (symbol == "**" and abs(right) > _MAX_EXPONENT):
            raise CannotEvaluate("a number of this size")
    elif symbol in ("*", "%") and (isinstance(left, str | list) or isinstance(right, str | list)):
        raise CannotEvaluate(f"{symbol} on text or a list, which Jinja does not take for arithmetic")
    return _check_result(_OPERATORS[symbol](left, right))


def _traverse(value: Any, keys: list[str], default: Any) -> Any:
    """Follows the keys down through mappings and lists, as Salt's pillar.get does."""
    for key in keys:
        spellings: list[str | int] = [key]
        with suppress(ValueError):
            spellings.append(int(key))
        if isinstance(value, list):
            # Salt looks into the mappings in a list first.
            holders = [item for item in value if isinstance(item, dict) and spellings[-1] in item]
            value = holders[0] if holders else dict(enumerate(value)) | dict(enumerate(value, -len(value)))
            spellings = spellings[-1:]
        found = [value[spelling] for spelling in spellings if spelling in value] if isinstance(value, dict) else []
        if not found:
            return default
        value = found[0]
    return value
