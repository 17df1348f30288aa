"""These operations list, create, edit, rebase and close changes."""

from enum import StrEnum
from typing import Annotated, Literal

from ninja import File, Form, Query, UploadedFile
from pydantic import BaseModel, Field

from queueconf.core.changes.merge import Side
from queueconf.core.json_output.diffs import moves_json
from queueconf.web.api import schemas
from queueconf.web.api.access import ApiRequest
from queueconf.web.api.edits import RequestedEdits, prepare_edits
from queueconf.web.api.errors import ApiError
from queueconf.web.api.inputs import Body, Paging, RevisionNumber, Seen, Title, base_revision
from queueconf.web.api.routing import CHANGE, CLUSTER, operation
from queueconf.web.api.serializers import change_detail, change_json
from queueconf.web.apps.changes.actions import closing, drafting, rebasing
from queueconf.web.apps.changes.approval_status import filter_by_current_state
from queueconf.web.apps.changes.models import FINISHED, ChangeState
from queueconf.web.apps.clusters.models import Role
from queueconf.web.apps.tokens.models import TokenScope
from queueconf.web.apps.uploads.actions import upload
from queueconf.web.apps.uploads.outdated_uploads import BaseNeeded
from queueconf.web.common.forms import read_upload
from queueconf.web.common.refusals import Stale

ALL_MOVES = "all"
# The values of ChangeState, under the name that the OpenAPI document has promised.
State = StrEnum("State", ["draft", "in-review", "changes-requested", "approved", "published", "closed"])


class ChangeFilter(Paging):
    state: State | Literal["open"] | None = Field(None, description="open stands for all but published and closed.")
    author: str = Field("", max_length=150)


class DraftOptions(BaseModel):
    title: Title = Field("", description="By default, one that says what is edited.")
    base: RevisionNumber | None = Field(None, description="The revision that you started from. By default, the latest.")


class NewChange(Body, DraftOptions):
    edits: RequestedEdits


class Upload(DraftOptions):
    base: RevisionNumber | None = Field(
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
        """Returns the new path by the old one. `matches` holds the removed and added subtrees that look alike."""
        # A name may hold an equals sign itself, so a text is split only if it spells no match.
        by_text = {f"{old}={new}": (old, new) for old, new in matches.items()}
        chosen = dict(matches) if ALL_MOVES in self.moves else {}
        for text in self.moves:
            if text != ALL_MOVES:
                old, new = by_text.get(text) or text.split("=", 1)
                chosen[old] = new
        return chosen


class MoreEdits(Seen):
    edits: RequestedEdits


class Rebase(Seen):
    onto: RevisionNumber = Field(description="The latest revision, as you read it.")
    choices: dict[str, Side] = Field({}, description="The side that wins, by each conflict's id.")


@operation("GET changes", CLUSTER)
def list_changes(request: ApiRequest, query: Query[ChangeFilter]) -> schemas.ChangePage:
    """The changes, newest first."""
    matching = request.auth.scope.cluster.changes.select_related("author").prefetch_related("base", "revision")
    if query.state == "open":
        matching = matching.exclude(state__in=FINISHED)
    elif query.state:
        matching = filter_by_current_state(matching, ChangeState(query.state))
    if query.author:
        matching = matching.filter(author__username__iexact=query.author)
    changes, page_info = query.paginate(request, matching.defer("edits_json", "undone").order_by("-number"))
    return {**page_info, "items": [change_json(request, change) for change in changes]}


@operation("POST changes", CLUSTER, needs=TokenScope.PROPOSE, role=Role.EDITOR, status=201)
def create_change(request: ApiRequest, body: NewChange) -> schemas.EditedChange:
    """Opens a draft from a list of edits."""
    user, cluster = request.auth.user, request.auth.scope.cluster
    base = base_revision(cluster, body.base) if body.base else cluster.latest
    step, notes = prepare_edits(base.content, body.edits)
    change = drafting.start_draft(user, cluster, step, seen=base.digest, prepared=True, title=body.title, base=base)
    return {**change_detail(request, change), "notes": notes}


@operation("POST uploads", CLUSTER, needs=TokenScope.PROPOSE, role=Role.EDITOR, status=201)
def upload_change(request: ApiRequest, form: Form[Upload], files: File[list[UploadedFile]]) -> schemas.UploadedChange:
    """Opens a draft from the files of a whole configuration.

    It holds what differs from the base. If nothing does, the error's code is unchanged.
    """
    user, cluster = request.auth.user, request.auth.scope.cluster
    base = base_revision(cluster, form.base) if form.base else None
    uploads = [read_upload(file) for file in files]
    try:
        change, proposal = upload(user, cluster, uploads, base, title=form.title, choose_moves=form.chosen_moves)
    except BaseNeeded as refusal:
        raise ApiError.invalid({"field": "base", "message": str(refusal)}) from None
    possible_moves = moves_json(proposal.possible_moves)
    return {**change_detail(request, change), "notes": proposal.notes, "possible_moves": possible_moves}


@operation("GET", CHANGE)
def get_change(request: ApiRequest) -> schemas.ChangeDetail:
    """One change, with its approvals and checks."""
    return change_detail(request, request.auth.change)


@operation("POST edits", CHANGE, needs=TokenScope.PROPOSE, role=Role.EDITOR)
def edit_change(request: ApiRequest, body: MoreEdits) -> schemas.EditedChange:
    """Adds edits, all or none.

    This voids its approvals, and makes a draft of a change under review.
    """
    change = request.auth.change
    if body.digest != change.digest:
        raise Stale  # Checked first, or edits that were meant for other content might be reported as invalid.
    step, notes = prepare_edits(change.content, body.edits)
    change = drafting.edit(request.auth.user, change, step, seen=body.digest, prepared=True)
    return {**change_detail(request, change), "notes": notes}


@operation("GET conflicts", CHANGE)
def list_conflicts(request: ApiRequest, paging: Query[Paging]) -> schemas.ConflictPage:
    """What must be settled to rebase it on the latest revision."""
    change = request.auth.change
    conflicts, page_info = paging.paginate(
        request, rebasing.merge_onto_latest(change, {}).conflicts if change.is_behind else []
    )
    items: list[schemas.Conflict] = [
        {"id": item.id, "subject": item.subject, "base": item.base, "ours": item.ours, "theirs": item.theirs}
        for item in conflicts
    ]
    return {**page_info, "digest": change.digest, "onto": change.cluster.latest.number, "items": items}


@operation("POST rebase", CHANGE, needs=TokenScope.PROPOSE, role=Role.EDITOR)
def rebase_change(request: ApiRequest, body: Rebase) -> schemas.ChangeDetail:
    """Moves it to the latest revision."""
    user, change = request.auth.user, request.auth.change
    return change_detail(request, rebasing.rebase(user, change, seen=body.digest, onto=body.onto, choices=body.choices))


@operation("POST close", CHANGE, needs=TokenScope.PROPOSE, role=Role.EDITOR)
def close_change(request: ApiRequest, body: Seen) -> schemas.ChangeDetail:
    """Gives it up. For its author, or an admin of the cluster."""
    return change_detail(request, closing.discard(request.auth.user, request.auth.change, seen=body.digest))


@operation("POST reopen", CHANGE, needs=TokenScope.PROPOSE, role=Role.EDITOR)
def reopen_change(request: ApiRequest) -> schemas.ChangeDetail:
    """Takes a closed change up again, as a draft. For its author, or an admin of the cluster."""
    return change_detail(request, closing.reopen(request.auth.user, request.auth.change))
