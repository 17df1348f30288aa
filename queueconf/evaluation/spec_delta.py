"""Describes a spec by what differs from another, so that it takes little room."""

from typing import Any, NamedTuple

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
        fields = {name: value for name, value in spec if name != "queues" and _differs(value, getattr(base, name))}
        queues = {path: queue for path, queue in spec.queues.items() if _differs(queue, base.queues.get(path))}
        return cls(fields, queues, None if list(spec.queues) == list(base.queues) else list(spec.queues))

    def apply(self, base: Spec) -> Spec:
        if self == ({}, {}, None):
            return base
        paths = base.queues if self.paths is None else self.paths
        queues = {path: self.queues[path] if path in self.queues else base.queues[path] for path in paths}
        return base.model_copy(update={**self.fields, "queues": queues})


def _differs(first: object, second: object) -> bool:
    """Equal mappings may be in different orders, which an export shows. So it compares their texts."""
    return first is not second and repr(first) != repr(second)


def without_common_queues(old: Spec, new: Spec) -> tuple[Spec, Spec]:
    """Leaves out of both what an edit has not touched. The two are only fit for listing their differences.

    It does so only if the tree has the same shape, and is not for specs between which queues were moved.
    """
    if list(old.queues) != list(new.queues):
        return old, new
    paths = [path for path, queue in new.queues.items() if queue is not old.queues[path] and queue != old.queues[path]]
    files = {"files": ()} if old.files == new.files else {}
    first, second = (
        spec.model_copy(update={"queues": {path: spec.queues[path] for path in paths}, **files}) for spec in (old, new)
    )
    return first, second
