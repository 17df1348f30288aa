"""Builds the edits that a warning offers."""

from collections.abc import Iterable, Mapping

from queueconf.core.edits import Edit, SetValue, UnsetValue
from queueconf.core.expressions import literal
from queueconf.core.findings import Fix
from queueconf.core.spec import Address, Section
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.tree import YarnTree


def change(tree: YarnTree, label: str, *, put: Mapping[str, str] = {}, remove: Iterable[str] = ()) -> Fix | None:
    """None where it would have to touch yarn-site.xml, which is not exported, or a list of queues.

    Nor does it move or remove what a preset or an expression gives, which would cut that link.
    """
    edits: list[Edit] = []
    for key in remove:
        if key in tree.config.site.set or any(tree.config.origin(key).recipe):
            return None
        edits.append(UnsetValue(at=keys.address_of(key, tree.spec)))
    for key, text in put.items():
        at = keys.address_of(key, tree.spec)
        if key in tree.config.site.final or _is_list(at):
            return None
        edits.append(SetValue(at=at, value=literal(text)))
    return Fix(label, tuple(edits))


def rename(tree: YarnTree, label: str, renamed: Mapping[str, str]) -> Fix | None:
    """Where the real key is set too, only its author knows which value is right, unless they are the same."""
    raw = tree.config.raw
    if any(raw.get(new, raw[old]) != raw[old] for old, new in renamed.items()):
        return None
    put = {new: raw[old] for old, new in renamed.items() if new not in raw}
    return change(tree, label if put else "Remove it", put=put, remove=renamed)


def _is_list(at: Address) -> bool:
    return at.section is Section.QUEUE and at.name.rpartition(".")[2] == "queues"
