"""Formats counts, lists and spelling suggestions for messages."""

from collections.abc import Sequence
from difflib import get_close_matches


def format_count(count: int, noun: str) -> str:
    """Returns "1 queue" or "2,500 queues"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def format_list(names: Sequence[str], most: int = 3) -> str:
    """Returns "a, b, c and 4 more"."""
    shown = ", ".join(names[:most])
    return f"{shown} and {len(names) - most:,} more" if len(names) > most else shown


def did_you_mean(word: str, known: Sequence[str]) -> str:
    """Returns " Did you mean x?" to append to an error, or "" if no known word is close."""
    return "".join(f" Did you mean {match}?" for match in get_close_matches(word, known, 1))
