"""What a static queue's capacity asks for, as it is written and without YARN's rounding."""

import math
import re
from enum import StrEnum
from fractions import Fraction
from typing import NamedTuple

from queueconf.core.protocols.editors.shares import ShareField
from queueconf.core.resources.amounts import Resources
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check.uncertainty import why_unsure
from queueconf.schedulers.yarn.resolve.configured_shares import NO_RESOURCES
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.special_lookups import has_invalid_value
from queueconf.schedulers.yarn.values.capacity import Capacity, Mode

CAPACITY = "capacity"
MAXIMUM = "maximum-capacity"

_PLAIN = re.compile(r"\s*([0-9]{1,9}(?:\.[0-9]{1,20})?)w?\s*")


class CapacityMode(StrEnum):
    PERCENT = "percentages"
    WEIGHT = "weights"
    ABSOLUTE = "absolute amounts"
    VECTOR = "a share for each resource"
    # Not set, or 0%, which may stand beside any other form.
    NOTHING = "nothing"
    UNREADABLE = "unreadable"


class ConfiguredCapacity(NamedTuple):
    queue: YarnQueue
    form: CapacityMode
    # The percentage or the weight.
    number: Fraction = Fraction(0)
    amounts: Resources = NO_RESOURCES


def child_capacities(parent: YarnQueue, label: str) -> list[ConfiguredCapacity]:
    """A child that is listed twice asks twice."""
    return [_ask(child, label) for child in parent.child_queues if not child.dynamic]


def modes_used(asks: list[ConfiguredCapacity]) -> list[CapacityMode]:
    return [
        form for form in CapacityMode if form is not CapacityMode.NOTHING and any(each.form is form for each in asks)
    ]


def _ask(queue: YarnQueue, label: str) -> ConfiguredCapacity:
    name = keys.with_label(label, CAPACITY)
    capacity: Capacity = queue.get(name)
    number = capacity.percent if capacity.weight is None else capacity.weight
    if has_invalid_value(queue.value(name)) or not math.isfinite(number):
        return ConfiguredCapacity(queue, CapacityMode.UNREADABLE)
    if capacity.brackets:
        is_absolute = capacity.looks_absolute and all(mode is Mode.ABSOLUTE for mode, _ in capacity.vector.values())
        return (
            ConfiguredCapacity(queue, CapacityMode.ABSOLUTE, amounts=capacity.amounts)
            if is_absolute
            else ConfiguredCapacity(queue, CapacityMode.VECTOR)
        )
    plain = _PLAIN.fullmatch(queue.tree.text(queue.key(name)))
    form = (
        CapacityMode.WEIGHT if capacity.weight is not None else CapacityMode.PERCENT if number else CapacityMode.NOTHING
    )
    return ConfiguredCapacity(queue, form, Fraction(plain[1] if plain else repr(number)))


def slot_of(queue: YarnQueue, name: str, default: str = "") -> ShareField:
    config, key, address = queue.tree.config, queue.key(name), queue.address(name)
    offers = config.composition.texts_for(address)
    presets = (each.recipe.expression or each.text for each in offers if each.recipe.preset)
    origin = ""
    if config.from_site(key):
        origin = keys.SITE_FILE
    elif offers and offers[0].recipe.preset:
        origin = f"the preset {offers[0].recipe.preset}"
    elif offers and offers[0].recipe.expression:
        origin = "an expression"
    elif offers and "${" in offers[0].text:
        origin = "a Hadoop variable"
    return ShareField(
        address, config.spec.text_at(address) or "", next(presets, config.site.set.get(key, default)), origin
    )


def why_shares_unsure(queue: YarnQueue) -> str:
    """A clause, or "" if the shares at, above and below the queue rest only on what was supplied."""
    return why_unsure(queue.tree, queue.path, "capacity-sum")
