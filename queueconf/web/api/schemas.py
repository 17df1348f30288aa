"""Defines the JSON that the API returns, apart from what it shares with the commands.

Class names and docstrings go into the OpenAPI document. Fields are only ever added.
"""

from datetime import datetime

from typing_extensions import TypedDict

from queueconf.core.json_output import schemas


class Fault(TypedDict):
    field: str
    message: str


class Error(TypedDict):
    """Programs go by the code. The message is for people, and its wording may change."""

    code: str
    message: str
    fields: list[Fault]


class ErrorReply(TypedDict):
    error: Error


class Paged(TypedDict):
    total: int
    next: str | None


class HasDigest(TypedDict):
    digest: str


class Identity(TypedDict):
    """The token that was sent. With a cluster, it sees no other.

    Where its owner uses single sign-on, it lapses unless they sign in again by then.
    """

    user: str
    name: str
    scopes: list[str]
    cluster: str | None
    expires_at: datetime
    lapses_at: datetime | None


class Cluster(TypedDict):
    """The role is that of the token's owner. On an archived cluster, which lists leave out, that is viewer."""

    name: str
    archived: bool
    scheduler: str
    role: str
    approvals_needed: int
    latest: int
    deployed: int | None
    url: str


class ClusterPage(Paged):
    items: list[Cluster]


class NewCluster(Cluster):
    """The notes say what was left out of the files."""

    notes: list[str]


class Revision(HasDigest):
    """It is approved if it was published with all the approvals that it needed. Revision 1 never is."""

    number: int
    title: str
    approved: bool
    bypass_reason: str | None
    deployed: bool
    change: int | None
    published_by: str | None
    published_at: datetime


class RevisionPage(Paged):
    items: list[Revision]


class RevisionDetail(Revision):
    version: str
    bundle_sha256: str


class Queue(schemas.ResolvedQueue):
    path: str
    parent: str | None
    dynamic: bool


class QueuePage(Paged, HasDigest, schemas.Validity):
    assumptions: list[schemas.Assumption]
    items: list[Queue]


class QueueDetail(Queue, HasDigest):
    children: list[str]
    assumptions: list[schemas.Assumption]


class Settings(HasDigest):
    values: dict[str, schemas.Value]


class ListedFinding(schemas.Finding):
    """With on_refresh, a refresh from the change's base has it and a start does not."""

    on_refresh: bool


class Refresh(TypedDict):
    """Whether a scheduler that runs the change's base would take it. Null, with the reason, if there is no verdict."""

    accepted: bool | None
    no_verdict: str | None
    conditions: list[str]
    assumed: bool


class FindingPage(Paged, HasDigest, schemas.Verdict):
    refresh: Refresh | None
    items: list[ListedFinding]


class QuestionPart(TypedDict):
    name: str
    help: str


class Question(TypedDict):
    question: str
    parts: list[QuestionPart]


class File(TypedDict):
    name: str
    size: int
    sha256: str


class FilePage(Paged, HasDigest):
    items: list[File]


class Change(HasDigest):
    """Its state is draft, in-review, changes-requested, approved, published or closed."""

    number: int
    title: str
    state: str
    author: str
    base: int
    behind: bool
    revision: int | None
    updated_at: datetime
    url: str


class ChangePage(Paged):
    items: list[Change]


class Check(TypedDict):
    """Its status is passed, warning, not run, waiting or blocks. The last two keep it from being published."""

    status: str
    text: str


class Approval(HasDigest):
    """The digest is of what the approver saw."""

    user: str
    at: datetime


class Objection(TypedDict):
    user: str
    comment: str


class Review(TypedDict):
    """A request for review or a reviewer's decision, with what was typed. It stays when it no longer counts."""

    user: str
    action: str
    comment: str
    at: datetime


class ChangeDetail(Change):
    """None of its editors may approve it. A finished change has no checks."""

    editors: list[str]
    approvals: list[Approval]
    objection: Objection | None
    reviews: list[Review]
    checks: list[Check]
    publishable: bool


class EditedChange(ChangeDetail):
    """The notes say what else was changed to keep the meaning, and what wants a look."""

    notes: list[str]


class UploadedChange(EditedChange):
    possible_moves: list[schemas.PossibleMove]


class Comment(TypedDict):
    author: str
    queue: str | None
    text: str
    at: datetime


class CommentPage(Paged):
    items: list[Comment]


class Conflict(TypedDict):
    """Ours is the change's text, and theirs what was published since its base."""

    id: str
    subject: str
    base: str | None
    ours: str | None
    theirs: str | None


class ConflictPage(Paged, HasDigest):
    onto: int
    items: list[Conflict]


class Compared(HasDigest):
    base: int


class EffectPage(Paged, Compared):
    items: list[schemas.Effect]


class DifferencePage(Paged, Compared):
    items: list[schemas.Difference]


class Comparison(Compared, schemas.Diff):
    pass
