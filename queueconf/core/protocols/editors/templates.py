"""Templates for dynamic queues."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple, Protocol

from queueconf.core.edits import Edit
from queueconf.core.results.provenance import Origin
from queueconf.core.results.traces import StepResult, TraceStep
from queueconf.core.spec.model import Address, Spec

if TYPE_CHECKING:
    from queueconf.core.protocols.tree import Field, Tree


class CreationMode(NamedTuple):
    """A way of creating queues."""

    name: str
    help: str


class TemplateKind(NamedTuple):
    """A kind of template."""

    name: str
    mode: str
    help: str
    # It gives nothing to leaves.
    for_parents: bool = False


@dataclass(frozen=True)
class TemplateKey:
    field: "Field"
    # Where an edit goes.
    address: Address
    # What the scheduler is given, and where that is authored. Both are None for a key that is not set.
    text: str | None
    origin: Origin | None


@dataclass(frozen=True)
class Template:
    kind: TemplateKind
    path: str
    keys: tuple[TemplateKey, ...]
    # The parents whose new children it applies to. They may be dynamic themselves.
    reaches: tuple[str, ...]
    # Completes "It reaches no parent, since …".
    why_unused: str = ""

    @property
    def identity(self) -> tuple[str, str]:
        return self.kind.name, self.path


@dataclass(frozen=True)
class TemplateParent:
    """A path that queues are, or could be, created under."""

    path: str
    # "" where it creates none.
    mode: str
    dynamic: bool
    # Those that reach it, the strongest first.
    templates: tuple[Template, ...]
    # Where a template for it goes: its path, with a wildcard for each name that is left open.
    template_path: str
    # The keys that switch creation on, and those that limit it.
    switches: tuple[TemplateKey, ...]
    limits: tuple[TemplateKey, ...]
    # The paths of a new leaf in it, and of a new parent and its leaf where there is room for those.
    leaf: str
    nested: tuple[str, str] | None


@dataclass(frozen=True)
class CreationPreview:
    # A tree of its own, with whatever was created.
    tree: "Tree"
    steps: tuple[TraceStep, ...]
    # CREATED, REJECTED or FATAL.
    result: StepResult
    # For a leaf that is created and runs no job: why not, as a sentence.
    why_no_jobs: str = ""


class TemplateCatalogue(Protocol):
    """The templates of one tree. Making it reads every key, so keep it."""

    # Those that this version has.
    @property
    def modes(self) -> Sequence[CreationMode]: ...

    @property
    def kinds(self) -> Sequence[TemplateKind]: ...

    @property
    def path_help(self) -> str:
        """How paths and wildcards work."""

    @property
    def templates(self) -> Sequence[Template]: ...

    @property
    def mode_by_path(self) -> dict[str, str]:
        """Of every listed queue, with "" for one that creates none."""

    def template(self, kind: str, path: str) -> Template:
        """It has no keys if it is yet to be added. Raises InputError if it could not be."""

    def suggestions(self, kind: str, containing: str) -> Iterator[Template]:
        """On paths that reach a parent."""

    def settable_keys(self, template: Template) -> Sequence[TemplateKey]:
        """The keys that such a template can have."""

    def parent(self, path: str) -> TemplateParent:
        """Raises InputError for a path that no queue could have."""

    def switch(self, path: str, mode: str) -> list[Edit]:
        """Makes a listed queue create queues that way only, or with "" not at all."""


class TemplatesEditor(Protocol):
    def catalogue(self, tree: "Tree") -> TemplateCatalogue: ...

    def preview(self, spec: Spec, leaf: str) -> CreationPreview:
        """Creates a leaf as a submission would, with any parents that it lacks, and tries a job in it."""

    def trial(self, tree: "Tree", leaf: str) -> AbstractContextManager[CreationPreview]:
        """Only creates it, in a tree that nothing else is using. What was created is taken out again afterwards."""
