"""What the three pages share."""

from collections.abc import Callable
from functools import wraps

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from queueconf.web.pages.workbench.scope import Scope

Context = dict[str, object]
View = Callable[[HttpRequest, str, str], HttpResponse]


def lookup_page(template: str) -> Callable[[Callable[[HttpRequest, Scope], Context]], View]:
    def decorate(answer: Callable[[HttpRequest, Scope], Context]) -> View:
        @require_safe
        @wraps(answer)
        def view(request: HttpRequest, name: str, at: str) -> HttpResponse:
            scope = Scope(request, name, at)
            assert request.resolver_match
            context = {"section": "simulate", "view": request.resolver_match.url_name, "visit": scope, "scope": scope}
            if scope.content.checks.errors:
                return render(request, "preview/simulator/would_not_start.html", context)
            return render(request, template, context | answer(request, scope))

        return view

    return decorate
