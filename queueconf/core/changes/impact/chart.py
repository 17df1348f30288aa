"""Lays out the chart of guaranteed shares: one bar before and one after, for the part of the tree where they change."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from queueconf.core.changes.impact.model import Impact, ShareChange
from queueconf.core.results.provenance import format_percent

_MAX_SEGMENTS = 14
_MAX_NAMED = 3
# As fractions of a bar's width: the narrowest legible segment, one letter of a label, and the width of the changed
# shares below which the unchanged ones are left out.
_NARROWEST, _LETTER_WIDTH, _CROP_BELOW = 0.02, 0.0085, 0.12
_MARKS = {"less": "▼ ", "more": "▲ ", "same": ""}
_LEAF_NOTES = {None: "", "before": ", now divided among its children", "after": ", no longer divided among children"}

Shares = Mapping[str, Sequence[ShareChange]]


class BarSegment(NamedTuple):
    # In percent of the bar's width.
    x: float
    width: float
    label: str
    description: str
    # "less", "more" or "same".
    trend: str
    # "" where the segment stands for several queues.
    path: str


class ShareChart(NamedTuple):
    """The two bars for one partition."""

    partition: str
    # The queue whose share the bars divide, or "" for the whole partition.
    top: str
    # Whether the queues that keep their share are left out, to make room.
    is_cropped: bool
    before: list[BarSegment]
    after: list[BarSegment]
    # The largest losses and gains, to list below the bars.
    named: list[BarSegment]
    # How many narrow segments are drawn together at the end of the bars.
    gathered: int

    @property
    def title(self) -> str:
        within = f" within {self.top}" if self.top else ""
        return f"Guaranteed share{within}" + (f" of the label {self.partition}" if self.partition else "")


def build_chart(impact: Impact, partition: str, under: str = "") -> ShareChart:
    """Lays out the chart for one partition. `under` zooms in on a parent queue."""
    shares = impact.shares[partition]
    top = _top_of_changes(shares, under if under in shares else "")
    segments = [share for share in _expand_parents(shares, list(shares[top])) if any(share.drawn)]
    moved = [share for share in segments if share.has_moved or share.leaf_side]
    is_cropped = 0 < _width(moved) < _width(segments) * _CROP_BELOW
    segments = moved if is_cropped else segments
    whole, by_change = _width(segments) or 1, sorted(moved, key=lambda share: share.after - share.before)
    losers, gainers = ([share for share in by_change if _trend(share) == trend] for trend in ("less", "more"))
    reshaped = [share for share in moved if share.leaf_side]
    named = dict.fromkeys([*reshaped[:_MAX_NAMED], *losers[:_MAX_NAMED], *gainers[::-1][:_MAX_NAMED]])
    parts = _gather_narrow(segments, whole, {*reshaped, *losers[:1], *gainers[-1:]})
    return ShareChart(
        partition,
        "" if [share.path for share in shares[""]] == [top] else top,
        is_cropped,
        list(_bar(parts, whole, side=0)),
        list(_bar(parts, whole, side=1)),
        [BarSegment(0, 0, _MARKS[_trend(share)], _describe(share), _trend(share), share.path) for share in named],
        len(segments) - sum(1 for part in parts if part.path),
    )


def _top_of_changes(shares: Shares, top: str) -> str:
    """Descends from `top` to the lowest parent whose subtree holds all the shares that change."""
    while len(active := [share for share in shares[top] if share.path in shares or share.has_moved]) == 1:
        if active[0].path not in shares or active[0].has_moved or active[0].leaf_side:
            break
        top = active[0].path
    return top


def _expand_parents(shares: Shares, segments: list[ShareChange]) -> list[ShareChange]:
    """Replaces parents with their children while there is room, starting where the shares change most."""
    tried, narrowest = set[str](), _width(segments) * _NARROWEST
    while closed := [
        share for share in segments if share.path in shares and share.path not in tried and not share.leaf_side
    ]:
        parent = max(closed, key=lambda share: sum(abs(child.after - child.before) for child in shares[share.path]))
        tried.add(parent.path)
        children = shares[parent.path]
        is_whole = _width(children) >= _width([parent]) * 0.999
        is_legible = (
            len(segments) + len(children) - 1 <= _MAX_SEGMENTS and _width(children) / len(children) >= narrowest
        )
        # Without its children, a parent that keeps its share would look as if nothing had happened.
        if (is_whole and is_legible) or not parent.has_moved:
            index = segments.index(parent)
            segments[index : index + 1] = children
    return segments


def _gather_narrow(segments: Sequence[ShareChange], whole: float, kept: set[ShareChange]) -> Sequence[ShareChange]:
    """If there are many segments, joins the narrow ones that are not in `kept` into one for each trend."""
    if len(segments) <= 2 * _MAX_SEGMENTS:
        return segments
    narrow = [share for share in segments if share not in kept and _width([share]) < whole * _NARROWEST]
    by_trend = ([share for share in narrow if _trend(share) == trend] for trend in _MARKS)
    groups = [group for group in by_trend if len(group) > 1]
    gathered = {share for group in groups for share in group}
    return [share for share in segments if share not in gathered] + [
        ShareChange(
            "", f"{len(group):,} others", sum(share.before for share in group), sum(share.after for share in group)
        )
        for group in groups
    ]


def _bar(parts: Sequence[ShareChange], whole: float, *, side: Literal[0, 1]) -> Iterator[BarSegment]:
    """Lays out one bar: side 0 is before the change, and side 1 is after it."""
    x = 0.0
    for share in parts:
        if fraction := share.drawn[side]:
            trend, width = _trend(share), fraction / whole
            label = _fit_label(_MARKS[trend] + share.name, format_percent(fraction), int(width / _LETTER_WIDTH) - 1)
            description = f"{share.path or share.name}: {_describe(share)}"
            yield BarSegment(round(x * 100, 2), round(width * 100, 2), label, description, trend, share.path)
            x += width


def _fit_label(name: str, figure: str, room: int) -> str:
    """Returns as much of the name and the figure as fits in `room` letters."""
    if len(name) + len(figure) < room:
        return f"{name} {figure}"
    if len(name) <= room:
        return name
    if room >= 4:
        return name[: room - 1] + "…"
    return next((mark.strip() for mark in _MARKS.values() if room >= 1 and name.startswith(mark)), "")


def _width(segments: Sequence[ShareChange]) -> float:
    return max(sum(share.drawn[0] for share in segments), sum(share.drawn[1] for share in segments))


def _trend(share: ShareChange) -> str:
    if not share.has_moved:
        return "same"
    return "less" if share.after < share.before else "more"


def _describe(share: ShareChange) -> str:
    before, after = format_percent(share.before), format_percent(share.after)
    if share.has_moved and before == after:
        before, after = f"{share.before * 100:.5g}%", f"{share.after * 100:.5g}%"
    return (f"{before} → {after}" if share.has_moved else after) + _LEAF_NOTES[share.leaf_side]
