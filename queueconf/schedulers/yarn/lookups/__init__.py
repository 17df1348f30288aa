"""Where a user may submit, and how many applications a leaf can run."""

from queueconf.core.protocols.lookups import Access, Demand, Guarantee, Lookups, Room
from queueconf.core.protocols.scheduler import Queue, Tree
from queueconf.core.protocols.sizing import Sizing
from queueconf.core.spec.events import Submission
from queueconf.schedulers.yarn.lookups.doors import access_of
from queueconf.schedulers.yarn.lookups.guarantee import guarantee_of
from queueconf.schedulers.yarn.lookups.room import ASSUMPTIONS, room_in
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.sizing import YarnSizing


class YarnLookups:
    room_assumptions: tuple[str, ...] = ASSUMPTIONS
    sizing: Sizing = YarnSizing()

    def access(self, tree: Tree, user: str, groups: tuple[str, ...], prefer: str = "") -> Access:
        assert isinstance(tree, YarnTree)
        return access_of(tree, Submission(user=user, groups=groups), prefer)

    def room(self, tree: Tree, path: str, demand: Demand) -> Room:
        assert isinstance(tree, YarnTree)
        return room_in(tree, path, demand)

    def guarantee(self, leaf: Queue) -> Guarantee:
        assert isinstance(leaf, YarnQueue)
        return guarantee_of(leaf)


LOOKUPS: Lookups = YarnLookups()
