"""What several operations take."""

from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints

from queueconf.web.api.errors import ApiError
from queueconf.web.api.parsing import Body
from queueconf.web.apps.clusters.models import Cluster, Revision
from queueconf.web.pages.review.changes.forms import LONGEST_COMMENT


def _one_line(text: str) -> str:
    if len(text.splitlines()) > 1:
        raise ValueError("A title is one line")
    return text


Number = Annotated[int, Field(ge=1, lt=10**9)]
Remark = Annotated[str, Field(max_length=LONGEST_COMMENT)]
Title = Annotated[str, StringConstraints(strip_whitespace=True, max_length=200), AfterValidator(_one_line)]


class Seen(Body):
    digest: str = Field(
        pattern="^[0-9a-f]{64}$", description="The change's, as you read it. If it has another by now, nothing is done."
    )


def base_revision(cluster: Cluster, number: int) -> Revision:
    if revision := cluster.revisions.filter(number=number).first():
        return revision
    raise ApiError.invalid({"field": "base", "message": f"There is no revision {number}."})
