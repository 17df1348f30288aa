"""The files that a revision or a change is downloaded as."""

import io
import zipfile

from django.http import HttpResponse

from queueconf.core.spec import specfile
from queueconf.web.apps.changes.bundles import draft_bundle
from queueconf.web.apps.clusters.models import Revision
from queueconf.web.pages.common.downloads import UNAPPROVED_PREFIX, attachment, is_unapproved
from queueconf.web.pages.workbench.scope import Scope


def bundle_download(scope: Scope) -> HttpResponse:
    if revision := _published_revision(scope):
        mark = UNAPPROVED_PREFIX * (not revision.approved)
        return attachment(f"{mark}{revision.cluster}-revision-{revision.number}.zip", bytes(revision.bundle))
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
    """A revision's bytes are those that were stored at publishing."""
    files = scope.content.scheduler.write(scope.content.spec)
    if revision := _published_revision(scope):
        stored = zipfile.ZipFile(io.BytesIO(revision.bundle))
        return {name: stored.read(name) for name in files if name in stored.namelist()}
    return files


def _published_revision(scope: Scope) -> Revision | None:
    return scope.change.revision if scope.change else scope.revision


def _download_name(scope: Scope, name: str) -> str:
    return UNAPPROVED_PREFIX * is_unapproved(_published_revision(scope)) + name
