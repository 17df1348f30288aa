"""Evaluates the `{{ expressions }}` in a value.

Jinja2 only parses them. Its sandbox bounds neither time nor memory, so the few kinds of node that are allowed are
evaluated here: there are no loops, and every value in between has a size limit.
"""

import decimal
import operator
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple, TypeAlias

import jinja2
from jinja2 import nodes

from queueconf.core.text.inputs import INVALID_XML_CHARS
from queueconf.core.variables import salt_syntax

MAX_SOURCE = 1000
MAX_DEPTH = 50
MAX_TEXT = 100_000
MAX_NUMBER = 10**19
PLACES = 9

VariablePath: TypeAlias = tuple[str, ...]
ExpressionValue: TypeAlias = "str | Decimal | Sequence[ExpressionValue] | Mapping[str, ExpressionValue] | None"
# Gives a variable's value, or raises Undefined.
Lookup: TypeAlias = Callable[[VariablePath], ExpressionValue]

_OPENING = "{{"
# How Jinja's statements and comments open. Other text with these characters, such as {%user}, is only text.
_STATEMENT = re.compile(r"\{%(?=[-+\s]|(?:end)?(?:if|elif|else|for|set|raw)\b)|\{#(?=[-\s])")
_ANY_OPENING = re.compile(rf"\{{\{{|{_STATEMENT.pattern}")
_INSIDE = re.compile(r"""((?:'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|[^'"}]|\}(?!\}))*+)\}\}""", re.S)
EXPRESSION = re.compile(re.escape(_OPENING) + _INSIDE.pattern, re.S)
_NUMBER = re.compile(r"\s*[+-]?([0-9]{1,30}(\.[0-9]{0,30})?|\.[0-9]{1,30})\s*")
_PARSER = jinja2.Environment()
_ARITHMETIC = decimal.Context(prec=40, Emax=99, Emin=-99)


class ExpressionError(Exception):
    """An expression cannot be evaluated. The message is written for whoever wrote it."""


class Undefined(ExpressionError):
    """A variable does not exist. This is the only error that the `default` filter catches."""


def has_expression(text: str) -> bool:
    return _OPENING in text


def statement_warning(text: str) -> str:
    """Returns a warning about the first unescaped Jinja statement or comment, which would stay as text, or ""."""
    position = 0
    while opening := _ANY_OPENING.search(text, position):
        start = opening.start()
        if opening[0] != _OPENING:
            return (
                f"Jinja's statements and comments, such as “{text[start : start + 30]}”, are not run. Set a "
                f"variable in a layer instead. For the characters themselves, write {{{{ '{opening[0]}' }}}}."
            )
        if not (inside := _match_inside(text, start)):
            break
        position = inside.end()
    return ""


def escape_jinja(text: str) -> str:
    """Escapes Jinja's delimiters, so that rendering the result gives exactly `text`."""
    return _ANY_OPENING.sub(r"{{ '\g<0>' }}", text)


def render(text: str, lookup: Lookup) -> str:
    """Replaces each expression in the text with its value. Raises ExpressionError."""
    pieces, size = [], 0
    for piece in _split(text):
        if not isinstance(piece, str):
            with decimal.localcontext(_ARITHMETIC):
                piece = _to_text(_evaluate(piece, lookup, 0))
            # Escaped braces do not count towards the limit, since they are shorter than their source.
            if piece not in (_OPENING, "{%", "{#"):
                size += len(piece)
            _check_length(size)
        pieces.append(piece)
    return "".join(pieces)


def evaluate_source(source: str, lookup: Lookup) -> ExpressionValue:
    """Evaluates what stands between one pair of braces. Unlike `render`, this may return a list or a mapping."""
    with decimal.localcontext(_ARITHMETIC):
        return _evaluate(_parse(source), lookup, 0)


def _match_inside(text: str, opening: int) -> re.Match[str] | None:
    return _INSIDE.match(text, opening + 2, opening + 4 + MAX_SOURCE)


def _split(text: str) -> Iterator[str | nodes.Expr]:
    """Yields the plain text and the parsed expressions, in turn."""
    position = 0
    while (start := text.find(_OPENING, position)) >= 0:
        yield text[position:start]
        inside = _match_inside(text, start)
        if inside is None:
            advice = f"For the braces themselves, write {escape_jinja(_OPENING)}."
            raise ExpressionError(f"A {{{{ has no }}}} within {MAX_SOURCE:,} characters. {advice}")
        yield _parse(inside[1])
        position = inside.end()
    yield text[position:]


def clear_parse_cache() -> None:
    _parse.cache_clear()


@lru_cache(maxsize=4096)
def _parse(source: str) -> nodes.Expr:
    try:
        match _PARSER.parse("{{ " + source + " }}").body:
            case [nodes.Output(nodes=[nodes.Expr() as expression])]:
                return expression
    except jinja2.TemplateSyntaxError as error:
        cause = (error.message or "").replace("end of print statement", "}}").rstrip(".")
        raise ExpressionError(f"“{source.strip()}” is not an expression: {cause}.") from None
    except SyntaxError:
        raise ExpressionError(
            f"“{source.strip()}” is not an expression: write numbers with the digits 0 to 9."
        ) from None
    except (RecursionError, ValueError):
        pass
    raise ExpressionError(f"“{source.strip()[:60]}” is too involved. Split it among variables.")


def _evaluate(node: nodes.Expr, lookup: Lookup, depth: int) -> ExpressionValue:
    if depth > MAX_DEPTH:
        raise ExpressionError(f"This has more than {MAX_DEPTH} levels of operations. Split it among variables.")

    def value(inner: nodes.Expr) -> ExpressionValue:
        return _evaluate(inner, lookup, depth + 1)

    match node:
        case nodes.Const(value=bool() as truth):
            return str(truth).lower()
        case nodes.Const(value=int() | float() as number):
            return _check_range(Decimal(repr(number)))
        case nodes.Const(value=str() as text):
            if INVALID_XML_CHARS.search(text):
                raise ExpressionError("Quoted text may not hold a control character.")
            return text
        case nodes.Const():
            return None
        case nodes.List():
            return [value(item) for item in node.items]
        case nodes.Dict(items=[]):
            return {}
        case nodes.Name() | nodes.Getattr() | nodes.Getitem():
            return lookup(_variable_path(node, value))
        case nodes.Call() if getter := salt_syntax.parse_getter(node):
            try:
                return lookup(_variable_path(node, value))
            except Undefined:
                if getter.default is None:
                    raise
                return value(getter.default)
        case nodes.Neg():
            return -_to_number(value(node.node))
        case nodes.Pos():
            return _to_number(value(node.node))
        case nodes.Concat():
            return _join([value(part) for part in node.nodes])
        case nodes.BinExpr() if node.operator in _OPERATORS:
            return _calculate(_OPERATORS[node.operator], _to_number(value(node.left)), _to_number(value(node.right)))
        case nodes.Filter():
            return _apply_filter(node, value)
    raise ExpressionError("An expression takes only variables, numbers, quoted text, arithmetic, ~ and filters.")


def _variable_path(node: nodes.Expr, value: Callable[[nodes.Expr], ExpressionValue]) -> VariablePath:
    parts: list[str] = []
    while not isinstance(node, nodes.Name):
        if isinstance(node, nodes.Getattr | nodes.Getitem):
            parts.append(node.attr if isinstance(node, nodes.Getattr) else _to_text(value(node.arg)))
            node = node.node
        elif (getter := salt_syntax.parse_getter(node)) and not (parts and getter.has_default_with_keys):
            key = _to_text(value(getter.key))
            parts += reversed(key.split(getter.delimiter) if getter.delimiter else [key])
            node = getter.holder
        else:
            advice = "For a variable with an unusual name, write pillar['its name']."
            raise ExpressionError(f"Only a variable can be followed by .name or [key]. {advice}")
    return (node.name, *reversed(parts))


def _floor_divide(left: Decimal, right: Decimal) -> Decimal:
    return _drop_division_error(_check_range(left / right)).to_integral_value(decimal.ROUND_FLOOR)


def _drop_division_error(number: Decimal) -> Decimal:
    """Rounds away what division leaves in the last digits, so that 100 / 3 * 3 is not below 100."""
    return round(number, 20)


def _power(base: Decimal, exponent: Decimal) -> Decimal:
    if exponent != exponent.to_integral_value():
        raise ExpressionError("** takes only a whole exponent.")
    return base**exponent


_OPERATORS: dict[str, Callable[[Decimal, Decimal], Decimal]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": _floor_divide,
    "%": lambda left, right: left - right * _floor_divide(left, right),
    "**": _power,
}


def _calculate(operation: Callable[[Decimal, Decimal], Decimal], left: Decimal, right: Decimal) -> Decimal:
    try:
        return _check_range(operation(left, right))
    except decimal.Overflow:
        return _check_range(Decimal("Infinity"))
    except decimal.DecimalException:
        raise ExpressionError("This has no result." if right else "This divides by zero.") from None


def _check_range(number: Decimal) -> Decimal:
    if not number.copy_abs() < MAX_NUMBER:
        raise ExpressionError("A number here has more than 19 digits.")
    return number


def _to_number(value: ExpressionValue) -> Decimal:
    if isinstance(value, Decimal):
        return value
    if isinstance(value, str) and _NUMBER.fullmatch(value):
        return _check_range(Decimal(value))
    raise ExpressionError(f"“{_to_text(value)[:60]}” is not a number. To put text together, use ~.")


def _to_text(value: ExpressionValue) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, Decimal):
        return f"{round(value, PLACES).normalize() + 0:f}"
    if value is None:
        raise ExpressionError("A value here is null. Give it one, or use default('…', true).")
    if isinstance(value, Mapping):
        raise ExpressionError("A mapping cannot be written as a value. Name one of its keys.")
    raise ExpressionError("A list cannot be written as a value. Use join(',').")


def _check_length(size: int) -> None:
    if size > MAX_TEXT:
        raise ExpressionError(f"This comes to more than {MAX_TEXT:,} characters.")


def _to_list(value: ExpressionValue) -> Sequence[ExpressionValue]:
    if isinstance(value, str) or not isinstance(value, Sequence):
        raise ExpressionError("This filter takes a list, as in [a, b] | min.")
    return value


def _to_numbers(value: ExpressionValue) -> list[Decimal]:
    if not (items := _to_list(value)):
        raise ExpressionError("The list is empty.")
    return [_to_number(item) for item in items]


def _join(value: ExpressionValue, separator: ExpressionValue = "") -> str:
    texts, between = [_to_text(item) for item in _to_list(value)], _to_text(separator)
    _check_length(sum(map(len, texts)) + len(between) * (len(texts) - 1))
    return between.join(texts)


def _round(value: ExpressionValue, places: ExpressionValue = "0", method: ExpressionValue = "common") -> Decimal:
    """Halves go to the even digit, as in Jinja."""
    rounding = {"common": decimal.ROUND_HALF_EVEN, "floor": decimal.ROUND_FLOOR, "ceil": decimal.ROUND_CEILING}
    if _to_text(method) not in rounding or _to_number(places) not in range(PLACES + 1):
        raise ExpressionError(f"round takes 0 to {PLACES} places, and then 'common', 'floor' or 'ceil'.")
    return _drop_division_error(_to_number(value)).quantize(
        Decimal(10) ** -int(_to_number(places)), rounding[_to_text(method)]
    )


class _Filter(NamedTuple):
    function: Callable[..., ExpressionValue]
    max_arguments: int = 0


FILTERS = {
    "abs": _Filter(lambda value: abs(_to_number(value))),
    "int": _Filter(lambda value: Decimal(int(_drop_division_error(_to_number(value))))),
    "join": _Filter(_join, 1),
    "lower": _Filter(lambda value: _join([_to_text(value).lower()])),
    "max": _Filter(lambda value: max(_to_numbers(value))),
    "min": _Filter(lambda value: min(_to_numbers(value))),
    "round": _Filter(_round, 2),
    "upper": _Filter(lambda value: _join([_to_text(value).upper()])),
}


def _apply_filter(node: nodes.Filter, value: Callable[[nodes.Expr], ExpressionValue]) -> ExpressionValue:
    assert node.node
    is_default = node.name in ("default", "d")
    if not is_default and node.name not in FILTERS:
        raise ExpressionError(f"There is no filter {node.name}. There are default, {', '.join(FILTERS)}.")
    most = 2 if is_default else FILTERS[node.name].max_arguments
    if node.kwargs or node.dyn_args or node.dyn_kwargs or len(node.args) > most:
        raise ExpressionError(f"{node.name} takes {f'at most {most}, unnamed' if most else 'no'} arguments.")
    if not is_default:
        return FILTERS[node.name].function(value(node.node), *map(value, node.args))
    try:
        given = value(node.node)
        if given not in (None, "") or [value(argument) for argument in node.args[1:]] != ["true"]:
            return given
    except Undefined:
        pass
    return value(node.args[0]) if node.args else ""
