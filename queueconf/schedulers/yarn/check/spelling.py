"""Guesses what a misspelt key or queue name meant. A wrong guess is worse than none, so only near misses count."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher, get_close_matches
from functools import lru_cache

from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.key_parser import GLOBAL_PROPERTIES, MOST_SEGMENTS, QUEUE_PROPERTIES, TEMPLATES

LIKENESS = 0.85
_MAX_LENGTH = 200
# Names from older Hadoop, or from the documentation's prose, that spelling alone would not find.
_ALIASES = {
    "acl_submit_jobs": "acl_submit_applications",
    "acl_administer_jobs": "acl_administer_queue",
    "max-capacity": "maximum-capacity",
    "max-applications": "maximum-applications",
    "user-limit-percent": "minimum-user-limit-percent",
    "max-am-resource-percent": "maximum-am-resource-percent",
    "maximum-parallel-apps": "max-parallel-apps",
}


def _normalised(text: str) -> str:
    return re.sub(r"[_.\s]", "-", text.lower())


def _by_normalised(words: Iterable[str]) -> dict[str, str]:
    return {_normalised(word): word for word in sorted(words)}


_QUEUE_NAMES = _by_normalised(QUEUE_PROPERTIES.exact) | {_normalised(alias): name for alias, name in _ALIASES.items()}
_GLOBAL_NAMES = _by_normalised(GLOBAL_PROPERTIES.exact)
_WORDS = _by_normalised({*QUEUE_PROPERTIES.words, *GLOBAL_PROPERTIES.words, *".".join(TEMPLATES).split(".")})


def _closest(text: str, known: dict[str, str]) -> str | None:
    found = get_close_matches(_normalised(text), known, 1, LIKENESS) if len(text) < _MAX_LENGTH else []
    if not found or {_normalised(text)[:3], found[0][:3]} == {"min", "max"}:
        return None
    # A long name is still much like itself with a queue's name in front.
    tail = text.partition(".")[2]
    if tail and (_normalised(tail) in known or _likeness(tail, found[0]) >= _likeness(text, found[0])):
        return None
    return known[found[0]]


def _likeness(text: str, plain: str) -> float:
    return SequenceMatcher(None, _normalised(text), plain).ratio()


@lru_cache(maxsize=4096)
def _closest_property(text: str) -> str | None:
    return _closest(text, _QUEUE_NAMES)


@lru_cache(maxsize=4096)
def _closest_segment(text: str) -> str | None:
    return _closest(text, _WORDS)


def _unnumbered(text: str) -> str:
    """Replaces every number with 2, so that generated names share one cache entry. The only real number is v2's."""
    return re.sub(r"\d+", "2", text)


def corrections(name: str, *, on_queue: bool) -> Iterator[str]:
    """Yields other spellings of a key's name, likeliest first. The caller picks one that is a real property."""
    parts = name.split(".")
    if len(parts) > MOST_SEGMENTS:
        return
    for index, part in enumerate(parts):
        if (word := _closest_segment(_unnumbered(part))) and word != part:
            yield ".".join([*parts[:index], word, *parts[index + 1 :]])
    if not on_queue and (meant := _closest(name, _GLOBAL_NAMES)):
        yield meant
    for start in range(max(len(parts) - 4, 0), len(parts)):
        if meant := _closest_property(_unnumbered(".".join(parts[start:]))):
            yield ".".join([*parts[:start], meant])
    if keys.V2 + parts[0] in TEMPLATES:
        yield keys.V2 + name


def is_near_miss(text: str, word: str) -> bool:
    return _closest(text, {_normalised(word): word}) is not None


class SimilarNames:
    """Finds the queue name that is one typo away from another.

    Two such names are equal once a letter is dropped from either or both, so an index of those forms finds them fast.
    """

    def __init__(self, names: Iterable[str]) -> None:
        self._by_form: dict[str, list[str]] = {}
        for name in names:
            for form in _forms(name):
                self._by_form.setdefault(form, []).append(name)

    def near(self, name: str) -> str | None:
        found = {other for form in _forms(name) for other in self._by_form.get(form, ())[:2]}
        return found.pop() if len(found) == 1 else None


def _forms(name: str) -> set[str]:
    """Returns the name, and the name without each letter in turn.

    team1 and team2 are two queues, and so are bi and ci, so digits and short names are never taken for typos.
    """
    plain = _normalised(name)
    letters = [index for index, character in enumerate(plain) if not character.isdigit()] if 3 < len(plain) < 60 else []
    return {plain, *(plain[:index] + plain[index + 1 :] for index in letters)}
