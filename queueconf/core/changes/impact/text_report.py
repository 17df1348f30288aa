"""Formats a change's impact and its rollout as plain text or as Markdown, for the `diff` command."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from queueconf.core.changes.impact import presentation
from queueconf.core.changes.impact.chart import build_chart
from queueconf.core.changes.impact.model import Effect, Impact
from queueconf.core.results.rollout import NO_STEPS, RolloutPlan, RolloutStep, split_commands

# Lines that belong together.
Block = list[str]
# GitHub takes 65,536 characters in a comment.
ROOM_FOR_EFFECTS, ROOM_FOR_ROLLOUT = 50_000, 10_000
CUT_SHORT = "*The rest is left out here. `queueconf diff` without `--markdown` prints it all.*"
_WORD = re.compile(r"(?P<start>[(“]*)(?P<core>\S+?)(?P<end>[.,:;)”]*)(?!\S)")
_PLAIN = re.compile(r"[^\W\d_]+(?:['-][^\W\d_]+)*|−?\d[\d,.]*%?|[–×→]")


class TextReport:
    """Writes the report. A subclass adds markup by overriding `heading`, `item`, `code`, `prose` and
    `changed_lines`.
    """

    def lines(self, impact: Impact, plans: Mapping[str, RolloutPlan]) -> list[str]:
        """Returns the whole report. `plans` holds the rollout and then the way back, by their headings."""
        return [line for block in (*self.effects(impact, plans), *self.rollout(impact, plans)) for line in block]

    def heading(self, text: str) -> Block:
        return ["", text]

    def item(self, text: str, depth: int = 0) -> str:
        return "  " * (depth + 1) + text

    def code(self, text: str) -> str:
        return text

    def prose(self, text: str) -> str:
        return text

    def changed_lines(self, lines: Sequence[str], depth: int) -> Block:
        return [self.item(line, depth) for line in lines]

    def effects(self, impact: Impact, plans: Mapping[str, RolloutPlan]) -> Iterator[Block]:
        """Yields the effects, with what matters most first."""
        if refusal := next((plan.impossible for plan in plans.values()), ""):
            yield [self.prose(refusal), self.prose(presentation.IF_IT_WERE_TAKEN), ""]
        yield [self.prose(presentation.headline(impact))]
        if impact.is_empty:
            return
        tiles = presentation.summary_tiles(impact)
        yield ["", *(self.item(self.prose(f"{tile.label}: {tile.figure} ({tile.detail})")) for tile in tiles)]
        if impact.possible_moves:
            pairs = (self.item(f"{self.code(path)} → {self.code(now)}") for path, now in impact.possible_moves.items())
            yield [*self.heading(presentation.POSSIBLE_MOVES), *pairs]
        if impact.premises:
            yield self.heading(presentation.PREMISES)
        for premise in presentation.shortened_premises(impact):
            yield self._change_lines(self.prose(premise.subject), premise.before, premise.after, "", 0)
        for chart in (build_chart(impact, partition) for partition in impact.shares):
            named = (
                self.item(f"{self.code(share.path)}: {share.description} {share.label.strip()}")
                for share in chart.named
            )
            yield [*self.heading(chart.title), *named]
        for heading, entries in groupby(presentation.report_entries(impact), key=lambda entry: entry.heading):
            yield self.heading(heading.text_for(impact.noun))
            yield from map(self._entry_lines, entries)

    def rollout(self, impact: Impact, plans: Mapping[str, RolloutPlan]) -> Iterator[Block]:
        plan_notes: list[str] = []
        for title, plan in plans.items():
            remark = plan.impossible or plan.restart or ("" if plan.steps else NO_STEPS)
            yield [*self.heading(title), self.item(self.prose(remark))] if remark else self.heading(title)
            for number, step in enumerate(plan.steps, 1):
                aim, *how = (self._with_commands(step, line) for line in step.text.splitlines())
                yield [self.item(f"Step {number}, {step.kind}: {aim}"), *(self.item(line, 1) for line in how)]
                yield from ([self.item(self.code(path), 1)] for path in step.queues)
            plan_notes += plan.notes
            if not (plan.steps or plan.impossible):
                break
        if notes := dict.fromkeys(
            [*(assumption.text for assumption in impact.assumptions if not impact.is_empty), *plan_notes]
        ):
            yield [*self.heading("Assumptions and notes"), *(self.item(self.prose(note)) for note in notes)]

    def _with_commands(self, step: RolloutStep, line: str) -> str:
        return "".join(
            self.code(text) if is_command else self.prose(text) for text, is_command in split_commands(step, line)
        )

    def _entry_lines(self, entry: presentation.ReportEntry) -> Block:
        subject = self.code(entry.subject) if entry.row else self.prose(entry.subject)
        if entry.tags:
            subject += f" ({', '.join(entry.tags)})"
        lines = [self.item(f"{subject}: {self.prose(entry.text)}" if entry.text else subject)]
        for effect in (*entry.main, *entry.minor):
            lines += self._effect_lines(entry, effect)
        return [*lines, self.item(self.prose(f"because of: {entry.because}"), 1)] if entry.because else lines

    def _effect_lines(self, entry: presentation.ReportEntry, effect: Effect) -> Block:
        name = self.code(effect.name) if entry.row else ""
        note = f" ({self.prose(effect.note)})" if effect.note else ""
        only = effect.before if effect.after is None else effect.after
        if entry.is_one_sided and "\n" not in (only or ""):
            return [self.item(_labelled(name, self._format_value(only) + note), 1)]
        mark = f" {presentation.MARKS.get(effect.direction, '')}".rstrip()
        return self._change_lines(name, effect.before, effect.after, mark + note, 1)

    def _change_lines(self, name: str, before: str | None, after: str | None, ending: str, depth: int) -> Block:
        if "\n" not in f"{before}{after}":
            return [
                self.item(_labelled(name, f"{self._format_value(before)} → {self._format_value(after)}{ending}"), depth)
            ]
        signed = [
            f"{sign} {line}" for sign, text in (("-", before), ("+", after)) for line in (text or "").splitlines()
        ]
        if not (name or ending):
            return self.changed_lines(signed, depth)
        return [self.item(name + ending, depth), *self.changed_lines(signed, depth + 1)]

    def _format_value(self, text: str | None) -> str:
        """Quotes a value that has spaces at its ends, since they change what an ACL means."""
        if text is None:
            return "not set"
        return self.code(text if text and text == text.strip() else f'"{text}"')


def _labelled(name: str, text: str) -> str:
    return f"{name}: {text}" if name else text


class MarkdownReport(TextReport):
    """The report as a pull request comment, cut to fit. Whatever could be markup, a link or a mention is
    set as code.
    """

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
