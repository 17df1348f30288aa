"""Filters the full list of problems by severity, code and text."""

from collections import Counter
from collections.abc import Sequence

from django.core.paginator import Paginator

from queueconf.web.common.locations import Location
from queueconf.web.pages.workbench.problems import AppliedWaiver, Problem, Problems
from queueconf.web.pages.workbench.row_filters import Chip, RowFilters, apply_filters

URL_PARAMETERS = ("show", "code", "find", "page")
PER_PAGE = 50
WAIVED = "waived"
FILTERS: RowFilters[Problem] = {
    "": ("All", lambda problem: True),
    "errors": ("Errors", lambda problem: problem.is_error),
    "warnings": ("Warnings", lambda problem: not problem.is_error),
    "refresh": ("Only on a refresh", lambda problem: problem.on_refresh),
}


class ProblemList:
    """One page of the problems, or of the waivers, that the URL asks for."""

    def __init__(self, problems: Problems, here: Location) -> None:
        self.show = here["show"] if here["show"] in (*FILTERS, WAIVED) else ""
        self.shows_waivers = self.show == WAIVED
        kept, chips = apply_filters(FILTERS, problems.unwaived, self.show)
        chips.append(Chip(WAIVED, "Waived", len(problems.waivers), self.shows_waivers))
        self.chips = [chip for chip in chips if chip.rows or chip.name in ("", self.show)]
        entries: Sequence[Problem | AppliedWaiver] = problems.waivers if self.shows_waivers else kept
        search = here["find"].strip().lower()
        found = [entry for entry in entries if search in _searchable_text(entry).lower()]
        self.code_counts = list(Counter(map(_code, found)).items())
        self.is_filtered = bool(search or here["code"])
        listed = [entry for entry in found if here["code"] in ("", _code(entry))]
        self.page = Paginator(listed, PER_PAGE).get_page(here["page"])


def _code(entry: Problem | AppliedWaiver) -> str:
    return entry.finding.code if isinstance(entry, Problem) else entry.waiver.code


def _searchable_text(entry: Problem | AppliedWaiver) -> str:
    if isinstance(entry, AppliedWaiver):
        return " ".join([*entry.waiver.subject, entry.waiver.reason, *map(_searchable_text, entry.problems)])
    return " ".join([entry.finding.code, entry.finding.queue, entry.finding.key, entry.finding.message])
