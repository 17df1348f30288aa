"""YARN behind the Scheduler protocol."""

from collections.abc import Sequence

from queueconf.core.edits import Edit
from queueconf.core.protocols.capabilities import ReloadPlan
from queueconf.core.results.rollout import RolloutPlan
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Address, LiveQueue, SaltState, Site, Spec
from queueconf.core.text.inputs import InputFile
from queueconf.core.workloads.jobs import Job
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
from queueconf.schedulers.yarn.rollout import commands, salt_reload
from queueconf.schedulers.yarn.rollout.planner import plan
from queueconf.schedulers.yarn.running_trees import busy_tree, refreshed_tree, running_tree
from queueconf.schedulers.yarn.simulate.simulation import YarnSimulation


class Yarn:
    name = "yarn"
    title = "YARN"
    versions: tuple[str, ...] = tuple(RELEASES)
    default_version = "3.4"
    separator = "."
    noun = "queue"
    accuracy_note = ""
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

    def __init__(self) -> None:
        self.connector = YarnConnector(self)

    def can_read(self, files: Sequence[InputFile]) -> bool:
        return any(b"yarn.scheduler.capacity." in file.data for file in files)

    def read(self, files: Sequence[InputFile]) -> Spec:
        spec = read.read(files, self.default_version)
        validation.validate_keys(spec)
        return spec

    def notices(self, files: Sequence[InputFile], spec: Spec) -> list[str]:
        return notices.import_notices(files, spec)

    def read_site(self, files: Sequence[InputFile], spec: Spec) -> Site:
        return site.read_site(files, spec)

    def site_notices(self, files: Sequence[InputFile], spec: Spec) -> list[str]:
        return notices.site_notices(files, spec)

    def site_files_among(self, files: Sequence[InputFile]) -> list[InputFile]:
        return site.site_files_among(files)

    def read_live(self, file: InputFile) -> tuple[LiveQueue, ...]:
        return scheduler_reply.read_live(file)

    def read_applications(self, file: InputFile) -> list[Job] | None:
        return apps_reply.read_applications(file)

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

    def write(self, spec: Spec) -> dict[str, bytes]:
        return write.write(spec)

    def key(self, address: Address) -> str:
        return keys.key_of(address)

    def children_key(self, path: str) -> str:
        return keys.queue_key(path, "queues")

    def validate_spec(self, spec: Spec) -> None:
        validation.validate_spec(spec)

    def prepare(self, spec: Spec, edit: Edit) -> Edit:
        return edit_validation.prepare_edit(spec, edit)

    def is_secret_key(self, key: str, text: str) -> bool:
        return daemon_files.is_secret_key(key, text)

    def resolve(self, spec: Spec) -> CheckedYarnTree:
        return running_tree(spec)

    def refresh(self, old: Spec, new: Spec) -> CheckedYarnTree:
        return refreshed_tree(old, new)

    def plan(self, old: Spec, new: Spec) -> RolloutPlan:
        return plan(old, new)

    def reload(self, spec: Spec, state: SaltState) -> ReloadPlan:
        return salt_reload.reload(spec, state)

    def simulate(self, spec: Spec) -> YarnSimulation:
        return YarnSimulation(busy_tree(spec))
