from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from queueconf.web.pages.workbench.download_files import bundle_download, native_download, spec_download
from queueconf.web.pages.workbench.scope import Scope


@require_safe
def download(request: HttpRequest, name: str, at: str, kind: str) -> HttpResponse:
    scope = Scope(request, name, at)
    main_file = scope.content.scheduler.main_file
    match kind:
        # With several files an edit may be in any of them, so the main one alone would mislead.
        case "native" if main_file and len(scope.content.spec.files) <= 1:
            return native_download(scope, main_file)
        case "native" | "bundle":
            return bundle_download(scope)
        case "yaml":
            return spec_download(scope)
    raise Http404
