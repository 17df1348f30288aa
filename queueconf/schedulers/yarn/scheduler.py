"""Implements the Scheduler protocol for YARN's Capacity Scheduler, by naming the function that does each part."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from queueconf.core.protocols.tree import Simulation, Tree
from queueconf.core.results.rollout import RolloutPlan
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Spec
from queueconf.core.spec.paths import DOTTED_KEYS
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.base.scheduler import BaseScheduler
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.checked_tree import CheckedYarnTree
from queueconf.schedulers.yarn.editors import EDITORS
from queueconf.schedulers.yarn.example_cluster import EXAMPLE_SUBMISSIONS, example_spec
from queueconf.schedulers.yarn.files import (
    apps_reply,
    daemon_files,
    edit_validation,
    notices,
    read,
    scheduler_reply,
    site,
    stock,
    validation,
    write,
)
from queueconf.schedulers.yarn.lookups import LOOKUPS
from queueconf.schedulers.yarn.releases import RELEASES
from queueconf.schedulers.yarn.remote.connector import YarnConnector
from queueconf.schedulers.yarn.resolve.config import Config
from queueconf.schedulers.yarn.resolve.sizing import YarnSizing
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.rollout import commands, salt_reload
from queueconf.schedulers.yarn.rollout.planner import plan
from queueconf.schedulers.yarn.running_trees import busy_tree, refreshed_tree, running_tree
from queueconf.schedulers.yarn.simulate.simulation import YarnSimulation

T = TypeVar("T")


class Yarn(BaseScheduler):
    name = "yarn"
    title = "YARN"
    versions = tuple(RELEASES)
    default_version = "3.4"
    paths = DOTTED_KEYS
    takes_unknown_keys = True
    orders_siblings = True
    input_help = (
        f"{keys.MAIN_FILE} and any files that it refers to; Ambari's key=value text; a /scheduler-conf reply; "
        "or JSON or YAML that holds the keys (Ambari, EMR, Dataproc, Cloudera)."
    )
    example_name = "warehouse"
    example_jobs: tuple[Submission, ...] = EXAMPLE_SUBMISSIONS
    main_file = keys.MAIN_FILE
    site_file = keys.SITE_FILE
    live_source = scheduler_reply.SOURCE
    applications_source = apps_reply.SOURCE
    default_folder = "/etc/hadoop/conf"
    reload_command = commands.REFRESH
    editors = EDITORS
    lookups = LOOKUPS
    sizing = YarnSizing()

    read_site = staticmethod(site.read_site)
    site_notices = staticmethod(notices.site_notices)
    site_files_among = staticmethod(site.site_files_among)
    read_live = staticmethod(scheduler_reply.read_live)
    read_applications = staticmethod(apps_reply.read_applications)
    key = staticmethod(keys.key_of)
    validate_spec = staticmethod(validation.validate_spec)
    prepare = staticmethod(edit_validation.prepare_edit)
    is_secret_key = staticmethod(daemon_files.is_secret_key)
    reload = staticmethod(salt_reload.reload)
    notices = staticmethod(notices.import_notices)
    write = staticmethod(write.write)

    def __init__(self, similar: Sequence[Config] = ()) -> None:
        self._similar = similar
        self.connector = YarnConnector(self)

    def can_read(self, files: Sequence[InputFile]) -> bool:
        return any(b"yarn.scheduler.capacity." in file.data for file in files)

    def read(self, files: Sequence[InputFile]) -> Spec:
        spec = read.read(files, self.default_version)
        validation.validate_keys(spec)
        return spec

    def empty(self, version: str) -> Spec:
        return read.spec_from_keys({}, version)

    def example(self) -> Spec:
        return example_spec(self.default_version)

    def stock(self) -> Spec:
        return stock.stock_spec(self.default_version)

    def merge_fragment(self, base: Spec, files: Sequence[InputFile]) -> Spec:
        spec = read.merge_fragment(base, files)
        validation.validate_keys(spec)
        return spec

    def children_key(self, path: str) -> str:
        return keys.queue_key(path, "queues")

    def reusing(self, *trees: Tree) -> "Yarn":
        configs = (tree.config.at_start for tree in trees if isinstance(tree, YarnTree))
        return Yarn(list(dict.fromkeys([*configs, *self._similar])))

    def resolve(self, spec: Spec) -> CheckedYarnTree:
        return running_tree(Config.of(spec, self._similar))

    def refresh(self, old: Spec, new: Spec) -> CheckedYarnTree:
        return refreshed_tree(old, new, self._similar)

    def plan(self, old: Spec, new: Spec) -> RolloutPlan:
        return plan(old, new, self._similar)

    def simulate(self, spec: Spec) -> Simulation:
        return YarnSimulation(busy_tree(Config.of(spec, self._similar)))

    def recall_or_simulate(self, spec: Spec, name: Hashable, play: Callable[[Simulation], T]) -> T:
        config = Config.of(spec, self._similar)

        def simulate() -> tuple[T, set[str]]:
            tree = busy_tree(config)
            result = play(YarnSimulation(tree))
            # The jobs meet only the queues that were looked up, and their ancestors.
            found = {queue.path for queue in tree.found_queues}
            return result, found - {above.path for queue in tree.found_queues for above in [*queue.lineage()][1:]}

        return config.results.until_placement_changes((name, spec.live), simulate)
