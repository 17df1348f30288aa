"""Answers the header's search box, which leads to a queue, a property, a page, a preset, a layer or a variable."""

import heapq
import re
from collections.abc import Iterator
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_safe

from queueconf.web.common.locations import Location
from queueconf.web.pages.workbench import navigation
from queueconf.web.pages.workbench.scope import Scope

MAX_RESULTS = 12
PAGE = "page"


class Destination(NamedTuple):
    """Something that the box can find. Its URL is built only if it is shown."""

    label: str
    kind: str
    page: Location
    query: dict[str, str] = {}

    @property
    def url(self) -> str:
        return self.page.with_query(**self.query)


@require_safe
def go_to(request: HttpRequest, name: str, at: str) -> HttpResponse:
    """Lists the best matches while the user types, and redirects to the best one when they press Enter."""
    scope = Scope(request, name, at)
    typed, current_queue = request.GET.get("to", "").strip()[:200], request.GET.get("queue", "")
    words = typed.lower().split()
    found = _best_matches(_destinations(scope, current_queue), words)
    if len(words) > 1 and not found:
        # A queue and then one of its properties, as in "etl capacity".
        queues = _best_matches(_queues(scope), words[:-1])
        found = [match for queue in queues for match in _best_matches(_properties(scope, queue.label), words[-1:])]
    if request.headers.get("HX-Target") == "go-results":
        example = scope.scheduler.editors.properties.default_columns[0]
        context = {"typed": typed, "destinations": found[:MAX_RESULTS], "example_property": example}
        return scope.render("workbench/go_to.html#results", context)
    if typed and not found:
        scope.notify(warnings=[f"Nothing here is called “{typed}”."])
    return redirect(found[0].url if found else scope.queues.with_query(queue=current_queue))


def _best_matches(destinations: Iterator[Destination], words: list[str]) -> list[Destination]:
    """A whole name beats the start of a name, which beats any part of a path. Among equals, the shorter leads."""

    def rank(destination: Destination) -> tuple[int, int]:
        label = destination.label.lower()
        name = re.split("[./]", label)[-1]
        if words[-1] in (name, label):
            # A queue leads a page of the same name, which is a click away in the header.
            return 1 if destination.kind == PAGE else 0, len(label)
        return 2 if name.startswith(words[-1]) else 3, len(label)

    matches = (place for place in destinations if all(word in place.label.lower() for word in words))
    return heapq.nsmallest(MAX_RESULTS, matches, rank) if words else []


def _destinations(scope: Scope, current_queue: str) -> Iterator[Destination]:
    spec, tree = scope.content.spec, scope.content.tree
    presets_page, variables_page = scope.page("presets"), scope.page("variables")
    for route, label in navigation.available_pages(scope, navigation.CONFIGURATION_PAGES):
        yield Destination(label, PAGE, scope.page(route))
    for route, label in navigation.available_pages(scope, navigation.CLUSTER_PAGES):
        yield Destination(label, PAGE, Location(reverse(route, args=[scope.cluster.name]), {}))
    yield from _queues(scope)
    yield from _properties(scope, current_queue)
    for field in tree.settings.fields():
        yield Destination(field.name, "setting", scope.settings, {"open": field.name})
    yield from (Destination(preset, "preset", presets_page, {"preset": preset}) for preset in spec.presets)
    yield from (Destination(layer.name, "layer", variables_page, {"layer": layer.name}) for layer in spec.layers)
    for variable in tree.composition.variables.merged():
        yield Destination(variable.name, "variable", variables_page, {"variable": variable.name})


def _queues(scope: Scope) -> Iterator[Destination]:
    for queue in scope.content.tree.walk():
        yield Destination(queue.path, queue.kind, scope.queues, {"queue": queue.path})


def _properties(scope: Scope, path: str) -> Iterator[Destination]:
    queue = scope.content.tree.find(path)
    for field in queue.fields() if queue else ():
        yield Destination(field.name, f"of {path}", scope.queues, {"queue": path, "open": field.name})
