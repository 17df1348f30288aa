import contextlib
from itertools import islice
from typing import NamedTuple

from django.http import HttpRequest

from queueconf.core.protocols.lookups import AppCapacity, AppDemand, AppLimit, BindingLimit
from queueconf.core.text.inputs import InputError
from queueconf.web.common.refusals import refusal_on
from queueconf.web.pages.preview.lookups.forms import AppCapacityForm
from queueconf.web.pages.preview.lookups.pages import Context, lookup_page
from queueconf.web.pages.workbench.scope import Scope

MOST_SUGGESTIONS = 50


class LimitCell(NamedTuple):
    allows: int | None
    binds: bool
    has_changed: bool
    allowed_before: int | None


class LimitRow(NamedTuple):
    limit: AppLimit
    url: str
    before: AppLimit | None
    cells: tuple[LimitCell, LimitCell]


class CapacityTile(NamedTuple):
    title: str
    bound: BindingLimit
    url: str
    before: BindingLimit | None


@lookup_page("preview/lookups/room.html")
def room(request: HttpRequest, scope: Scope) -> Context:
    asked = bool(request.GET.get("queue"))
    form = AppCapacityForm(request.GET if asked else None, initial=request.GET.dict())
    suggest = {"hx-get": request.path, "hx-trigger": "input changed delay:150ms", "hx-sync": "this:replace"}
    swap = {"hx-target": "#leaves", "hx-select": "#leaves", "hx-swap": "outerHTML", "hx-vals": '{"suggest": "1"}'}
    form.fields["queue"].widget.attrs |= {"list": "leaves", "autocomplete": "off"} | suggest | swap
    content = scope.content
    context: Context = {"form": form, "assumptions": content.lookups.capacity_assumptions}
    if "suggest" not in request.GET and form.is_valid():
        path, demand = form.cleaned_data["queue"], form.demand()
        with refusal_on(form):
            context |= _answer(scope, content.lookups.app_capacity(content.tree, path, demand), demand)
    typed = "" if "room" in context else request.GET.get("queue", "").strip().lower()
    leaves = (queue.path for queue in content.tree.walk() if not (queue.children or queue.creates_queues))
    return context | {"leaves": list(islice((path for path in leaves if typed in path.lower()), MOST_SUGGESTIONS))}


def _answer(scope: Scope, now: AppCapacity, demand: AppDemand) -> Context:
    before = None
    if base := scope.runnable_base:
        with contextlib.suppress(InputError):
            before = base.lookups.app_capacity(base.tree, scope.moves.before(now.queue) or now.queue, demand)
    old = {limit.name: limit for limit in before.limits} if before else {}
    one, everyone = now.one_user, now.all_users

    def url(limit: AppLimit) -> str:
        return scope.setting_url(limit.address) or str(scope.page("nodes"))

    def row(limit: AppLimit) -> LimitRow:
        was = old.get(limit.name)
        earlier = (was.one_user, was.all_users) if was else (None, None)
        first, second = (
            LimitCell(count, bound.limit is limit, bool(before) and count != then, then)
            for count, bound, then in zip((limit.one_user, limit.all_users), (one, everyone), earlier, strict=True)
        )
        return LimitRow(limit, url(limit), was, (first, second))

    return {
        "room": now,
        "before": before,
        "assumed": frozenset(each for limit in now.limits for each in limit.assumed),
        "figures": [
            CapacityTile(f"For {demand.user or 'one user'}", one, url(one.limit), before.one_user if before else None),
            CapacityTile("For all users together", everyone, url(everyone.limit), before.all_users if before else None),
        ],
        "rows": [row(limit) for limit in now.limits],
        "lifted": [limit for name, limit in old.items() if all(each.name != name for each in now.limits)],
    }
