"""A ResourceManager that has been up for a while: it has dynamic queues, and may have been refreshed."""

from queueconf.core.protocols.refresh import with_shared_site
from queueconf.core.spec.model import Spec
from queueconf.schedulers.yarn.checked_tree import CheckedYarnTree, after_refresh
from queueconf.schedulers.yarn.resolve.live_queues import with_live_queues, with_live_states
from queueconf.schedulers.yarn.resolve.tree import YarnTree


def running_tree(spec: Spec) -> CheckedYarnTree:
    return with_live_queues(CheckedYarnTree(spec))


def busy_tree(spec: Spec) -> CheckedYarnTree:
    """With the applications and states of the saved reply too."""
    return with_live_states(running_tree(spec), as_edited=True)


def refreshed_tree(old: Spec, new: Spec) -> CheckedYarnTree:
    old, new = with_current_cluster(old, new)
    return after_refresh(reported_tree(old.model_copy(update={"version": new.version})), new)


def with_current_cluster(old: Spec, new: Spec) -> tuple[Spec, Spec]:
    """The nodes and the live queues are facts about now, so both sides get the newer spec's."""
    now = {"nodes": new.nodes or old.nodes, "live": old.live if new.live is None else new.live}
    return with_shared_site(old.model_copy(update=now), new.model_copy(update=now))


def reported_tree(spec: Spec) -> YarnTree:
    """Where the saved reply and the file differ on a state, the reply is believed."""
    return with_live_states(with_live_queues(YarnTree(spec)))
