"""The full list of problems, narrowed by kind, code and text."""

from collections import Counter
from collections.abc import Callable, Sequence

from django.core.paginator import Paginator
from django.http import HttpRequest
from django.urls import reverse

from queueconf.web.common.locations import Location
from queueconf.web.pages.workbench.problems import AppliedWaiver, Problem, Problems

URL_PARAMETERS = ("show", "code", "find", "page")
PER_PAGE = 50
WAIVED = "waived"
FILTERS: dict[str, tuple[str, Callable[[Problem], bool]]] = {
    "": ("All", lambda each: True),
    "errors": ("Errors", lambda each: each.is_error),
    "warnings": ("Warnings", lambda each: not each.is_error),
    "refresh": ("Only on a refresh", lambda each: each.on_refresh),
}


def problem_list_url(request: HttpRequest, cluster: str, at: str) -> str:
    """The list as it was narrowed when an action set out from it."""
    return str(Location(reverse("findings", args=[cluster, at]), Location.from_request(request, *URL_PARAMETERS).state))


class ProblemList:
    def __init__(self, problems: Problems, here: Location) -> None:
        self.shown = here["show"] if here["show"] in (*FILTERS, WAIVED) else ""
        counts = {name: (label, sum(map(keeps, problems.unwaived))) for name, (label, keeps) in FILTERS.items()}
        self.kinds = [
            {
                "label": label,
                "count": count,
                "url": here.with_query(show=name, code="", page=""),
                "on": name == self.shown,
            }
            for name, (label, count) in (counts | {WAIVED: ("Waived", len(problems.waived))}).items()
            if count or name in ("", self.shown)
        ]
        entries: Sequence[Problem | AppliedWaiver] = problems.waived
        if self.shown != WAIVED:
            entries = [each for each in problems.unwaived if FILTERS[self.shown][1](each)]
        search = here["find"].strip().lower()
        found = [each for each in entries if search in _searchable_text(each).lower()]
        self.codes = list(Counter(map(_code, found)).items())
        self.is_narrowed = bool(search or here["code"])
        listed = [each for each in found if here["code"] in ("", _code(each))]
        self.page = Paginator(listed, PER_PAGE).get_page(here["page"])


def _code(entry: Problem | AppliedWaiver) -> str:
    return entry.finding.code if isinstance(entry, Problem) else entry.waiver.code


def _searchable_text(entry: Problem | AppliedWaiver) -> str:
    if isinstance(entry, AppliedWaiver):
        return " ".join([*entry.waiver.subject, entry.waiver.reason, *map(_searchable_text, entry.problems)])
    return " ".join([entry.finding.code, entry.finding.queue, entry.finding.key, entry.finding.message])
