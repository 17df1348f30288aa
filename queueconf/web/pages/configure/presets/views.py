from itertools import islice

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from queueconf.core.edits.preset_moves import Likeness, likenesses
from queueconf.web.apps.clusters.access import needed_for
from queueconf.web.common.addresses import Location, whole_number
from queueconf.web.common.forms import posted, render_form
from queueconf.web.pages.configure.presets import forms
from queueconf.web.pages.configure.presets.usage import Usage
from queueconf.web.pages.configure.tables.choosing import FILTERS, Choice
from queueconf.web.pages.workbench import editing
from queueconf.web.pages.workbench.forms import EditForm
from queueconf.web.pages.workbench.scope import Scope

MOST_LIKENESSES = 4
MOST_SUGGESTED = 1000


def presets(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at)
    here, spec = Location.of(request, "preset", "open"), scope.content.spec
    preset = here["preset"] or next(iter(spec.presets), "")
    here.state["preset"] = preset
    opened = {"key": here["open"], "text": spec.presets.get(preset, {}).get(here["open"])} if here["open"] else {}
    every: dict[str, EditForm] = {
        "new_form": forms.NewForm(editing.posted_to(request, "new"), preset, spec),
        "rename_form": forms.RenameForm(editing.posted_to(request, "rename"), preset, spec, name=preset),
        "remove_form": forms.RemoveForm(editing.posted_to(request, "remove"), preset, spec),
        "value_form": forms.ValueForm(editing.posted_to(request, "value"), preset, spec, **opened),
        "use_form": forms.UseForm(editing.posted_to(request, "use"), preset, spec),
        "drop_form": forms.DropForm(editing.posted_to(request, "drop"), preset, spec),
    }
    if request.method == "POST" and (saved := editing.submit(request, scope, "presets", here, every)):
        return saved

    usage = Usage(scope, preset) if preset in spec.presets else None
    users, before = scope.content.tree.composition.users, scope.base.spec.presets if scope.base else spec.presets
    context = {
        "section": "presets",
        "visit": scope,
        "scope": scope,
        "here": here,
        "preset": preset,
        "listed": [(each, len(users[each]), before.get(each) != values) for each, values in spec.presets.items()],
        "usage": usage,
        "opened": next((each for each in usage.entries if each.name == here["open"]), None) if usage else None,
        "page": Paginator(usage.users if usage else [], 50).get_page(request.GET.get("page")),
        "fields": [x for x in scope.content.scheduler.editors.properties.offered(scope.content.tree) if x.editable],
        "paths": list(islice(spec.queues, MOST_SUGGESTED)),
        "likenesses": _likenesses(scope)[:MOST_LIKENESSES],
        **every,
    }
    return render_form(request, "configure/presets/presets.html", context)


def extract(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at, needed_for(request))
    here = Location.of(request)
    form = forms.ExtractForm(posted(request), scope.content, _asked_for(request, scope))
    if "save" in request.POST and (saved := editing.submit(request, scope, "extract-preset", here, {"form": form})):
        return saved
    context = {"section": "presets", "visit": scope, "scope": scope, "here": here, "form": form}
    return (render_form if "save" in request.POST else render)(request, "configure/presets/extract.html", context)


def _likenesses(scope: Scope) -> list[Likeness]:
    return likenesses(scope.content.spec, scope.scheduler.editors.properties.fits_preset)


def _asked_for(request: HttpRequest, scope: Scope) -> list[str]:
    spec = scope.content.spec
    if "like" in request.GET:
        index = whole_number(request.GET["like"])
        return [path for each in _likenesses(scope)[index : index + 1] for path in each.paths]
    choice = Choice(scope.content.tree, Location.of(request, *FILTERS))
    if choice.is_narrowed or "all" in request.GET:
        return [queue.path for queue in choice.queues if queue.path in spec.queues]
    return [path for path in request.GET.getlist("queue") if path in spec.queues]
