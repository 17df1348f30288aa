"""Prepares the tiles, the chart and the Effects, Edits and file tabs that compare two specs.

A change's page compares the change with its base, and the History page compares any two revisions.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.http import HttpRequest

from queueconf.core.changes.impact import Impact, presentation
from queueconf.core.changes.impact.chart import ShareChart, build_chart
from queueconf.core.changes.impact.presentation import Heading, ReportEntry, SummaryTile
from queueconf.core.changes.readable_diff import SpecDifference, spec_differences
from queueconf.core.edits import Edit
from queueconf.evaluation.comparison import DiffLine, file_diff, impact_between
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.common.locations import Location, requested_page
from queueconf.web.pages.workbench.badge import Badge
from queueconf.web.pages.workbench.scope import Scope

# The tabs that show a list, with how many items go on a page. "" is the Effects tab.
PER_PAGE = {"": 50, "edits": 200, "file": 1000}


@dataclass
class Comparison:
    """What differs between two specs, filtered by the query in `here`. Its links lead into `scope`, the newer one."""

    scope: Scope
    old: EvaluatedSpec
    impact: Impact
    differences: Sequence[SpecDifference]
    here: Location

    no_effect_text = presentation.NO_EFFECT
    premises_title = presentation.PREMISES

    @property
    def tiles(self) -> list[tuple[SummaryTile, str]]:
        """The summary tiles, each with the URL of the effects that it counts, or ""."""
        return [(tile, self._tile_url(tile)) for tile in presentation.summary_tiles(self.impact)]

    @property
    def premises(self) -> list[SpecDifference]:
        """The edits to what the checks rest on, such as the nodes or the version."""
        return presentation.shortened_premises(self.impact)

    @cached_property
    def chart(self) -> ShareChart | None:
        shares = self.impact.shares
        partition = self.here["partition"] if self.here["partition"] in shares else next(iter(shares), None)
        return None if partition is None else build_chart(self.impact, partition, self.here["queue"].strip())

    @cached_property
    def headings(self) -> list[tuple[str, str, int]]:
        """For each kind of effect that occurs: its value of the "only" parameter, its text, and its count."""
        counts = Counter(entry.heading for entry in self._entries)
        return [(heading.name.lower(), heading.text_for(self.impact.noun), count) for heading, count in counts.items()]

    def items_of_tab(self) -> Sequence[Any]:
        if self.here["tab"] == "edits":
            return [difference for difference in self.differences if self._search in difference.queue.lower()]
        if self.here["tab"] == "file":
            return _hunks_mentioning(file_diff(self.old, self.scope.content), self._search)
        only = Heading.__members__.get(self.here["only"].upper())
        return [EffectRow(entry, self.scope, self.here) for entry in self._entries if only in (None, entry.heading)]

    @property
    def _search(self) -> str:
        return self.here["queue"].strip().lower()

    @cached_property
    def _entries(self) -> list[ReportEntry]:
        entries = presentation.report_entries(self.impact)
        if not self._search:
            return entries
        return [entry for entry in entries if any(self._search in path.lower() for path in entry.paths)]

    def _tile_url(self, tile: SummaryTile) -> str:
        effects_tab = Location(self.here.path, self.here.without("tab", "queue", "only"))
        if tile.heading:
            return effects_tab.with_query(only=tile.heading.name.lower())
        return effects_tab.with_query(queue=tile.path) if tile.path else ""


@dataclass
class EffectRow:
    """One row of the Effects tab: a queue, a setting, a rule, a file or a job, with what happens to it."""

    entry: ReportEntry
    scope: Scope
    here: Location

    @property
    def heading(self) -> str:
        return self.entry.heading.text_for(self.scope.scheduler.noun)

    @property
    def is_code(self) -> bool:
        """Whether the subject is a path, a key or a file name, rather than words."""
        return bool(self.entry.row or (self.entry.effects and not self.entry.scenario))

    @property
    def url(self) -> str:
        """The page that shows the subject, or "" if there is none."""
        entry, queue = self.entry, self.entry.row
        if queue and queue.creator:
            return self.scope.page("templates").with_query(parent=queue.creator[1])
        if queue:
            return self.scope.queues.with_query(queue=queue.after) if queue.after else ""
        if entry.scenario:
            return str(self.scope.page("scenarios"))
        if entry.heading is Heading.FILES:
            return self.here.with_query(tab="file", queue="", only="")
        if entry.heading is Heading.RULES:
            return str(self.scope.page("placement"))
        return self.scope.settings.with_query(open=entry.subject) if entry.effects else ""

    @property
    def badges(self) -> list[Badge]:
        colours = {"removed": "red", "dynamic": "purple"}
        return [
            Badge(label, colours.get(label, "green" if self.entry.is_new else "amber")) for label in self.entry.tags
        ]


def comparison_context(
    request: HttpRequest, scope: Scope, old: EvaluatedSpec, edits: Sequence[Edit], here: Location
) -> dict[str, Any]:
    """Returns the template context that compares `old` with the content of `scope`.

    `here` is the page's URL with its tab. For a tab that is not in PER_PAGE, the caller supplies "page".
    """
    filters = Location.from_request(request, "queue", "partition", "only").state
    here = Location(here.path, {"tab": ""} | here.state | filters)
    impact = impact_between(old, scope.content, edits)
    comparison = Comparison(scope, old, impact, spec_differences(old.spec, scope.content.spec, edits), here)
    context: dict[str, Any] = {"comparison": comparison, "impact": impact, "here": here, "scope": scope}
    if here["tab"] in PER_PAGE:
        context["page"] = requested_page(request, comparison.items_of_tab(), per_page=PER_PAGE[here["tab"]])
    return context


def _hunks_mentioning(lines: Sequence[DiffLine], search: str) -> Sequence[DiffLine]:
    """Keeps the hunks of a diff that contain the text, and the names of their files."""
    if not search:
        return lines
    kept: list[DiffLine] = []
    file_header: list[DiffLine] = []
    starts = [index for index, line in enumerate(lines) if line.kind in ("file", "hunk")]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        if lines[start].kind == "file":
            file_header = [lines[start]]
        elif any(search in line.text.lower() for line in lines[start + 1 : end]):
            kept += [*file_header, *lines[start:end]]
            file_header = []
    return kept
