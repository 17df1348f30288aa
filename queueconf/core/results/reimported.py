"""Defines the result of updating a spec from configuration files that were edited elsewhere."""

from typing import NamedTuple

from queueconf.core.spec.model import Spec


class ReimportedSpec(NamedTuple):
    spec: Spec
    # Side effects that the user might not expect, such as a preset that was taken off a queue.
    notes: list[str]
