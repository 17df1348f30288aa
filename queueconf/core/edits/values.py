"""Defines the edits that set or unset one key."""

from typing import Literal

from queueconf.core.spec.document import Document
from queueconf.core.spec.model import Address, QueueSpec, Section, Site, Spec
from queueconf.core.text.inputs import InputError


class SetValue(Document):
    op: Literal["set"] = "set"
    at: Address
    value: str

    def apply(self, spec: Spec) -> Spec:
        require_queue(spec, self.at.queue, f"set {self.at.name} on")
        at = canonical_address(spec, self.at)
        return _with_values(spec, at, spec.values_in(at.section, at.queue) | {at.name: self.value})


class UnsetValue(Document):
    op: Literal["unset"] = "unset"
    at: Address
    # Set when the key is renamed: the new key takes its place and description in the files. Another edit sets that key.
    renamed_to: Address | None = None

    def apply(self, spec: Spec) -> Spec:
        at, paths = canonical_address(spec, self.at), spec.paths
        values = dict(spec.values_in(at.section, at.queue))
        if values.pop(at.name, None) is None:
            return spec
        if self.renamed_to and spec.files:
            renamed = spec.renamed.with_key(at.full_name(paths), self.renamed_to.full_name(paths), paths)
            spec = spec.model_copy(update={"renamed": renamed})
        return _with_values(spec, at, values)


def set_or_unset(at: Address, text: str | None) -> SetValue | UnsetValue:
    return UnsetValue(at=at) if text is None else SetValue(at=at, value=text)


def edit_from_input(at: Address, text: str) -> SetValue | UnsetValue:
    """Returns the edit for typed text. Empty text removes the key, but a space is a value: as an ACL it
    lets nobody in.
    """
    return set_or_unset(at, text or None)


def require_queue(spec: Spec, path: str, action: str) -> None:
    """Raises InputError if the queue does not exist, as when an edit is replayed on a revision that removed it."""
    if is_queue_missing(spec, path):
        raise InputError(f"An edit would {action} {path}, but that queue is no longer there.")


def is_queue_missing(spec: Spec, path: str) -> bool:
    """Whether the spec has no such queue. A fixed root, such as YARN's, exists without being listed."""
    return path not in spec.queues and not spec.paths.is_fixed(path)


def canonical_address(spec: Spec, at: Address) -> Address:
    """Returns the address of a key on the deepest queue that its name mentions.

    With flat keys, "a.capacity" on root is a stray key while root.a does not exist. Once a later revision has root.a,
    it is "capacity" on that queue.
    """
    while at.section is Section.QUEUE and spec.paths.has_flat_keys:
        child, dot, name = at.name.partition(".")
        if not dot or (path := f"{at.queue}.{child}") not in spec.queues:
            break
        at = Address(section=Section.QUEUE, queue=path, name=name)
    return at


def queues_with(spec: Spec, path: str, values: dict[str, str]) -> dict[str, QueueSpec]:
    """Returns the spec's queues, with the keys of the one at `path` replaced by `values`."""
    if not path:
        return spec.queues
    return spec.queues | {path: spec.queues.get(path, QueueSpec()).model_copy(update={"set": values})}


def _with_values(spec: Spec, at: Address, values: dict[str, str]) -> Spec:
    match at.section:
        case Section.QUEUE:
            return spec.model_copy(update={"queues": queues_with(spec, at.queue, values)})
        case Section.SITE:
            return spec.model_copy(update={"site": (spec.site or Site()).model_copy(update={"set": values})})
        case _:
            return spec.model_copy(update={at.section.value: values})
