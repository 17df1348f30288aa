"""Compares each queue's values before and after a change, and likewise the scheduler-wide values."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from queueconf.core.changes.diff import same_value
from queueconf.core.changes.impact.causes import CauseFinder, Causes
from queueconf.core.changes.impact.changed_keys import ChangedKey, ChangedKeys
from queueconf.core.changes.impact.model import NO_LOSS, Effect, GuaranteeLoss, QueueImpact
from queueconf.core.changes.impact.pairing import QueuePair, QueuePairing
from queueconf.core.changes.readable_diff import queue_change
from queueconf.core.edits import phrases
from queueconf.core.protocols.assumed_size import KnownShare, Sizing
from queueconf.core.protocols.editors.comparer import Direction, Harm, TreeComparer
from queueconf.core.protocols.tree import Queue
from queueconf.core.resources.amounts import Resources
from queueconf.core.results.provenance import NO_LIMIT, CandidateStatus, Resolved, format_percent, to_json_value
from queueconf.core.spec.model import Section

# The names of the effects that are about no property: a queue's existence or kind, its path, and its children's order.
QUEUE, PATH, ORDER = "queue", "path", "order-of-children"
OPENED = "opened to more people"
NOT_MODELLED = "queueconf does not model what this key does"


def text_effect(
    name: str, before: str | None, after: str | None, direction: Direction, causes: Causes = (), *, edited: bool = False
) -> Effect:
    """Returns an effect whose values are plain text, and so the same in JSON."""
    return Effect(name, before, after, (before, after), direction, edited, causes)


@dataclass(frozen=True)
class QueueComparer:
    """Turns the differences between two resolved trees into effects, each with its direction and its causes."""

    pairing: QueuePairing
    keys: ChangedKeys
    tree_comparer: TreeComparer
    cause_finder: CauseFinder
    # The properties that one of two scheduler versions lacks. They are reported once, and not for every queue.
    version_only_properties: frozenset[str]
    # Set if a side has no nodes, so that its amounts rest on an assumed cluster size.
    sizing: Sizing | None

    def compare(self, pair: QueuePair, creator: tuple[str, str] | None = None) -> QueueImpact | None:
        """Returns what changes for one queue, or None. `creator` is for a queue that is yet to be created."""
        old, new = pair
        keys = {key.name: key for key in self.keys.by_queue.get(pair.paths, ())}
        values = list(self._value_effects(pair, keys))
        shown = {effect.name for effect in values}
        edited = [effect for effect in values if effect.edited]
        edited += [self._key_effect(key, new) for name, key in keys.items() if name not in shown]
        effects = [*self._structural_effects(pair), *edited, *(effect for effect in values if not effect.edited)]
        if not effects or (creator and all(effect.name == PATH for effect in effects)):
            return None
        loses = any(effect.direction is Direction.LOSS for effect in effects)
        return QueueImpact(
            *pair.paths,
            old.kind if old else "",
            new.kind if new else "",
            tuple(_with_doubt_notes(_mark_minor(effects))),
            edited=any(effect.edited for effect in effects),
            dynamic=pair.either.dynamic,
            creator=creator,
            loss=self._guarantee_loss(pair) if loses and not self.is_share_unsure(effects) else NO_LOSS,
            move=self.pairing.move(pair),
            interruption=self.tree_comparer.interruption(old, new) if old and not creator else "",
        )

    def is_share_unsure(self, effects: Iterable[Effect]) -> bool:
        doubted = (effect.name for effect in effects if effect.doubt)
        return any(
            name in self.tree_comparer.headline_values and not self.tree_comparer.is_access(name) for name in doubted
        )

    def compare_unbuilt(self) -> Iterator[QueueImpact]:
        """Compares the queues that a spec lists but the scheduler never builds, whose keys are exported
        all the same.
        """
        for before, after in self.keys.unbuilt:
            effects = [self._key_effect(key) for key in self.keys.by_queue.get((before, after), ())]
            was_listed = before in self.pairing.old.composition.spec.queues
            if was_listed != (after in self.pairing.new.composition.spec.queues):
                was, now = ("listed", None) if was_listed else (None, "listed")
                effects.insert(0, text_effect(QUEUE, was, now, Direction.UNCLEAR, edited=True))
            if effects:
                yield QueueImpact(before, after, "", "", tuple(effects), edited=True)

    def compare_settings(self) -> Iterator[Effect]:
        old, new = self.pairing.old.settings, self.pairing.new.settings
        keys = [key for key in self.keys.by_queue.get(("", ""), ()) if key.new.section is not Section.SITE]
        had, shown = {field.name for field in old.fields()}, set()
        for name in (field.name for field in new.fields() if field.name in had):
            before, after, places = old.value(name), new.value(name), (old.address(name), new.address(name))
            key = next((changed for changed in keys if changed.new in places), None)
            shown.add(key)
            # An edited site key is reported among the premises, and so not here.
            is_premise = not key and any(place in self.keys.in_new or place in self.keys.in_old for place in places)
            if not same_value(before, after) and not is_premise:
                yield _value_effect(
                    name, before, after, Direction.UNCLEAR, key, self.cause_finder.causes_of_setting(name)
                )
            elif key:
                yield _unchanged_effect(key, after)
        yield from (self._key_effect(key) for key in keys if key not in shown)

    def _structural_effects(self, pair: QueuePair) -> Iterator[Effect]:
        old, new = pair
        is_listed = self.pairing.is_listed(pair)
        if not (old and new):
            direction, causes = Direction.GAIN if new else Direction.LOSS, self.cause_finder.causes_of_presence(pair)
            yield text_effect(
                QUEUE, old.kind if old else None, new.kind if new else None, direction, causes, edited=is_listed
            )
            return
        if old.path != new.path:
            yield text_effect(PATH, old.path, new.path, Direction.UNCLEAR, edited=is_listed)
        if (old.kind, old.dynamic) != (new.kind, new.dynamic):
            before, after = (f"dynamic {queue.kind}" if queue.dynamic else queue.kind for queue in (old, new))
            yield text_effect(QUEUE, before, after, Direction.UNCLEAR, self.cause_finder.causes_of_kind(pair))
        if not self.pairing.is_unchanged(new.path):
            yield from self._order_effect(pair)

    def _order_effect(self, pair: QueuePair) -> Iterator[Effect]:
        """Reports a new order of the children that both sides have, showing only the stretch that differs."""
        was, now = (
            [self.pairing.pair_of(child) for child in queue.children if not child.dynamic] if queue else []
            for queue in pair
        )
        staying = set(was) & set(now)
        orders = [[child.either.name for child in side if child in staying] for side in (was, now)]
        if moved := [index for index, (a, b) in enumerate(zip(*orders, strict=True)) if a != b]:
            before, after = (", ".join(side[moved[0] : moved[-1] + 1]) for side in orders)
            cause = queue_change(phrases.children_of(pair.either.path), pair.either.path)
            yield text_effect(ORDER, before, after, Direction.NONE, (cause,))

    def _value_effects(self, pair: QueuePair, keys: dict[str, ChangedKey]) -> Iterator[Effect]:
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
            elif key or (before and after) or (old.kind == new.kind and name not in self.version_only_properties):
                direction = self.tree_comparer.direction(old, new, name)
            else:
                continue
            effect = _value_effect(name, before, after, direction, key, self.cause_finder.causes_of_value(pair, name))
            if doubt:
                effect = effect._replace(doubt=doubt, note="", causes=effect.causes or self.cause_finder.sole_cause)
            if old and new and direction is Direction.GAIN and self.tree_comparer.is_access(name):
                effect = effect._replace(opens=True, note=effect.note or OPENED)
            if direction is Direction.LOSS:
                effect = effect._replace(harm=Harm.ACCESS if self.tree_comparer.is_access(name) else harm)
            is_incidental = not (before and after) and name not in self.tree_comparer.headline_values
            yield effect._replace(minor=not key and (is_incidental or self.tree_comparer.is_minor(name)))

    def _key_effect(self, key: ChangedKey, queue: Queue | None = None) -> Effect:
        """Reports a changed key that is no property of the queue, or that leaves its value as it was."""
        if queue and (value := self.tree_comparer.value(queue, key.name)):
            return _unchanged_effect(key, value)
        remark = self.tree_comparer.explain_key(key.old if key.after is None else key.new)
        return _written_effect(key, Direction.NONE if remark else Direction.UNCLEAR, remark or NOT_MODELLED)

    def _guarantee_loss(self, pair: QueuePair) -> GuaranteeLoss:
        old, new = pair
        if not old:
            return NO_LOSS
        if self.sizing:
            return max(self._loss_without_nodes(self.sizing, old, new, label) for label in self.pairing.old.partitions)
        totals = self.pairing.old.partitions
        whole, losses = Resources.total(totals.values()), [NO_LOSS]
        for label in totals:
            had = old.share(label).guaranteed
            has = new.share(label).guaranteed if new else Resources()
            main, rounding = had.types[0].name, {resource.name: resource.rounding for resource in had.types}
            lost = {name: had[name] - has[name] for name in had if had[name] - has[name] > rounding.get(name, 0)}
            for name in [main] if main in lost else lost:
                amount = had.format_amount(name, lost[name])
                losses.append(
                    GuaranteeLoss(lost[name] / max(whole[name], 1), f"−{amount}", f"{amount} of its guarantee", label)
                )
        return max(losses)

    def _loss_without_nodes(self, sizing: Sizing, old: Queue, new: Queue | None, label: str) -> GuaranteeLoss:
        """Measures a loss as a share or as an amount, whichever does not rest on the assumed cluster size."""
        had = sizing.share(old, label)
        has = sizing.share(new, label) if new else KnownShare(0.0, Resources())
        if had.fraction is not None and has.fraction is not None:
            part = had.fraction - has.fraction
            before, after = format_percent(had.fraction), format_percent(has.fraction)
        elif had.amounts and has.amounts is not None:
            main = had.amounts.types[0].name
            part = (had.amounts[main] - has.amounts[main]) / max(self.pairing.old.partitions[label][main], 1)
            before, after = (had.amounts.format_amount(main, side[main]) for side in (had.amounts, has.amounts))
        else:
            return NO_LOSS
        if part <= 0 or before == after:
            return NO_LOSS
        return GuaranteeLoss(part, f"{before} → {after}", f"guaranteed share ({before} → {after})", label)


def _value_effect(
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
        texts = _format_exactly(values[0]), _format_exactly(values[1])
    note = _why_invalid(after, key) if key and after else ""
    causes = causes or (key.causes if key else ())
    unlimited = bool(before and before.note == NO_LIMIT), bool(after and after.note == NO_LIMIT)
    return Effect(name, *texts, values, direction, bool(key), causes, note, unlimited=unlimited)


def _format_exactly(value: object) -> str:
    return ", ".join(f"{name}={amount}" for name, amount in value.items()) if isinstance(value, dict) else str(value)


def _written_effect(key: ChangedKey, direction: Direction, note: str) -> Effect:
    return Effect(key.name, key.before, key.after, (key.before, key.after), direction, True, key.causes, note)


def _unchanged_effect(key: ChangedKey, value: Resolved) -> Effect:
    return _written_effect(key, Direction.NONE, _why_invalid(value, key) or "the value in force stays as it is")


def _why_invalid(value: Resolved, key: ChangedKey) -> str:
    """Returns why the scheduler refuses the key's new text, or ""."""
    own = (candidate for candidate in value.candidates if candidate.origin and candidate.origin.address == key.new)
    return next((candidate.why for candidate in own if candidate.status is CandidateStatus.INVALID), "")


def _mark_minor(effects: Sequence[Effect]) -> Sequence[Effect]:
    """Marks rounding as minor. Then unmarks effects so that no loss hides behind gains, and one is always shown."""
    effects = [effect._replace(minor=True) if effect.direction is Direction.ROUNDING else effect for effect in effects]
    for directions in ([Direction.LOSS], [Direction.LOSS, Direction.UNCLEAR], list(Direction)):
        found = [effect for effect in effects if effect.direction in directions]
        if found and all(effect.minor for effect in found):
            effects = [effect._replace(minor=False) if effect is found[0] else effect for effect in effects]
    return effects


def _with_doubt_notes(effects: Iterable[Effect]) -> Iterator[Effect]:
    """Writes each doubt into the notes, up to the first effect with that doubt that is not minor."""
    stated = {""}
    for effect in effects:
        yield effect if effect.doubt in stated else effect._replace(note=f"cannot tell, since {effect.doubt}")
        if not effect.minor:
            stated.add(effect.doubt)
