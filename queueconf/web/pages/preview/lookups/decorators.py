"""Turns a function that builds a look-up's context into a view."""

from collections.abc import Callable
from functools import wraps

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from queueconf.web.pages.workbench.scope import Scope

Context = dict[str, object]
ContextBuilder = Callable[[Scope], Context]
View = Callable[[HttpRequest, str, str], HttpResponse]


def lookup_page(template: str) -> Callable[[ContextBuilder], View]:
    """The view takes only GET, and shows the errors instead if the scheduler would not start."""

    def decorate(build_context: ContextBuilder) -> View:
        @require_safe
        @wraps(build_context)
        def view(request: HttpRequest, name: str, at: str) -> HttpResponse:
            scope = Scope(request, name, at)
            if scope.content.checks.errors:
                return scope.render("preview/simulator/would_not_start.html", {}, section="simulate")
            return scope.render(template, build_context(scope), section="simulate")

        return view

    return decorate
