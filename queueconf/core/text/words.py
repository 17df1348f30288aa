"""Counts and lists, for sentences."""

from collections.abc import Sequence
from difflib import get_close_matches


def format_count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def format_list(names: Sequence[str], most: int = 3) -> str:
    return ", ".join(names[:most]) + f" and {len(names) - most:,} more" * (len(names) > most)


def did_you_mean(word: str, known: Sequence[str]) -> str:
    return "".join(f" Did you mean {match}?" for match in get_close_matches(word, known, 1))
