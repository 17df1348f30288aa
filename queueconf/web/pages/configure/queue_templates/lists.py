"""The lists of templates and of queues."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from django.core.paginator import Page, Paginator

from queueconf.core.protocols.editors.templates import Template
from queueconf.web.common.locations import Location
from queueconf.web.pages.configure.queue_templates.scope import TemplatesScope

PER_PAGE = 10


class PagedList(NamedTuple):
    # The part of the address that holds the page number.
    name: str
    page: "Page[Any]"
    previous: str
    next: str


class ListedTemplate(NamedTuple):
    template: Template
    # What the draft did to it, in a word.
    change: str
    # The worst severity among its findings.
    worst: str = ""


class ListedQueue(NamedTuple):
    path: str
    mode: str
    was: str


def paginate(here: Location, name: str, items: Sequence[object], selected: int, size: int = PER_PAGE) -> PagedList:
    page = Paginator(items, size).get_page(here[name] or selected // size + 1)
    previous = here.with_query(**{name: str(page.number - 1)}) if page.has_previous() else ""
    return PagedList(name, page, previous, here.with_query(**{name: str(page.number + 1)}) if page.has_next() else "")


def describe_change(scope: TemplatesScope, template: Template) -> str:
    old = scope.old_templates.get(template.identity)
    if old is None:
        return "new" if template.keys else ""
    if not template.keys:
        return "removed"
    return "edited" if _texts(old) != _texts(template) else "reach changed" * (old.reaches != template.reaches)


def _texts(template: Template) -> dict[str, tuple[str | None, str]]:
    return {key.field.name: (key.text, key.origin.recipe.expression if key.origin else "") for key in template.keys}


def side_lists(scope: TemplatesScope, template: Template | None, parent: str) -> dict[str, PagedList]:
    here, find = scope.here, scope.here["find"].strip().lower()
    problems = scope.problems_if_quick
    # Errors come first, so they overwrite warnings here.
    worst = {
        holder[0].identity: each.finding.severity.value
        for each in reversed(problems.unwaived if problems else ())
        if each.finding.address and (holder := scope.holders.get(each.finding.address))
    }
    now = {each.identity: each for each in scope.catalogue.templates}
    listed = [
        ListedTemplate(each, describe_change(scope, each), worst.get(identity, "")) for identity, each in now.items()
    ]
    listed += [ListedTemplate(each, "removed") for identity, each in scope.old_templates.items() if identity not in now]
    listed = sorted(
        (each for each in listed if find in _searchable_text(each.template)), key=lambda each: each.template.path
    )
    identity = template.identity if template else None
    selected = next((index for index, each in enumerate(listed) if each.template.identity == identity), 0)
    lists = {"templates": paginate(here, "templates", listed, selected)}

    old_modes, modes = scope.base_catalogue.mode_by_path, scope.catalogue.mode_by_path
    queues = [ListedQueue(path, mode, old_modes.get(path, "")) for path, mode in modes.items() if find in path.lower()]
    for name, creates in (("parents", True), ("others", False)):
        group = [each for each in queues if bool(each.mode or each.was) == creates]
        lists[name] = paginate(here, name, group, next((n for n, each in enumerate(group) if each.path == parent), 0))
    return lists


def _searchable_text(template: Template) -> str:
    return " ".join([*template.identity, *template.reaches, *(key.field.name for key in template.keys)]).lower()
