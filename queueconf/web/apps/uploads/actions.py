"""Opens a draft from uploaded files, or one that rolls back to an earlier revision."""

from collections.abc import Callable, Sequence

from queueconf.core.changes.diff import edits_with_moves
from queueconf.core.changes.uploads import UploadEdits
from queueconf.core.edits.moves import QueueMoves
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.reimporting import proposal_from_files
from queueconf.web.apps.accounts.models import User
from queueconf.web.apps.changes.actions.drafting import start_draft
from queueconf.web.apps.changes.lineage import edits_published_between
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.access import require_role
from queueconf.web.apps.clusters.models import Cluster, Revision, Role
from queueconf.web.apps.uploads.moves import ask_about_moves
from queueconf.web.apps.uploads.outdated_uploads import outdated_upload_warnings, refuse_if_it_may_undo
from queueconf.web.common.refusals import Refused, Unchanged


def upload(
    actor: User,
    cluster: Cluster,
    files: Sequence[InputFile],
    base: Revision | None,
    *,
    title: str = "",
    choose_moves: Callable[[dict[str, str]], dict[str, str]] = ask_about_moves,
) -> tuple[Change, UploadEdits]:
    """Opens a draft with the edits that turn `base` into the files. Returns it with those edits and their notes.

    `base` is the revision that the files started as a copy of, if that is known. `choose_moves` is given the subtrees
    that seem moved, as the new path by the old one, and returns those that were. The files are read before the cluster
    is locked, since that can take long.
    """
    require_role(actor, cluster, Role.EDITOR)
    start = base or cluster.latest
    proposal = proposal_from_files(files, start.content.spec)
    if not proposal.edits:
        raise Unchanged(" ".join([f"This does not differ from {start}, so no draft was opened.", *proposal.notes]))
    if base is None:
        refuse_if_it_may_undo(start, proposal.edits)
    if moves := choose_moves(proposal.possible_moves):
        proposal = proposal_from_files(files, start.content.spec, moves)
    change = start_draft(actor, cluster, proposal.edits, seen=start.digest, prepared=True, title=title, base=start)
    return change, proposal._replace(notes=[*outdated_upload_warnings(change), *proposal.notes])


def roll_back(actor: User, cluster: Cluster, revision: Revision, *, seen: str) -> Change:
    """Opens a draft that brings back the revision's configuration.

    The scheduler snapshot, the usage and the Salt settings stay, since they describe the cluster as it is now.
    """
    require_role(actor, cluster, Role.EDITOR)
    latest = cluster.latest
    current, wanted = latest.content.spec, revision.content.spec
    moved_since = QueueMoves(edits_published_between(revision, latest), current.paths).surviving_paths(wanted, current)
    observed = {"live": current.live, "usage": current.usage, "salt": current.salt}
    edits = edits_with_moves(
        current, wanted.model_copy(update=observed), {new: old for old, new in moved_since.items()}
    )
    if not edits and seen == latest.digest:
        raise Refused(f"The cluster's configuration is already that of {revision}, so there is nothing to roll back.")
    title = f"Roll back to {revision}"
    return start_draft(actor, cluster, edits, seen=seen, prepared=True, title=title, is_rollback=True)
