"""Arranges an impact for reading: a headline, summary tiles, and entries under headings.

The review page, the `diff` command and the HTML report all show these, so that they agree in order and wording.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from queueconf.core.changes.impact.causes import MAX_CAUSES, first_causes
from queueconf.core.changes.impact.excerpts import excerpts
from queueconf.core.changes.impact.model import Effect, Impact, ImpactGroup, MoveKind, QueueImpact
from queueconf.core.changes.impact.queue_comparison import PATH, QUEUE, text_effect
from queueconf.core.changes.readable_diff import SpecDifference
from queueconf.core.protocols.editors.comparer import Direction
from queueconf.core.text.words import format_count, format_list

NO_EFFECT = "No effect: the scheduler would be given the same keys, and the checks rest on the same things."
PREMISES = "This changes what the checks rest on"
IF_IT_WERE_TAKEN = "What follows is what the files ask for. None of it can come about until that is mended."
POSSIBLE_MOVES = "These look like renames or moves, but count as removed and added"
UNTRACED = "not traced to one edit"
MARKS = {Direction.LOSS: "▼", Direction.GAIN: "▲"}


class Heading(StrEnum):
    """The headings of a report, in display order."""

    LOSES = "{noun}s that lose"
    EDITED = "Edited {noun}s"
    FUTURE = "Future dynamic {noun}s"
    SETTINGS = "Scheduler-wide"
    FILES = "Other files"
    RULES = "Placement rules"
    JOBS = "Saved jobs"
    UNCLEAR = "Other changes"
    GAINS = "{noun}s that gain"
    CARRIED = "Moved with a parent"
    SLIGHT = "Order or rounding"

    def text_for(self, noun: str) -> str:
        return self.value.format(noun=noun).capitalize()


class SummaryTile(NamedTuple):
    """One of the large figures at the top of a report."""

    label: str
    figure: str
    detail: str
    is_loss: bool = False
    # What the tile links to: one queue, or the entries under one heading.
    path: str = ""
    heading: Heading | None = None


@dataclass(frozen=True)
class ReportEntry:
    """One row of a report: a queue, setting, file, rule or job, with what changes for it and why."""

    heading: Heading
    subject: str
    effects: Sequence[Effect] = ()
    tags: Sequence[str] = ()
    # A sentence to show before the effects, or in their place.
    text: str = ""
    # The queues that it is about.
    paths: Sequence[str] = ()
    row: QueueImpact | None = None
    scenario: str = ""
    # The causes of an entry that has no effects to take them from.
    known_causes: Sequence[SpecDifference] = ()
    # Whether the change adds the queue, file or rule.
    is_new: bool = False

    @property
    def main(self) -> list[Effect]:
        return [_shortened(effect) for effect in self.effects if not effect.minor]

    @property
    def minor(self) -> list[Effect]:
        return [_shortened(effect) for effect in self.effects if effect.minor]

    @property
    def is_one_sided(self) -> bool:
        """Whether the queue or file is added or removed as a whole, so that each value has only one side."""
        if self.heading is Heading.FILES:
            return None in self.effects[0].plain
        return bool(self.row and not (self.row.before and self.row.after))

    @property
    def causes(self) -> Sequence[SpecDifference]:
        return self._causes[: MAX_CAUSES - 1]

    @property
    def remainder(self) -> str:
        """What to say after `causes`: that there are more of them, or that some effects were not traced."""
        if len(self._causes) == MAX_CAUSES:
            return "and other edits"
        untraced = [
            effect.name for effect in self.effects if not (effect.causes or effect.edited or effect.name == PATH)
        ]
        if not untraced or self.heading is Heading.JOBS:
            return ""
        return f"{format_list(untraced, 2)}: {UNTRACED}" if self._causes and all(untraced) else UNTRACED

    @property
    def because(self) -> str:
        return "; ".join(filter(None, [*(cause.subject for cause in self.causes), self.remainder]))

    @property
    def _causes(self) -> Sequence[SpecDifference]:
        """The causes of all effects, without the edits of keys that the entry itself shows."""
        shown = {
            cause.subject
            for effect in self.effects
            for cause in effect.causes
            if effect.edited and cause.address and cause.address.name == effect.name
        }
        traced = (cause for effect in self.effects for cause in effect.causes if cause.subject not in shown)
        return self.known_causes or first_causes(traced)


def _shortened(effect: Effect) -> Effect:
    before, after = excerpts(effect.before, effect.after)
    return effect._replace(before=before, after=after)


def shortened_premises(impact: Impact) -> list[SpecDifference]:
    shortened = ((premise, excerpts(premise.before, premise.after)) for premise in impact.premises)
    return [replace(premise, before=before, after=after) for premise, (before, after) in shortened]


def summary_tiles(impact: Impact) -> list[SummaryTile]:
    detail = f"{sum(1 for row in impact.queues if not row.edited):,} without being edited"
    if future := len(impact.rows) - len(impact.queues):
        detail += f", and {future:,} yet to be created"
    title = f"{impact.noun.capitalize()}s affected"
    if impact.counts.keys() - {impact.noun}:
        counts = ", ".join(format_count(count, word) for word, count in impact.counts.items())
        title, detail = "Affected", f"{counts}; {detail}"
    tiles = [SummaryTile(title, f"{len(impact.queues):,}", detail), _loss_tile(impact)]
    return [*tiles, _jobs_tile(impact)] if impact.jobs.are_modelled else tiles


def _loss_tile(impact: Impact) -> SummaryTile:
    unsure = [(row.path, effect.doubt) for row in impact.rows if (effect := row.doubtful)]
    caveat = f"; cannot tell for {format_count(len(unsure), impact.noun)}" if unsure else ""
    if row := impact.largest_loss:
        where = f"{row.path}, on {row.loss.partition}" if row.loss.partition else row.path
        return SummaryTile("Largest loss", row.loss.figure, where + caveat, is_loss=True, path=row.path)
    losers = [row for row in impact.rows if row.group is ImpactGroup.LOSES]
    if losers := [row for row in losers if not row.creator] or losers:
        effect, path = losers[0].first(Direction.LOSS), losers[0].path
        first = f"{effect.name} of {path}" if effect and effect.name != QUEUE else path
        detail = f"{first}, and others" if len(losers) > 1 else first
        detail += "; no guarantee shrinks" if impact.has_shares and not caveat else caveat
        label = Heading.LOSES.text_for(f"future dynamic {impact.noun}" if losers[0].creator else impact.noun)
        return SummaryTile(label, f"{len(losers):,}", detail, is_loss=True, path=path)
    if stopped := [row.before for row in impact.rows if row.interruption]:
        detail = format_list(stopped, 1) + caveat
        return SummaryTile("Stopped and drained", f"{len(stopped):,}", detail, is_loss=True, path=stopped[0])
    if unsure:
        path, doubt = unsure[0]
        return SummaryTile("Largest loss", "Cannot tell", doubt, path=path if len(unsure) == 1 else "")
    return SummaryTile(
        "Largest loss", "None", "no guarantee shrinks" if impact.has_shares else "no limit is known to tighten"
    )


def _jobs_tile(impact: Impact) -> SummaryTile:
    jobs, label = impact.jobs, "Jobs that would move"
    if jobs.why_not_run:
        return SummaryTile(label, "Unknown", jobs.why_not_run)
    if not jobs.total:
        return SummaryTile(label, "–", "no scenarios are saved")
    moved = sum(1 for job in jobs.moved if job.before.is_sure and job.after.is_sure)
    unsure, heading = jobs.unsure + len(jobs.moved) - moved, Heading.JOBS if jobs.moved else None
    if jobs.moved and unsure == jobs.total:
        return SummaryTile(
            label, "Cannot tell", f"for {format_count(unsure, 'job')} in saved scenarios", heading=heading
        )
    detail = f"in saved scenarios; cannot tell for {unsure:,}" if unsure else "in saved scenarios"
    return SummaryTile(label, f"{moved:,} of {jobs.total:,}", detail, is_loss=bool(moved), heading=heading)


def report_entries(impact: Impact) -> list[ReportEntry]:
    entries = [*map(_queue_entry, impact.rows), *_cluster_entries(impact)]
    return sorted(entries, key=lambda entry: list(Heading).index(entry.heading))


def _queue_entry(row: QueueImpact) -> ReportEntry:
    effects = [
        effect for effect in row.effects if effect.name != QUEUE or (effect.before and effect.after) or row.dynamic
    ]
    heading = Heading[row.group.name]
    if row.creator:
        heading = Heading.FUTURE
    elif row.move is MoveKind.CARRIED and [effect.name for effect in effects] == [PATH]:
        heading = Heading.CARRIED
    paths = [path for path in (row.before, row.after) if path]
    return ReportEntry(
        heading, row.path, effects, _tags(row, heading), row.interruption, paths, row, is_new=not row.before
    )


def _tags(row: QueueImpact, heading: Heading) -> list[str]:
    if row.creator:
        return []
    tags = ["dynamic"] if row.dynamic else []
    if not (row.before and row.after):
        return [*tags, f"new {row.kind_after}".strip() if row.after else "removed"]
    if row.before != row.after:
        return [*tags, "renamed" if row.move is MoveKind.RENAMED else "moved"]
    return [*tags, "edited"] if row.edited and heading is not Heading.EDITED else tags


def _cluster_entries(impact: Impact) -> Iterator[ReportEntry]:
    for setting in impact.settings:
        yield ReportEntry(Heading.SETTINGS, setting.name, [setting], ["edited"] if setting.edited else [])
    for subject, names in (
        ("Only in the old version", impact.old_only_properties),
        ("Only in the new version", impact.new_only_properties),
    ):
        if names:
            yield ReportEntry(Heading.SETTINGS, subject, text=", ".join(names))
    for file in impact.files:
        yield ReportEntry(Heading.FILES, file.name, [file], [_file_tag(file)], is_new=file.before is None)
    causes = impact.sole_cause
    for rule in impact.rules:
        subject, tag = f"Rule {rule.number}", "new" if rule.is_added else "removed"
        yield ReportEntry(
            Heading.RULES,
            subject,
            tags=[tag],
            text=rule.text,
            paths=[rule.queue],
            known_causes=causes,
            is_new=rule.is_added,
        )
    for job in impact.jobs.moved:
        direction = Direction.LOSS if job.after.surely_fails else Direction.UNCLEAR
        effect = text_effect("", str(job.before), str(job.after), direction, causes)
        subject = f"{job.user}, job {job.number} of “{job.scenario}”"
        paths = [job.before.queue or "", job.after.queue or ""]
        yield ReportEntry(Heading.JOBS, subject, [effect._replace(note=job.why)], paths=paths, scenario=job.scenario)


def _file_tag(file: Effect) -> str:
    if file.before is None:
        return "new"
    return "removed" if file.after is None else "edited"


def headline(impact: Impact) -> str:
    if impact.is_empty:
        return f"{NO_EFFECT} Only comments, layout or final marks differ." if impact.layout else NO_EFFECT
    counts = {
        **impact.counts,
        f"future dynamic {impact.noun}": len(impact.rows) - len(impact.queues),
        "scheduler-wide value": len(impact.settings),
        "other file": len(impact.files),
        "placement rule": len({rule.number for rule in impact.rules}),
        "saved job": len(impact.jobs.moved),
    }
    parts = [format_count(count, noun) for noun, count in counts.items() if count]
    *others, last = [*parts, "what the checks rest on"] if impact.premises else parts
    return f"This affects {', '.join(others)} and {last}." if others else f"This affects {last}."
