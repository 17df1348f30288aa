"""Builds the tree of a ResourceManager that is already running, with its dynamic queues and after a refresh."""

from collections.abc import Sequence

from queueconf.core.protocols.refresh import with_shared_site
from queueconf.core.spec.model import Spec
from queueconf.schedulers.yarn.checked_tree import CheckedYarnTree, after_refresh, reach_of_findings
from queueconf.schedulers.yarn.resolve.config import Config
from queueconf.schedulers.yarn.resolve.live_queues import with_live_queues, with_live_states
from queueconf.schedulers.yarn.resolve.tree import YarnTree


def running_tree(source: Spec | Config) -> CheckedYarnTree:
    """Returns the spec's tree with the dynamic queues of its scheduler snapshot."""
    return with_live_queues(CheckedYarnTree(source))


def busy_tree(source: Spec | Config) -> CheckedYarnTree:
    """Like `running_tree`, with the snapshot's applications and queue states too."""
    return with_live_states(running_tree(source), as_edited=True)


def refreshed_tree(old: Spec, new: Spec, similar: Sequence[Config] = ()) -> CheckedYarnTree:
    """Returns the tree of a ResourceManager that ran `old` and was refreshed to `new`."""
    old, new = with_current_cluster(old, new)
    before = Config.of(old.model_copy(update={"version": new.version}), similar)
    running, after = reported_tree(before), Config.of(new, [*similar, before])
    return after_refresh(running, after, reach_of_findings(running, after))


def with_current_cluster(old: Spec, new: Spec) -> tuple[Spec, Spec]:
    """Gives both specs the same nodes and live queues, preferably those of `new`, and fills in each one's site keys."""
    now = {"nodes": new.nodes or old.nodes, "live": old.live if new.live is None else new.live}
    return with_shared_site(old.model_copy(update=now), new.model_copy(update=now))


def reported_tree(source: Spec | Config) -> YarnTree:
    """Like `busy_tree`, but unchecked, and the snapshot wins where it and the file differ on a queue's state."""
    return with_live_states(with_live_queues(YarnTree(source)))
