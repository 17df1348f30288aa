"""The box that leads anywhere: to a queue, a property, a page, a preset or a variable."""

import heapq
import re
from collections.abc import Iterator
from typing import NamedTuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_safe

from queueconf.web.common.locations import Location
from queueconf.web.pages.workbench import navigation
from queueconf.web.pages.workbench.scope import Scope

MOST_RESULTS = 12


class Destination(NamedTuple):
    label: str
    kind: str
    page: Location
    state: dict[str, str] = {}

    @property
    def url(self) -> str:
        return self.page.with_query(**self.state)


@require_safe
def go(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at)
    asked, current = request.GET.get("to", "").strip()[:200], request.GET.get("queue", "")
    words = asked.lower().split()
    found = _best_matches(_destinations(scope, current), words)
    if len(words) > 1 and not found:
        # A queue and then one of its properties, as in "etl capacity".
        queues = _best_matches(_queues(scope), words[:-1])
        found = [each for queue in queues for each in _best_matches(_properties(scope, queue.label), words[-1:])]
    if request.headers.get("HX-Target") == "go-results":
        hint = {"noun": scope.scheduler.noun, "usual": scope.scheduler.editors.properties.default_columns[0]}
        return render(
            request, "admin/clusters/go.html#results", {"asked": asked, "found": found[:MOST_RESULTS], **hint}
        )
    if asked and not found:
        messages.warning(request, f"Nothing here is called “{asked}”.")
    return redirect(found[0].url if found else scope.queues.with_query(queue=current))


def _best_matches(places: Iterator[Destination], words: list[str]) -> list[Destination]:
    """A whole name beats its start, which beats any part of a path. Among equals, the shorter leads.

    A queue leads a page of the same name, which is a click away in the header.
    """

    def rank(place: Destination) -> tuple[bool, bool, int]:
        label = place.label.lower()
        name = re.split("[./]", label)[-1]
        is_whole = words[-1] in (name, label)
        return not is_whole, place.kind == "page" if is_whole else not name.startswith(words[-1]), len(label)

    matches = (each for each in places if all(word in each.label.lower() for word in words))
    return heapq.nsmallest(MOST_RESULTS, matches, rank) if words else []


def _destinations(scope: Scope, current: str) -> Iterator[Destination]:
    content, presets, variables = scope.content, scope.page("presets"), scope.page("variables")
    yield from (
        Destination(label, "page", scope.page(route))
        for route, label in navigation.available_pages(scope, navigation.CONFIGURATION_PAGES)
    )
    for route, label in navigation.available_pages(scope, navigation.CLUSTER_PAGES):
        yield Destination(label, "page", Location(reverse(route, args=[scope.cluster.name]), {}))
    yield from _queues(scope)
    yield from _properties(scope, current)
    yield from (
        Destination(x.name, "setting", scope.settings, {"open": x.name}) for x in content.tree.settings.fields()
    )
    yield from (Destination(name, "preset", presets, {"preset": name}) for name in content.spec.presets)
    yield from (Destination(x.name, "layer", variables, {"layer": x.name}) for x in content.spec.layers)
    merged = content.tree.composition.variables.merged()
    yield from (Destination(x.name, "variable", variables, {"variable": x.name}) for x in merged)


def _queues(scope: Scope) -> Iterator[Destination]:
    return (
        Destination(queue.path, queue.kind, scope.queues, {"queue": queue.path}) for queue in scope.content.tree.walk()
    )


def _properties(scope: Scope, path: str) -> Iterator[Destination]:
    queue = scope.content.tree.find(path)
    for field in queue.fields() if queue else ():
        yield Destination(field.name, f"of {path}", scope.queues, {"queue": path, "open": field.name})
