"""Answers where a user may submit, how many applications a leaf can run, and what a leaf is guaranteed."""

from queueconf.core.protocols.lookups import AppCapacity, AppDemand, LeafGuarantee, Lookups, UserAccess
from queueconf.core.protocols.tree import Queue, Tree
from queueconf.core.spec.events import Submission
from queueconf.schedulers.yarn.lookups.app_capacity import ASSUMPTIONS, app_capacity_of
from queueconf.schedulers.yarn.lookups.queue_access import find_queue_access
from queueconf.schedulers.yarn.lookups.resource_limits import guarantee_of
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree


class YarnLookups:
    """YARN's look-ups. The protocol documents each method."""

    capacity_assumptions: tuple[str, ...] = ASSUMPTIONS

    def access(self, tree: Tree, user: str, groups: tuple[str, ...], prefer: str = "") -> UserAccess:
        assert isinstance(tree, YarnTree)
        return find_queue_access(tree, Submission(user=user, groups=groups), prefer)

    def app_capacity(self, tree: Tree, path: str, demand: AppDemand) -> AppCapacity:
        assert isinstance(tree, YarnTree)
        return app_capacity_of(tree, path, demand)

    def guarantee(self, leaf: Queue) -> LeafGuarantee:
        assert isinstance(leaf, YarnQueue)
        return guarantee_of(leaf)


LOOKUPS: Lookups = YarnLookups()
