"""Builds the table of values of a queue or of the whole scheduler, and the tiles of main figures above it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from queueconf.core.changes.diff import same_value
from queueconf.core.compose import ExpandedText
from queueconf.core.protocols.tree import Field, Highlight, Queue, Values
from queueconf.core.resources.amounts import MEMORY, Resources, format_amount
from queueconf.core.results.provenance import Origin, Resolved, Source
from queueconf.core.spec.model import Address, Section
from queueconf.web.common.locations import Location
from queueconf.web.pages.workbench.last_set_by import BlameLine, blame_lines
from queueconf.web.pages.workbench.problems import Problem
from queueconf.web.pages.workbench.row_filters import RowFilters, apply_filters
from queueconf.web.pages.workbench.scope import Scope

MAX_KEYS = 500
BLAME = "blame"
KEY_GROUPS = {
    Section.QUEUE: "Templates and other keys",
    Section.SETTINGS: "Other scheduler-wide keys",
    Section.OTHER: "Keys outside the scheduler's namespace",
    Section.SITE: "Other keys of the site file",
}


@dataclass
class ValueRow:
    """A property that the scheduler resolves, or a key that is only written in the spec."""

    field: Field
    # None for a key that is no property.
    resolved: Resolved | None
    # Where an edit goes, and the text that is written there. A row without an address cannot be edited.
    address: Address | None
    own_text: str | None
    # Whether the draft changes the value, which it can do by editing another key, and what the value was.
    changed: bool = False
    before: str | None = None
    # Whether the draft changes `own_text`.
    edited: bool = False
    is_open: bool = False
    url: str = ""
    problems: Sequence[Problem] = ()
    # For a key that is no property: its text, with presets and expressions applied.
    expanded: ExpandedText | None = None
    # Filled in only where the page shows it.
    last_set_by: Sequence[BlameLine] = ()

    @property
    def origin(self) -> Origin | None:
        """Where the winning text is written, or None for a default."""
        if self.resolved:
            return self.resolved.winner.origin if self.resolved.winner else None
        return Origin(self.address, "", recipe=self.expanded.recipe) if self.address and self.expanded else None

    @property
    def text(self) -> str | None:
        value = self.resolved or self.expanded
        return value.text if value else None

    @property
    def is_resources(self) -> bool:
        return self.resolved is not None and isinstance(self.resolved.value, Resources)

    @property
    def is_default(self) -> bool:
        """Whether no key gives the value: it is a default, or is worked out from other values."""
        unset_sources = (Source.DEFAULT, Source.DYNAMIC_DEFAULT, Source.DERIVED)
        return self.resolved is not None and self.resolved.source in unset_sources

    @property
    def identity(self) -> str:
        """Tells the row from one with the same name in another section."""
        return f"{self.address.section if self.address else ''} {self.field.name}"

    @property
    def unit_text(self) -> str:
        """What follows a positive number: its unit, or a large number of seconds or MiB in a larger unit."""
        value = self.resolved.value if self.resolved else None
        if not isinstance(value, int) or isinstance(value, bool) or value <= 0:
            return ""
        if self.field.unit == "MiB" and value >= 1024:
            return format_amount(MEMORY, value)
        if self.field.unit == "seconds":
            for unit, size in (("d", 86400), ("h", 3600), ("min", 60)):
                if value >= size:
                    return f"{value / size:,.1f}".removesuffix(".0") + f" {unit}"
        return self.field.unit


FILTERS: RowFilters[ValueRow] = {
    "": ("All", lambda row: True),
    "set": ("Set here", lambda row: row.own_text is not None),
    "not-default": ("Not default", lambda row: not row.is_default),
    "changed": ("Changed by draft", lambda row: row.changed or row.edited),
    BLAME: ("Who set what", lambda row: row.origin is not None),
}


class ValueTable:
    """The rows that the URL's filter keeps, and the one that it opens. `compared` offers the draft's changes."""

    def __init__(self, scope: Scope, here: Location, rows: Sequence[ValueRow], *, compared: bool = True) -> None:
        self.here, self.open_row = here, _find_open_row(rows, here)
        filters = {name: test for name, test in FILTERS.items() if name != "changed" or (compared and scope.base)}
        kept, self.chips = apply_filters(filters, rows, here["show"])
        shown = {id(row) for row in (*kept, self.open_row)}
        self.rows = [row for row in rows if id(row) in shown]
        problems = scope.problems_if_quick
        problems_by_address: dict[Address | None, list[Problem]] = {}
        for problem in problems.unwaived if problems else ():
            problems_by_address.setdefault(problem.finding.address, []).append(problem)
        for row in self.rows:
            row.is_open = row is self.open_row
            row.problems = problems_by_address.get(row.address, ()) if row.address else ()
            section = row.address.section if row.address and "section" in here.state else ""
            row.url = here.with_query(
                open="" if row.is_open else row.field.name, section="" if row.is_open else section
            )
        self.shows_blame = here["show"] == BLAME
        blamed = [(row, origin) for row in self.rows if (self.shows_blame or row.is_open) and (origin := row.origin)]
        for (row, _), lines in zip(blamed, blame_lines(scope, [origin for _, origin in blamed]), strict=True):
            row.last_set_by = lines


def value_rows(scope: Scope, values: Values, before: Values | None, *, in_spec: bool = True) -> list[ValueRow]:
    """Returns a row for each property of a queue or of the scheduler. `before` is the same on the draft's base.

    `in_spec` is False for a dynamic or simulated queue. Only the keys that the spec has for it can then be edited.
    """
    spec, base_spec = scope.content.spec, (scope.base or scope.content).spec
    rows = []
    for field in values.fields():
        address = values.address(field.name) if field.editable else None
        if address and not in_spec and spec.text_at(address) is None and base_spec.text_at(address) is None:
            address = None
        row = ValueRow(field, values.value(field.name).effective, address, spec.text_at(address) if address else None)
        if scope.base and address:
            row.edited = scope.text_on_base(address) != row.own_text
        if before:
            old = value_or_none(before, field.name)
            row.changed = not same_value(old, row.resolved)
            row.before = scope.mark_if_assumed(old.text, old.assumed) if old else None
            if old and old.assumed and old.source is Source.DEFAULT and "assumed" not in old.text:
                row.before = f"{old.text} (assumed)"
        rows.append(row)
    return rows


def key_rows(scope: Scope, section: Section, queue: str, known: Iterable[ValueRow], opened: str) -> Iterator[ValueRow]:
    """Yields a row for each key that none of the `known` rows covers, including those that the draft cleared.

    Past MAX_KEYS it yields only the changed ones, and the one named `opened`.
    """
    texts = scope.content.spec.values_in(section, queue)
    old_texts = scope.base.spec.values_in(section, scope.moves.before(queue)) if scope.base else texts
    covered = {row.address.name for row in known if row.address and row.address.section is section}
    composition = scope.content.tree.composition
    names = (name for name in composition.plain.values_in(section, queue) | old_texts if name not in covered)
    has_no_templates = section is Section.QUEUE and not scope.scheduler.editors.templates
    for index, name in enumerate(names):
        text, old_text = texts.get(name), old_texts.get(name)
        changed = text != old_text
        if index < MAX_KEYS or changed or name == opened:
            address = Address(section=section, queue=queue, name=name)
            field = Field(name, "Other keys" if has_no_templates else KEY_GROUPS[section], help="")
            expanded = next(iter(composition.texts_for(address)), None)
            yield ValueRow(field, None, address, text, changed, old_text, edited=changed, expanded=expanded)


def value_or_none(values: Values, name: str) -> Resolved | None:
    """Returns None if this kind of queue has no such property."""
    try:
        return values.value(name).effective
    except KeyError:
        return None


def _find_open_row(rows: Sequence[ValueRow], here: Location) -> ValueRow | None:
    """The query parameter `open` holds a property's name, or else the name of its key."""
    name, section = here["open"], here.state.get("section", "")
    named = [row for row in rows if row.field.name == name]
    named += [row for row in rows if row.address and row.address.name == name]
    return next((row for row in named if not section or (row.address and row.address.section == section)), None)


class Tile(NamedTuple):
    highlight: Highlight
    # The text on the draft's base, or "" if it is the same.
    was: str


def queue_tiles(scope: Scope, queue: Queue, partition: str, before: Queue | None = None) -> list[Tile]:
    """`before` is the same queue on the draft's base."""
    old_texts = {}
    if before and scope.base and partition in (scope.base.tree.partitions or [""]):
        old_texts = {old.label: scope.mark_if_assumed(old.text, old.assumed) for old in before.highlights(partition)}
    highlights = [(new, old_texts.get(new.label, "")) for new in queue.highlights(partition)]
    return [Tile(new, "" if old_text == new.text else old_text) for new, old_text in highlights]
