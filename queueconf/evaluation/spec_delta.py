"""Describes a spec by what differs from another, so that it takes little room."""

from typing import Any, NamedTuple

from queueconf.core.spec.document import is_same
from queueconf.core.spec.model import QueueSpec, Spec


class SpecDelta(NamedTuple):
    # The fields that differ, apart from the queues.
    fields: dict[str, Any]
    # The queues that are new or differ.
    queues: dict[str, QueueSpec]
    # Every queue's path, if they are not the same ones in the same order.
    paths: list[str] | None

    @classmethod
    def between(cls, base: Spec, spec: Spec) -> "SpecDelta":
        fields = {name: value for name, value in spec if name != "queues" and not is_same(value, getattr(base, name))}
        queues = {path: queue for path, queue in spec.queues.items() if not is_same(queue, base.queues.get(path))}
        return cls(fields, queues, None if list(spec.queues) == list(base.queues) else list(spec.queues))

    def apply(self, base: Spec) -> Spec:
        if self == ({}, {}, None):
            return base
        paths = base.queues if self.paths is None else self.paths
        queues = {path: self.queues[path] if path in self.queues else base.queues[path] for path in paths}
        return base.model_copy(update={**self.fields, "queues": queues})
