from itertools import islice

from django.http import HttpRequest, HttpResponse

from queueconf.core.edits.phrases import live_summary, usage_summary
from queueconf.core.protocols.capabilities import HasSite, MergesFragments, ReadsUsage, Refreshes, ReloadsByCommand
from queueconf.core.spec.model import Section
from queueconf.web.common.forms import render_form
from queueconf.web.common.locations import Location
from queueconf.web.pages.workbench import saving
from queueconf.web.pages.workbench.file_forms import MergeSettingsForm, SiteForm, SnapshotForm, UsageForm
from queueconf.web.pages.workbench.forms import EditForm
from queueconf.web.pages.workbench.salt_form import SaltForm
from queueconf.web.pages.workbench.scope import Scope
from queueconf.web.pages.workbench.value_table import ValueTable, key_rows, value_rows

MOST_STRAY_PATHS = 100
_FILE_FORMS: dict[str, tuple[type, type[EditForm]]] = {
    "site": (HasSite, SiteForm),
    "live": (Refreshes, SnapshotForm),
    "usage": (ReadsUsage, UsageForm),
    "fragment": (MergesFragments, MergeSettingsForm),
}


def settings(request: HttpRequest, name: str, at: str) -> HttpResponse:
    scope = Scope(request, name, at)
    here = Location.from_request(request, "show", "section", "open")
    content = scope.content
    values = list(value_rows(scope, content.tree.settings, scope.base.tree.settings if scope.base else None))
    sections = (Section.SETTINGS, Section.OTHER, Section.SITE)
    keys = [row for section in sections for row in key_rows(scope, section, "", values, here["open"])]
    table = ValueTable(scope, here, [*values, *keys])
    forms = saving.table_forms(request, scope, here, table, None)
    for form_name, (capability, form) in _FILE_FORMS.items():
        if isinstance(content.scheduler, capability):
            forms[f"{form_name}_form"] = form(*saving.files_posted_to(request, form_name))
    if isinstance(content.scheduler, ReloadsByCommand):
        forms["salt_form"] = SaltForm(saving.data_posted_to(request, "salt"), content)
    if request.method == "POST" and (saved := saving.submit(request, scope, "settings", here, forms)):
        return saved

    strays = (path for path, queue in content.spec.queues.items() if queue.set and not content.tree.find(path))
    context = {
        "section": "settings",
        "visit": scope,
        "scope": scope,
        "here": here,
        "values_page": scope.queues,
        "table": table,
        "stray_paths": list(islice(strays, MOST_STRAY_PATHS)),
        "live": None if content.spec.live is None else live_summary(content.spec.live),
        "live_strays": [each.path for each in content.spec.live or () if not content.tree.find(each.path)],
        "usage": content.spec.usage and usage_summary(content.spec.usage),
        **forms,
    }
    return render_form(request, "workbench/settings.html", context)
