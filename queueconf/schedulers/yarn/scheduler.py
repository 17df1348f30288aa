"""YARN behind the Scheduler protocol."""

from collections.abc import Sequence

from queueconf.core.edits import Edit
from queueconf.core.protocols.capabilities import Reload
from queueconf.core.results.rollout import Plan
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Address, LiveQueue, SaltState, Site, Spec
from queueconf.core.text.inputs import InputFile
from queueconf.core.workloads.jobs import Job
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.checked_tree import CheckedTree
from queueconf.schedulers.yarn.editors import EDITORS
from queueconf.schedulers.yarn.example_cluster import EXAMPLE_SUBMISSIONS, example_spec
from queueconf.schedulers.yarn.files import applications, daemons, live, notices, prepare, read, site, stock, vet, write
from queueconf.schedulers.yarn.lookups import LOOKUPS
from queueconf.schedulers.yarn.releases import RELEASES
from queueconf.schedulers.yarn.remote.connector import YarnConnector
from queueconf.schedulers.yarn.rollout import commands, reloading
from queueconf.schedulers.yarn.rollout.planner import plan
from queueconf.schedulers.yarn.simulate.running import busy, refreshed, running
from queueconf.schedulers.yarn.simulate.simulation import YarnSimulation


class Yarn:
    name = "yarn"
    title = "YARN"
    versions: tuple[str, ...] = tuple(RELEASES)
    default_version = "3.4"
    separator = "."
    noun = "queue"
    caveat = ""
    accepts = (
        f"{keys.MAIN_FILE} and any files that it refers to; Ambari's key=value text; a /scheduler-conf reply; "
        "or JSON or YAML that holds the keys (Ambari, EMR, Dataproc, Cloudera)."
    )
    example_name = "warehouse"
    example_jobs: tuple[Submission, ...] = EXAMPLE_SUBMISSIONS
    main_file = keys.MAIN_FILE
    site_file = keys.SITE_FILE
    live_source = live.SOURCE
    applications_source = applications.SOURCE
    usual_folder = "/etc/hadoop/conf"
    reload_command = commands.REFRESH
    editors = EDITORS
    lookups = LOOKUPS

    def __init__(self) -> None:
        self.connector = YarnConnector(self)

    def recognises(self, files: Sequence[InputFile]) -> bool:
        return any(b"yarn.scheduler.capacity." in file.data for file in files)

    def read(self, files: Sequence[InputFile]) -> Spec:
        spec = read.read(files, self.default_version)
        vet.vet_keys(spec)
        return spec

    def notices(self, files: Sequence[InputFile], spec: Spec) -> list[str]:
        return notices.notices(files, spec)

    def read_site(self, files: Sequence[InputFile], spec: Spec) -> Site:
        return site.read_site(files, spec)

    def site_notices(self, files: Sequence[InputFile], spec: Spec) -> list[str]:
        return notices.site_notices(files, spec)

    def site_files_among(self, files: Sequence[InputFile]) -> list[InputFile]:
        return site.site_files_among(files)

    def read_live(self, file: InputFile) -> tuple[LiveQueue, ...]:
        return live.read_live(file)

    def read_applications(self, file: InputFile) -> list[Job] | None:
        return applications.read_applications(file)

    def empty(self, version: str) -> Spec:
        return read.spec_from({}, version)

    def example(self) -> Spec:
        return example_spec(self.default_version)

    def stock(self) -> Spec:
        return stock.stock(self.default_version)

    def lay_over(self, base: Spec, files: Sequence[InputFile]) -> Spec:
        spec = read.lay_over(base, files)
        vet.vet_keys(spec)
        return spec

    def write(self, spec: Spec) -> dict[str, bytes]:
        return write.write(spec)

    def key(self, address: Address) -> str:
        return keys.key_of(address)

    def children_key(self, path: str) -> str:
        return keys.queue_key(path, "queues")

    def vet(self, spec: Spec) -> None:
        vet.vet(spec)

    def prepare(self, spec: Spec, edit: Edit) -> Edit:
        return prepare.prepare(spec, edit)

    def is_secret_key(self, key: str, text: str) -> bool:
        return daemons.is_secret_key(key, text)

    def resolve(self, spec: Spec) -> CheckedTree:
        return running(spec)

    def refresh(self, old: Spec, new: Spec) -> CheckedTree:
        return refreshed(old, new)

    def plan(self, old: Spec, new: Spec) -> Plan:
        return plan(old, new)

    def reload(self, spec: Spec, state: SaltState) -> Reload:
        return reloading.reload(spec, state)

    def simulate(self, spec: Spec) -> YarnSimulation:
        return YarnSimulation(busy(spec))
