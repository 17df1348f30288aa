"""Cuts two long texts down to where they differ, so that no limit on length hides the difference."""

import re
from difflib import SequenceMatcher

_SHORT, _FEW_LINES = 200, 5
_WORDS = re.compile(r"[^,\s]{1,60}[,\s]*|[,\s]+")


def excerpts(before: str | None, after: str | None) -> tuple[str | None, str | None]:
    """Returns both texts with long unchanged stretches replaced by "…". Short texts stay whole."""
    if before is None or after is None or before == after:
        return before, after
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    if max(len(before), len(after)) <= _SHORT and max(len(old), len(new)) <= _FEW_LINES:
        return before, after
    gap = "…\n"
    if max(map(len, old + new)) > _SHORT:
        old, new, gap = _WORDS.findall(before), _WORDS.findall(after), "… "
    groups = list(SequenceMatcher(None, old, new).get_grouped_opcodes(1))
    old_spans = [(group[0][1], group[-1][2]) for group in groups]
    new_spans = [(group[0][3], group[-1][4]) for group in groups]
    return _join_spans(old, old_spans, gap), _join_spans(new, new_spans, gap)


def _join_spans(parts: list[str], spans: list[tuple[int, int]], gap: str) -> str:
    kept = gap.join("".join(parts[start:end]) for start, end in spans)
    start, end = spans[0][0], spans[-1][1]
    return f"{gap if start > 0 else ''}{kept}{'…' if end < len(parts) else ''}"
