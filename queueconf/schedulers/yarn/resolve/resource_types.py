"""Finds the cluster's custom resource types, those besides memory and vcores, and their units."""

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from queueconf.core.resources.amounts import MEMORY, VCORES
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.values.types import RESOURCE_ALIASES, UNITS

if TYPE_CHECKING:
    from queueconf.schedulers.yarn.resolve.config import Config

VALID_NAME = re.compile(r"([a-z0-9]([a-z0-9.-]*[a-z0-9])?/)?[a-z][\w.-]*", re.I | re.A)
BUILT_IN = ("memory", MEMORY, VCORES)
_ALLOCATION = ".maximum-allocation"


def custom_resources_in(texts: Mapping[str, str], ending: str) -> dict[str, str]:
    """Maps each custom resource that a key with this ending names to the first such key."""
    found: dict[str, str] = {}
    for key, text in texts.items():
        if not key.endswith(ending):
            continue
        for written in re.findall(r"([^\s,=\[]+)=", text):
            name = RESOURCE_ALIASES.get(written, written) if ending == _ALLOCATION else written
            if name not in BUILT_IN and VALID_NAME.fullmatch(name):
                found.setdefault(name, key)
    return found


def assumed_resources(config: "Config", is_legacy: bool) -> dict[str, str]:
    """Returns the resources that the queues need, by name and key. They are assumed to exist if the list is unknown."""
    if config.knows_resource_types:
        return {}
    return ({} if is_legacy else config.custom_resources_in(".capacity")) | config.custom_resources_in(_ALLOCATION)


def configured_units(config: "Config", names: Iterable[str]) -> dict[str, str]:
    """Returns each resource's unit. An invalid one is left out here, and reported by a check."""
    written = {name: config.site.set.get(keys.resource_type_key(name, "units"), "") for name in names}
    return {name: unit for name, unit in written.items() if unit and unit in UNITS}
