"""Editing the placement rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple, Protocol

from queueconf.core.edits import Edit
from queueconf.core.protocols.tree import Tree
from queueconf.core.spec.model import Address


class RuleSubject(StrEnum):
    ANYONE = "anyone"
    USER = "user"
    GROUP = "group"
    APPLICATION = "application"
    ANY_APPLICATION = "any-application"

    @property
    def has_name(self) -> bool:
        return self not in (RuleSubject.ANYONE, RuleSubject.ANY_APPLICATION)


class RuleAction(StrEnum):
    PLACE = "place"
    REQUESTED = "requested"
    DEFAULT = "default"
    SET_DEFAULT = "set-default"
    REJECT = "reject"

    @property
    def has_queue(self) -> bool:
        return self in (RuleAction.PLACE, RuleAction.SET_DEFAULT)


@dataclass(frozen=True)
class Clauses:
    """One rule as a form holds it. The texts are as written, with their expressions."""

    who: RuleSubject = RuleSubject.USER
    name: str = ""
    then: RuleAction = RuleAction.PLACE
    queue: str = ""
    may_create: bool = True
    # A key of `Offer.fallbacks`. "" is the format's own.
    fallback: str = ""


@dataclass(frozen=True)
class RuleOptions:
    """What a rule can say in the format and version at hand. The mappings give each choice its words."""

    who: Mapping[RuleSubject, str]
    then: Mapping[RuleAction, str]
    # Empty where a rule can choose neither its fallback nor whether it creates queues.
    fallbacks: Mapping[str, str]
    queue_help: str
    # Where a new rule is not shut out by one that takes every job.
    number: int
    # What else saving a rule does.
    side_effect: str = ""


class Phrase(NamedTuple):
    text: str
    # A slot is filled in for each job. An aside is much the same from rule to rule.
    kind: Literal["plain", "name", "slot", "aside"] = "plain"


class RuleNote(NamedTuple):
    text: str
    kind: Literal["error", "warning", "waived", ""] = ""
    address: Address | None = None


class RuleSentence(NamedTuple):
    number: int
    words: Sequence[Phrase]
    notes: Sequence[RuleNote]

    @property
    def text(self) -> str:
        return "".join(f"<{each.text}>" if each.kind == "slot" else each.text for each in self.words)


@dataclass(frozen=True)
class RuleEntry:
    """One item of a list as written. It is one rule, unless it repeats another or an expression gives several."""

    # Among the entries of all lists, from 0.
    position: int
    text: str
    sentences: Sequence[RuleSentence]
    # None where it can be edited only as text.
    clauses: Clauses | None
    # The sentences alone do not tell what is written.
    shows_text: bool


@dataclass(frozen=True)
class RuleList:
    title: str
    address: Address
    entries: Sequence[RuleEntry]
    # Why the entries cannot be edited here.
    locked: str = ""
    # The label of the offer to copy them to where they can.
    inline: str = ""


@dataclass(frozen=True)
class Override:
    """Whether the rules run for a job that asks for a queue."""

    is_on: bool
    text: str
    address: Address
    is_locked: bool
    # What switching it would replace, or why it cannot be switched.
    caution: str = ""


@dataclass(frozen=True)
class Rulebook:
    format: str
    # In the order that they are tried.
    lists: Sequence[RuleList]
    order: str
    undecided: str
    override: Override
    notes: Sequence[RuleNote]
    # None where no rule can be added.
    options: RuleOptions | None
    # The format that the rules may be converted to, if any.
    converts_to: str = ""

    @property
    def entries(self) -> list[RuleEntry]:
        return [entry for each in self.lists for entry in each.entries]


class RuleEdits(NamedTuple):
    edits: Sequence[Edit]
    # Of the entry that it is about, afterwards.
    position: int = 0


class RulesEditor(Protocol):
    """What cannot be done raises InputError, with the reason."""

    def read(self, tree: Tree) -> Rulebook: ...

    def suggest(self, tree: Tree, typed: str) -> Sequence[str]:
        """A few texts for `Clauses.queue` that hold what was typed."""

    def put(self, tree: Tree, position: int | None, rule: Clauses | str, number: int | None = None) -> RuleEdits:
        """Replaces an entry, or with None adds one. It becomes rule `number`, or as near as its list allows."""

    def move(self, tree: Tree, position: int, by: int) -> RuleEdits: ...

    def remove(self, tree: Tree, position: int) -> RuleEdits: ...

    def set_override(self, tree: Tree, is_on: bool) -> RuleEdits: ...

    def inline(self, tree: Tree) -> RuleEdits:
        """Copies the rules that other files hold into the main one."""

    def convert(self, tree: Tree) -> RuleEdits:
        """To `Rulebook.converts_to`. Every job is placed as before."""
