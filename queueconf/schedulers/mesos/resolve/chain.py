"""Resolves a key of a role, or a setting, from its own text, its presets and the master's default."""

from collections.abc import Callable

from queueconf.core.compose import Composition
from queueconf.core.protocols.declarations import ValueType
from queueconf.core.results.provenance import Resolved
from queueconf.core.spec.model import Address
from queueconf.schedulers.base.values import resolve_key
from queueconf.schedulers.mesos import keys


def authored(composition: Composition, at: Address, parse: Callable[[str], object], default: object) -> Resolved:
    return resolve_key(composition, at, ValueType(parse, default), key=keys.key_of(at), title="Mesos")
