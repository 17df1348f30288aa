"""Defines the editor of queue templates, which hold the values that dynamic queues are created with."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from queueconf.core.edits import Edit
from queueconf.core.protocols.tree import Field, Tree
from queueconf.core.results.provenance import Origin
from queueconf.core.results.traces import StepResult, TraceStep
from queueconf.core.spec.model import Address, Spec


class CreationMode(NamedTuple):
    """A way of creating dynamic queues, such as YARN's v1 and v2."""

    name: str
    help: str


class TemplateKind(NamedTuple):
    """A kind of template, such as one for leaves. It belongs to one creation mode."""

    name: str
    mode: str
    help: str
    # Whether it applies only to dynamic parents, and not to leaves.
    for_parents: bool = False


@dataclass(frozen=True)
class TemplateKey:
    """One key that a template has, or could have."""

    field: Field
    # Where an edit goes.
    address: Address
    # What the scheduler is given, and where that is written. Both are None for a key that is not set.
    text: str | None
    origin: Origin | None


@dataclass(frozen=True)
class Template:
    """The keys of one kind of template at one path, which may hold wildcards."""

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
    # The name of its `CreationMode`, or empty if it creates no queues.
    mode: str
    dynamic: bool
    # The templates that apply to its new children, the strongest first.
    templates: tuple[Template, ...]
    # Where a template for it goes: its path, with a wildcard for each name that is left open.
    template_path: str
    # The keys that switch creation on, and those that limit it.
    switches: tuple[TemplateKey, ...]
    limits: tuple[TemplateKey, ...]
    # The paths of a new leaf in it, and of a new parent and its leaf if the depth allows those.
    leaf: str
    nested: tuple[str, str] | None


@dataclass(frozen=True)
class CreationPreview:
    """What happened when a dynamic leaf was created as a trial."""

    # The tree with whatever was created.
    tree: Tree
    steps: tuple[TraceStep, ...]
    # CREATED, REJECTED or FATAL.
    result: StepResult
    # A sentence on why the new leaf could run no job, or empty if it could.
    why_no_jobs: str = ""


class TemplateCatalogue(Protocol):
    """Lists the templates of one tree. Making it reads every key, so callers keep it."""

    @property
    def modes(self) -> Sequence[CreationMode]:
        """Returns the ways of creating queues that the tree's version has."""

    @property
    def kinds(self) -> Sequence[TemplateKind]:
        """Returns the kinds of template that the tree's version has."""

    @property
    def path_help(self) -> str:
        """Explains how paths and wildcards work."""

    @property
    def templates(self) -> Sequence[Template]:
        """Returns all the templates that have a key."""

    @property
    def mode_by_path(self) -> dict[str, str]:
        """Gives the creation mode of every listed queue, with "" for one that creates no queues."""

    def template(self, kind: str, path: str) -> Template:
        """Returns the template, which has no keys if it is yet to be added. Raises InputError if it cannot be."""

    def suggestions(self, kind: str, containing: str) -> Iterator[Template]:
        """Yields possible templates of this kind whose paths contain the text and reach some parent."""

    def settable_keys(self, template: Template) -> Sequence[TemplateKey]:
        """Returns the keys that such a template can have."""

    def parent(self, path: str) -> TemplateParent:
        """Describes queue creation under a path. Raises InputError for a path that no queue could have."""

    def switch(self, path: str, mode: str) -> list[Edit]:
        """Returns the edits that make a listed queue create queues in this mode only, or with "" not at all."""


class TemplatesEditor(Protocol):
    """Serves the Templates page, and tells the analysis of a change what future queues would get."""

    def catalogue(self, tree: Tree) -> TemplateCatalogue:
        """Reads the tree's templates."""

    def preview(self, spec: Spec, leaf: str) -> CreationPreview:
        """Creates a leaf as a submission would, with any parents that it lacks, and tries a job in it."""

    def trial(self, tree: Tree, leaf: str) -> AbstractContextManager[CreationPreview]:
        """Creates the leaf in `tree` until the `with` block ends, and tries no job. Nothing else may use that tree."""
