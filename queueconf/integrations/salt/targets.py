"""Whether a top file's target takes in a minion, as far as the minion's id decides."""

import ast
import json
import re
import subprocess
import sys
from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from queueconf.core.text.inputs import InputError

REGEX_SECONDS = 5
_LONGEST_TARGET = 20_000
_WORD = re.compile(r"(?:([GPIJ]).?@|([LNSERTM])@)?(.+)")
_MATCHER_OF_LETTER = {None: "glob", "L": "list", "E": "pcre"}
_OPERATORS = ("and", "or", "not", "(", ")")
_TRY_PATTERNS = """
import json, re, sys
minion, patterns = json.load(sys.stdin)
def matches(pattern):
    try:
        return bool(re.match(pattern, minion))
    except Exception:
        return None
json.dump([matches(each) for each in patterns], sys.stdout)
"""


class Target(NamedTuple):
    text: str
    matcher: str

    @property
    def terms(self) -> list["Target | str"]:
        """Simple targets, and the operators between them."""
        if self.matcher != "compound":
            return [self]
        return [word if word in _OPERATORS else _term(word) for word in self.text.split()]


def _term(word: str) -> Target:
    found = _WORD.fullmatch(word)
    assert found
    return Target(found[3], _MATCHER_OF_LETTER.get(found[1] or found[2], "other"))


def verdicts(targets: Sequence[Target], minion: str, file: str) -> list[bool | None]:
    """None where it takes more than the id, such as grains."""
    if any(len(each.text) > _LONGEST_TARGET for each in targets):
        raise InputError(f"A target is past the limit of {_LONGEST_TARGET:,} characters.", file=file)
    simple = [term for target in targets for term in target.terms if isinstance(term, Target)]
    patterns = _tried([each.text for each in simple if each.matcher == "pcre"], minion, file)

    def verdict(term: Target) -> bool | None:
        match term.matcher:
            case "glob":
                return fnmatchcase(minion, term.text)
            case "list":
                return minion in term.text.split(",")
        return patterns[term.text] if term.matcher == "pcre" else None

    return [_combined([x if isinstance(x, str) else str(verdict(x)) for x in target.terms]) for target in targets]


def _tried(patterns: list[str], minion: str, file: str) -> dict[str, bool]:
    """In a process of their own, since a pattern can backtrack for years and Python cannot interrupt it."""
    if not patterns:
        return {}
    command, question = [sys.executable, "-I", "-S", "-c", _TRY_PATTERNS], json.dumps([minion, patterns]).encode()
    try:
        answer = subprocess.run(command, input=question, capture_output=True, timeout=REGEX_SECONDS, check=True)
    except subprocess.SubprocessError:
        raise InputError(f"Its regular expressions take more than {REGEX_SECONDS} seconds.", file=file) from None
    found = dict(zip(patterns, json.loads(answer.stdout), strict=True))
    if broken := [pattern for pattern, result in found.items() if result is None]:
        raise InputError(f"“{broken[0]}” is not a regular expression.", file=file)
    return found


def _combined(words: list[str]) -> bool | None:
    """To Salt, a target that does not parse matches nobody, and `a not b` means `a and not b`."""
    source = re.sub(r"(?<=[e)] )not\b|(?<=not )not\b", "and not", " ".join(words))
    try:
        return _truth(ast.parse(source, mode="eval").body)
    except (SyntaxError, RecursionError, MemoryError):
        return False


def _truth(node: ast.expr) -> bool | None:
    match node:
        case ast.Constant(value=bool() | None as known):
            return known
        case ast.UnaryOp():
            return None if (inner := _truth(node.operand)) is None else not inner
        case ast.BoolOp():
            parts, deciding = [_truth(each) for each in node.values], isinstance(node.op, ast.Or)
            return deciding if deciding in parts else None if None in parts else not deciding
    return None
