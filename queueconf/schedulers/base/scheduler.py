"""Supplies defaults for the Scheduler protocol."""

from collections.abc import Iterable, Mapping, Sequence

from queueconf.core.edits import Edit, SetFile
from queueconf.core.protocols.assumed_size import KnownShare, Sizing
from queueconf.core.protocols.capabilities import HasSite, ReadsUsage, Refreshes, ReloadPlan, SimulatesJobs
from queueconf.core.protocols.scheduler import Scheduler, ValueType
from queueconf.core.protocols.tree import Queue, Tree
from queueconf.core.resources.amounts import Resources
from queueconf.core.results.findings import Finding
from queueconf.core.results.provenance import Resolved
from queueconf.core.results.rollout import RolloutPlan, RolloutStep, StepKind
from queueconf.core.spec.model import Address, SaltState, Spec
from queueconf.core.text.inputs import InputError, InputFile


class ExactSizing:
    """The `Sizing` of a scheduler that never assumes a cluster size, so that all its figures are known."""

    def share(self, queue: Queue, partition: str) -> KnownShare:
        share = queue.share(partition)
        return KnownShare(share.fraction, share.guaranteed)

    def value(self, queue: Queue, name: str, resolved: Resolved) -> Resolved | None:
        return resolved


class BaseScheduler(Scheduler):
    """A scheduler with no optional capability.

    A subclass sets `name`, `title`, `versions`, `default_version`, `input_help`, `example_name`, `paths` and
    `editors`, and defines `can_read`, `read`, `write`, `example` and `resolve`.
    """

    noun = "queue"
    accuracy_note = ""
    main_file = ""
    resources = Resources
    value_types: Mapping[str, ValueType] = {}
    takes_unknown_keys = False
    orders_siblings = False
    sizing: Sizing = ExactSizing()
    # Set this and `default_folder` to get Salt states.
    reload_command: str

    def notices(self, files: Sequence[InputFile], spec: Spec) -> list[str]:
        return []

    def refusals_as_sent(self, files: Sequence[InputFile]) -> Iterable[Finding]:
        return ()

    def empty(self, version: str) -> Spec:
        """A scheduler with a fixed root overrides this, to list that root."""
        return Spec(format=1, scheduler=self.name, version=version).with_paths(self.paths)

    def key(self, address: Address) -> str:
        return f"{address.queue} {address.name}" if address.queue else address.name

    def children_key(self, path: str) -> str:
        return ""

    def is_secret_key(self, key: str, text: str) -> bool:
        return False

    def validate_spec(self, spec: Spec) -> None:
        if spec.version not in self.versions:
            raise InputError(f"queueconf does not model {self.title} {spec.version}.")
        if self.paths.has_fixed_root and sum(1 for path in spec.queues if self.paths.is_fixed(path)) != 1:
            raise InputError(f"{self.title} has exactly one {self.noun} at the top.")
        for path in spec.queues:
            parent, name = self.paths.split(path)
            if not name or (parent and parent not in spec.queues):
                raise InputError(f"“{path}” needs a name, and a parent that is listed too.")

    def expand_spec(self, spec: Spec) -> Spec:
        return spec

    def expand_edit(self, spec: Spec, edit: Edit) -> list[Edit]:
        return [edit]

    def prepare(self, spec: Spec, edit: Edit) -> Edit:
        """Takes any edit that leaves the spec valid."""
        edited = edit.apply(spec)
        if isinstance(edit, SetFile) or unusable_sections(self, edited):
            raise InputError(f"{self.title} has no use for that.")
        self.validate_spec(edited)
        return edit

    def reusing(self, *trees: Tree) -> Scheduler:
        return self

    def plan(self, old: Spec, new: Spec) -> RolloutPlan:
        """Plans a single step, which replaces the files."""
        if errors := self.resolve(new).errors():
            return RolloutPlan(impossible=f"{self.title} would refuse this. {errors[0].message}")
        if self.write(old) == self.write(new):
            return RolloutPlan()
        text = f"Put the new files in place, and have {self.title} load them."
        return RolloutPlan((RolloutStep(StepKind.APPLY, text, spec=new),))

    def reload(self, spec: Spec, state: SaltState) -> ReloadPlan:
        return ReloadPlan(state.command or self.reload_command)


def unusable_sections(scheduler: Scheduler, spec: Spec) -> list[str]:
    """Returns the names of the spec's sections that are filled in, though the scheduler cannot use them."""
    is_usable = {
        "scenarios": isinstance(scheduler, SimulatesJobs),
        "live": isinstance(scheduler, Refreshes),
        "site": isinstance(scheduler, HasSite),
        "usage": isinstance(scheduler, ReadsUsage),
        "nodes": scheduler.editors.nodes is not None,
    }
    return [section for section, usable in is_usable.items() if getattr(spec, section) and not usable]
