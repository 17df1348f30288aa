from typing import Annotated, Literal

from ninja import File, Form, Query, UploadedFile
from pydantic import BaseModel, Field

from queueconf.core.changes.merge import Side
from queueconf.core.json_output.diffs import moves_json
from queueconf.web.api import schemas
from queueconf.web.api.access import Call
from queueconf.web.api.edits import Wishes, worked_out
from queueconf.web.api.errors import ApiError
from queueconf.web.api.fields import Number, Seen, Title, base_revision
from queueconf.web.api.paging import Paging
from queueconf.web.api.parsing import Body, input_file
from queueconf.web.api.records import change_detail, change_json
from queueconf.web.api.routing import CHANGE, CLUSTER, operation
from queueconf.web.apps.changes.actions import closing, drafting, rebasing
from queueconf.web.apps.changes.approval_status import filter_by_current_state
from queueconf.web.apps.changes.models import FINISHED, ChangeState
from queueconf.web.apps.clusters.models import Role
from queueconf.web.apps.tokens.models import TokenScope
from queueconf.web.apps.uploads.actions import upload
from queueconf.web.apps.uploads.outdated_uploads import BaseNeeded
from queueconf.web.common.refusals import Stale

PROPOSE = TokenScope.PROPOSE
ALL_MOVES = "all"


class Filter(Paging):
    state: ChangeState | Literal["open"] | None = Field(
        None, description="open stands for all but published and closed."
    )
    author: str = Field("", max_length=150)


class Start(BaseModel):
    title: Title = Field("", description="By default, one that says what is edited.")
    base: Number | None = Field(None, description="The revision that you started from. By default, the latest.")


class NewChange(Body, Start):
    edits: Wishes


class Upload(Start):
    base: Number | None = Field(
        None,
        description="The revision that the files started as a copy of. It is required where they differ from the "
        "latest in something that a published change touched.",
    )
    moves: list[Annotated[str, Field(max_length=8000, pattern=f"^({ALL_MOVES}$|.+=.)")]] = Field(
        [],
        description=f"OLD=NEW treats a removed and an added subtree as a move. Repeat it, or give {ALL_MOVES} for "
        "every pair that matches.",
    )

    def chosen_moves(self, matches: dict[str, str]) -> dict[str, str]:
        # A name may hold an equals sign itself.
        offered = {f"{path}={now}": (path, now) for path, now in matches.items()}
        named = dict(offered.get(text) or text.partition("=")[::2] for text in self.moves if text != ALL_MOVES)
        return matches | named if ALL_MOVES in self.moves else named


class MoreEdits(Seen):
    edits: Wishes


class Rebase(Seen):
    onto: Number = Field(description="The latest revision, as you read it.")
    choices: dict[str, Side] = Field({}, description="The side that wins, by each conflict's id.")


@operation("GET changes", CLUSTER)
def list_changes(request: Call, query: Query[Filter]) -> schemas.ChangePage:
    """The changes, newest first."""
    listed = request.auth.scope.cluster.changes.select_related("author").prefetch_related("base", "revision")
    if query.state:
        listed = (
            listed.exclude(state__in=FINISHED)
            if query.state == "open"
            else filter_by_current_state(listed, query.state)
        )
    if query.author:
        listed = listed.filter(author__username__iexact=query.author)
    changes, paged = query.cut(request, listed.defer("edits_json", "undone").order_by("-number"))
    return {**paged, "items": [change_json(request, each) for each in changes]}


@operation("POST changes", CLUSTER, needs=PROPOSE, role=Role.EDITOR, status=201)
def create_change(request: Call, body: NewChange) -> schemas.EditedChange:
    """Opens a draft from a list of edits."""
    user, cluster = request.auth.user, request.auth.scope.cluster
    base = base_revision(cluster, body.base) if body.base else cluster.latest
    step, notes = worked_out(base.content, body.edits)
    change = drafting.start_draft(user, cluster, step, seen=base.digest, prepared=True, title=body.title, base=base)
    return {**change_detail(request, change), "notes": notes}


@operation("POST uploads", CLUSTER, needs=PROPOSE, role=Role.EDITOR, status=201)
def upload_change(request: Call, form: Form[Upload], files: File[list[UploadedFile]]) -> schemas.UploadedChange:
    """Opens a draft from the files of a whole configuration.

    It holds what differs from the base. If nothing does, the error's code is unchanged.
    """
    user, cluster = request.auth.user, request.auth.scope.cluster
    base = base_revision(cluster, form.base) if form.base else None
    given = [input_file(each) for each in files]
    try:
        change, proposal = upload(user, cluster, given, base, title=form.title, choose_moves=form.chosen_moves)
    except BaseNeeded as refusal:
        raise ApiError.invalid({"field": "base", "message": str(refusal)}) from None
    possible_moves = moves_json(proposal.possible_moves)
    return {**change_detail(request, change), "notes": proposal.notes, "possible_moves": possible_moves}


@operation("GET", CHANGE)
def get_change(request: Call) -> schemas.ChangeDetail:
    """One change, with its approvals and checks."""
    return change_detail(request, request.auth.change)


@operation("POST edits", CHANGE, needs=PROPOSE, role=Role.EDITOR)
def edit_change(request: Call, body: MoreEdits) -> schemas.EditedChange:
    """Adds edits, all or none.

    This voids its approvals, and makes a draft of a change under review.
    """
    change = request.auth.change
    if body.digest != change.digest:
        raise Stale  # Before edits that were meant for other content are found fault with.
    step, notes = worked_out(change.content, body.edits)
    change = drafting.edit(request.auth.user, change, step, seen=body.digest, prepared=True)
    return {**change_detail(request, change), "notes": notes}


@operation("GET conflicts", CHANGE)
def list_conflicts(request: Call, paging: Query[Paging]) -> schemas.ConflictPage:
    """What must be settled to rebase it on the latest revision."""
    change = request.auth.change
    conflicts, paged = paging.cut(request, rebasing.merge_onto_latest(change, {}).conflicts if change.is_behind else [])
    items: list[schemas.Conflict] = [
        {"id": x.id, "subject": x.subject, "base": x.base, "ours": x.ours, "theirs": x.theirs} for x in conflicts
    ]
    return {**paged, "digest": change.digest, "onto": change.cluster.latest.number, "items": items}


@operation("POST rebase", CHANGE, needs=PROPOSE, role=Role.EDITOR)
def rebase_change(request: Call, body: Rebase) -> schemas.ChangeDetail:
    """Moves it to the latest revision."""
    user, change = request.auth.user, request.auth.change
    return change_detail(request, rebasing.rebase(user, change, seen=body.digest, onto=body.onto, choices=body.choices))


@operation("POST close", CHANGE, needs=PROPOSE, role=Role.EDITOR)
def close_change(request: Call, body: Seen) -> schemas.ChangeDetail:
    """Gives it up. For its author, or an admin of the cluster."""
    return change_detail(request, closing.discard(request.auth.user, request.auth.change, seen=body.digest))


@operation("POST reopen", CHANGE, needs=PROPOSE, role=Role.EDITOR)
def reopen_change(request: Call) -> schemas.ChangeDetail:
    """Takes a closed change up again, as a draft. For its author, or an admin of the cluster."""
    return change_detail(request, closing.reopen(request.auth.user, request.auth.change))
