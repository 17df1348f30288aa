"""Formats a change's impact as Markdown, for a comment on a pull request.

Whatever could be read as markup, a link or a mention is set as code.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from queueconf.core.changes.impact.model import Impact
from queueconf.core.changes.impact.text_report import Block, TextReport
from queueconf.core.results.rollout import RolloutPlan

# GitHub takes 65,536 characters in a comment.
ROOM_FOR_EFFECTS, ROOM_FOR_ROLLOUT = 50_000, 10_000
CUT_SHORT = "*The rest is left out here. `queueconf diff` without `--markdown` prints it all.*"
_WORD = re.compile(r"(?P<start>[(“]*)(?P<core>\S+?)(?P<end>[.,:;)”]*)(?!\S)")
_PLAIN = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*|−?\d[\d,.]*%?|[–×→]")


class MarkdownReport(TextReport):
    """The text report with Markdown's markup, cut to fit in a GitHub comment."""

    def lines(self, impact: Impact, plans: Mapping[str, RolloutPlan]) -> list[str]:
        effects, rollout = self.effects(impact, plans), self.rollout(impact, plans)
        return [*_truncate(effects, ROOM_FOR_EFFECTS), *_truncate(rollout, ROOM_FOR_ROLLOUT)]

    def heading(self, text: str) -> Block:
        return ["", f"### {self.prose(text)}", ""]

    def item(self, text: str, depth: int = 0) -> str:
        return f"{'  ' * depth}- {text}"

    def code(self, text: str) -> str:
        text = " ".join(text.splitlines()) or " "
        fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
        padding = " " if "`" in text else ""
        return f"{fence}{padding}{text}{padding}{fence}"

    def prose(self, text: str) -> str:
        def mark_up(word: re.Match[str]) -> str:
            return word[0] if _PLAIN.fullmatch(word["core"]) else word["start"] + self.code(word["core"]) + word["end"]

        return _WORD.sub(mark_up, re.sub(r"\s+", " ", text))

    def changed_lines(self, lines: Sequence[str], depth: int) -> Block:
        # Each line starts with its sign, so none can close the fence.
        return ["  " * depth + line for line in ("```diff", *lines, "```")]


def _truncate(blocks: Iterable[Block], room: int) -> Iterator[str]:
    for block in blocks:
        room -= sum(len(line) + 1 for line in block)
        if room < 0:
            yield from ("", CUT_SHORT)
            return
        yield from block
