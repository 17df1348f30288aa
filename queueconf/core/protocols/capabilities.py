"""What only some schedulers can do. A scheduler has a capability by having its members."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol, TypeVar, cast, runtime_checkable

from queueconf.core.edits import Edit, prepare_all
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.protocols.tree import Simulation, Tree
from queueconf.core.protocols.what_if import WhatIf
from queueconf.core.results.findings import Finding
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import LiveQueue, SaltState, Site, Spec
from queueconf.core.spec.usage import Usage
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.workloads.jobs import Job

if TYPE_CHECKING:
    from queueconf.core.protocols.live import Connector
    from queueconf.core.protocols.lookups import Lookups

T = TypeVar("T")


@runtime_checkable
class SimulatesJobs(Protocol):
    # Where to get a saved reply that lists applications.
    applications_source: str
    # To try on the example cluster.
    example_jobs: tuple[Submission, ...]
    lookups: "Lookups"

    def simulate(self, spec: Spec) -> Simulation: ...

    def read_applications(self, file: InputFile) -> list[Job] | None:
        """From a saved reply that lists them, oldest first. None for a file of another kind."""


@runtime_checkable
class KnowsSecretKeys(Protocol):
    """Its files may hold keys of any name, beside those that it reads."""

    def is_secret_key(self, key: str, text: str) -> bool: ...


@runtime_checkable
class AnswersWhatIf(Protocol):
    what_if: WhatIf


class RefreshedTree(Tree, Protocol):
    def findings_without_advice(self) -> Sequence[Finding]:
        """Leaves out the warnings about the file itself, for a caller that has them from a start."""


@runtime_checkable
class Refreshes(Protocol):
    """It starts from its files, and judges them differently when it reads them again while it runs."""

    # Where to get a saved reply that lists the queues.
    live_source: str

    def read_live(self, file: InputFile) -> tuple[LiveQueue, ...]: ...

    def refresh(self, old: Spec, new: Spec) -> RefreshedTree:
        """The tree after a scheduler that runs `old` has read `new`. Its findings are the verdict on that."""


@runtime_checkable
class HasSite(Protocol):
    """Its daemon's own configuration bears on the queues."""

    site_file: str

    def read_site(self, files: Sequence[InputFile], spec: Spec) -> Site:
        """The spec's site, with what these files say in place of what their earlier versions said."""

    def site_notices(self, files: Sequence[InputFile], spec: Spec) -> list[str]:
        """What to tell the user once these files have been read into the spec's site."""

    def site_files_among(self, files: Sequence[InputFile]) -> list[InputFile]:
        """Those of a configuration folder's files that the site is read from."""


@runtime_checkable
class MergesFragments(Protocol):
    def stock(self) -> Spec:
        """The configuration that the scheduler ships with."""

    def merge_fragment(self, base: Spec, files: Sequence[InputFile]) -> Spec:
        """`base` with the keys of a fragment on top."""


@runtime_checkable
class ReadsUsage(Protocol):
    # Where to get the saved replies that tell who holds what.
    usage_source: str

    def read_usage(self, files: Sequence[InputFile]) -> Usage: ...


@runtime_checkable
class ReadsUpdates(Protocol):
    """Its files are calls that change a part of the configuration, and leave the rest."""

    def read_update(self, base: Spec, files: Sequence[InputFile]) -> tuple[Spec, list[str]]:
        """What `read` would give if the files also held the rest of `base`, and what the user might not expect."""


@runtime_checkable
class NeedsResets(Protocol):
    """It keeps whatever an export once gave it, until a later one resets that."""

    def write_after(self, spec: Spec, earlier: Mapping[str, bytes]) -> dict[str, bytes]:
        """What `write` gives, with resets for all that the files of an earlier export name and `spec` lacks."""


@runtime_checkable
class KeepsPlans(Protocol):
    """An import keeps some things as plans, which the scheduler would refuse if the files were sent to it."""

    def refusals_as_sent(self, files: Sequence[InputFile]) -> Iterable[Finding]: ...


@runtime_checkable
class ListsChildren(Protocol):
    """Its file lists a queue's children under a key."""

    def children_key(self, path: str) -> str: ...


@runtime_checkable
class HasShorthand(Protocol):
    """In its own notation, one text can stand for several keys."""

    def expand_edit(self, spec: Spec, edit: Edit) -> list[Edit]:
        """What an edit that was typed comes to, key by key."""

    def expand_spec(self, spec: Spec) -> Spec:
        """Of one that was written by hand, and is vetted."""


@runtime_checkable
class ReloadsByCommand(Protocol):
    """One command on its host makes it take up the files that were put there."""

    default_folder: str
    # For a shell in that folder. It fails if the scheduler refuses the files.
    reload_command: str


class ReloadPlan(NamedTuple):
    # Empty where no command makes this cluster take up files. `obstacle` then says why.
    command: str
    obstacle: str = ""
    # A shell script to run before any file in $folder changes. It fails where the command would not do its work.
    check: str = ""
    hosts: tuple[str, ...] = ()
    # What is left to do for the standbys, where there may be any.
    for_standbys: str = ""


@runtime_checkable
class ReloadsByCluster(Protocol):
    """How it takes up its files depends on how the cluster is set up."""

    def reload(self, spec: Spec, state: SaltState) -> ReloadPlan: ...


@runtime_checkable
class Connects(Protocol):
    """queueconf can read a running cluster, and apply a revision to it."""

    connector: "Connector"


_LACKS: dict[object, str] = {
    Connects: "connect to a cluster",
    SimulatesJobs: "simulate jobs",
    AnswersWhatIf: "answer a what-if",
    Refreshes: "judge a refresh, or read a saved reply of the running queues,",
    HasSite: "read a site file",
    ReadsUsage: "read a usage snapshot",
    ReloadsByCommand: "write a Salt state",
    MergesFragments: "lay a fragment over a configuration",
}


def require(scheduler: Scheduler, capability: Callable[..., T]) -> T:
    """`capability` is one of the protocols here. It is no type[T], since mypy refuses a protocol for that."""
    if not isinstance(scheduler, cast(type, capability)):
        raise InputError(f"queueconf cannot {_LACKS.get(capability, 'do that')} for {scheduler.title}.")
    return cast(T, scheduler)


def prepare_user_edits(scheduler: Scheduler, spec: Spec, edits: Iterable[Edit]) -> tuple[Spec, list[Edit]]:
    """The result of a user's edits, and those edits in the form to store."""
    prepared = []
    for edit in edits:
        in_full = scheduler.expand_edit(spec, edit) if isinstance(scheduler, HasShorthand) else [edit]
        spec, more = prepare_all(scheduler.prepare, spec, in_full)
        prepared += more
    return spec, prepared


def write_export(scheduler: Scheduler, spec: Spec, earlier: Mapping[str, bytes] | None) -> dict[str, bytes]:
    """`earlier` holds the native files of the configuration that this one follows."""
    if earlier and isinstance(scheduler, NeedsResets):
        return scheduler.write_after(spec, earlier)
    return scheduler.write(spec)


def verdict_verb(scheduler: Scheduler) -> str:
    """The verb of a verdict: "YARN would not start with this", "Mesos would not accept this"."""
    return "start with" if isinstance(scheduler, Refreshes) else "accept"
