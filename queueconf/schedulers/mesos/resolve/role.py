"""One role, and its values."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from queueconf.core.protocols.tree import Field, Highlight
from queueconf.core.results.provenance import FormulaInput, Percentage, Resolved, Source
from queueconf.core.spec.model import Section
from queueconf.core.text.words import format_count
from queueconf.schedulers.base.listed_tree import ListedQueue
from queueconf.schedulers.mesos import keys, roles
from queueconf.schedulers.mesos.amounts import NO_PLAN, UNKNOWN, UNLIMITED, Number, Quantities
from queueconf.schedulers.mesos.resolve import highlights
from queueconf.schedulers.mesos.resolve.chain import authored
from queueconf.schedulers.mesos.resolve.properties import FIGURES, FRAMEWORKS, HEADROOM, IN_FORCE, RELATIVE_WEIGHT
from queueconf.schedulers.mesos.resolve.rollup import CONSUMED

if TYPE_CHECKING:
    from queueconf.schedulers.mesos.resolve.tree import RoleTree


class Role(ListedQueue["RoleTree"]):
    def __init__(self, tree: "RoleTree", path: str) -> None:
        super().__init__(tree, path)
        self.is_nested = roles.is_nested(path)
        self.kind = "nested role" if self.is_nested else "top-level role"

    @property
    def dynamic(self) -> bool:
        """Only a rehearsal makes such a role."""
        return self.path not in self.tree.editable

    @property
    def top(self) -> "Role":
        return self.tree.queue(self.path.partition(roles.SEPARATOR)[0])

    @property
    def texts(self) -> dict[str, str]:
        """Its keys, with presets and expressions expanded."""
        return self.tree.composition.plain.values_in(Section.QUEUE, self.path)

    @property
    def summary(self) -> str:
        return highlights.summary(self)

    def highlights(self, partition: str) -> Sequence[Highlight]:
        return highlights.of(self)

    def fields(self) -> Sequence[Field]:
        return [*self.tree.fields(is_nested=self.is_nested).values()]

    def input(self, name: str) -> FormulaInput:
        return FormulaInput(self.path, name, self.value(name))

    @cached_property
    def limits(self) -> Quantities:
        return self._quota(keys.LIMITS)

    @cached_property
    def guarantees(self) -> Quantities:
        return Quantities.total([self._quota(keys.GUARANTEES)])

    def _quota(self, part: str) -> Quantities:
        found = {key[1]: self.value(name) for name in self.texts if (key := keys.quota_key(name)) and key[0] == part}
        return Quantities({resource: each.value for resource, each in found.items() if each.source.is_own})

    def resolve(self, name: str) -> Resolved:
        if name == keys.WEIGHT:
            return authored(self.tree.composition, self.address(name), keys.parse_weight, Number(1))
        if key := keys.quota_key(name):
            default = NO_PLAN if self.is_nested else UNLIMITED if key[0] == keys.LIMITS else Number(0)
            return authored(self.tree.composition, self.address(name), partial(keys.parse_amount, key[1]), default)
        if name in FIGURES:
            return self.tree.figures.of(name, self.path)
        return {
            RELATIVE_WEIGHT: self._relative_weight,
            IN_FORCE: self._limits_in_force,
            HEADROOM: self._headroom,
            FRAMEWORKS: self._frameworks,
        }[name]()

    def _relative_weight(self) -> Resolved:
        own = self.value(keys.WEIGHT).value
        count, total = self.tree.weights_below(roles.parent_of(self.path))
        if self.path not in self.tree.known:
            count, total = count + 1, total + own
        note = f"{own} ÷ {Number(total)}, its weight and that of {format_count(count - 1, 'sibling')}"
        note = note if count > 1 else "the master knows no sibling of it"
        return Resolved(Percentage(own / total * 100), Source.DERIVED, note, inputs=(self.input(keys.WEIGHT),))

    def _limits_in_force(self) -> Resolved:
        top = self.top
        if not top.limits:
            return Resolved(UNLIMITED, Source.DEFAULT, f"{top.path} has no limits" * self.is_nested)
        inputs = tuple(top.input(f"{keys.LIMITS}.{resource}") for resource in top.limits)
        source, note = (Source.INHERITED, top.path) if self.is_nested else (Source.DERIVED, "its own limits")
        return Resolved(top.limits, source, note, inputs=inputs)

    def _headroom(self) -> Resolved:
        top = self.top
        if not top.limits:
            return Resolved(UNLIMITED, Source.DERIVED, "no limit is in force")
        consumed = top.input(CONSUMED)
        if consumed.resolved.value is UNKNOWN:
            return consumed.resolved
        left = top.limits.less(consumed.resolved.value)
        room = Quantities({resource: left.of(resource) for resource in top.limits})
        return Resolved(
            room, Source.DERIVED, f"the limits of {top.path} − what it consumes", inputs=(top.input(IN_FORCE), consumed)
        )

    def _frameworks(self) -> Resolved:
        reported = self.tree.figures.reported
        count = reported[self.path].clients if self.path in reported else 0 if reported else None
        if count is None:
            return Resolved(UNKNOWN, Source.DERIVED, "only /roles tells")
        return Resolved(count, Source.DERIVED, "as /roles gave it")
