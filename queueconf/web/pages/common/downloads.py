"""Builds the responses that a browser saves as files."""

from collections.abc import Mapping

from django.http import Http404, HttpResponse
from django.utils.http import content_disposition_header

from queueconf.core import bundle
from queueconf.web.apps.clusters.models import Revision

UNAPPROVED_PREFIX = "unapproved-"


def is_unapproved(revision: Revision | None) -> bool:
    """Whether a download's name needs UNAPPROVED_PREFIX. Pass None for a change that is not published.

    Only the name is marked, so that the file's bytes are the same as after approval.
    """
    return revision is None or bool(revision.bypass_reason)


def attachment(name: str, data: bytes) -> HttpResponse:
    # Never a type that a browser would render: the bytes are whatever somebody uploaded.
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(data, content_type="application/octet-stream", headers=headers)


def file_or_zip(prefix: str, files: Mapping[str, bytes], zip_name: str) -> HttpResponse:
    """Sends a single file as it is, and several as a zip. The download's name starts with `prefix`."""
    if not files:
        raise Http404
    if len(files) > 1:
        return attachment(f"{prefix}-{zip_name}.zip", bundle.pack(files))
    [(name, data)] = files.items()
    return attachment(f"{prefix}-{name}", data)
