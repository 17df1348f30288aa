"""A change as lines of text. A subclass marks them up."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from queueconf.core.changes.impact import presentation
from queueconf.core.changes.impact.chart import build_chart
from queueconf.core.changes.impact.model import Effect, Impact
from queueconf.core.changes.impact.presentation import ReportEntry
from queueconf.core.results.rollout import NO_STEPS, RolloutPlan, RolloutStep, split_commands

# Lines that belong together.
Block = list[str]


class TextReport:
    def lines(self, impact: Impact, plans: Mapping[str, RolloutPlan]) -> list[str]:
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
        """What matters most comes first. The first plan is the way there."""
        if refusal := next((plan.impossible for plan in plans.values()), ""):
            yield [self.prose(refusal), self.prose(presentation.IF_IT_WERE_TAKEN), ""]
        yield [self.prose(presentation.headline(impact))]
        if impact.is_empty:
            return
        tiles = presentation.summary_tiles(impact)
        yield ["", *(self.item(self.prose(f"{each.label}: {each.figure} ({each.detail})")) for each in tiles)]
        if impact.possible_moves:
            pairs = (self.item(f"{self.code(path)} → {self.code(now)}") for path, now in impact.possible_moves.items())
            yield [*self.heading(presentation.POSSIBLE_MOVES), *pairs]
        if impact.premises:
            yield self.heading(presentation.PREMISES)
        for each in presentation.shortened_premises(impact):
            yield self._change(self.prose(each.subject), each.before, each.after, "", 0)
        for chart in (build_chart(impact, partition) for partition in impact.shares):
            named = (self.item(f"{self.code(x.path)}: {x.description} {x.label.strip()}") for x in chart.named)
            yield [*self.heading(chart.title), *named]
        for heading, entries in groupby(presentation.report_entries(impact), key=lambda each: each.heading):
            yield self.heading(heading.text_for(impact.noun))
            yield from map(self._entry, entries)

    def rollout(self, impact: Impact, plans: Mapping[str, RolloutPlan]) -> Iterator[Block]:
        said: list[str] = []
        for title, plan in plans.items():
            obstacle = plan.impossible or plan.restart or NO_STEPS * (not plan.steps)
            yield self.heading(title) + [self.item(self.prose(obstacle))] * bool(obstacle)
            for number, step in enumerate(plan.steps, 1):
                aim, *how = (self._with_commands(step, line) for line in step.text.splitlines())
                yield [self.item(f"Step {number}, {step.kind}: {aim}"), *(self.item(line, 1) for line in how)]
                yield from ([self.item(self.code(path), 1)] for path in step.queues)
            said += plan.notes
            if not (plan.steps or plan.impossible):
                break
        if notes := dict.fromkeys([*(each.text for each in impact.assumptions if not impact.is_empty), *said]):
            yield [*self.heading("Assumptions and notes"), *(self.item(self.prose(each)) for each in notes)]

    def _with_commands(self, step: RolloutStep, line: str) -> str:
        return "".join(
            self.code(text) if is_command else self.prose(text) for text, is_command in split_commands(step, line)
        )

    def _entry(self, entry: ReportEntry) -> Block:
        subject = self.code(entry.subject) if entry.row else self.prose(entry.subject)
        subject += f" ({', '.join(entry.tags)})" * bool(entry.tags)
        lines = [self.item(f"{subject}: {self.prose(entry.text)}" if entry.text else subject)]
        for effect in (*entry.main, *entry.minor):
            lines += self._effect(entry, effect)
        return lines + [self.item(self.prose(f"because of: {entry.because}"), 1)] * bool(entry.because)

    def _effect(self, entry: ReportEntry, effect: Effect) -> Block:
        name, note = self.code(effect.name) if entry.row else "", f" ({self.prose(effect.note)})" * bool(effect.note)
        only = effect.before if effect.after is None else effect.after
        if entry.is_one_sided and "\n" not in (only or ""):
            return [self.item(_labelled(name, self._value(only) + note), 1)]
        mark = f" {presentation.MARKS.get(effect.direction, '')}".rstrip()
        return self._change(name, effect.before, effect.after, mark + note, 1)

    def _change(self, name: str, before: str | None, after: str | None, ending: str, depth: int) -> Block:
        if "\n" not in f"{before}{after}":
            return [self.item(_labelled(name, f"{self._value(before)} → {self._value(after)}{ending}"), depth)]
        signed = [
            f"{sign} {line}" for sign, text in (("-", before), ("+", after)) for line in (text or "").splitlines()
        ]
        if not (name or ending):
            return self.changed_lines(signed, depth)
        return [self.item(name + ending, depth), *self.changed_lines(signed, depth + 1)]

    def _value(self, text: str | None) -> str:
        """Spaces at the ends are shown, since they change what an ACL means."""
        if text is None:
            return "not set"
        return self.code(text if text and text == text.strip() else f'"{text}"')


def _labelled(name: str, text: str) -> str:
    return f"{name}: {text}" if name else text
