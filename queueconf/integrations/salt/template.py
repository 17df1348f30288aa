"""Splits a file into its text and its Jinja expressions, as Salt does before it reads any YAML."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import jinja2

from queueconf.core.text.inputs import InputError, InputFile

_LEXER = jinja2.Environment(keep_trailing_newline=True)
_STAND_IN = re.compile(r"(queueconfExpression[0-9]+End)")
_NO_STATEMENTS = (
    "Jinja statements ({% … %}) are not run, even in a YAML comment. "
    "Write out what this one gives, or leave the file out."
)


class Expression(NamedTuple):
    """The text between {{ and }}, and the line on which it starts."""

    source: str
    line: int


@dataclass(frozen=True)
class Template:
    file: str
    # The file's text with a plain word in place of each expression, so that it can be parsed as YAML.
    masked: str
    # The expressions, by the word that stands for each.
    expressions: dict[str, Expression]
    # The file's line for each line of `masked`, since comments and expressions may span several.
    lines: list[int]

    def line_of(self, masked_line: int) -> int:
        return self.lines[min(masked_line, len(self.lines)) - 1]

    @cached_property
    def keys_by_line(self) -> dict[int, str]:
        """The text before the first colon, for each line of the file."""
        return {
            number: line.partition(":")[0][:200]
            for number, line in zip(self.lines, self.masked.split("\n"), strict=False)
        }

    def pieces(self, text: str) -> list[str | Expression]:
        return [self.expressions.get(piece, piece) for piece in _STAND_IN.split(text) if piece]

    def line_containing(self, text: str) -> int | None:
        """Returns the first line of the file that has `text` and is no comment."""
        lines = enumerate(self.masked.split("\n"), 1)
        return next((self.line_of(n) for n, line in lines if text in line and line.lstrip()[:1] != "#"), None)

    def fill_in(self, fill: Callable[[Expression], str]) -> str:
        return "".join(piece if isinstance(piece, str) else fill(piece) for piece in self.pieces(self.masked))


def parse_jinja(file: InputFile, *, keeps_last_newline: bool = True) -> Template:
    text = re.sub(r"\r\n?", "\n", file.text())
    masked, lines = [], [1]
    expressions: dict[str, Expression] = {}
    tokens: list[str] | None = None
    try:
        for line, kind, value in _LEXER.lex(text if keeps_last_newline else text.removesuffix("\n")):
            if kind == "block_begin":
                raise InputError(_NO_STATEMENTS, file=file.name, line=line)
            if kind == "variable_begin":
                tokens, start = [], line
            elif kind == "variable_end":
                masked.append(f"queueconfExpression{len(expressions)}End")
                expressions[masked[-1]], tokens = Expression("".join(tokens or ()).strip(), start), None
            elif tokens is not None:
                tokens.append(value)
            elif kind == "data":
                masked.append(value)
                lines += range(line + 1, line + 1 + value.count("\n"))
    except jinja2.TemplateSyntaxError as error:
        raise InputError(f"This is not valid Jinja: {error.message}.", file=file.name, line=error.lineno) from None
    if tokens is not None:
        raise InputError("A {{ has no }}.", file=file.name, line=start)
    return Template(file.name, "".join(masked), expressions, lines)
