"""Serves "How many can run": how many applications of one size a queue can run at once, and which limit applies."""

import contextlib
from itertools import islice
from typing import NamedTuple

from queueconf.core.protocols.lookups import AppDemand, AppLimit, BindingLimit
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import format_count
from queueconf.web.common.refusals import refusal_on
from queueconf.web.pages.preview.lookups.decorators import Context, lookup_page
from queueconf.web.pages.preview.lookups.forms import AppCapacityForm
from queueconf.web.pages.workbench.scope import Scope

MAX_SUGGESTIONS = 50


class LimitCell(NamedTuple):
    """How many applications one limit allows, for one user or for all. None means any number."""

    allows: int | None
    # Whether this is the lowest limit of its column.
    applies: bool
    has_changed: bool
    allowed_on_base: int | None


class LimitRow(NamedTuple):
    limit: AppLimit
    url: str
    on_base: AppLimit | None
    # For one user, and for all users.
    cells: tuple[LimitCell, LimitCell]


class CapacityTile(NamedTuple):
    """The answer for one user, or for all users."""

    title: str
    binding: BindingLimit
    url: str
    on_base: BindingLimit | None


@lookup_page("preview/lookups/app_capacity.html")
def app_capacity(scope: Scope) -> Context:
    query, tree, lookups = scope.request.GET, scope.content.tree, scope.content.lookups
    form = AppCapacityForm(query if query.get("queue") else None, initial=query.dict())
    # While the user types a queue, the page asks itself for matching leaves, with `suggest` in the URL.
    form.fields["queue"].widget.attrs |= {
        "list": "leaves",
        "autocomplete": "off",
        "hx-get": scope.request.path,
        "hx-trigger": "input changed delay:150ms",
        "hx-sync": "this:replace",
        "hx-target": "#leaves",
        "hx-select": "#leaves",
        "hx-swap": "outerHTML",
        "hx-vals": '{"suggest": "1"}',
    }
    context: Context = {"form": form, "assumptions": lookups.capacity_assumptions}
    if "suggest" not in query and form.is_valid():
        with refusal_on(form):
            context |= _answer(scope, form.cleaned_data["queue"], form.demand())
    typed = "" if "capacity" in context else query.get("queue", "").strip().lower()
    leaves = (queue.path for queue in tree.walk() if not (queue.children or queue.creates_queues))
    return context | {"leaves": list(islice((path for path in leaves if typed in path.lower()), MAX_SUGGESTIONS))}


def _describe(demand: AppDemand) -> str:
    containers = f", and {format_count(demand.count, 'container')} of {demand.container}" if demand.count else ""
    label = f", on the label {demand.label}" if demand.label else ""
    return f"A master of {demand.master}{containers}{label}"


def _answer(scope: Scope, path: str, demand: AppDemand) -> Context:
    lookups = scope.content.lookups
    new, old = lookups.app_capacity(scope.content.tree, path, demand), None
    if scope.runnable_base:
        with contextlib.suppress(InputError):  # The base may have no such leaf.
            old = lookups.app_capacity(scope.runnable_base.tree, scope.moves.before(new.queue) or new.queue, demand)
    old_limits = {limit.name: limit for limit in old.limits} if old else {}
    one_user, all_users = new.one_user, new.all_users

    def url(limit: AppLimit) -> str:
        return scope.setting_url(limit.address) or str(scope.page("nodes"))

    def cell(allows: int | None, allowed_on_base: int | None, *, applies: bool) -> LimitCell:
        return LimitCell(allows, applies, old is not None and allows != allowed_on_base, allowed_on_base)

    def row(limit: AppLimit) -> LimitRow:
        was = old_limits.get(limit.name)
        for_one = cell(limit.one_user, was.one_user if was else None, applies=one_user.limit is limit)
        for_all = cell(limit.all_users, was.all_users if was else None, applies=all_users.limit is limit)
        return LimitRow(limit, url(limit), was, (for_one, for_all))

    return {
        "capacity": new,
        "demand_text": _describe(new.demand),
        "limit_assumptions": {assumption for limit in new.limits for assumption in limit.assumed},
        "tiles": [
            CapacityTile(
                f"For {demand.user or 'one user'}", one_user, url(one_user.limit), old.one_user if old else None
            ),
            CapacityTile("For all users together", all_users, url(all_users.limit), old.all_users if old else None),
        ],
        "rows": [row(limit) for limit in new.limits],
        "base_only_limits": [was for was in old_limits.values() if all(limit.name != was.name for limit in new.limits)],
    }
