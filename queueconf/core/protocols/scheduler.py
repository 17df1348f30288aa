"""What every scheduler package offers. Pages and commands use only this, and what is in capabilities.py."""

from collections.abc import Sequence
from typing import Protocol

from queueconf.core.edits import Edit
from queueconf.core.protocols.editors import Editors
from queueconf.core.protocols.tree import Tree
from queueconf.core.results.rollout import RolloutPlan
from queueconf.core.spec.model import Address, Spec
from queueconf.core.text.inputs import InputFile


class Scheduler(Protocol):
    name: str
    # For sentences such as "YARN would accept this".
    title: str
    versions: tuple[str, ...]
    default_version: str
    # Between the names of a path, as in Spec.
    separator: str
    # What it calls a node of its tree, such as "queue" or "role".
    noun: str
    # A sentence on how far its answers can be trusted, where they are not checked against the real scheduler.
    accuracy_note: str
    # A sentence on the files that it reads.
    input_help: str
    # The file that holds its configuration, or "" where there is a set of them.
    main_file: str
    # A name for its example cluster.
    example_name: str
    editors: Editors

    def can_read(self, files: Sequence[InputFile]) -> bool:
        """By a quick look at their content. Pasted text has no name of its own."""

    def read(self, files: Sequence[InputFile]) -> Spec:
        """Raises InputError only for files that cannot be read. Broken ones give a spec with findings."""

    def notices(self, files: Sequence[InputFile], spec: Spec) -> list[str]:
        """What was left out when `files` were read as `spec`, where the user would not expect it."""

    def empty(self, version: str) -> Spec:
        """What someone starts from who has no files."""

    def example(self) -> Spec: ...

    def write(self, spec: Spec) -> dict[str, bytes]:
        """The native files by name, the main one first."""

    def key(self, address: Address) -> str:
        """The scheduler's full name for an authored value."""

    def validate_spec(self, spec: Spec) -> None:
        """Raise InputError for a spec, written by hand, that could not be exported as it stands."""

    def prepare(self, spec: Spec, edit: Edit) -> Edit:
        """Put a user's edit into the form to store, or raise InputError for one that no file could hold."""

    def resolve(self, spec: Spec) -> Tree:
        """Its findings are the verdict on a start. It has the spec's live queues, as far as they could be created."""

    def plan(self, old: Spec, new: Spec) -> RolloutPlan:
        """How to take a scheduler that runs `old` to `new`. The way back is the plan from `new` to `old`."""
