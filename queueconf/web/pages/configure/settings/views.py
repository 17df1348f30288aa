"""Serves the Settings page."""

from django.http import HttpRequest, HttpResponse

from queueconf.core.edits.phrases import live_summary, usage_summary
from queueconf.core.protocols.capabilities import HasSite, MergesFragments, ReadsUsage, Refreshes, ReloadsByCommand
from queueconf.core.spec.model import Section
from queueconf.web.common.locations import Location
from queueconf.web.pages.configure.settings import forms
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.forms import value_table_forms
from queueconf.web.pages.workbench.scope import Scope
from queueconf.web.pages.workbench.value_table import ValueTable, key_rows, value_rows

MAX_STRAY_PATHS = 100
# Each form by its name in the template, with the capability that a scheduler needs for it.
_OPTIONAL_FORMS = {
    "site_form": (HasSite, forms.SiteFilesForm),
    "snapshot_form": (Refreshes, forms.SnapshotForm),
    "usage_form": (ReadsUsage, forms.UsageForm),
    "merge_form": (MergesFragments, forms.MergeSettingsForm),
    "salt_form": (ReloadsByCommand, forms.SaltForm),
}


def settings(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at)
    here = Location.from_request(request, "show", "section", "open")
    spec, tree = scope.content.spec, scope.content.tree
    values = value_rows(scope, tree.settings, scope.base.tree.settings if scope.base else None)
    sections = (Section.SETTINGS, Section.OTHER, Section.SITE)
    keys = [row for section in sections for row in key_rows(scope, section, "", values, here["open"])]
    table = ValueTable(scope, here, [*values, *keys])
    page_forms = value_table_forms(scope, here, table, None)
    for form_name, (capability, form_class) in _OPTIONAL_FORMS.items():
        if isinstance(scope.scheduler, capability):
            page_forms[form_name] = form_class(scope)
    if saved := saving.submit(scope, "settings", here, page_forms.values()):
        return saved

    stray_paths = [path for path, queue in spec.queues.items() if queue.set and not tree.find(path)]
    context = {
        "here": here,
        "spec": spec,
        "scheduler": scope.scheduler,
        "values_page": scope.queues,
        "table": table,
        "stray_paths": stray_paths[:MAX_STRAY_PATHS],
        "snapshot_summary": None if spec.live is None else live_summary(spec.live),
        "snapshot_strays": [queue.path for queue in spec.live or () if not tree.find(queue.path)],
        "usage_summary": spec.usage and usage_summary(spec.usage),
        **page_forms,
    }
    return scope.render("configure/settings/settings.html", context, section="settings")
