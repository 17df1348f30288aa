"""Asks the user whether subtrees that a new configuration removes and adds were in fact moved."""

from queueconf.core.changes.uploads import describe_moves
from queueconf.web.common import questions

MOVE, MOVE_ALL = "Treat it as a move", "Treat them all as moves"
ONE_BY_ONE, REPLACE = "Decide one by one", "Remove and add"
_WHAT_A_MOVE_KEEPS = (
    "With a move, owners, presets, waivers and scenarios follow. The exported file is the same either way."
)


def ask_about_moves(matches: dict[str, str]) -> dict[str, str]:
    """Returns the matches, as the new path by the old one, that the user confirms. Outside a page, that is none."""
    if not questions.can_ask():
        return {}
    if len(matches) > 1:
        heading = f"Were {len(matches):,} subtrees moved or renamed?"
        text = f"What is removed matches what is added. {_WHAT_A_MOVE_KEEPS}"
        answer = questions.choose(heading, text, [MOVE_ALL, ONE_BY_ONE, REPLACE], items=describe_moves(matches))
        if answer != ONE_BY_ONE:
            return matches if answer == MOVE_ALL else {}
    return {path: new_path for path, new_path in matches.items() if _was_moved(path, new_path)}


def _was_moved(path: str, new_path: str) -> bool:
    text = f"{path} is removed and {new_path} is added, and the two match. {_WHAT_A_MOVE_KEEPS}"
    return questions.choose(f"Did {path} become {new_path}?", text, [MOVE, REPLACE]) == MOVE
