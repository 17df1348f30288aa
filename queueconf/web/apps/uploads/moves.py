"""Asks whether the subtrees that a configuration removes and adds were moved."""

from queueconf.core.changes.uploads import describe_moves
from queueconf.web.common import questions

MOVE, MOVE_ALL, ONE_BY_ONE, REPLACE = (
    "Treat it as a move",
    "Treat them all as moves",
    "Decide one by one",
    "Remove and add",
)
_FOLLOWS = "With a move, owners, presets, waivers and scenarios follow. The exported file is the same either way."


def ask_about_moves(matches: dict[str, str]) -> dict[str, str]:
    """Where nobody can be asked, nothing is a move."""
    if not questions.can_ask():
        return {}
    if len(matches) > 1:
        heading = f"Were {len(matches):,} subtrees moved or renamed?"
        text = f"What is removed matches what is added. {_FOLLOWS}"
        answer = questions.choose(heading, text, [MOVE_ALL, ONE_BY_ONE, REPLACE], items=describe_moves(matches))
        if answer != ONE_BY_ONE:
            return matches if answer == MOVE_ALL else {}
    return {path: now for path, now in matches.items() if _was_moved(path, now)}


def _was_moved(path: str, now: str) -> bool:
    text = f"{path} is removed and {now} is added, and the two match. {_FOLLOWS}"
    return questions.choose(f"Did {path} become {now}?", text, [MOVE, REPLACE]) == MOVE
