"""The cluster's resources besides memory and cores."""

import re
from collections.abc import Iterable

from queueconf.core.resources.amounts import MEMORY, VCORES
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.config import Config
from queueconf.schedulers.yarn.values.types import RESOURCE_ALIASES
from queueconf.schedulers.yarn.values.units import UNITS

LISTED = keys.RESOURCE_TYPES
VALID_NAME = re.compile(r"([a-z0-9]([a-z0-9.-]*[a-z0-9])?/)?[a-z][\w.-]*", re.I | re.A)
BUILT_IN = ("memory", MEMORY, VCORES)
_ALLOCATION = ".maximum-allocation"


def type_key(name: str, option: str) -> str:
    return f"{LISTED}.{name}.{option}"


def custom_resources_in(config: Config, ending: str) -> dict[str, str]:
    """By name, the first key with that ending whose value has a custom resource."""
    found: dict[str, str] = {}
    for key, text in config.own.items():
        for written in re.findall(r"([^\s,=\[]+)=", text) if key.endswith(ending) else ():
            name = RESOURCE_ALIASES.get(written, written) if ending == _ALLOCATION else written
            if name not in BUILT_IN and VALID_NAME.fullmatch(name):
                found.setdefault(name, key)
    return found


def assumed_resources(config: Config, is_legacy: bool) -> dict[str, str]:
    """While the list is unknown, a resource that YARN would have to know is taken to be on it."""
    if config.knows_resource_types:
        return {}
    return ({} if is_legacy else custom_resources_in(config, ".capacity")) | custom_resources_in(config, _ALLOCATION)


def configured_units(config: Config, names: Iterable[str]) -> dict[str, str]:
    """One that YARN does not have is an error, and counts as none here."""
    written = {name: config.site.set.get(type_key(name, "units"), "") for name in names}
    return {name: unit for name, unit in written.items() if unit and unit in UNITS}
