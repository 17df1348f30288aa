"""Defines what only some schedulers can do, and the helpers that work whether or not one can.

A scheduler has a capability by having its members. Test for one with `isinstance`, or insist on it with `require`.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol, TypeVar, cast, runtime_checkable

from queueconf.core.edits import Edit, prepare_all
from queueconf.core.protocols.live import Connector
from queueconf.core.protocols.lookups import Lookups
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.protocols.tree import Simulation, Tree
from queueconf.core.protocols.what_if import WhatIf
from queueconf.core.results.findings import Finding
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import LiveQueue, SaltState, Site, Spec
from queueconf.core.spec.usage import Usage
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.workloads.jobs import Job

T = TypeVar("T")


@runtime_checkable
class SimulatesJobs(Protocol):
    """Can say where a job would land, and which queues would be created for it."""

    # Jobs to try on the example cluster.
    example_jobs: tuple[Submission, ...]

    def simulate(self, spec: Spec) -> Simulation:
        """Starts a new simulation of a scheduler that runs `spec`."""


@runtime_checkable
class RecallsSimulations(Protocol):
    """Can tell that a simulation would go just as it did for a similar spec. See `Scheduler.reusing`."""

    def recall_or_simulate(self, spec: Spec, name: Hashable, play: Callable[[Simulation], T]) -> T:
        """Returns what `play` makes of a new simulation. `name` stands for all that `play` does."""


@runtime_checkable
class ReadsApplications(Protocol):
    """Can read the jobs to replay from a saved reply of the running scheduler, as well as from CSV or YAML."""

    # Where to get that reply.
    applications_source: str

    def read_applications(self, file: InputFile) -> list[Job] | None:
        """Returns the jobs, oldest first, or None if the file is not such a reply."""


@runtime_checkable
class HasLookups(Protocol):
    """Can say where a user may submit, and how many applications a queue can run."""

    lookups: Lookups


@runtime_checkable
class AnswersWhatIf(Protocol):
    """Answers one question of its own, in place of simulating jobs."""

    what_if: WhatIf


class RefreshedTree(Tree, Protocol):
    """The tree of a running scheduler that has read its files again."""

    def findings_without_advice(self) -> Sequence[Finding]:
        """Leaves out the warnings about the file itself, for a caller that has them from checking a start."""


@runtime_checkable
class Refreshes(Protocol):
    """Starts from its files, and checks them differently when it reads them again while it runs."""

    # Where to get a saved reply that lists the running queues.
    live_source: str

    def read_live(self, file: InputFile) -> tuple[LiveQueue, ...]:
        """Returns the dynamic and the busy queues in that reply."""

    def refresh(self, old: Spec, new: Spec) -> RefreshedTree:
        """Returns the tree after a scheduler that runs `old` has read `new`. Its verdict is on that refresh."""


@runtime_checkable
class HasSite(Protocol):
    """Has a site file, such as yarn-site.xml: the daemon's own configuration, which affects the queues."""

    site_file: str

    def read_site(self, files: Sequence[InputFile], spec: Spec) -> Site:
        """Returns the spec's site, with the keys of these files in place of those of their earlier versions."""

    def site_notices(self, files: Sequence[InputFile], spec: Spec) -> list[str]:
        """Returns what to tell the user once these files have been read into the spec's site."""

    def site_files_among(self, files: Sequence[InputFile]) -> list[InputFile]:
        """Picks the site's files from those of a configuration folder."""


@runtime_checkable
class MergesFragments(Protocol):
    """Can merge a fragment, which is a file with only a few keys, into a whole configuration."""

    def stock(self) -> Spec:
        """Returns the configuration that the scheduler ships with."""

    def merge_fragment(self, base: Spec, files: Sequence[InputFile]) -> Spec:
        """Returns `base` with the fragment's keys on top."""


@runtime_checkable
class ReadsUsage(Protocol):
    """Can read a usage snapshot, which says who holds which resources."""

    # Where to get the saved replies that make the snapshot.
    usage_source: str

    def read_usage(self, files: Sequence[InputFile]) -> Usage: ...


@runtime_checkable
class ReadsUpdates(Protocol):
    """Has files that each change a part of the configuration, and leave the rest as it is."""

    def read_update(self, base: Spec, files: Sequence[InputFile]) -> tuple[Spec, list[str]]:
        """Returns `base` as the files would leave it, and notes on what the user might not expect."""


@runtime_checkable
class NeedsResets(Protocol):
    """Keeps every value that an export once gave it, until a later export resets that value."""

    def write_after(self, spec: Spec, earlier: Mapping[str, bytes]) -> dict[str, bytes]:
        """Returns what `write` does, with resets for all that an earlier export's files set and `spec` lacks."""


class ReloadPlan(NamedTuple):
    """How a Salt state makes one cluster load the files that it has put in place."""

    # Empty if no command makes this cluster load files. `obstacle` then says why.
    command: str
    obstacle: str = ""
    # A shell script to run before any file in $folder changes. It fails if the command would not do its work.
    check: str = ""
    hosts: tuple[str, ...] = ()
    # What is left to do on the standbys, if there may be any.
    for_standbys: str = ""


@runtime_checkable
class ReloadsByCommand(Protocol):
    """Loads new files when one command is run on its host, so that a Salt state can deploy it."""

    default_folder: str
    # For a shell in that folder. It fails if the scheduler refuses the files.
    reload_command: str

    def reload(self, spec: Spec, state: SaltState) -> ReloadPlan:
        """Returns how to reload this cluster, which may depend on how it is set up."""


@runtime_checkable
class Connects(Protocol):
    """Lets queueconf read a running cluster, and apply a revision to it."""

    connector: Connector


# Each completes "queueconf cannot … for Mesos."
_ABILITIES: dict[object, str] = {
    Connects: "connect to a cluster",
    SimulatesJobs: "simulate jobs",
    HasLookups: "look up access and limits",
    AnswersWhatIf: "answer a what-if",
    Refreshes: "judge a refresh, or read a saved reply of the running queues,",
    HasSite: "read a site file",
    ReadsUsage: "read a usage snapshot",
    ReloadsByCommand: "write a Salt state",
    MergesFragments: "lay a fragment over a configuration",
}


def require(scheduler: Scheduler, capability: Callable[..., T]) -> T:
    """Returns the scheduler, typed as one of the protocols above, or raises InputError if it lacks that capability.

    `capability` is not annotated as type[T], since mypy refuses a protocol for that.
    """
    if not isinstance(scheduler, cast(type, capability)):
        raise InputError(f"queueconf cannot {_ABILITIES.get(capability, 'do that')} for {scheduler.title}.")
    return cast(T, scheduler)


def prepare_user_edits(scheduler: Scheduler, spec: Spec, edits: Iterable[Edit]) -> tuple[Spec, list[Edit]]:
    """Applies a user's edits. Returns the resulting spec, and the edits in the form to store."""
    prepared = []
    for edit in edits:
        spec, more = prepare_all(scheduler.prepare, spec, scheduler.expand_edit(spec, edit))
        prepared += more
    return spec, prepared


def write_export(scheduler: Scheduler, spec: Spec, earlier: Mapping[str, bytes] | None) -> dict[str, bytes]:
    """Returns the scheduler's files, with any resets that it needs after `earlier`, the previous export's files."""
    if earlier and isinstance(scheduler, NeedsResets):
        return scheduler.write_after(spec, earlier)
    return scheduler.write(spec)


def verdict_verb(scheduler: Scheduler) -> str:
    """Returns the verb for a verdict, as in "YARN would not start with this" and "Mesos would not accept this"."""
    return "start with" if isinstance(scheduler, Refreshes) else "accept"
