"""Files for the browser to save."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header

from queueconf.web.apps.clusters.models import Revision

UNAPPROVED_PREFIX = "unapproved-"


def is_unapproved(revision: Revision | None) -> bool:
    """None stands for what is not published. Only a file's name is marked, so that its bytes stay the same."""
    return revision is None or bool(revision.bypass_reason)


def attachment(name: str, data: bytes) -> HttpResponse:
    # Never a type that a browser would render: the bytes are whatever somebody uploaded.
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(data, content_type="application/octet-stream", headers=headers)
