"""Defines `Spec`: everything that is written down for one cluster. docs/formats.md describes how it is stored."""

import hashlib
import re
from enum import StrEnum
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from queueconf.core.resources.amounts import Resources
from queueconf.core.spec.document import Document
from queueconf.core.spec.events import Event, Finish, Submission
from queueconf.core.spec.paths import BY_SEPARATOR, DOTTED_TREE, PathStyle
from queueconf.core.spec.renames import Renames
from queueconf.core.spec.usage import Usage
from queueconf.core.text.inputs import MAX_QUEUES
from queueconf.core.text.yamltext import YamlValue

MAX_LAYERS = 1000
MAX_VARIABLE_DEPTH = 20
MAX_PRESETS_OF_QUEUE = 20
MAX_SCENARIOS = 200
MAX_EVENTS = 200
MAX_NODE_GROUPS = 10_000
MAX_WAIVERS = 100_000
MAX_VARIABLES = 200_000


def validate_name(text: str) -> str:
    if not re.fullmatch(r"\w[\w./-]{0,99}", text):
        raise ValueError(
            "A name starts with a letter or digit, and has up to 100 of those, hyphens, underscores, dots and slashes"
        )
    return text


# The name of a preset or a layer.
Name = Annotated[str, AfterValidator(validate_name)]


class NodeGroup(Document):
    """A number of identical nodes, with their node label."""

    count: int = Field(default=1, ge=0, le=1_000_000)
    label: str = ""
    resources: Annotated[str, AfterValidator(Resources.validate)]

    @property
    def per_node(self) -> Resources:
        return Resources.parse(self.resources)

    @property
    def total(self) -> Resources:
        return Resources({name: amount * self.count for name, amount in self.per_node.items()})


class Site(Document):
    """The keys of the daemon's own configuration, such as yarn-site.xml, that matter to the scheduler.

    The whole file is never kept.
    """

    set: dict[str, str] = {}
    final: tuple[str, ...] = ()
    # The whole file was supplied, so a key that is not in `set` is known to be unset.
    whole: bool = False
    # The file of resource types was given too, or is known not to exist.
    with_resource_types: bool = False
    # By key: the file that it came from, where that is not the site's main file.
    sources: dict[str, str] = {}
    # By key, then by file: the values that lose to the one in `set`.
    shadowed: dict[str, dict[str, str]] = {}

    def completed_from(self, other: "Site | None") -> "Site":
        """Fills in the keys that are unknown here from `other`."""
        return self if self.whole or other is None else other.overlaid_with(self)

    def overlaid_with(self, over: "Site") -> "Site":
        """Returns this site with the keys of `over` added, and winning where both have one."""
        return Site(
            set=self.set | over.set,
            final=tuple(dict.fromkeys(self.final + over.final)),
            whole=self.whole or over.whole,
            with_resource_types=self.with_resource_types or over.with_resource_types,
            sources={key: file for key, file in self.sources.items() if key not in over.set} | over.sources,
            shadowed={key: lost for key, lost in self.shadowed.items() if key not in over.set} | over.shadowed,
        )


class Layer(Document):
    """A named set of variables, like one Salt pillar file."""

    name: Name
    values: dict[str, YamlValue] = {}
    # The Salt pillar tree that the layer came from, so that importing the tree again can drop the layers that it lost.
    tree: str = Field(default="", max_length=200)

    @field_validator("values")
    @classmethod
    def _must_be_within_limits(cls, values: dict[str, YamlValue]) -> dict[str, YamlValue]:
        level: list[YamlValue] = [values]
        count = 0
        for _ in range(MAX_VARIABLE_DEPTH + 1):
            holders = [
                node.values() if isinstance(node, dict) else node for node in level if isinstance(node, dict | list)
            ]
            level = [item for holder in holders for item in holder]
            count += len(level)
            if count > MAX_VARIABLES:
                raise ValueError(f"A layer is past the limit of {MAX_VARIABLES:,} values")
        if level:
            raise ValueError(f"Variables are nested deeper than the limit of {MAX_VARIABLE_DEPTH} levels")
        return values


class QueueSpec(Document):
    """What is written on one queue: the presets that it uses, and its own keys."""

    # A later preset beats an earlier one, and `set` beats them all.
    presets: tuple[str, ...] = Field(default=(), max_length=MAX_PRESETS_OF_QUEUE)
    set: dict[str, str] = {}


class NativeFile(Document):
    """An imported file, kept so that export can patch it instead of writing a new one."""

    name: str = Field(pattern=r"^[^./\\\x00-\x1f][^/\\\x00-\x1f]*$", max_length=200)
    encoding: str = "utf-8"
    text: str


class LiveQueue(Document):
    """One queue in a scheduler snapshot: what the running scheduler knew of it beyond its configuration."""

    path: str
    dynamic: bool = False
    leaf: bool = True
    state: str = ""
    applications: int = Field(default=0, ge=0)
    # How many of those are pending, because of a limit on parallel applications.
    held_back: int = Field(default=0, ge=0)


class Waiver(Document):
    """Marks the warnings that have this code, queue and key as known and accepted, with a reason."""

    code: str
    queue: str = ""
    key: str = ""
    reason: str = Field(min_length=1, max_length=2000)

    @property
    def subject(self) -> tuple[str, str, str]:
        return self.code, self.queue, self.key


class Expectation(Document):
    """What a scenario expects of its job. With nothing set, it expects only that the job is accepted."""

    placed: str = Field(default="", max_length=1024)
    rejected: bool = False
    # The least that its queue is guaranteed: a percentage of the job's partition, such as 5%, or resources.
    guaranteed: str = Field(default="", max_length=1024)
    # The job must be pending because of a limit on parallel applications. If False, it must start.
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
        """`guaranteed` as a fraction from 0 to 1, or None if it is not a percentage."""
        found = re.fullmatch(r"([0-9]{1,3}(\.[0-9]+)?) ?%", self.guaranteed)
        return float(found[1]) / 100 if found and float(found[1]) <= 100 else None


class Scenario(Document):
    """A saved test: after the events in `before`, the job in `submit` must end as `expect` says."""

    name: str = Field(min_length=1, max_length=200)
    # Whether the simulation starts from the spec's scheduler snapshot (`live`), and not from the static tree alone.
    with_reply: bool = False
    before: tuple[Event, ...] = Field(default=(), max_length=MAX_EVENTS)
    submit: Submission
    expect: Expectation = Expectation()

    @model_validator(mode="after")
    def _must_finish_what_was_submitted(self) -> Self:
        submitted = 0
        for event in self.before:
            if isinstance(event, Submission):
                submitted += 1
            elif isinstance(event, Finish) and event.finish > submitted:
                raise ValueError(f"It finishes submission {event.finish}, which is not among the steps before that")
        return self


class SaltState(Document):
    """The settings for a Salt state in the bundle. An empty folder or command means the scheduler's usual one."""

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
    """The part of a spec that holds a key."""

    QUEUE = "queue"
    SETTINGS = "settings"
    OTHER = "other"
    SITE = "site"


class Address(Document):
    """Where a key is written in a spec."""

    section: Section
    queue: str = ""
    name: str

    def full_name(self, paths: PathStyle) -> str:
        """Joins the queue's path and the key's name. A stray key has the same full name as it will on its own queue."""
        if self.section in (Section.QUEUE, Section.SETTINGS):
            return paths.join(self.queue, self.name)
        return f"{self.section}:{self.name}"


class Spec(Document):
    """One cluster's configuration, with what is known about the cluster.

    It is immutable, and its values are unparsed text.
    """

    format: Literal[1]
    scheduler: str
    version: str
    # What separates the names in a queue's path.
    separator: Literal[".", "/"] = "."
    # True where the paths have dots, and yet the scheduler's file is nested, with no flat keys such as Hadoop's.
    nested: bool = False
    # A later layer beats an earlier one, and can read the variables of those before it.
    layers: tuple[Layer, ...] = Field(default=(), max_length=MAX_LAYERS, fail_fast=True)
    presets: dict[Name, dict[str, str]] = {}
    nodes: tuple[NodeGroup, ...] = Field(default=(), max_length=MAX_NODE_GROUPS, fail_fast=True)
    site: Site | None = None
    # The scheduler-wide keys.
    settings: dict[str, str] = {}
    # Keys in the scheduler's file that are outside its namespace, by full name.
    other: dict[str, str] = {}
    # By full path, in sibling order.
    queues: dict[str, QueueSpec] = Field(default={}, max_length=MAX_QUEUES)
    waivers: tuple[Waiver, ...] = Field(default=(), max_length=MAX_WAIVERS, fail_fast=True)
    scenarios: tuple[Scenario, ...] = Field(default=(), max_length=MAX_SCENARIOS, fail_fast=True)
    # The scheduler snapshot: the queues of the running scheduler, parents first. None until one has been supplied.
    live: tuple[LiveQueue, ...] | None = Field(default=None, max_length=MAX_QUEUES)
    # None until a usage snapshot has been supplied, for a scheduler that reads one.
    usage: Usage | None = None
    salt: SaltState | None = None
    # The imported files, with the main one first.
    files: tuple[NativeFile, ...] = ()
    # What was renamed since those files were imported. It is replaced together with them.
    renamed: Renames = Renames()

    @model_validator(mode="after")
    def _names_must_differ(self) -> Self:
        for kind, named in (("layers", self.layers), ("scenarios", self.scenarios)):
            if len({item.name for item in named}) < len(named):
                raise ValueError(f"Two {kind} have the same name")
        return self

    @property
    def paths(self) -> PathStyle:
        return DOTTED_TREE if self.nested else BY_SEPARATOR[self.separator]

    def with_paths(self, paths: PathStyle) -> "Spec":
        """Returns a copy that records this path style."""
        if paths not in (DOTTED_TREE, *BY_SEPARATOR.values()):
            raise ValueError(f"A spec cannot store {paths}. Use DOTTED_KEYS, DOTTED_TREE or SLASHED.")
        return self.model_copy(update={"separator": paths.separator, "nested": paths == DOTTED_TREE})

    def to_json(self) -> str:
        return self.model_dump_json(exclude_defaults=True)

    @classmethod
    def from_json(cls, text: str) -> "Spec":
        return cls.model_validate_json(text)

    def digest(self) -> str:
        """Returns the SHA-256 that identifies the content. It reads the whole spec, so keep the result."""
        return hashlib.sha256(self.to_json().encode()).hexdigest()

    def values_in(self, section: Section, queue: str = "") -> dict[str, str]:
        """Returns the keys that are written directly in a section, or on a queue."""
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
        return next((layer for layer in self.layers if layer.name == name), None)

    def scenario(self, name: str) -> Scenario | None:
        return next((scenario for scenario in self.scenarios if scenario.name == name), None)

    def is_in_usage_snapshot(self, path: str) -> bool:
        """Whether the usage snapshot has this queue, or one below it."""
        return self.usage is not None and any(self.paths.is_within(mentioned, path) for mentioned in self.usage.paths())

    def subtree(self, path: str) -> list[str]:
        paths = self.paths
        return [other for other in self.queues if paths.is_within(other, path)]

    def children(self) -> dict[str, list[str]]:
        """Maps each parent's path to its children's names, in order. A fixed root is nobody's child."""
        children: dict[str, list[str]] = {}
        paths = self.paths
        for path in self.queues:
            parent, _, name = path.rpartition(paths.separator)
            if parent or not paths.is_fixed(path):
                children.setdefault(parent, []).append(name)
        return children

    def partitions(self) -> dict[str, Resources]:
        """Returns the nodes' total resources for each label. The default partition is ""."""
        labels = sorted({group.label for group in self.nodes})
        return {label: Resources.total(group.total for group in self.nodes if group.label == label) for label in labels}


def parse_node_group(text: str, place: str) -> NodeGroup:
    """Parses [LABEL:]RESOURCES. `place` names the option or field in an error."""
    # A colon after the first = or quote belongs to a device's id, as in gpu=0000:3b:00.0.
    label, colon, _ = re.split('[="]', text)[0].rpartition(":")
    resources = text.removeprefix(label + colon)
    return NodeGroup.from_input({"label": label.strip(), "resources": resources}, file=place)
