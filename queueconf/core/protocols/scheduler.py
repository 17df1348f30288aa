"""Defines the interface that every scheduler implements. The optional parts are in `capabilities`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from queueconf.core.edits import Edit
from queueconf.core.protocols.assumed_size import Sizing
from queueconf.core.protocols.editors import Editors
from queueconf.core.protocols.tree import Tree
from queueconf.core.resources.amounts import Resources
from queueconf.core.results.findings import Finding
from queueconf.core.results.rollout import RolloutPlan
from queueconf.core.spec.model import Address, Spec
from queueconf.core.spec.paths import PathStyle
from queueconf.core.text.inputs import InputFile


class ValueType(NamedTuple):
    """How to read the text that a spec holds for one key."""

    # Raises ValueError, with a message that completes a sentence about the value, such as "must be above 0".
    parse: Callable[[str], object]
    default: object = None
    # Whether the value is a list or a mapping. The spec then holds it as YAML text, pages edit it in a box of
    # several lines, and a queues.yaml may write it without quotes.
    is_structured: bool = False


class Scheduler(Protocol):
    """Reads, checks, resolves and writes the configuration of one kind of scheduler. It keeps no state."""

    # What a spec's `scheduler` field holds, such as "yarn".
    name: str
    # For sentences such as "YARN would accept this".
    title: str
    versions: tuple[str, ...]
    default_version: str
    # What it calls a node of its tree, such as "queue" or "role".
    noun: str
    # A sentence on how far to trust the answers. Empty if they are tested against the real scheduler.
    accuracy_note: str
    # A sentence on the files that it reads.
    input_help: str
    # The file that holds its configuration, or "" if there is a set of them.
    main_file: str
    # The name of its example cluster.
    example_name: str
    # DOTTED_KEYS, DOTTED_TREE or SLASHED. A spec can store no other style, so `Spec.with_paths` refuses one.
    paths: PathStyle
    # The class of its amounts, which declares its resources and formats them.
    resources: type[Resources]
    # By key. Only the structured ones have to be listed.
    value_types: Mapping[str, ValueType]
    # Whether its files can hold a key that queueconf does not know. Pages then offer to add one.
    takes_unknown_keys: bool
    # Whether the order of siblings is part of its configuration. Pages then offer to change it.
    orders_siblings: bool
    editors: Editors
    sizing: Sizing

    def can_read(self, files: Sequence[InputFile]) -> bool:
        """Tells from a quick look at their content whether the files are its own. Pasted text has no file name."""

    def read(self, files: Sequence[InputFile]) -> Spec:
        """Raises InputError only for unreadable files. An invalid configuration gives a spec with findings."""

    def notices(self, files: Sequence[InputFile], spec: Spec) -> list[str]:
        """Returns sentences on what was unexpectedly left out when `files` were read as `spec`."""

    def refusals_as_sent(self, files: Sequence[InputFile]) -> Iterable[Finding]:
        """Returns the errors that the files would get as they are, but that `read` tolerates.

        Mesos refuses a quota on a nested role, for example, which an import keeps as a plan.
        """

    def empty(self, version: str) -> Spec:
        """Returns the spec of a new cluster that has no files."""

    def example(self) -> Spec:
        """Returns the spec of the example cluster."""

    def write(self, spec: Spec) -> dict[str, bytes]:
        """Returns the scheduler's own files by name, the main one first."""

    def key(self, address: Address) -> str:
        """Returns the scheduler's full name for a value of the spec."""

    def children_key(self, path: str) -> str:
        """Returns the key that lists a queue's children, or "" if its files have no such key."""

    def is_secret_key(self, key: str, text: str) -> bool:
        """Tells whether the key's name marks its value as a secret, which must not be stored."""

    def validate_spec(self, spec: Spec) -> None:
        """Raises InputError for a hand-written spec that could not be exported."""

    def expand_spec(self, spec: Spec) -> Spec:
        """Writes out the scheduler's shorthand, where one text stands for several keys, in a valid spec."""

    def expand_edit(self, spec: Spec, edit: Edit) -> list[Edit]:
        """Writes out the scheduler's shorthand in an edit that a user typed, as one edit for each key."""

    def prepare(self, spec: Spec, edit: Edit) -> Edit:
        """Returns a user's edit in the form to store. Raises InputError for one that no file could hold."""

    def resolve(self, spec: Spec) -> Tree:
        """Returns the tree that the scheduler would start with, and those of the spec's live queues that fit in it."""

    def reusing(self, *trees: Tree) -> "Scheduler":
        """Returns a scheduler that gives the same answers, and gives them sooner for a spec much like one of these."""

    def plan(self, old: Spec, new: Spec) -> RolloutPlan:
        """Returns the steps that take a scheduler from `old` to `new`. Swap the two for the way back."""
