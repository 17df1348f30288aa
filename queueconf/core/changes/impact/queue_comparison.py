"""Compares a queue with its former self, and the scheduler-wide values with theirs."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from queueconf.core.changes import readable_diff
from queueconf.core.changes.diff import same_value
from queueconf.core.changes.impact.causes import CauseFinder, Causes
from queueconf.core.changes.impact.changed_keys import ChangedKey, ChangedKeys
from queueconf.core.changes.impact.model import NO_LOSS, Effect, GuaranteeLoss, QueueImpact
from queueconf.core.changes.impact.pairing import QueuePair, QueuePairing
from queueconf.core.edits import phrases
from queueconf.core.protocols.assumed_size import KnownShare, Sizing
from queueconf.core.protocols.editors.comparer import Direction, Harm, TreeComparer
from queueconf.core.protocols.tree import Queue
from queueconf.core.resources.amounts import MEMORY, Resources, format_amount
from queueconf.core.results.provenance import NO_LIMIT, CandidateStatus, Resolved, format_percent, to_json_value
from queueconf.core.spec.model import Section

# Effects on the queue as a whole go by these names.
QUEUE, PATH, ORDER = "queue", "path", "order-of-children"
OPENED = "opened to more people"
NOT_MODELLED = "queueconf does not model what this key does"


def text_effect(name: str, before: str | None, after: str | None, direction: Direction, causes: Causes = ()) -> Effect:
    return Effect(name, before, after, (before, after), direction, causes=causes)


@dataclass(frozen=True)
class QueueComparer:
    pairing: QueuePairing
    keys: ChangedKeys
    tree_comparer: TreeComparer
    tracer: CauseFinder
    # Properties that one of two versions lacks. That is said once, and not for every queue.
    said_once: frozenset[str]
    # Only where a side has no nodes.
    sizing: Sizing | None

    def row(self, pair: QueuePair, creator: tuple[str, str] | None = None) -> QueueImpact | None:
        old, new = pair
        keys = {key.name: key for key in self.keys.of.get(pair.paths, ())}
        values = list(self._values(pair, keys))
        shown = {each.name for each in values}
        edited = [each for each in values if each.edited]
        edited += [self._key(key, pair) for name, key in keys.items() if name not in shown]
        effects = [*self._shape(pair), *edited, *(each for each in values if not each.edited)]
        if not effects or (creator and all(each.name == PATH for each in effects)):
            return None
        loses = any(each.direction is Direction.LOSS for each in effects)
        return QueueImpact(
            *pair.paths,
            old.kind if old else "",
            new.kind if new else "",
            tuple(_with_doubts_said(_calmed(effects))),
            edited=any(each.edited for each in effects),
            dynamic=pair.either.dynamic,
            creator=creator,
            loss=self._loss(pair) if loses and not self.is_share_unsure(effects) else NO_LOSS,
            move=self.pairing.move(pair),
            interruption=self.tree_comparer.interruption(old, new) if old and not creator else "",
        )

    def is_share_unsure(self, effects: Iterable[Effect]) -> bool:
        doubted = (each.name for each in effects if each.doubt)
        return any(
            name in self.tree_comparer.headline_values and not self.tree_comparer.is_access(name) for name in doubted
        )

    def unbuilt(self) -> Iterator[QueueImpact]:
        """Queues that a spec lists and the scheduler never builds. Their keys are exported all the same."""
        for before, after in self.keys.unbuilt:
            effects = [self._key(key, QueuePair(None, None)) for key in self.keys.of.get((before, after), ())]
            was_listed = before in self.pairing.old.composition.spec.queues
            if was_listed != (after in self.pairing.new.composition.spec.queues):
                was, now = ("listed", None) if was_listed else (None, "listed")
                effects.insert(0, text_effect(QUEUE, was, now, Direction.UNCLEAR)._replace(edited=True))
            if effects:
                yield QueueImpact(before, after, "", "", tuple(effects), edited=True)

    def settings(self) -> Iterator[Effect]:
        old, new = self.pairing.old.settings, self.pairing.new.settings
        keys = [key for key in self.keys.of.get(("", ""), ()) if key.new.section is not Section.SITE]
        had, shown = {each.name for each in old.fields()}, set()
        for name in (each.name for each in new.fields() if each.name in had):
            before, after, places = old.value(name), new.value(name), (old.address(name), new.address(name))
            key = next((each for each in keys if each.new in places), None)
            shown.add(key)
            # A site key that was edited is among the premises.
            is_premise = not key and any(each in self.keys.in_new or each in self.keys.in_old for each in places)
            if not same_value(before, after) and not is_premise:
                yield _effect(name, before, after, Direction.UNCLEAR, key, self.tracer.of_setting(name))
            elif key:
                yield _as_written(key, Direction.NONE, _why_the_same(after, key))
        yield from (self._key(key, QueuePair(None, None)) for key in keys if key not in shown)

    def _shape(self, pair: QueuePair) -> Iterator[Effect]:
        (old, new), is_listed = pair, self.pairing.is_listed(pair)
        if not (old and new):
            direction, kinds = Direction.GAIN if new else Direction.LOSS, [each.kind if each else None for each in pair]
            yield text_effect(QUEUE, kinds[0], kinds[1], direction, self.tracer.of_presence(pair))._replace(
                edited=is_listed
            )
            return
        if old.path != new.path:
            yield text_effect(PATH, old.path, new.path, Direction.UNCLEAR)._replace(edited=is_listed)
        if (old.kind, old.dynamic) != (new.kind, new.dynamic):
            before, after = ("dynamic " * each.dynamic + each.kind for each in (old, new))
            yield text_effect(QUEUE, before, after, Direction.UNCLEAR, self.tracer.of_kind(pair))
        yield from self._order(pair)

    def _order(self, pair: QueuePair) -> Iterator[Effect]:
        """Of the children that it has on both sides, from the first to the last that changes its place."""
        was, now = ([self.pairing.of(x) for x in each.children if not x.dynamic] if each else [] for each in pair)
        staying = set(was) & set(now)
        orders = [[each.either.name for each in side if each in staying] for side in (was, now)]
        if moved := [index for index, (a, b) in enumerate(zip(*orders, strict=True)) if a != b]:
            before, after = (", ".join(side[moved[0] : moved[-1] + 1]) for side in orders)
            cause = readable_diff.queue_change(phrases.children_of(pair.either.path), pair.either.path)
            yield text_effect(ORDER, before, after, Direction.NONE, (cause,))

    def _values(self, pair: QueuePair, keys: dict[str, ChangedKey]) -> Iterator[Effect]:
        old, new = pair
        names = (
            self.tree_comparer.names_to_compare(old, new)
            if old and new
            else [*keys, *self.tree_comparer.headline_values]
        )
        for name in dict.fromkeys(names):
            before, after, doubt, harm = self.tree_comparer.sides(old, new, name)
            key = keys.get(name)
            if same_value(before, after) and not doubt:
                continue
            if not (old and new):
                direction = Direction.GAIN if new else Direction.LOSS
            elif doubt:
                direction = Direction.UNCLEAR
            elif key or (before and after) or (old.kind == new.kind and name not in self.said_once):
                direction = self.tree_comparer.direction(old, new, name)
            else:
                continue
            effect = _effect(name, before, after, direction, key, self.tracer.of(pair, name))
            if doubt:
                effect = effect._replace(doubt=doubt, note="", causes=effect.causes or self.tracer.only_difference)
            if old and new and direction is Direction.GAIN and self.tree_comparer.is_access(name):
                effect = effect._replace(opens=True, note=effect.note or OPENED)
            if direction is Direction.LOSS:
                effect = effect._replace(harm=Harm.ACCESS if self.tree_comparer.is_access(name) else harm)
            is_aside = not (before and after) and name not in self.tree_comparer.headline_values
            yield effect._replace(minor=not key and (is_aside or self.tree_comparer.is_minor(name)))

    def _key(self, key: ChangedKey, pair: QueuePair) -> Effect:
        """One that is no value of the queue, or leaves that value as it was."""
        if value := pair.new and self.tree_comparer.value(pair.new, key.name):
            return _as_written(key, Direction.NONE, _why_the_same(value, key))
        remark = self.tree_comparer.explain_key(key.old if key.after is None else key.new)
        return _as_written(key, Direction.NONE if remark else Direction.UNCLEAR, remark or NOT_MODELLED)

    def _loss(self, pair: QueuePair) -> GuaranteeLoss:
        old, new = pair
        if not old:
            return NO_LOSS
        if self.sizing:
            return max(self._loss_as_written(self.sizing, old, new, label) for label in self.pairing.old.partitions)
        totals = self.pairing.old.partitions
        whole, losses = Resources.total(totals.values()), [NO_LOSS]
        for label in totals:
            had = old.share(label).guaranteed
            has = new.share(label).guaranteed if new else Resources()
            # One unit can be lost to rounding.
            lost = {name: amount - has[name] for name, amount in had.items() if amount - has[name] > (name == MEMORY)}
            for name in [MEMORY] if MEMORY in lost else lost:
                amount = format_amount(name, lost[name])
                losses.append(
                    GuaranteeLoss(lost[name] / max(whole[name], 1), f"−{amount}", f"{amount} of its guarantee", label)
                )
        return max(losses)

    def _loss_as_written(self, sizing: Sizing, old: Queue, new: Queue | None, label: str) -> GuaranteeLoss:
        had = sizing.share(old, label)
        has = sizing.share(new, label) if new else KnownShare(0.0, Resources())
        if had.fraction is not None and has.fraction is not None:
            part, before, after = (
                had.fraction - has.fraction,
                format_percent(had.fraction),
                format_percent(has.fraction),
            )
        elif had.amounts and has.amounts is not None:
            part = (had.amounts[MEMORY] - has.amounts[MEMORY]) / max(self.pairing.old.partitions[label][MEMORY], 1)
            before, after = (format_amount(MEMORY, each[MEMORY]) for each in (had.amounts, has.amounts))
        else:
            return NO_LOSS
        if part <= 0 or before == after:
            return NO_LOSS
        return GuaranteeLoss(part, f"{before} → {after}", f"guaranteed share ({before} → {after})", label)


def _effect(
    name: str,
    before: Resolved | None,
    after: Resolved | None,
    direction: Direction,
    key: ChangedKey | None,
    causes: Causes,
) -> Effect:
    values = before and to_json_value(before.value), after and to_json_value(after.value)
    texts = before.text if before else None, after.text if after else None
    if texts[0] == texts[1] and values[0] != values[1]:
        texts = _exact(values[0]), _exact(values[1])
    note = _fault(after, key) if key and after else ""
    causes = causes or (key.causes if key else ())
    unlimited = bool(before and before.note == NO_LIMIT), bool(after and after.note == NO_LIMIT)
    return Effect(name, *texts, values, direction, bool(key), causes, note, unlimited=unlimited)


def _exact(value: object) -> str:
    return ", ".join(f"{name}={amount}" for name, amount in value.items()) if isinstance(value, dict) else str(value)


def _as_written(key: ChangedKey, direction: Direction, note: str) -> Effect:
    return Effect(key.name, key.before, key.after, (key.before, key.after), direction, True, key.causes, note)


def _fault(value: Resolved, key: ChangedKey) -> str:
    own = (each for each in value.candidates if each.origin and each.origin.address == key.new)
    return next((each.why for each in own if each.status is CandidateStatus.INVALID), "")


def _why_the_same(value: Resolved, key: ChangedKey) -> str:
    return _fault(value, key) or "the value in force stays as it is"


def _calmed(effects: Sequence[Effect]) -> tuple[Effect, ...]:
    """Rounding is minor too, but no loss hides behind gains, and something is always shown."""
    effects = [each._replace(minor=True) if each.direction is Direction.ROUNDING else each for each in effects]
    for wanted in ([Direction.LOSS], [Direction.LOSS, Direction.UNCLEAR], list(Direction)):
        if (found := _having(effects, wanted)) and all(each.minor for each in found):
            effects = [each._replace(minor=False) if each is found[0] else each for each in effects]
    return tuple(effects)


def _with_doubts_said(effects: Iterable[Effect]) -> Iterator[Effect]:
    """Each once, beside the first value that is shown."""
    said = {""}
    for each in effects:
        if each.doubt in said:
            yield each
            continue
        yield each._replace(note=f"cannot tell, since {each.doubt}")
        if not each.minor:
            said.add(each.doubt)


def _having(effects: Iterable[Effect], directions: Sequence[Direction]) -> list[Effect]:
    return [each for each in effects if each.direction in directions]
