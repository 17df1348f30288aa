"""YARN's two ways of creating queues, their templates, and the properties that each template can give."""

from collections.abc import Iterator

from queueconf.core.protocols.editors.templates import CreationMode, TemplateKind
from queueconf.core.protocols.tree import Field
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.key_parser import (
    ANY_TEMPLATE,
    LEAF_TEMPLATE,
    PARENT_TEMPLATE,
    find_queue_property,
)
from queueconf.schedulers.yarn.resolve.property_row import Property, QueueScope, field_for
from queueconf.schedulers.yarn.resolve.templates import MAX_QUEUE_DEPTH
from queueconf.schedulers.yarn.resolve.tree import YarnTree

V1 = CreationMode(
    "v1", "The older way: leaves only, and only where a placement rule asks. Each gets its template's capacity."
)
V2 = CreationMode(
    "v2", "Leaves and parents, also beside static children. Each has the weight 1 unless a template sets one."
)
ENABLE_PROPERTIES = {V2: keys.V2 + "enabled", V1: keys.V1 + "enabled"}
LIMIT_PROPERTIES = {
    V2.name: (keys.V2 + "max-queues", MAX_QUEUE_DEPTH),
    V1.name: (keys.V1 + "max-queues", keys.V1 + "fail-on-exceeding-parent-capacity"),
}

# By their part of a key, the strongest first.
KINDS_BY_KEY_PART = {
    LEAF_TEMPLATE: TemplateKind("leaf-template", V2.name, "For new leaves. It beats template, even from a wildcard."),
    PARENT_TEMPLATE: TemplateKind(
        "parent-template", V2.name, "For new parents. It beats template, even from a wildcard.", True
    ),
    ANY_TEMPLATE: TemplateKind("template", V2.name, "For new leaves and new parents alike."),
    keys.V1_TEMPLATE: TemplateKind(keys.V1_TEMPLATE, V1.name, "For the leaves of one v1 parent."),
}
KEY_PARTS = {kind.name: part for part, kind in KINDS_BY_KEY_PART.items()}

V1_PATH_HELP = "The full path of the parent."
V2_PATH_HELP = (
    "The full path of the parent, which may be dynamic itself. A template reaches direct children only. "
    "For v2, each * at the end stands for one name: root.users.* means every parent directly below root.users. "
    "A more exact path wins, and a parent's maximum-queue-depth (2 unless set) limits how many * reach it."
)

_LEAVES = {QueueScope.ALL, QueueScope.LEAVES, QueueScope.FAIR_LEAVES}
_PARENTS = {QueueScope.ALL, QueueScope.PARENTS, QueueScope.V2_CHILDREN}
_APPLIES = {
    LEAF_TEMPLATE: _LEAVES | {QueueScope.V2_CHILDREN},
    PARENT_TEMPLATE: _PARENTS,
    ANY_TEMPLATE: _LEAVES | _PARENTS,
    keys.V1_TEMPLATE: _LEAVES,
}


def settable_fields(tree: YarnTree, part: str) -> Iterator[Field]:
    rows = [row for rows in tree.rows.values() if (row := _meant(rows, part)) and row.lookup and "<" not in row.name]
    yield from (field_for(row, row.name) for row in rows)
    for label in filter(None, tree.partitions):
        yield from (field_for(row, keys.with_label(label, row.name), label) for row in rows if row.per_label)


def field_named(tree: YarnTree, part: str, name: str) -> Field:
    label, every = find_queue_property(name)
    rows = [row for row in every if tree.spec.version in row.versions]
    if not rows:
        return Field(name, "", f"YARN {tree.spec.version} has no such property.")
    return field_for(_meant(rows, part) or rows[0], name, label)


def _meant(rows: list[Property], part: str) -> Property | None:
    # Of a v2 parent's own limits, only max-queues is read from a dynamic one.
    limits_parent = part in (PARENT_TEMPLATE, ANY_TEMPLATE) and rows[0].name == keys.V2 + "max-queues"
    return next((row for row in rows if row.on in _APPLIES[part] or limits_parent), None)
