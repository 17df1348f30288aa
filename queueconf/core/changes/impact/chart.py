"""Lays out two bars of guaranteed shares, before and after, for the part of the tree where they move."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from queueconf.core.changes.impact.model import Impact, ShareChange
from queueconf.core.changes.impact.share_changes import has_moved
from queueconf.core.results.provenance import format_percent

MOST_SLICES = 14
MOST_NAMED = 3
# Parts of a bar's width.
_NARROWEST, _WIDTH_OF_A_LETTER, _LOST_AMONG_THE_REST = 0.02, 0.0085, 0.12
_MARKS = {"less": "▼ ", "more": "▲ ", "same": ""}
_TURNS = {None: "", "before": ", now divided among its children", "after": ", no longer divided among children"}

Shares = Mapping[str, Sequence[ShareChange]]


class BarSegment(NamedTuple):
    # In percent of the bar's width.
    x: float
    width: float
    label: str
    description: str
    # "less", "more" or "same".
    trend: str
    # "" where it stands for several queues.
    path: str


class ShareChart(NamedTuple):
    partition: str
    # The queue whose share the bars divide, or "" for the whole partition.
    top: str
    # Whether those that keep their share are left out, to make room.
    is_cropped: bool
    before: list[BarSegment]
    after: list[BarSegment]
    # The largest losses and gains, each with its two shares in words.
    named: list[BarSegment]
    # How many narrow ones are drawn together at the end of the bars.
    gathered: int

    @property
    def title(self) -> str:
        within, label = f" within {self.top}" * bool(self.top), f" of the label {self.partition}" * bool(self.partition)
        return f"Guaranteed share{within}{label}"


def build_chart(impact: Impact, partition: str, under: str = "") -> ShareChart:
    shares = impact.shares[partition]
    top = _where_it_moves(shares, under if under in shares else "")
    slices = [each for each in _opened(shares, list(shares[top])) if any(each.drawn)]
    moved = [each for each in slices if has_moved(each) or each.leaf_side]
    is_cropped = 0 < _width(moved) < _width(slices) * _LOST_AMONG_THE_REST
    slices = moved if is_cropped else slices
    whole, by_change = _width(slices) or 1, sorted(moved, key=lambda each: each.after - each.before)
    losers, gainers = ([each for each in by_change if _trend(each) == trend] for trend in ("less", "more"))
    turned = [each for each in moved if each.leaf_side]
    named = dict.fromkeys([*turned[:MOST_NAMED], *losers[:MOST_NAMED], *gainers[::-1][:MOST_NAMED]])
    parts = list(_merged(slices, whole, {*turned, *losers[:1], *gainers[-1:]}))
    return ShareChart(
        partition,
        "" if [each.path for each in shares[""]] == [top] else top,
        is_cropped,
        list(_bar(parts, whole, is_after=False)),
        list(_bar(parts, whole, is_after=True)),
        [BarSegment(0, 0, _MARKS[_trend(each)], _in_words(each), _trend(each), each.path) for each in named],
        len(slices) - sum(bool(each.path) for each in parts),
    )


def _where_it_moves(shares: Shares, top: str) -> str:
    while len(active := [each for each in shares[top] if each.path in shares or has_moved(each)]) == 1:
        if active[0].path not in shares or has_moved(active[0]) or active[0].leaf_side:
            break
        top = active[0].path
    return top


def _opened(shares: Shares, slices: list[ShareChange]) -> list[ShareChange]:
    """Children take their parent's place while there is room, and first where most has moved."""
    tried, narrowest = set[str](), _width(slices) * _NARROWEST
    while closed := [each for each in slices if each.path in shares and each.path not in tried and not each.leaf_side]:
        parent = max(closed, key=lambda each: sum(abs(x.after - x.before) for x in shares[each.path]))
        tried.add(parent.path)
        children = shares[parent.path]
        is_whole = _width(children) >= _width([parent]) * 0.999
        is_legible = len(slices) + len(children) - 1 <= MOST_SLICES and _width(children) / len(children) >= narrowest
        # Without its children, a parent that keeps its share would look as if nothing had happened.
        if (is_whole and is_legible) or not has_moved(parent):
            index = slices.index(parent)
            slices[index : index + 1] = children
    return slices


def _merged(slices: Sequence[ShareChange], whole: float, kept: set[ShareChange]) -> Iterator[ShareChange]:
    """Each keeps its place, unless there are many. Then the narrow ones are drawn together."""
    narrow: dict[str, list[ShareChange]] = {trend: [] for trend in _MARKS}
    for each in slices if len(slices) > 2 * MOST_SLICES else ():
        if each not in kept and _width([each]) < whole * _NARROWEST:
            narrow[_trend(each)].append(each)
    groups = [group for group in narrow.values() if len(group) > 1]
    gathered = {each for group in groups for each in group}
    yield from (each for each in slices if each not in gathered)
    for group in groups:
        yield ShareChange("", f"{len(group):,} others", sum(x.before for x in group), sum(x.after for x in group))


def _bar(parts: Sequence[ShareChange], whole: float, *, is_after: bool) -> Iterator[BarSegment]:
    x = 0.0
    for share in parts:
        before, after = share.drawn
        if fraction := after if is_after else before:
            trend, width = _trend(share), fraction / whole
            label = _fitted(_MARKS[trend] + share.name, format_percent(fraction), int(width / _WIDTH_OF_A_LETTER) - 1)
            description = f"{share.path or share.name}: {_in_words(share)}"
            yield BarSegment(round(x * 100, 2), round(width * 100, 2), label, description, trend, share.path)
            x += width


def _fitted(name: str, figure: str, room: int) -> str:
    if len(name) + len(figure) < room:
        return f"{name} {figure}"
    if len(name) <= room:
        return name
    if room >= 4:
        return name[: room - 1] + "…"
    return next((mark.strip() for mark in _MARKS.values() if room >= 1 and name.startswith(mark)), "")


def _width(slices: Sequence[ShareChange]) -> float:
    return max(sum(each.drawn[0] for each in slices), sum(each.drawn[1] for each in slices))


def _trend(share: ShareChange) -> str:
    return "same" if not has_moved(share) else "less" if share.after < share.before else "more"


def _in_words(share: ShareChange) -> str:
    before, after = format_percent(share.before), format_percent(share.after)
    if has_moved(share) and before == after:
        before, after = f"{share.before * 100:.5g}%", f"{share.after * 100:.5g}%"
    return (f"{before} → {after}" if has_moved(share) else after) + _TURNS[share.leaf_side]
