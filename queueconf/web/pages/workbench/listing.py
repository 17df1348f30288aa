"""The full list of problems, narrowed by kind, code and text."""

from collections import Counter
from collections.abc import Callable, Sequence

from django.core.paginator import Paginator
from django.http import HttpRequest
from django.urls import reverse

from queueconf.web.common.addresses import Location
from queueconf.web.pages.workbench.problems import Problem, Problems, Waived

STATE = ("show", "code", "find", "page")
PER_PAGE = 50
WAIVED = "waived"
KINDS: dict[str, tuple[str, Callable[[Problem], bool]]] = {
    "": ("All", lambda each: True),
    "errors": ("Errors", lambda each: each.is_error),
    "warnings": ("Warnings", lambda each: not each.is_error),
    "refresh": ("Only on a refresh", lambda each: each.on_refresh),
}


def back_to_list(request: HttpRequest, cluster: str, at: str) -> str:
    """The list as it was narrowed when an action set out from it."""
    return str(Location(reverse("findings", args=[cluster, at]), Location.of(request, *STATE).state))


class Listing:
    def __init__(self, problems: Problems, here: Location) -> None:
        self.shown = here["show"] if here["show"] in (*KINDS, WAIVED) else ""
        counts = {name: (label, sum(map(keeps, problems.standing))) for name, (label, keeps) in KINDS.items()}
        self.kinds = [
            {"label": label, "count": count, "url": here.to(show=name, code="", page=""), "on": name == self.shown}
            for name, (label, count) in (counts | {WAIVED: ("Waived", len(problems.waived))}).items()
            if count or name in ("", self.shown)
        ]
        entries: Sequence[Problem | Waived] = problems.waived
        if self.shown != WAIVED:
            entries = [each for each in problems.standing if KINDS[self.shown][1](each)]
        search = here["find"].strip().lower()
        found = [each for each in entries if search in _text(each).lower()]
        self.codes = list(Counter(map(_code, found)).items())
        self.is_narrowed = bool(search or here["code"])
        listed = [each for each in found if here["code"] in ("", _code(each))]
        self.page = Paginator(listed, PER_PAGE).get_page(here["page"])


def _code(entry: Problem | Waived) -> str:
    return entry.finding.code if isinstance(entry, Problem) else entry.waiver.code


def _text(entry: Problem | Waived) -> str:
    if isinstance(entry, Waived):
        return " ".join([*entry.waiver.subject, entry.waiver.reason, *map(_text, entry.problems)])
    return " ".join([entry.finding.code, entry.finding.queue, entry.finding.key, entry.finding.message])
