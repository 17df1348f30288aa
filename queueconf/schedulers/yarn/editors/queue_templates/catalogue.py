"""Lists a tree's templates, the properties that each can set, and the parents that each applies to.

YARN creates queues in two ways, v1 and v2, and each has its own kinds of template.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from queueconf.core.edits import Edit, SetValue, UnsetValue
from queueconf.core.protocols.editors.templates import CreationMode, Template, TemplateKey, TemplateKind, TemplateParent
from queueconf.core.protocols.tree import Field
from queueconf.core.text.inputs import MAX_DEPTH, MAX_PATH_LENGTH, InputError
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.key_parser import (
    ANY_TEMPLATE,
    LEAF_TEMPLATE,
    PARENT_TEMPLATE,
    find_queue_property,
)
from queueconf.schedulers.yarn.resolve.property_row import Property, QueueScope, field_for
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.templates import wildcard_paths
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.warn.common.base import TreeFacts
from queueconf.schedulers.yarn.warn.common.template_parents import NEW_LEAF, NEW_PARENT, TemplateParents
from queueconf.schedulers.yarn.warn.unused_templates import why_unmatched

V1 = CreationMode(
    "v1", "The older way: leaves only, and only where a placement rule asks. Each gets its template's capacity."
)
V2 = CreationMode(
    "v2", "Leaves and parents, also beside static children. Each has the weight 1 unless a template sets one."
)
ENABLE_PROPERTIES = {V2: keys.V2 + "enabled", V1: keys.V1 + "enabled"}
LIMIT_PROPERTIES = {
    V2.name: (keys.V2 + "max-queues", keys.MAX_QUEUE_DEPTH),
    V1.name: (keys.V1 + "max-queues", keys.V1 + "fail-on-exceeding-parent-capacity"),
}

# Keyed by the part of a key that names the template. Earlier ones take precedence.
_KINDS = {
    LEAF_TEMPLATE: TemplateKind("leaf-template", V2.name, "For new leaves. It beats template, even from a wildcard."),
    PARENT_TEMPLATE: TemplateKind(
        "parent-template", V2.name, "For new parents. It beats template, even from a wildcard.", True
    ),
    ANY_TEMPLATE: TemplateKind("template", V2.name, "For new leaves and new parents alike."),
    keys.V1_TEMPLATE: TemplateKind(keys.V1_TEMPLATE, V1.name, "For the leaves of one v1 parent."),
}
KEY_PARTS = {kind.name: part for part, kind in _KINDS.items()}


V2_PATH_HELP = (
    "The full path of the parent, which may be dynamic itself. A template reaches direct children only. "
    "For v2, each * at the end stands for one name: root.users.* means every parent directly below root.users. "
    "A more exact path wins, and a parent's maximum-queue-depth (2 unless set) limits how many * reach it."
)

_LEAVES = {QueueScope.ALL, QueueScope.LEAVES, QueueScope.FAIR_LEAVES}
_PARENTS = {QueueScope.ALL, QueueScope.PARENTS, QueueScope.V2_CHILDREN}
_APPLIES_TO = {
    LEAF_TEMPLATE: _LEAVES | {QueueScope.V2_CHILDREN},
    PARENT_TEMPLATE: _PARENTS,
    ANY_TEMPLATE: _LEAVES | _PARENTS,
    keys.V1_TEMPLATE: _LEAVES,
}
# Any name will do, so that a misspelt key is listed with its template.
_TEMPLATE_KEY = re.compile(rf"{re.escape(keys.PREFIX)}(.+)\.({'|'.join(map(re.escape, _KINDS))})\.(.+)", re.S)


def settable_fields(tree: YarnTree, part: str) -> Iterator[Field]:
    rows = [
        row
        for rows in tree.rows.values()
        if (row := _row_for_template(rows, part)) and row.lookup and "<" not in row.name
    ]
    yield from (field_for(row, row.name) for row in rows)
    for label in filter(None, tree.partitions):
        yield from (field_for(row, keys.with_label(label, row.name), label) for row in rows if row.per_label)


def field_named(tree: YarnTree, part: str, name: str) -> Field:
    """Describes the property that a template's key sets, even if this version has no such property."""
    label, all_versions = find_queue_property(name)
    rows = [row for row in all_versions if tree.spec.version in row.versions]
    if not rows:
        return Field(name, "", f"YARN {tree.spec.version} has no such property.")
    return field_for(_row_for_template(rows, part) or rows[0], name, label)


def _row_for_template(rows: list[Property], part: str) -> Property | None:
    """Picks, among one property's rows, the one that applies to the queues that this template creates."""
    # Of a v2 parent's own limits, only max-queues is read from a dynamic one.
    limits_parent = part in (PARENT_TEMPLATE, ANY_TEMPLATE) and rows[0].name == keys.V2 + "max-queues"
    return next((row for row in rows if row.on in _APPLIES_TO[part] or limits_parent), None)


class YarnCatalogue:
    """The templates that one tree has or could have. In here, `part` is the part of a key that names a template."""

    def __init__(self, tree: YarnTree) -> None:
        self._tree, self._facts = tree, TreeFacts(tree)
        self.modes = [mode for mode, name in ENABLE_PROPERTIES.items() if name in tree.rows]
        self.kinds = [kind for kind in _KINDS.values() if any(kind.mode == mode.name for mode in self.modes)]
        self.path_help = V2_PATH_HELP if V2 in self.modes else "The full path of the parent."
        self.mode_by_path = dict.fromkeys(self._facts.queues, "")
        self.mode_by_path |= {queue.path: _creation_mode(queue) for queue in tree.switched_queues}
        found: dict[tuple[str, str], list[TemplateKey]] = {}
        for key in tree.config.own | tree.config.raw:
            if "template." in key and (match := _TEMPLATE_KEY.fullmatch(key)):
                path, part, name = match.groups()
                if f"{path}.{part}" not in self.mode_by_path:
                    field = field_named(tree, part, name)
                    found.setdefault((path, part), []).append(self._describe_key(key, field))
        self._parents = TemplateParents(self._facts)
        self._existing = {place: self._describe_template(*place, found[place]) for place in sorted(found)}
        self.templates = list(self._existing.values())

    def template(self, kind: str, path: str) -> Template:
        part = KEY_PARTS.get(kind, "")
        if existing := self._existing.get((path, part)):
            return existing
        if not part:
            raise InputError(f"Choose a kind of template: {', '.join(known.name for known in self.kinds)}.")
        _check_path(path)
        return self._describe_template(path, part)

    def suggestions(self, kind: str, containing: str) -> Iterator[Template]:
        part = KEY_PARTS[kind]
        patterns: dict[str, None] = {}
        for path, mode in self.mode_by_path.items():
            if mode == _KINDS[part].mode:
                levels = min(self._facts.creatable_levels(self._facts.queues[path]), 3)
                patterns |= dict.fromkeys(path + ".*" * stars for stars in range(levels))
                patterns |= dict.fromkeys(wildcard_paths(self._tree.config, path))
        # The shortest paths come first, since they match the most parents.
        for pattern in sorted(patterns, key=lambda pattern: pattern.replace(".*", "").count(".")):
            if containing in pattern and self._parents.parents_for(pattern, part):
                yield self._existing.get((pattern, part)) or self._describe_template(pattern, part)

    def settable_keys(self, template: Template) -> Sequence[TemplateKey]:
        part = KEY_PARTS[template.kind.name]
        fields = settable_fields(self._tree, part) if template.kind in self.kinds else ()
        return [self._describe_key(keys.queue_key(template.path, f"{part}.{field.name}"), field) for field in fields]

    def parent(self, path: str) -> TemplateParent:
        if not (static := self._facts.queues.get(path)):
            _check_path(path)
        above = self._facts.nearest_static(path)
        assert above
        levels = self._facts.creatable_levels(above) - (path.count(".") - above.path.count("."))
        if not static and (self.mode_by_path[above.path] != V2.name or not self._facts.may_exist(path)):
            raise InputError(f"There is no queue {path}, and none can be created there as a parent.")
        mode = self.mode_by_path[above.path]
        paths = wildcard_paths(self._tree.config, path) if mode == V2.name else [path]
        parts = [
            part for part, kind in _KINDS.items() if kind.mode == mode and levels >= (2 if kind.for_parents else 1)
        ]
        nested = f"{path}.{NEW_PARENT}"
        return TemplateParent(
            path,
            mode,
            dynamic=not static,
            templates=tuple(
                found for part in parts for pattern in paths if (found := self._existing.get((pattern, part)))
            ),
            template_path=path.replace(NEW_PARENT, "*"),
            switches=tuple(self._parent_key(static, ENABLE_PROPERTIES[known]) for known in self.modes if static),
            limits=tuple(self._parent_key(static, name) for name in LIMIT_PROPERTIES.get(mode, ()) if static),
            leaf=f"{path}.{NEW_LEAF}",
            nested=(nested, f"{nested}.{NEW_LEAF}") if levels > 1 else None,
        )

    def switch(self, path: str, mode: str) -> list[Edit]:
        tree, edits = self._tree, list[Edit]()
        for candidate in self.modes:
            key, wanted = keys.queue_key(path, ENABLE_PROPERTIES[candidate]), candidate.name == mode
            if tree.is_true(key) == wanted:
                continue
            if key in tree.config.site.final:
                raise InputError(f"{keys.SITE_FILE} makes {key} final, so it cannot be switched here.")
            at = keys.address_of(key, tree.spec)
            # Clearing would leave what a preset or the site file says.
            is_given = key in tree.config.site.set or any(
                offer.recipe.preset for offer in tree.composition.texts_for(at)
            )
            edits.append(SetValue(at=at, value=str(wanted).lower()) if wanted or is_given else UnsetValue(at=at))
        return edits

    def _describe_template(self, path: str, part: str, found: Sequence[TemplateKey] = ()) -> Template:
        reaches = tuple(parent.path for parent in self._parents.parents_for(path, part))
        return Template(_KINDS[part], path, tuple(found), reaches, "" if reaches else self._why_no_parents(path, part))

    def _why_no_parents(self, path: str, part: str) -> str:
        if _KINDS[part] not in self.kinds:
            return f"YARN {self._tree.spec.version} has no {_KINDS[part].mode} templates"
        if "*" not in path and not path.endswith("template") and not self._facts.may_exist(path):
            return f"there is no queue {path}, and none can be created there"
        return why_unmatched(self._facts, self._parents, path, part)[0]

    def _describe_key(self, key: str, field: Field) -> TemplateKey:
        config = self._tree.config
        origin = config.origin(key) if key in config.raw else None
        return TemplateKey(field, keys.address_of(key, config.spec), config.raw.get(key), origin)

    def _parent_key(self, queue: YarnQueue, name: str) -> TemplateKey:
        key = self._describe_key(queue.key(name), field_for(self._tree.rows[name][0], name))
        return key if key.origin else replace(key, text=queue.as_written(name).text)


def _creation_mode(queue: YarnQueue) -> str:
    if queue.is_in_scope(QueueScope.V1_PARENTS):
        return V1.name
    return V2.name if queue.creates_queues else ""


def _check_path(path: str) -> None:
    names = path.split(".")
    if len(path) > MAX_PATH_LENGTH or len(names) > MAX_DEPTH:
        raise InputError(f"A path has at most {MAX_PATH_LENGTH:,} characters and {MAX_DEPTH} levels.")
    if names[0] != keys.ROOT:
        raise InputError(f"Give the full path, which starts with {keys.ROOT}.")
    if not all(map(keys.is_ordinary_name, names)) or not path.isprintable():
        raise InputError("Each part of a path needs a name, with no comma, variable or outer space.")
