"""Reads the capacities of static queues as they are configured, exactly and without YARN's float rounding."""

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

_PLAIN_NUMBER = re.compile(r"\s*([0-9]{1,9}(?:\.[0-9]{1,20})?)w?\s*")


class CapacityMode(StrEnum):
    """How a capacity is written. The values are used in messages."""

    PERCENT = "percentages"
    WEIGHT = "weights"
    ABSOLUTE = "absolute amounts"
    VECTOR = "a share for each resource"
    # Not set, or 0%, which may stand beside any other mode.
    NOTHING = "nothing"
    UNREADABLE = "unreadable"


class ConfiguredCapacity(NamedTuple):
    """One queue's capacity on one label."""

    queue: YarnQueue
    mode: CapacityMode
    # The percentage or the weight.
    number: Fraction = Fraction(0)
    amounts: Resources = NO_RESOURCES


def child_capacities(parent: YarnQueue, label: str) -> list[ConfiguredCapacity]:
    """Returns the capacities of the static children. A child that is listed twice counts twice, as in YARN."""
    return [_read_capacity(child, label) for child in parent.child_queues if not child.dynamic]


def modes_used(capacities: list[ConfiguredCapacity]) -> list[CapacityMode]:
    return [
        mode
        for mode in CapacityMode
        if mode is not CapacityMode.NOTHING and any(capacity.mode is mode for capacity in capacities)
    ]


def _read_capacity(queue: YarnQueue, label: str) -> ConfiguredCapacity:
    name = keys.with_label(label, CAPACITY)
    capacity: Capacity = queue.get(name)
    number = capacity.percent if capacity.weight is None else capacity.weight
    if has_invalid_value(queue.value(name)) or not math.isfinite(number):
        return ConfiguredCapacity(queue, CapacityMode.UNREADABLE)
    if capacity.brackets:
        if capacity.looks_absolute and all(unit is Mode.ABSOLUTE for unit, _ in capacity.vector.values()):
            return ConfiguredCapacity(queue, CapacityMode.ABSOLUTE, amounts=capacity.amounts)
        return ConfiguredCapacity(queue, CapacityMode.VECTOR)
    plain = _PLAIN_NUMBER.fullmatch(queue.tree.text(queue.key(name)))
    mode = CapacityMode.PERCENT if number else CapacityMode.NOTHING
    if capacity.weight is not None:
        mode = CapacityMode.WEIGHT
    return ConfiguredCapacity(queue, mode, Fraction(plain[1] if plain else repr(number)))


def share_field(queue: YarnQueue, name: str, default: str = "") -> ShareField:
    """Describes the form field for one of the queue's keys: its text, its fallback, and where its value comes from."""
    config, key, address = queue.tree.config, queue.key(name), queue.address(name)
    offers = config.composition.texts_for(address)
    presets = (offer.recipe.expression or offer.text for offer in offers if offer.recipe.preset)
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
    """Returns which missing input the shares at, above or below the queue depend on, as a clause, or "" if none."""
    return why_unsure(queue.tree, queue.path, "capacity-sum")
