"""Resolves the values of one role, and sums them up for its row and its page."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from queueconf.core.compose import Composition
from queueconf.core.protocols.scheduler import ValueType
from queueconf.core.protocols.tree import Field, Highlight
from queueconf.core.results.provenance import FormulaInput, Percentage, Resolved, Source, format_percent
from queueconf.core.spec.model import Address, Section
from queueconf.core.text.words import format_count
from queueconf.schedulers.base.listed_tree import ListedQueue
from queueconf.schedulers.base.values import resolve_key
from queueconf.schedulers.mesos import keys, roles
from queueconf.schedulers.mesos.amounts import (
    NO_PLAN,
    UNKNOWN,
    UNLIMITED,
    Number,
    Quantities,
    format_amount,
    in_usual_order,
)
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
        """Whether the role is there only because the what-if has a framework subscribe to it."""
        return self.path not in self.tree.editable

    @property
    def top_level(self) -> "Role":
        return self.tree.queue(self.path.partition(roles.SEPARATOR)[0])

    @property
    def texts(self) -> dict[str, str]:
        """The role's keys and their texts, with presets and expressions expanded."""
        return self.tree.composition.plain.values_in(Section.QUEUE, self.path)

    @property
    def summary(self) -> str:
        """A few words for the role's row. It uses no usage figure, since every row of the tree asks for it."""
        weight, quota = self.value(keys.WEIGHT), self.limits or self.guarantees
        words = [f"weight {weight.text}"] if weight.source.is_own else []
        if quota and self.is_nested:
            words.append("planned quota")
        elif quota:
            first = in_usual_order(quota)[0]
            words.append(f"{'≤' if self.limits else '≥'} {format_amount(first, quota[first])} {first}")
        if words or self.path in self.tree.spec.queues or self.dynamic:
            return " · ".join(words)
        return "in the snapshot"

    def highlights(self, partition: str) -> Sequence[Highlight]:
        part = f"{self.value(RELATIVE_WEIGHT).text} among its siblings"
        return [Highlight("Weight", self.value(keys.WEIGHT).text, part), *_consumption_highlights(self)]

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
        return Quantities({resource: resolved.value for resource, resolved in found.items() if resolved.source.is_own})

    def resolve(self, name: str) -> Resolved:
        if name == keys.WEIGHT:
            return resolve_mesos_key(self.tree.composition, self.address(name), keys.parse_weight, Number(1))
        if key := keys.quota_key(name):
            mesos_default = UNLIMITED if key[0] == keys.LIMITS else Number(0)
            default = NO_PLAN if self.is_nested else mesos_default
            return resolve_mesos_key(
                self.tree.composition, self.address(name), partial(keys.parse_amount, key[1]), default
            )
        if name in FIGURES:
            return self.tree.figures.resolve(name, self.path)
        return {
            RELATIVE_WEIGHT: self._relative_weight,
            IN_FORCE: self._limits_in_force,
            HEADROOM: self._headroom,
            FRAMEWORKS: self._frameworks,
        }[name]()

    def _relative_weight(self) -> Resolved:
        own = self.value(keys.WEIGHT).value
        count, total = self.tree.weights_below(roles.parent_of(self.path))
        if self.path not in self.tree.known_to_master:
            count, total = count + 1, total + own
        note = f"{own} ÷ {Number(total)}, its weight and that of {format_count(count - 1, 'sibling')}"
        note = note if count > 1 else "the master knows no sibling of it"
        return Resolved(Percentage(own / total * 100), Source.DERIVED, note, inputs=(self.input(keys.WEIGHT),))

    def _limits_in_force(self) -> Resolved:
        top_level = self.top_level
        if not top_level.limits:
            return Resolved(UNLIMITED, Source.DEFAULT, f"{top_level.path} has no limits" if self.is_nested else "")
        inputs = tuple(top_level.input(f"{keys.LIMITS}.{resource}") for resource in top_level.limits)
        source, note = (Source.INHERITED, top_level.path) if self.is_nested else (Source.DERIVED, "its own limits")
        return Resolved(top_level.limits, source, note, inputs=inputs)

    def _headroom(self) -> Resolved:
        top_level = self.top_level
        if not top_level.limits:
            return Resolved(UNLIMITED, Source.DERIVED, "no limit is in force")
        consumed = top_level.input(CONSUMED)
        if consumed.resolved.value is UNKNOWN:
            return consumed.resolved
        left = top_level.limits.minus(consumed.resolved.value)
        room = Quantities({resource: left.amount_of(resource) for resource in top_level.limits})
        note = f"the limits of {top_level.path} − what it consumes"
        return Resolved(room, Source.DERIVED, note, inputs=(top_level.input(IN_FORCE), consumed))

    def _frameworks(self) -> Resolved:
        reported = self.tree.figures.reported
        count = reported[self.path].clients if self.path in reported else 0
        if count is None or not reported:
            return Resolved(UNKNOWN, Source.DERIVED, "only /roles tells")
        return Resolved(count, Source.DERIVED, "as /roles gave it")


def resolve_mesos_key(
    composition: Composition, at: Address, parse: Callable[[str], object], default: object
) -> Resolved:
    return resolve_key(composition, at, ValueType(parse, default), key=keys.key_of(at), title="Mesos")


def _consumption_highlights(role: Role) -> Iterator[Highlight]:
    top_level, consumed = role.top_level, role.value(CONSUMED)
    whose = f"the limit of {top_level.path}" if role.is_nested else "its limit"
    if consumed.value is UNKNOWN:
        where = f"set on {top_level.path}" if role.is_nested and top_level.limits else ""
        yield Highlight("Limits", str(top_level.limits or "unlimited"), where)
        yield Highlight("Consumed", consumed.text, consumed.note, consumed.assumed)
        return
    for resource in in_usual_order({*top_level.limits, "cpus", "mem"}):
        amount, label = consumed.value.amount_of(resource), f"Consumed {resource}"
        if resource not in top_level.limits:
            yield Highlight(label, format_amount(resource, amount), "no limit")
            continue
        limit, top_consumed = top_level.limits[resource], top_level.value(CONSUMED).value
        # A reply of /roles can have a role and lack its ancestors.
        if top_consumed is UNKNOWN:
            detail = f"under {whose}, of which the snapshot does not tell what is left"
        elif top_consumed.amount_of(resource) > limit:
            excess = top_consumed.amount_of(resource) - limit
            detail = f"{top_level.path} is {format_amount(resource, excess)} over its limit"
        else:
            part = f"{format_percent(float(amount / limit))} of " if limit else "at "
            detail = f"{part}{whose}, {format_amount(resource, limit - top_consumed.amount_of(resource))} left"
        yield Highlight(label, f"{format_amount('', amount)} of {format_amount(resource, limit)}", detail)
