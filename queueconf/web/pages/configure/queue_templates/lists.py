"""Builds the side pane's lists: the templates, the parents that create queues, and the other queues."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from django.core.paginator import Page, Paginator

from queueconf.core.protocols.editors.templates import Template, TemplateParent
from queueconf.web.common.locations import Location
from queueconf.web.pages.configure.queue_templates.scope import TemplatesScope

PER_PAGE = 10


class PagedList(NamedTuple):
    """One of several paged lists on a page, with the URLs of its neighbouring pages."""

    # The query parameter that holds the page number.
    name: str
    page: "Page[Any]"
    previous: str
    next: str


class ListedTemplate(NamedTuple):
    template: Template
    # What the draft did to it, such as "edited", or "".
    change: str
    worst_severity: str = ""


class ListedQueue(NamedTuple):
    path: str
    # How it creates queues, here and on the draft's base. "" means that it creates none.
    mode: str
    old_mode: str


def paginate(
    here: Location, name: str, items: Sequence[Any], is_chosen: Callable[[Any], object], size: int = PER_PAGE
) -> PagedList:
    """Unless the URL names a page, returns the one with the chosen item."""
    chosen_index = next((index for index, item in enumerate(items) if is_chosen(item)), 0)
    page = Paginator(items, size).get_page(here[name] or chosen_index // size + 1)
    previous, following = (here.with_query(**{name: str(page.number + step)}) for step in (-1, 1))
    return PagedList(name, page, previous, following)


def describe_change(scope: TemplatesScope, template: Template) -> str:
    """Says in a word or two what the draft did to a template. Returns "" if it did nothing."""
    old = scope.old_templates.get(template.identity)
    if old is None:
        return "new" if template.keys else ""
    if not template.keys:
        return "removed"
    if _texts(old) != _texts(template):
        return "edited"
    return "" if old.reaches == template.reaches else "reach changed"


def side_lists(scope: TemplatesScope, template: Template | None, parent: TemplateParent | None) -> dict[str, PagedList]:
    """Each list opens at the page that has the chosen template or parent."""
    search = scope.here["find"].strip().lower()
    old_modes, modes = scope.base_catalogue.mode_by_path, scope.catalogue.mode_by_path
    queues = [
        ListedQueue(path, mode, old_modes.get(path, "")) for path, mode in modes.items() if search in path.lower()
    ]
    parents = [queue for queue in queues if queue.mode or queue.old_mode]
    others = [queue for queue in queues if not (queue.mode or queue.old_mode)]
    return {
        "templates": _template_list(scope, search, template),
        "parents": paginate(scope.here, "parents", parents, lambda queue: parent and queue.path == parent.path),
        "others": paginate(scope.here, "others", others, lambda queue: parent and queue.path == parent.path),
    }


def _template_list(scope: TemplatesScope, search: str, chosen: Template | None) -> PagedList:
    problems = scope.problems_if_quick
    worst: dict[tuple[str, str], str] = {}
    for finding, _ in problems.unwaived if problems else ():
        if finding.address in scope.template_keys:
            template, _ = scope.template_keys[finding.address]
            worst.setdefault(template.identity, finding.severity.value)  # Errors come first.
    current = {template.identity: template for template in scope.catalogue.templates}
    items = [ListedTemplate(new, describe_change(scope, new), worst.get(key, "")) for key, new in current.items()]
    items += [ListedTemplate(old, "removed") for key, old in scope.old_templates.items() if key not in current]
    items = [item for item in items if search in _searchable_text(item.template)]
    items.sort(key=lambda item: item.template.path)
    return paginate(scope.here, "templates", items, lambda item: chosen and item.template.identity == chosen.identity)


def _texts(template: Template) -> dict[str, tuple[str | None, str]]:
    return {key.field.name: (key.text, key.origin.recipe.expression if key.origin else "") for key in template.keys}


def _searchable_text(template: Template) -> str:
    return " ".join([*template.identity, *template.reaches, *(key.field.name for key in template.keys)]).lower()
