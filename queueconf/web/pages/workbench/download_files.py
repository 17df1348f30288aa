"""Serves a revision or a change as files, for the Download menu and the API. Unapproved ones say so in their name."""

import io
import zipfile

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from queueconf.core.spec import specfile
from queueconf.web.apps.changes.bundles import draft_bundle
from queueconf.web.apps.clusters.models import Revision
from queueconf.web.pages.common.downloads import UNAPPROVED_PREFIX, attachment, is_unapproved
from queueconf.web.pages.workbench.scope import Scope
from queueconf.web.pages.workbench.waiting import waits_to_the_end


@require_safe
@waits_to_the_end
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


def bundle_download(scope: Scope) -> HttpResponse:
    if revision := _published_revision(scope):
        prefix = "" if revision.approved else UNAPPROVED_PREFIX
        return attachment(f"{prefix}{revision.cluster}-revision-{revision.number}.zip", bytes(revision.bundle))
    assert scope.change
    return attachment(
        f"{UNAPPROVED_PREFIX}{scope.cluster}-change-{scope.change.number}.zip", draft_bundle(scope.change)
    )


def spec_download(scope: Scope) -> HttpResponse:
    return attachment(_download_name(scope, specfile.SPEC_FILE), specfile.dump(scope.content.spec))


def native_download(scope: Scope, name: str) -> HttpResponse:
    """Raises KeyError for a name that is not among the native files."""
    return attachment(_download_name(scope, name), native_files(scope)[name])


def native_files(scope: Scope) -> dict[str, bytes]:
    """Returns the scheduler's own files by name. A revision's are the bytes that were stored when it was published."""
    files = scope.content.scheduler.write(scope.content.spec)
    if revision := _published_revision(scope):
        stored = zipfile.ZipFile(io.BytesIO(revision.bundle))
        return {name: stored.read(name) for name in files if name in stored.namelist()}
    return files


def _published_revision(scope: Scope) -> Revision | None:
    return scope.change.revision if scope.change else scope.revision


def _download_name(scope: Scope, name: str) -> str:
    return UNAPPROVED_PREFIX + name if is_unapproved(_published_revision(scope)) else name
