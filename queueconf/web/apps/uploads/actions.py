"""The actions that open a change from a whole configuration."""

from collections.abc import Callable, Sequence

from queueconf.core.changes.derived_edits import edits_with_moves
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
from queueconf.web.apps.uploads.outdated_uploads import refuse_if_it_may_undo, signs_of_an_old_copy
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
    """`base` is the revision that the files started as a copy of, if that is known.

    `choose_moves` is given the subtrees that match, as the new path by the old one, and answers with those that moved.
    The files are read before the cluster is locked, since that can take long.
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
    return change, proposal._replace(notes=[*signs_of_an_old_copy(change), *proposal.notes])


def roll_back(actor: User, cluster: Cluster, revision: Revision, *, seen: str) -> Change:
    """The saved reply stays, since it describes the cluster as it is now."""
    require_role(actor, cluster, Role.EDITOR)
    latest = cluster.latest
    now, then = latest.content.spec, revision.content.spec
    since = QueueMoves(edits_published_between(revision, latest), now.paths).surviving_paths(then, now)
    observed = {"live": now.live, "usage": now.usage, "salt": now.salt}
    edits = edits_with_moves(now, then.model_copy(update=observed), {new: old for old, new in since.items()})
    if not edits and seen == latest.digest:
        raise Refused(f"The cluster's configuration is already that of {revision}, so there is nothing to roll back.")
    title = f"Roll back to {revision}"
    return start_draft(actor, cluster, edits, seen=seen, prepared=True, title=title, is_rollback=True)
