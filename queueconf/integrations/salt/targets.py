"""Tells whether a top file's target matches a minion, as far as the minion's id decides that."""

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
_MAX_TARGET_LENGTH = 20_000
_WORD = re.compile(r"(?:([GPIJ]).?@|([LNSERTM])@)?(.+)")
_MATCHER_OF_LETTER = {None: "glob", "L": "list", "E": "pcre"}
_OPERATORS = ("and", "or", "not", "(", ")")
_REGEX_SCRIPT = """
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
    """A target such as `web*`, with the name of Salt's matcher for it: glob, list, pcre, compound or another."""

    text: str
    matcher: str

    @property
    def terms(self) -> list["Target | str"]:
        """The simple targets in a compound one, and the operators between them."""
        if self.matcher != "compound":
            return [self]
        return [word if word in _OPERATORS else _parse_term(word) for word in self.text.split()]


def _parse_term(word: str) -> Target:
    found = _WORD.fullmatch(word)
    assert found
    return Target(found[3], _MATCHER_OF_LETTER.get(found[1] or found[2], "other"))


def match_targets(targets: Sequence[Target], minion: str, file: str) -> list[bool | None]:
    """Returns whether each target matches, or None for one that needs more than the id, such as grains."""
    if any(len(target.text) > _MAX_TARGET_LENGTH for target in targets):
        raise InputError(f"A target is past the limit of {_MAX_TARGET_LENGTH:,} characters.", file=file)
    simple = [term for target in targets for term in target.terms if isinstance(term, Target)]
    patterns = _match_regexes([term.text for term in simple if term.matcher == "pcre"], minion, file)

    def matches(term: Target) -> bool | None:
        if term.matcher == "glob":
            return fnmatchcase(minion, term.text)
        if term.matcher == "list":
            return minion in term.text.split(",")
        return patterns[term.text] if term.matcher == "pcre" else None

    return [
        _evaluate_compound([term if isinstance(term, str) else str(matches(term)) for term in target.terms])
        for target in targets
    ]


def _match_regexes(patterns: list[str], minion: str, file: str) -> dict[str, bool]:
    """Runs the patterns in another process, since one can backtrack for years and Python cannot interrupt it."""
    if not patterns:
        return {}
    command, question = [sys.executable, "-I", "-S", "-c", _REGEX_SCRIPT], json.dumps([minion, patterns]).encode()
    try:
        answer = subprocess.run(command, input=question, capture_output=True, timeout=REGEX_SECONDS, check=True)
    except subprocess.SubprocessError:
        raise InputError(f"Its regular expressions take more than {REGEX_SECONDS} seconds.", file=file) from None
    found = dict(zip(patterns, json.loads(answer.stdout), strict=True))
    if broken := [pattern for pattern, result in found.items() if result is None]:
        raise InputError(f"“{broken[0]}” is not a regular expression.", file=file)
    return found


def _evaluate_compound(words: list[str]) -> bool | None:
    """Evaluates a compound target in which each simple target has been replaced by True, False or None.
    To Salt, a target that does not parse matches nobody, and `a not b` means `a and not b`.
    """
    source = re.sub(r"(?<=[e)] )not\b|(?<=not )not\b", "and not", " ".join(words))
    try:
        return _evaluate_logic(ast.parse(source, mode="eval").body)
    except (SyntaxError, RecursionError, MemoryError):
        return False


def _evaluate_logic(node: ast.expr) -> bool | None:
    """Evaluates and, or and not in three-valued logic, where None means unknown."""
    match node:
        case ast.Constant(value=bool() | None as known):
            return known
        case ast.UnaryOp():
            return None if (inner := _evaluate_logic(node.operand)) is None else not inner
        case ast.BoolOp():
            parts, deciding = [_evaluate_logic(value) for value in node.values], isinstance(node.op, ast.Or)
            if deciding in parts:
                return deciding
            return None if None in parts else not deciding
    return None
