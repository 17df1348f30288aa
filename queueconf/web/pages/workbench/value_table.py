"""The table of resolved values and authored keys, for a queue or for the scheduler as a whole."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from queueconf.core.changes.diff import same_value
from queueconf.core.compose import ExpandedText
from queueconf.core.protocols.tree import Field, Values
from queueconf.core.resources.amounts import MEMORY, Resources, format_amount
from queueconf.core.results.provenance import Origin, Resolved, Source
from queueconf.core.spec.model import Address, Section
from queueconf.web.common.locations import Location
from queueconf.web.pages.workbench.credits import BlameLine, blame_lines
from queueconf.web.pages.workbench.problems import Problem
from queueconf.web.pages.workbench.scope import Scope

MOST_KEYS = 500
BLAME = "blame"
KEY_GROUPS = {
    Section.QUEUE: "Templates and other keys",
    Section.SETTINGS: "Other scheduler-wide keys",
    Section.OTHER: "Keys outside the scheduler's namespace",
    Section.SITE: "Other keys of the site file",
}


@dataclass
class ValueRow:
    field: Field
    # None for a key that is only authored, and is no resolved value.
    resolved: Resolved | None
    # Where an edit goes, and what is written there.
    address: Address | None
    authored: str | None
    # Whether the draft changes the value, and what it was.
    changed: bool = False
    before: str | None = None
    edited: bool = False
    is_open: bool = False
    url: str = ""
    problems: Sequence[Problem] = ()
    # What a key that is no resolved value comes to, with its presets and expressions.
    offer: ExpandedText | None = None
    # Which changes last set what wins. Only filled in where it is shown.
    credits: Sequence[BlameLine] = ()

    @property
    def origin(self) -> Origin | None:
        """Of the text that wins. A default has none."""
        if self.resolved:
            return winner.origin if (winner := self.resolved.winner) else None
        return Origin(self.address, "", recipe=self.offer.recipe) if self.address and self.offer else None

    @property
    def text(self) -> str | None:
        holder = self.resolved or self.offer
        return holder.text if holder else None

    @property
    def is_resources(self) -> bool:
        return self.resolved is not None and isinstance(self.resolved.value, Resources)

    @property
    def identity(self) -> str:
        return f"{self.address.section if self.address else ''} {self.field.name}"

    @property
    def in_words(self) -> str:
        """A large number of seconds or MiB as people say it."""
        value = self.resolved.value if self.resolved else None
        if not isinstance(value, int) or isinstance(value, bool) or value <= 0:
            return ""
        if self.field.unit == "MiB":
            return format_amount(MEMORY, value) if value >= 1024 else "MiB"
        if self.field.unit == "seconds":
            for unit, size in (("d", 86400), ("h", 3600), ("min", 60)):
                if value >= size:
                    return f"{value / size:,.1f}".removesuffix(".0") + f" {unit}"
        return self.field.unit


def _is_configured(row: ValueRow) -> bool:
    return row.resolved is None or row.resolved.source not in (Source.DEFAULT, Source.DYNAMIC_DEFAULT, Source.DERIVED)


FILTERS: dict[str, tuple[str, Callable[[ValueRow], bool]]] = {
    "": ("All", lambda row: True),
    "set": ("Set here", lambda row: row.authored is not None),
    "not-default": ("Not default", _is_configured),
    "changed": ("Changed by draft", lambda row: row.changed or row.edited),
    BLAME: ("Who set what", lambda row: row.origin is not None),
}


class ValueTable:
    def __init__(self, scope: Scope, here: Location, rows: Iterable[ValueRow], *, compared: bool = True) -> None:
        rows = list(rows)
        offered = [name for name in FILTERS if name != "changed" or (compared and scope.base)]
        self.open = _find_open_row(rows, here)
        shown = here["show"] if here["show"] in offered else ""
        self.filters = [
            {
                "label": label,
                "url": here.with_query(show=name, open=""),
                "count": sum(map(keeps, rows)),
                "on": name == shown,
            }
            for name, (label, keeps) in FILTERS.items()
            if name in offered
        ]
        self.rows = [row for row in rows if row is self.open or FILTERS[shown][1](row)]
        by_address: dict[Address | None, list[Problem]] = {}
        for problem in problems.unwaived if (problems := scope.problems_if_quick) else ():
            by_address.setdefault(problem.finding.address, []).append(problem)
        for row in self.rows:
            row.is_open = row is self.open
            row.problems = by_address.get(row.address, ()) if row.address else ()
            section = row.address.section if row.address and "section" in here.state else ""
            row.url = (
                here.with_query(open="", section="")
                if row.is_open
                else here.with_query(open=row.field.name, section=section)
            )
        self.blames = shown == BLAME
        credited = [(row, origin) for row in self.rows if (self.blames or row.is_open) and (origin := row.origin)]
        for (row, _), credits in zip(credited, blame_lines(scope, [each for _, each in credited]), strict=True):
            row.credits = credits


def value_rows(scope: Scope, values: Values, before: Values | None, *, authored: bool = True) -> Iterator[ValueRow]:
    """`authored` is False for a queue that the spec does not hold. Only a key that the spec has can then be edited."""
    specs = [scope.content.spec, *([scope.base.spec] if scope.base else [])]
    for field in values.fields():
        address = values.address(field.name) if field.editable else None
        if address and not authored and all(spec.text_at(address) is None for spec in specs):
            address = None
        row = ValueRow(
            field, values.value(field.name).effective, address, scope.content.spec.text_at(address) if address else None
        )
        if scope.base and address:
            row.edited = scope.text_on_base(address) != row.authored
        if before:
            old = value_or_none(before, field.name)
            row.changed, row.before = not same_value(old, row.resolved), old.text if old else None
            if old and old.assumed and old.source is Source.DEFAULT and "assumed" not in old.text:
                row.before = f"{old.text} (assumed)"
        yield row


def key_rows(scope: Scope, section: Section, queue: str, known: Iterable[ValueRow], opened: str) -> Iterator[ValueRow]:
    """The authored keys that are none of the `known` rows, with those that the draft cleared."""
    now = scope.content.spec.values_in(section, queue)
    then = scope.base.spec.values_in(section, scope.moves.before(queue)) if scope.base else now
    taken = {row.address.name for row in known if row.address and row.address.section is section}
    composition = scope.content.tree.composition
    for index, name in enumerate(x for x in composition.plain.values_in(section, queue) | then if x not in taken):
        changed = now.get(name) != then.get(name)
        if index < MOST_KEYS or changed or name == opened:
            address = Address(section=section, queue=queue, name=name)
            is_plain = section is Section.QUEUE and not scope.scheduler.editors.templates
            field = Field(name, "Other keys" if is_plain else KEY_GROUPS[section], help="")
            offer = next(iter(composition.texts_for(address)), None)
            yield ValueRow(field, None, address, now.get(name), changed, then.get(name), edited=changed, offer=offer)


def _find_open_row(rows: Sequence[ValueRow], here: Location) -> ValueRow | None:
    name, section = here["open"], here.state.get("section", "")
    by_address = (row for row in rows if row.address and row.address.name == name)
    by_name = (row for row in rows if row.field.name == name)
    named = [*by_name, *by_address]
    return next((row for row in named if not section or (row.address and row.address.section == section)), None)


def value_or_none(values: Values, name: str) -> Resolved | None:
    try:
        return values.value(name).effective
    except KeyError:
        return None
