"""These operations take a change through review: requesting, deciding, commenting and publishing."""

from ninja import Query
from pydantic import Field

from queueconf.web.api import schemas
from queueconf.web.api.access import ApiRequest
from queueconf.web.api.inputs import Body, CommentText, Paging, RevisionNumber, Seen, Title
from queueconf.web.api.routing import CHANGE, operation
from queueconf.web.api.serializers import change_detail, revision_detail
from queueconf.web.apps.changes.actions import publishing, reviewing
from queueconf.web.apps.changes.models import Comment
from queueconf.web.apps.clusters.models import Role
from queueconf.web.apps.tokens.models import TokenScope


class ReviewRequest(Seen):
    title: Title = ""
    comment: CommentText = ""


# The body of an approval.
class Consent(Seen):
    base: RevisionNumber | None = Field(None, description="The revision that the effects you read were measured from.")
    comment: CommentText = ""


# The body of a request for changes.
class Dissent(Seen):
    comment: CommentText


class NewComment(Body):
    text: CommentText
    queue: str = Field("", max_length=4096, description="The full path of the queue that it is about.")


@operation("POST request-review", CHANGE, needs=TokenScope.PROPOSE, role=Role.EDITOR)
def request_review(request: ApiRequest, body: ReviewRequest) -> schemas.ChangeDetail:
    """Sends a draft for review."""
    user, change = request.auth.user, request.auth.change
    change = reviewing.request_review(user, change, seen=body.digest, title=body.title, comment=body.comment)
    return change_detail(request, change)


@operation("POST approve", CHANGE, needs=TokenScope.APPROVE, role=Role.APPROVER)
def approve_change(request: ApiRequest, body: Consent) -> schemas.ChangeDetail:
    """Approves exactly the content with this digest.

    The token counts as its owner, who must not have written or edited the change.
    """
    user, change = request.auth.user, request.auth.change
    change = reviewing.approve(user, change, seen=body.digest, comment=body.comment, seen_base=body.base)
    return change_detail(request, change)


@operation("POST request-changes", CHANGE, needs=TokenScope.APPROVE, role=Role.APPROVER)
def request_changes(request: ApiRequest, body: Dissent) -> schemas.ChangeDetail:
    """Sends it back to its editors, and voids its approvals."""
    change = reviewing.request_changes(request.auth.user, request.auth.change, seen=body.digest, comment=body.comment)
    return change_detail(request, change)


@operation("POST publish", CHANGE, needs=TokenScope.PUBLISH, role=Role.EDITOR, status=201)
def publish_change(request: ApiRequest, body: Seen) -> schemas.RevisionDetail:
    """Makes an approved change the next revision."""
    return revision_detail(publishing.publish(request.auth.user, request.auth.change, seen=body.digest))


@operation("GET comments", CHANGE)
def list_comments(request: ApiRequest, paging: Query[Paging]) -> schemas.CommentPage:
    """The comments, oldest first."""
    comments, page_info = paging.paginate(request, request.auth.change.comments.select_related("author").order_by("pk"))
    return {**page_info, "items": [_comment_json(comment) for comment in comments]}


@operation("POST comments", CHANGE, needs=TokenScope.COMMENT, status=201)
def add_comment(request: ApiRequest, body: NewComment) -> schemas.Comment:
    """Comments on the change, or on one of its queues."""
    user = request.auth.user
    change = reviewing.comment(user, request.auth.change, body.text, body.queue)
    return _comment_json(change.comments.filter(author=user, text=body.text, queue=body.queue).latest("pk"))


def _comment_json(comment: Comment) -> schemas.Comment:
    return {"author": comment.author.username, "queue": comment.queue or None, "text": comment.text, "at": comment.at}
