"""Reads and builds the URLs of pages.

A page keeps its state in the query string, so that any view can be pasted into a ticket.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar
from urllib.parse import urlencode

from django.conf import settings
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.http import url_has_allowed_host_and_scheme

T = TypeVar("T")


@dataclass(frozen=True)
class Location:
    """A page's path, with the query parameters that hold its state. An empty parameter is left out of the URL."""

    path: str
    state: dict[str, str]

    @classmethod
    def from_request(cls, request: HttpRequest, *names: str) -> "Location":
        """Returns the request's location, with only the named query parameters."""
        return cls(request.path, {name: request.GET.get(name, "") for name in names})

    def __getitem__(self, name: str) -> str:
        return self.state[name]

    def __str__(self) -> str:
        return self.with_query()

    def with_query(self, **changes: str) -> str:
        """Returns the URL with some parameters replaced. "" removes one."""
        query = urlencode({name: value for name, value in (self.state | changes).items() if value})
        return f"{self.path}?{query}" if query else self.path

    def without(self, *names: str) -> dict[str, str]:
        """Returns the parameters that are set, apart from the named ones."""
        return {name: value for name, value in self.state.items() if value and name not in names}


def site_origin(request: HttpRequest) -> str:
    """Returns the scheme and host to put in a link that is followed from outside queueconf."""
    return settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}"


def safe_redirect_path(wanted: str, default: str) -> str:
    """Returns `wanted` if it is a path on this site, and otherwise `default`."""
    return wanted if wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None) else default


def next_url(request: HttpRequest, default: str) -> str:
    """Returns where to redirect after a POST: to the form's "next" field, if that is safe."""
    return safe_redirect_path(request.POST.get("next", ""), default)


def parse_whole_number(text: str, default: int = 0) -> int:
    """Returns `default` for anything but up to nine digits, so that the result fits any database column."""
    return int(text) if text.isdecimal() and len(text) < 10 else default


def requested_page(request: HttpRequest, items: "Sequence[T] | QuerySet[Any, T]", *, per_page: int) -> "Page[T]":
    """Returns the page of `items` that the query parameter "page" asks for, as templates/pager.html expects it."""
    return Paginator(items, per_page).get_page(request.GET.get("page"))
