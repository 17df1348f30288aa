"""YARN behind the Scheduler protocol."""

from collections.abc import Sequence

from queueconf.core.edits import Edit
from queueconf.core.inputs import InputFile
from queueconf.core.spec import Address, Site, Spec
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check.tree import CheckedTree
from queueconf.schedulers.yarn.files import read, site, vet, write
from queueconf.schedulers.yarn.releases import RELEASES
from queueconf.schedulers.yarn.simulate.running import refreshed, running
from queueconf.schedulers.yarn.simulate.simulation import YarnSimulation


class Yarn:
    name = "yarn"
    title = "YARN"
    versions: tuple[str, ...] = tuple(RELEASES)
    default_version = "3.4"
    main_file = keys.MAIN_FILE
    site_file = keys.SITE_FILE
    live_source = "/ws/v1/cluster/scheduler"

    def read(self, files: Sequence[InputFile]) -> Spec:
        spec = read.read(files, self.default_version)
        vet.vet_size(spec)
        return spec

    def read_site(self, file: InputFile, spec: Spec) -> Site:
        return site.read_site(file, spec)

    def write(self, spec: Spec) -> dict[str, bytes]:
        return write.write(spec)

    def key(self, address: Address) -> str:
        return keys.key_of(address)

    def vet(self, spec: Spec) -> None:
        vet.vet(spec)

    def prepare(self, spec: Spec, edit: Edit) -> Edit:
        return vet.prepare(spec, edit)

    def resolve(self, spec: Spec) -> CheckedTree:
        return running(spec)

    def refresh(self, old: Spec, new: Spec) -> CheckedTree:
        return refreshed(old, new)

    def simulate(self, spec: Spec) -> YarnSimulation:
        return YarnSimulation(running(spec))
