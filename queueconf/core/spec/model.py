"""The spec: all that is authored for one cluster. docs/formats.md describes how it is stored."""

import hashlib
import re
from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator
from typing_extensions import TypeAliasType

from queueconf.core.resources.amounts import Resources
from queueconf.core.spec.document import Document
from queueconf.core.spec.events import Event, Finish, Submission
from queueconf.core.spec.paths import BY_SEPARATOR, DOTTED_TREE, PathStyle
from queueconf.core.spec.renames import Renames
from queueconf.core.spec.usage import Usage
from queueconf.core.text.inputs import MAX_QUEUES

MAX_LAYERS = 1000
MAX_VARIABLE_DEPTH = 20
MAX_PRESETS_OF_QUEUE = 20
MAX_SCENARIOS = 200
MAX_EVENTS = 200
MAX_NODE_GROUPS = 10_000
MAX_WAIVERS = 100_000
MAX_VARIABLES = 200_000

# YAML or JSON, with every scalar kept as text.
YamlValue = TypeAliasType("YamlValue", "str | list[YamlValue] | dict[str, YamlValue] | None")


def validate_name(text: str) -> str:
    if not re.fullmatch(r"\w[\w./-]{0,99}", text):
        raise ValueError(
            "A name starts with a letter or digit, and has up to 100 of those, hyphens, underscores, dots and slashes"
        )
    return text


# Of a preset or a layer.
Name = Annotated[str, AfterValidator(validate_name)]


class NodeGroup(Document):
    count: int = Field(default=1, ge=0, le=1_000_000)
    label: str = ""
    resources: str

    @field_validator("resources")
    @classmethod
    def _must_parse(cls, text: str) -> str:
        return Resources.validate(text)

    @property
    def per_node(self) -> Resources:
        return Resources.parse(self.resources)

    @property
    def total(self) -> Resources:
        return Resources({name: amount * self.count for name, amount in self.per_node.items()})


class Site(Document):
    """The keys of the daemon's own configuration that matter to the scheduler. Never the whole file."""

    set: dict[str, str] = {}
    final: tuple[str, ...] = ()
    # They were taken from the whole file, so a key that is not among them is known to be unset.
    whole: bool = False
    # The file of resource types was given too, or is known not to exist.
    with_resource_types: bool = False
    # The file that a key came from, where that is one beside the site's main file.
    sources: dict[str, str] = {}
    # By key, then by file: the values that lose to the one in `set`.
    shadowed: dict[str, dict[str, str]] = {}

    def completed_from(self, other: "Site | None") -> "Site":
        """A key that is unknown here is taken to be as `other` has it."""
        return self if self.whole or other is None else other.overlaid_with(self)

    def overlaid_with(self, over: "Site") -> "Site":
        return Site(
            set=self.set | over.set,
            final=tuple(dict.fromkeys(self.final + over.final)),
            whole=self.whole or over.whole,
            with_resource_types=self.with_resource_types or over.with_resource_types,
            sources={key: file for key, file in self.sources.items() if key not in over.set} | over.sources,
            shadowed={key: lost for key, lost in self.shadowed.items() if key not in over.set} | over.shadowed,
        )


class Layer(Document):
    name: Name
    values: dict[str, YamlValue] = {}
    # Alike for the layers of one Salt pillar tree, so that importing it again can drop those that it lost.
    tree: str = Field(default="", max_length=200)

    @field_validator("values")
    @classmethod
    def _must_be_within_limits(cls, values: dict[str, YamlValue]) -> dict[str, YamlValue]:
        level: list[YamlValue] = [values]
        count = 0
        for _ in range(MAX_VARIABLE_DEPTH + 1):
            holders = [
                each.values() if isinstance(each, dict) else each for each in level if isinstance(each, dict | list)
            ]
            level = [item for holder in holders for item in holder]
            if (count := count + len(level)) > MAX_VARIABLES:
                raise ValueError(f"A layer is past the limit of {MAX_VARIABLES:,} values")
        if level:
            raise ValueError(f"Variables are nested deeper than the limit of {MAX_VARIABLE_DEPTH} levels")
        return values


class QueueSpec(Document):
    # A later one wins, and `set` beats them all.
    presets: tuple[str, ...] = Field(default=(), max_length=MAX_PRESETS_OF_QUEUE)
    set: dict[str, str] = {}


class NativeFile(Document):
    """An imported file, kept so that export can patch it instead of writing a new one."""

    name: str = Field(pattern=r"^[^./\\\x00-\x1f][^/\\\x00-\x1f]*$", max_length=200)
    encoding: str = "utf-8"
    text: str


class LiveQueue(Document):
    """What a running scheduler knew of a queue, where that is more than its configuration says."""

    path: str
    dynamic: bool = False
    leaf: bool = True
    state: str = ""
    applications: int = Field(default=0, ge=0)
    # How many of those a limit on parallel applications keeps from being scheduled.
    held_back: int = Field(default=0, ge=0)


class Waiver(Document):
    """Sets aside the warnings that have this code, queue and key."""

    code: str
    queue: str = ""
    key: str = ""
    reason: str = Field(min_length=1, max_length=2000)

    @property
    def subject(self) -> tuple[str, str, str]:
        return self.code, self.queue, self.key


class Expectation(Document):
    """With nothing set, that the job is accepted."""

    placed: str = Field(default="", max_length=1024)
    rejected: bool = False
    # The least that its queue is guaranteed: a percentage of the job's partition, such as 5%, or resources.
    guaranteed: str = Field(default="", max_length=1024)
    # A limit on parallel applications holds the job back. Otherwise it must start.
    waits: bool = False

    @model_validator(mode="after")
    def _must_be_possible(self) -> Self:
        if self.rejected and (self.placed or self.guaranteed or self.waits):
            raise ValueError("A job that is rejected has no queue and no guarantee")
        if self.guaranteed and "=" not in self.guaranteed and self.fraction is None:
            raise ValueError("Write a guarantee as a percentage from 0% to 100%, or as memory-mb=32768,vcores=8")
        if "=" in self.guaranteed:
            Resources.validate(self.guaranteed)
        return self

    @property
    def fraction(self) -> float | None:
        found = re.fullmatch(r"([0-9]{1,3}(\.[0-9]+)?) ?%", self.guaranteed)
        return float(found[1]) / 100 if found and float(found[1]) <= 100 else None


class Scenario(Document):
    name: str = Field(min_length=1, max_length=200)
    # Whether the scheduler starts with what `live` holds, and not with the static tree alone.
    with_reply: bool = False
    before: tuple[Event, ...] = Field(default=(), max_length=MAX_EVENTS)
    submit: Submission
    expect: Expectation = Expectation()

    @model_validator(mode="after")
    def _must_finish_what_was_submitted(self) -> Self:
        submitted = 0
        for event in self.before:
            submitted += isinstance(event, Submission)
            if isinstance(event, Finish) and event.finish > submitted:
                raise ValueError(f"It finishes submission {event.finish}, which is not among the steps before that")
        return self


class SaltState(Document):
    """Asks for a Salt state in the bundle. An empty folder or command means the scheduler's usual one."""

    name: str = "queueconf"
    folder: str = Field(default="", max_length=1000)
    command: str = Field(default="", max_length=2000)
    # Who runs the command, if not the minion's own user.
    user: str = Field(default="", max_length=100)

    @model_validator(mode="after")
    def _must_be_usable(self) -> Self:
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}", self.name):
            raise ValueError("A state's name has up to 60 letters, digits, hyphens and underscores")
        if self.folder and not self.folder.startswith("/"):
            raise ValueError("Give the folder's full path, starting with /")
        if not (self.folder + self.command + self.user).isprintable():
            raise ValueError("The folder, the command and the user are each one line of printable text")
        return self


class Section(StrEnum):
    QUEUE = "queue"
    SETTINGS = "settings"
    OTHER = "other"
    SITE = "site"


class Address(Document):
    """Where in a spec one value is authored."""

    section: Section
    queue: str = ""
    name: str

    def full_name(self, paths: PathStyle) -> str:
        """The same whichever queue holds it as a stray."""
        if self.section in (Section.QUEUE, Section.SETTINGS):
            return paths.join(self.queue, self.name)
        return f"{self.section}:{self.name}"


class Spec(Document):
    format: Literal[1]
    scheduler: str
    version: str
    # Between the names of a path.
    separator: Literal[".", "/"] = "."
    # True where the paths have dots, and yet the scheduler's file is nested, with no flat keys such as Hadoop's.
    nested: bool = False
    # A later one wins, and each reads those before it.
    layers: tuple[Layer, ...] = Field(default=(), max_length=MAX_LAYERS, fail_fast=True)
    presets: dict[Name, dict[str, str]] = {}
    nodes: tuple[NodeGroup, ...] = Field(default=(), max_length=MAX_NODE_GROUPS, fail_fast=True)
    site: Site | None = None
    settings: dict[str, str] = {}
    # Keys in the scheduler's file that are outside its namespace, by full name.
    other: dict[str, str] = {}
    # By full path, in sibling order.
    queues: dict[str, QueueSpec] = Field(default={}, max_length=MAX_QUEUES)
    waivers: tuple[Waiver, ...] = Field(default=(), max_length=MAX_WAIVERS, fail_fast=True)
    scenarios: tuple[Scenario, ...] = Field(default=(), max_length=MAX_SCENARIOS, fail_fast=True)
    # None until a saved reply of the scheduler has been given. Parents come before their children.
    live: tuple[LiveQueue, ...] | None = Field(default=None, max_length=MAX_QUEUES)
    # None until a snapshot has been given, for a scheduler that reads one.
    usage: Usage | None = None
    salt: SaltState | None = None
    # The main file first.
    files: tuple[NativeFile, ...] = ()
    # It belongs to those files, and is replaced with them.
    renamed: Renames = Renames()

    @model_validator(mode="after")
    def _names_must_differ(self) -> Self:
        for kind, named in (("layers", self.layers), ("scenarios", self.scenarios)):
            if len({each.name for each in named}) < len(named):
                raise ValueError(f"Two {kind} have the same name")
        return self

    @property
    def paths(self) -> PathStyle:
        return DOTTED_TREE if self.nested else BY_SEPARATOR[self.separator]

    def with_paths(self, paths: PathStyle) -> "Spec":
        """Returns a copy that records this path style."""
        return self.model_copy(update={"separator": paths.separator, "nested": paths == DOTTED_TREE})

    def to_json(self) -> str:
        return self.model_dump_json(exclude_defaults=True)

    @classmethod
    def from_json(cls, text: str) -> "Spec":
        return cls.model_validate_json(text)

    def digest(self) -> str:
        """Identifies the content. It reads the whole spec, so keep the result."""
        return hashlib.sha256(self.to_json().encode()).hexdigest()

    def values_in(self, section: Section, queue: str = "") -> dict[str, str]:
        match section:
            case Section.QUEUE:
                return self.queues[queue].set if queue in self.queues else {}
            case Section.SETTINGS:
                return self.settings
            case Section.OTHER:
                return self.other
            case Section.SITE:
                return self.site.set if self.site else {}

    def text_at(self, address: Address) -> str | None:
        return self.values_in(address.section, address.queue).get(address.name)

    def presets_of(self, path: str) -> tuple[str, ...]:
        return self.queues[path].presets if path in self.queues else ()

    def layer(self, name: str) -> Layer | None:
        return next((each for each in self.layers if each.name == name), None)

    def scenario(self, name: str) -> Scenario | None:
        return next((each for each in self.scenarios if each.name == name), None)

    def is_in_usage_snapshot(self, path: str) -> bool:
        """Whether the usage snapshot has this queue, or one below it."""
        return self.usage is not None and any(self.paths.is_within(each, path) for each in self.usage.paths())

    def subtree(self, path: str) -> list[str]:
        paths = self.paths
        return [each for each in self.queues if paths.is_within(each, path)]

    def children(self) -> dict[str, list[str]]:
        """The children's names in order, by the path of each queue that has any. A fixed root is nobody's child."""
        children: dict[str, list[str]] = {}
        paths = self.paths
        for path in self.queues:
            parent, _, name = path.rpartition(paths.separator)
            if parent or not paths.is_fixed(path):
                children.setdefault(parent, []).append(name)
        return children

    def partitions(self) -> dict[str, Resources]:
        """The nodes' total for each label. The default partition is ""."""
        labels = sorted({group.label for group in self.nodes})
        return {label: Resources.total(g.total for g in self.nodes if g.label == label) for label in labels}
