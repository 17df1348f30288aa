"""These operations download the bundle, queues.yaml or the scheduler's files of a revision or a change."""

import hashlib

from django.http import HttpResponse
from ninja import Query
from pydantic import BaseModel, Field

from queueconf.web.api import schemas
from queueconf.web.api.access import ApiRequest
from queueconf.web.api.errors import ApiError
from queueconf.web.api.inputs import Paging
from queueconf.web.api.routing import CHANGE, REVISION, operation
from queueconf.web.pages.workbench import download_files


class FileQuery(BaseModel):
    name: str = Field(max_length=2000, description="As the list of files has it.")


@operation("GET bundle", REVISION, CHANGE)
def download_content_bundle(request: ApiRequest) -> HttpResponse:
    """The bundle, a zip.

    A revision's has the bytes that were stored at publishing. That of an unpublished change is marked as unapproved.
    """
    return download_files.bundle_download(request.auth.scope)


@operation("GET queues.yaml", REVISION, CHANGE)
def download_content_spec(request: ApiRequest) -> HttpResponse:
    """All that is authored, as queues.yaml."""
    return download_files.spec_download(request.auth.scope)


@operation("GET files", REVISION, CHANGE)
def list_content_files(request: ApiRequest, paging: Query[Paging]) -> schemas.FilePage:
    """The scheduler's own files, the main one first."""
    scope = request.auth.scope
    files, page_info = paging.paginate(request, list(download_files.native_files(scope).items()))
    items: list[schemas.File] = [
        {"name": name, "size": len(data), "sha256": hashlib.sha256(data).hexdigest()} for name, data in files
    ]
    return {**page_info, "digest": scope.content.digest, "items": items}


@operation("GET file", REVISION, CHANGE)
def download_content_file(request: ApiRequest, query: Query[FileQuery]) -> HttpResponse:
    """One of the scheduler's own files."""
    try:
        return download_files.native_download(request.auth.scope, query.name)
    except KeyError:
        raise ApiError("not-found", f"There is no file {query.name}.") from None
