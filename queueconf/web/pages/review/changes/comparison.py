from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest

from queueconf.core.changes.impact import Impact, presentation
from queueconf.core.changes.impact.chart import ShareChart, build_chart
from queueconf.core.changes.impact.presentation import Heading, ReportEntry, SummaryTile
from queueconf.core.changes.readable_diff import SpecDifference, spec_differences
from queueconf.core.edits import Edit
from queueconf.evaluation.comparison import DiffLine, file_diff, impact_between
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.web.common.locations import Location
from queueconf.web.pages.workbench.scope import Scope

PER_PAGE = {"": 50, "edits": 200, "file": 1000}


@dataclass(frozen=True)
class Review:
    scope: Scope
    impact: Impact
    authored: Sequence[SpecDifference]
    here: Location

    no_effect = presentation.NO_EFFECT
    premises_title = presentation.PREMISES

    @property
    def is_listing(self) -> bool:
        return self.here["tab"] in PER_PAGE

    @property
    def wanted(self) -> str:
        return self.here["queue"].strip().lower()

    @property
    def tiles(self) -> list[tuple[SummaryTile, str]]:
        """Each with the address of what it counts."""
        effects = Location(self.here.path, self.here.without("tab", "queue", "only"))
        return [
            (
                x,
                effects.with_query(only=x.heading.name.lower())
                if x.heading
                else x.path and effects.with_query(queue=x.path),
            )
            for x in presentation.summary_tiles(self.impact)
        ]

    @cached_property
    def premises(self) -> list[SpecDifference]:
        return presentation.shortened_premises(self.impact)

    @cached_property
    def chart(self) -> ShareChart | None:
        shares = self.impact.shares
        partition = self.here["partition"] if self.here["partition"] in shares else next(iter(shares), None)
        return None if partition is None else build_chart(self.impact, partition, self.here["queue"].strip())

    @cached_property
    def entries(self) -> list[ReportEntry]:
        found = presentation.report_entries(self.impact)
        return [x for x in found if any(self.wanted in path.lower() for path in x.paths)] if self.wanted else found

    @property
    def headings(self) -> list[tuple[str, str, int]]:
        counts = Counter(each.heading for each in self.entries)
        return [(heading.name.lower(), heading.text_for(self.impact.noun), count) for heading, count in counts.items()]


def review_context(
    scope: Scope, old: EvaluatedSpec, new: EvaluatedSpec, edits: Sequence[Edit], here: Location, request: HttpRequest
) -> dict[str, Any]:
    """Links lead into `scope`. With a tab in `here` that is not one of the three, there is no "page"."""
    state = {name: request.GET.get(name, "") for name in ("queue", "partition", "only")}
    here = Location(here.path, {"tab": ""} | here.state | state)
    review = Review(scope, impact_between(old, new, edits), spec_differences(old.spec, new.spec, edits), here)
    context: dict[str, Any] = {"review": review, "impact": review.impact, "here": here}
    if review.is_listing:
        context["page"] = Paginator(_listed(review, old, new), PER_PAGE[here["tab"]]).get_page(request.GET.get("page"))
    return context


def _listed(review: Review, old: EvaluatedSpec, new: EvaluatedSpec) -> Sequence[object]:
    match review.here["tab"]:
        case "edits":
            return [each for each in review.authored if review.wanted in each.queue.lower()]
        case "file":
            return mentioning(file_diff(old, new), review.wanted)
        case _:
            heading = Heading.__members__.get(review.here["only"].upper())
            noun = review.impact.noun
            return [(x.heading.text_for(noun), x) for x in review.entries if heading in (None, x.heading)]


def mentioning(lines: Sequence[DiffLine], wanted: str) -> Sequence[DiffLine]:
    if not wanted:
        return lines
    kept: list[DiffLine] = []
    starts = [index for index, line in enumerate(lines) if line.kind in ("file", "hunk")]
    unnamed: list[DiffLine] = []
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        if lines[start].kind == "file":
            unnamed = [lines[start]]
        elif any(wanted in line.text.lower() for line in lines[start + 1 : end]):
            kept += [*unnamed, *lines[start:end]]
            unnamed = []
    return kept
