from itertools import islice

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from queueconf.core.edits.preset_refactoring import PresetSuggestion, suggest_presets
from queueconf.web.apps.clusters.access import role_needed_for
from queueconf.web.common.forms import post_data, render_form
from queueconf.web.common.locations import Location, parse_whole_number
from queueconf.web.pages.configure.presets import forms
from queueconf.web.pages.configure.presets.usage import PresetUsage
from queueconf.web.pages.configure.tables.queue_filter import FILTER_PARAMETERS, QueueFilter
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.forms import EditForm
from queueconf.web.pages.workbench.scope import Scope

MOST_LIKENESSES = 4
MOST_SUGGESTED = 1000


def presets(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at)
    here, spec = Location.from_request(request, "preset", "open"), scope.content.spec
    preset = here["preset"] or next(iter(spec.presets), "")
    here.state["preset"] = preset
    opened = {"key": here["open"], "text": spec.presets.get(preset, {}).get(here["open"])} if here["open"] else {}
    every: dict[str, EditForm] = {
        "new_form": forms.NewForm(saving.data_posted_to(request, "new"), preset, spec),
        "rename_form": forms.RenameForm(saving.data_posted_to(request, "rename"), preset, spec, name=preset),
        "remove_form": forms.RemoveForm(saving.data_posted_to(request, "remove"), preset, spec),
        "value_form": forms.ValueForm(saving.data_posted_to(request, "value"), preset, spec, **opened),
        "use_form": forms.AddToQueuesForm(saving.data_posted_to(request, "use"), preset, spec),
        "drop_form": forms.RemoveFromQueueForm(saving.data_posted_to(request, "drop"), preset, spec),
    }
    if request.method == "POST" and (saved := saving.submit(request, scope, "presets", here, every)):
        return saved

    usage = PresetUsage(scope, preset) if preset in spec.presets else None
    users, before = (
        scope.content.tree.composition.queues_by_preset,
        scope.base.spec.presets if scope.base else spec.presets,
    )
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
        "fields": [x for x in scope.content.scheduler.editors.properties.all_fields(scope.content.tree) if x.editable],
        "paths": list(islice(spec.queues, MOST_SUGGESTED)),
        "likenesses": _likenesses(scope)[:MOST_LIKENESSES],
        **every,
    }
    return render_form(request, "configure/presets/presets.html", context)


def extract(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at, role_needed_for(request))
    here = Location.from_request(request)
    form = forms.ExtractForm(post_data(request), scope.content, _requested_paths(request, scope))
    if "save" in request.POST and (saved := saving.submit(request, scope, "extract-preset", here, {"form": form})):
        return saved
    context = {"section": "presets", "visit": scope, "scope": scope, "here": here, "form": form}
    return (render_form if "save" in request.POST else render)(request, "configure/presets/extract.html", context)


def _likenesses(scope: Scope) -> list[PresetSuggestion]:
    return suggest_presets(scope.content.spec, scope.scheduler.editors.properties.fits_preset)


def _requested_paths(request: HttpRequest, scope: Scope) -> list[str]:
    spec = scope.content.spec
    if "like" in request.GET:
        index = parse_whole_number(request.GET["like"])
        return [path for each in _likenesses(scope)[index : index + 1] for path in each.paths]
    choice = QueueFilter(scope.content.tree, Location.from_request(request, *FILTER_PARAMETERS))
    if choice.is_narrowed or "all" in request.GET:
        return [queue.path for queue in choice.queues if queue.path in spec.queues]
    return [path for path in request.GET.getlist("queue") if path in spec.queues]
