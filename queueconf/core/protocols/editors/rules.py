"""Defines the editor of placement rules, and the records in which it describes them to the Placement page.

A rule's parts differ from one scheduler to the next. Each scheduler holds them in a dataclass of its own, called the
rule's clauses, and declares a `RuleField` for each part that the form should show.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

from queueconf.core.edits import Edit
from queueconf.core.protocols.tree import Tree
from queueconf.core.spec.model import Address

# An instance of the scheduler's own dataclass. Its texts are as written, with their expressions.
AnyClauses = Any


class RuleField(NamedTuple):
    # The attribute of the clauses that it edits.
    name: str
    label: str
    # A "queue" is a text for which `RulesEditor.suggest` has suggestions.
    kind: Literal["text", "queue", "choice", "checkbox"] = "text"
    # For a choice: the label of each value.
    choices: Mapping[Any, str] = {}
    help: str = ""
    required: bool = False
    starts_line: bool = False


@dataclass(frozen=True)
class RuleOptions:
    """What a rule can say in the cluster's present format and version."""

    fields: Sequence[RuleField]
    # What the form for a new rule starts with. It also supplies the parts that have no field.
    blank: AnyClauses
    # The default number of a new rule, which keeps it above any rule that takes every job.
    number: int
    # A sentence on what else saving a rule does.
    side_effect: str = ""


class Phrase(NamedTuple):
    """A piece of a rule's sentence, with the way to show it."""

    text: str
    # A slot is filled in for each job. An aside is much the same from rule to rule.
    kind: Literal["plain", "name", "slot", "aside"] = "plain"

    def __str__(self) -> str:
        return f"<{self.text}>" if self.kind == "slot" else self.text


class RuleNote(NamedTuple):
    """A remark or a finding to show beside a rule."""

    text: str
    kind: Literal["error", "warning", "waived", ""] = ""
    address: Address | None = None


class RuleSentence(NamedTuple):
    """One rule in plain words."""

    number: int
    words: Sequence[Phrase]
    notes: Sequence[RuleNote]

    @property
    def text(self) -> str:
        return "".join(map(str, self.words))


@dataclass(frozen=True)
class RuleEntry:
    """One item of a list as it is written. It is one rule, unless it repeats another or an expression gives several."""

    # Among the entries of all lists, from 0.
    position: int
    text: str
    sentences: Sequence[RuleSentence]
    # None if it can be edited only as text.
    clauses: AnyClauses | None
    # Whether the page must show the text too, because the sentences leave something out.
    shows_text: bool
    # Identifies the jobs that it matches. A new rule with the same subject as a removed one counts as an edit of it.
    subject: tuple[str, ...] = ()


@dataclass(frozen=True)
class RuleList:
    """The rules that one key holds."""

    title: str
    address: Address
    entries: Sequence[RuleEntry]
    # Why the entries cannot be edited here, or "" if they can.
    locked: str = ""
    # The label of the button that copies locked entries to where they can be edited, or "" for no button.
    inline: str = ""


@dataclass(frozen=True)
class Override:
    """The switch that decides whether the rules also run for a job that asks for a queue."""

    is_on: bool
    text: str
    address: Address
    is_locked: bool
    # What switching it would replace, or why it cannot be switched.
    caution: str = ""


@dataclass(frozen=True)
class Rulebook:
    """All that the Placement page shows of one tree's rules."""

    # In the order that they are tried.
    lists: Sequence[RuleList]
    # Sentences on how the rules are tried, and on what becomes of a job that no rule places.
    order: str
    undecided: str
    # None if no rule can be added.
    options: RuleOptions | None
    notes: Sequence[RuleNote] = ()
    # None if the scheduler has no such switch.
    override: Override | None = None
    # For a scheduler with several rule formats: the one in use, and the one that the rules can be converted to.
    format: str = ""
    converts_to: str = ""

    @property
    def entries(self) -> list[RuleEntry]:
        return [entry for rule_list in self.lists for entry in rule_list.entries]


class RuleEdits(NamedTuple):
    edits: Sequence[Edit]
    # Where the entry that was acted on is afterwards.
    position: int = 0


class RulesEditor(Protocol):
    """Turns actions on placement rules into edits. An impossible action raises InputError with the reason."""

    def read(self, tree: Tree) -> Rulebook:
        """Describes the tree's rules."""

    def suggest(self, tree: Tree, typed: str) -> Sequence[str]:
        """Returns a few values for a rule's queue field that contain what was typed."""

    def put(self, tree: Tree, position: int | None, rule: AnyClauses | str, number: int | None = None) -> RuleEdits:
        """Replaces an entry, or adds one if `position` is None. It becomes rule `number`, or the nearest possible."""

    def move(self, tree: Tree, position: int, by: int) -> RuleEdits:
        """Moves an entry within its list: down for a positive `by`, and up for a negative one."""

    def remove(self, tree: Tree, position: int) -> RuleEdits: ...

    def set_override(self, tree: Tree, is_on: bool) -> RuleEdits:
        """Switches `Rulebook.override`."""

    def inline(self, tree: Tree) -> RuleEdits:
        """Copies the rules that other files hold into the main one."""

    def convert(self, tree: Tree) -> RuleEdits:
        """Rewrites the rules in the format `Rulebook.converts_to`. Every job is placed as before."""
