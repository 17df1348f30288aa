"""Builds the one-click fixes that errors and warnings offer. Each function returns None if no safe fix exists."""

from collections.abc import Iterable, Mapping

from queueconf.core.edits import Edit, SetChildren, SetValue, UnsetValue
from queueconf.core.results.findings import Fix
from queueconf.core.spec.model import Address, Section
from queueconf.core.text.inputs import MAX_DEPTH
from queueconf.core.variables.expressions import escape_jinja
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.values.types import quoted


def change_keys(
    tree: YarnTree,
    caption: str,
    *,
    put: Mapping[str, str] = {},
    remove: Iterable[str] = (),
    renamed: Mapping[str, str] = {},
) -> Fix | None:
    """Builds a fix that sets and removes keys. `renamed` gives the key that takes a removed one's place in the file.

    It does not touch yarn-site.xml, which is not exported, nor a list of queues. Nor does it remove what a preset or an
    expression gives, which would cut that link.
    """
    edits: list[Edit] = []
    for key in remove:
        if key in tree.config.site.set or any(tree.config.origin(key).recipe):
            return None
        successor = keys.address_of(renamed[key], tree.spec) if key in renamed else None
        edits.append(UnsetValue(at=keys.address_of(key, tree.spec), renamed_to=successor))
    for key, text in put.items():
        at = keys.address_of(key, tree.spec)
        if key in tree.config.site.final or (at.section is Section.QUEUE and at.name.rpartition(".")[2] == "queues"):
            return None
        edits.append(SetValue(at=at, value=escape_jinja(text)))
    return Fix(caption, tuple(edits))


def correct_value(tree: YarnTree, key: str, text: str, caption: str = "") -> Fix | None:
    """Builds a fix that corrects a value, unless that comes from the site, a preset, an expression or a variable."""
    config = tree.config
    is_indirect = config.from_site(key) or any(config.origin(key).recipe) or config.raw[key] != tree.text(key)
    if is_indirect or text == config.raw[key]:
        return None
    return change_keys(tree, caption or f"Write {quoted(text)}", put={key: text})


def set_children(tree: YarnTree, caption: str, parent: str, names: Iterable[str], *, remove: str = "") -> Fix | None:
    """Builds a fix that sets a parent's children.

    Each new child takes the keys that were written for it, and so do the queues that its own `queues` key lists.
    """
    key = keys.queue_key(parent, "queues")
    removal = change_keys(tree, caption, remove=[remove] if remove else [], renamed={remove: key})
    if key in tree.config.site.set or removal is None:
        return None
    edits = list(removal.edits)
    waiting = [(parent, list(dict.fromkeys(names)))]
    while waiting:
        path, children = waiting.pop()
        if not all(map(keys.is_ordinary_name, children)) or path.count(".") + 2 > MAX_DEPTH:
            return None
        # A list that the tree cannot stand for is stored as an ordinary key.
        is_ordinary_key = path not in tree.spec.queues or "queues" in tree.spec.queues[path].set
        if is_ordinary_key and keys.queue_key(path, "queues") in tree.config.own:
            edits.append(UnsetValue(at=Address(section=Section.QUEUE, queue=path, name="queues")))
        edits.append(SetChildren(queue=path, children=tuple(children)))
        for child in (f"{path}.{name}" for name in children):
            if child not in tree.spec.queues and (listed := tree.config.own.get(keys.queue_key(child, "queues"))):
                waiting.append((child, list(dict.fromkeys(keys.child_names(listed)))))
    return Fix(caption, tuple(edits))


def rename_keys(tree: YarnTree, caption: str, renamed: Mapping[str, str]) -> Fix | None:
    """Builds a fix that renames keys, unless a new key has another value already: we cannot tell which is right."""
    raw = tree.config.raw
    if any(raw.get(new, raw[old]) != raw[old] for old, new in renamed.items()):
        return None
    free = {old: new for old, new in renamed.items() if new not in raw}
    put = {new: raw[old] for old, new in free.items()}
    return change_keys(tree, caption if put else "Remove it", put=put, remove=renamed, renamed=free)
