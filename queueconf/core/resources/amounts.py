"""Parses, adds up and formats amounts of memory, cores and whatever else a cluster counts."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import ClassVar, NamedTuple, Self

from queueconf.core.resources.generic import NodeResources, parse_record
from queueconf.core.text.inputs import InputError

MEMORY = "memory-mb"
VCORES = "vcores"
MAX_AMOUNT = 10**15 - 1
UNLIMITED = 2**63 - 1

_PLAIN_COUNT = re.compile(r"\s*[\w./-]+\s*=\s*[0-9]+\s*")
_HOW_TO_WRITE = {MEMORY: "of MiB, such as memory-mb=32768", VCORES: "of cores, such as vcores=32"}
_MEMORY_TERM = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,3})?) *(?:([MGT])(?:i?B)?)?", re.I)
_CORES_TERM = re.compile(r"([0-9]{1,9}) *v?cores?", re.I)


class ResourceType(NamedTuple):
    """A resource that every node has, and that so gets its own column in the table of nodes."""

    # The name in `Resources`, such as "memory-mb".
    name: str
    # One word for sentences, such as "memory". It also names the form field.
    noun: str
    # The heading of its column, such as "GiB each".
    label: str
    # How many stored units make one typed unit, such as 1024 MiB for a GiB.
    scale: int = 1
    # Whether JSON has it even if it is 0. So does text, if it is the main resource.
    shows_zero: bool = False
    # How much of it a guarantee can lose to rounding alone.
    rounding: int = 0


def format_amount(name: str, amount: int) -> str:
    if amount == UNLIMITED:
        return f"any amount of {name}"
    if name != MEMORY:
        return f"{amount:,} {'vcore' if name == VCORES and amount == 1 else name}"
    for unit, size in (("PiB", 1024**3), ("TiB", 1024**2), ("GiB", 1024)):
        if abs(amount) >= size:
            return f"{amount / size:,.2f}".rstrip("0").rstrip(".") + f" {unit}"
    return f"{amount} MiB"


class Resources(Mapping[str, int]):
    """Whole amounts by name. A name that is absent counts as 0.

    `types` and `format_amount` are YARN's. A scheduler that counts otherwise overrides both in a subclass, names that
    as its `Scheduler.resources`, and uses it for every amount that it returns.
    """

    __slots__ = ("_amounts",)

    # The first is the main resource, by which pages measure usage, losses and growth.
    types: ClassVar[tuple[ResourceType, ...]] = (
        ResourceType(MEMORY, "memory", "GiB each", scale=1024, shows_zero=True, rounding=1),
        ResourceType(VCORES, "vcores", "Vcores each", shows_zero=True),
    )
    format_amount = staticmethod(format_amount)

    def __init__(self, amounts: Mapping[str, int] | None = None) -> None:
        self._amounts = {name: amount for name, amount in (amounts or {}).items() if amount}

    @classmethod
    def parse(cls, text: str) -> Self:
        """Parses text such as "memory-mb=1024,gpu=a,gpu=b". Named devices count as one each."""
        return cls(
            {kind: len(has) if isinstance(has, tuple) else has for kind, has in parse_node_resources(text).items()}
        )

    @classmethod
    def validate(cls, text: str) -> str:
        """Returns the text if it parses. Raises ValueError, as pydantic's validators must, if not."""
        try:
            cls.parse(text)
        except InputError as error:
            raise ValueError(str(error)) from None
        return text

    @classmethod
    def total(cls, parts: Iterable["Resources"]) -> Self:
        amounts: Counter[str] = Counter()
        for part in parts:
            amounts.update(part._amounts)
        return cls(amounts)

    def __getitem__(self, name: str) -> int:
        return self._amounts.get(name, 0)

    def __contains__(self, name: object) -> bool:
        return name in self._amounts

    def __iter__(self) -> Iterator[str]:
        return iter(self._amounts)

    def __len__(self) -> int:
        return len(self._amounts)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Resources) and self._amounts == other._amounts

    def __hash__(self) -> int:
        return hash(frozenset(self._amounts.items()))

    def __repr__(self) -> str:
        return f"Resources({self._amounts})"

    def __str__(self) -> str:
        return ", ".join(self.parts())

    def parts(self) -> list[str]:
        """Formats each resource that is present, the declared ones first."""
        main = self.types[0]
        names = dict.fromkeys([*(resource.name for resource in self.types), *sorted(self)])
        shown = [name for name in names if name in self or (name == main.name and main.shows_zero)]
        return [self.format_amount(name, self[name]) for name in shown] or ["none"]

    def plain(self) -> dict[str, int]:
        """Returns a dict for JSON."""
        return {resource.name: 0 for resource in self.types if resource.shows_zero} | self._amounts


def parse_node_resources(text: str) -> NodeResources:
    """Parses the resources of one node, and keeps the ids of its devices."""
    # SwarmKit takes one line only, but a stored spec may have plain counts on several.
    is_plain = all(_PLAIN_COUNT.fullmatch(term) for term in text.split(","))
    kinds = parse_record("".join(text.split()) if is_plain else text)
    for kind, has in kinds.items():
        if isinstance(has, tuple) and kind in _HOW_TO_WRITE:
            raise InputError(f"“{kind}={has[0]}” would name one device. Give a whole number {_HOW_TO_WRITE[kind]}.")
        if isinstance(has, int) and has > MAX_AMOUNT:
            raise InputError(f"The amount of {kind} is past the limit of 15 digits.")
    return kinds


def normalize_size(size: str) -> str:
    """Turns "4 GiB, 2 vcores" into "memory-mb=4096,vcores=2". Terms already in that form stay as they are."""
    terms = [_normalize_term(term.strip()) for term in size.split(",") if term.strip()]
    names = [term.partition("=")[0].strip() for term in terms]
    if repeated := [name for name in (MEMORY, VCORES) if names.count(name) > 1]:
        raise InputError(f"{repeated[0]} is there twice. Write numbers without commas.")
    return ",".join(terms)


def _normalize_term(term: str) -> str:
    if memory := _MEMORY_TERM.fullmatch(term):
        return f"{MEMORY}={round(float(memory[1]) * 1024 ** 'MGT'.index((memory[2] or 'M').upper()))}"
    if cores := _CORES_TERM.fullmatch(term):
        return f"{VCORES}={cores[1]}"
    if not re.fullmatch(r"[^=]+= *[0-9]+", term):
        raise InputError(f"“{term}” is not an amount such as 4 GiB, 2 vcores or name=1.")
    return term
