"""Serves the Presets page, and the page that extracts a preset from queues with the same values."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse

from queueconf.core.edits.preset_refactoring import PresetSuggestion, suggest_presets
from queueconf.web.common.locations import Location, parse_whole_number, requested_page
from queueconf.web.pages.configure.presets import forms
from queueconf.web.pages.configure.presets.usage import PresetUsage
from queueconf.web.pages.configure.tables.queue_filter import FILTER_PARAMETERS, QueueFilter
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.scope import Scope

QUEUES_PER_PAGE = 50
MAX_SUGGESTED_PRESETS = 4
MAX_SUGGESTED_PATHS = 1000


def presets(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at)
    here, spec, tree = Location.from_request(request, "preset", "open"), scope.content.spec, scope.content.tree
    here.state["preset"] = preset = here["preset"] or next(iter(spec.presets), "")
    open_key = {"key": here["open"], "text": spec.presets.get(preset, {}).get(here["open"])} if here["open"] else {}
    page_forms = {
        "new_form": forms.NewPresetForm(scope, preset),
        "rename_form": forms.RenamePresetForm(scope, preset, name=preset),
        "remove_form": forms.RemovePresetForm(scope, preset),
        "value_form": forms.PresetValueForm(scope, preset, **open_key),
        "add_to_queues_form": forms.AddToQueuesForm(scope, preset),
        "remove_from_queue_form": forms.RemoveFromQueueForm(scope, preset),
    }
    if saved := saving.submit(scope, "presets", here, page_forms.values()):
        return saved

    usage = PresetUsage(scope, preset) if preset in spec.presets else None
    old_presets = (scope.base or scope.content).spec.presets
    context = {
        "here": here,
        "preset": preset,
        "all_presets": [
            (listed, len(tree.composition.queues_by_preset[listed]), old_presets.get(listed) != values)
            for listed, values in spec.presets.items()
        ],
        "usage": usage,
        "open_value": next((value for value in usage.values if value.name == here["open"]), None) if usage else None,
        "page": requested_page(request, usage.queues if usage else [], per_page=QUEUES_PER_PAGE),
        "fields": [field for field in scope.scheduler.editors.properties.all_fields(tree) if field.editable],
        "paths": list(spec.queues)[:MAX_SUGGESTED_PATHS],
        "suggestions": _suggestions(scope)[:MAX_SUGGESTED_PRESETS],
        **page_forms,
    }
    return scope.render("configure/presets/presets.html", context, section="presets")


def extract_preset(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope.for_form_page(request, name, at)
    here, is_saving = Location.from_request(request), "save" in request.POST
    form = forms.ExtractPresetForm(scope, _requested_paths(scope))
    if is_saving and (saved := saving.submit(scope, "extract-preset", here, [form])):
        return saved
    status = None if is_saving else HTTPStatus.OK
    return scope.render("configure/presets/extract.html", {"form": form}, section="presets", status=status)


def _suggestions(scope: Scope) -> list[PresetSuggestion]:
    return suggest_presets(scope.content.spec, scope.scheduler.editors.properties.fits_preset)


def _requested_paths(scope: Scope) -> list[str]:
    """Returns the queues that the URL names: by a suggestion's index, by the table's filters, or one by one."""
    query, spec = scope.request.GET, scope.content.spec
    if "like" in query:
        index = parse_whole_number(query.get("like", ""))
        return [path for suggestion in _suggestions(scope)[index : index + 1] for path in suggestion.paths]
    queue_filter = QueueFilter(scope.content.tree, Location.from_request(scope.request, *FILTER_PARAMETERS))
    if queue_filter.is_active or "all" in query:
        return [queue.path for queue in queue_filter.queues if queue.path in spec.queues]
    return [path for path in query.getlist("queue") if path in spec.queues]
