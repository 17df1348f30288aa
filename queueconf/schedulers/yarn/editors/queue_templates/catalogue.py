"""The templates of a tree, and the parents that they reach."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from queueconf.core.edits import Edit, SetValue, UnsetValue
from queueconf.core.protocols.editors.templates import Template, TemplateKey, TemplateParent
from queueconf.core.protocols.tree import Field
from queueconf.core.text.inputs import MAX_DEPTH, MAX_PATH_LENGTH, InputError
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.editors.queue_templates import kinds
from queueconf.schedulers.yarn.editors.queue_templates.kinds import (
    ENABLE_PROPERTIES,
    KEY_PARTS,
    KINDS_BY_KEY_PART,
    LIMIT_PROPERTIES,
    V1,
    V2,
)
from queueconf.schedulers.yarn.files.read import is_ordinary_name
from queueconf.schedulers.yarn.resolve.property_row import QueueScope, field_for
from queueconf.schedulers.yarn.resolve.queue import YarnQueue
from queueconf.schedulers.yarn.resolve.templates import wildcard_paths
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.warn.common.template_parents import NEW_LEAF, NEW_PARENT, TemplateParents
from queueconf.schedulers.yarn.warn.common.tree_facts import TreeFacts
from queueconf.schedulers.yarn.warn.unused_templates import why_unmatched

# Any name will do, so that a misspelt key is listed with its template.
_TEMPLATE_KEY = re.compile(
    rf"{re.escape(keys.PREFIX)}(.+)\.({'|'.join(map(re.escape, KINDS_BY_KEY_PART))})\.(.+)", re.S
)


class YarnCatalogue:
    def __init__(self, tree: YarnTree) -> None:
        self._tree, self._survey = tree, TreeFacts(tree)
        self.modes = [mode for mode, name in ENABLE_PROPERTIES.items() if name in tree.rows]
        self.kinds = [kind for kind in KINDS_BY_KEY_PART.values() if any(kind.mode == mode.name for mode in self.modes)]
        self.path_help = kinds.V2_PATH_HELP if V2 in self.modes else kinds.V1_PATH_HELP
        self.mode_by_path = {path: _mode_of(queue) for path, queue in self._survey.queues.items()}
        found: dict[tuple[str, str], list[TemplateKey]] = {}
        for key in tree.config.own | tree.config.raw:
            if "template." in key and (match := _TEMPLATE_KEY.fullmatch(key)):
                path, part, name = match.groups()
                if f"{path}.{part}" not in self.mode_by_path:
                    field = kinds.field_named(tree, part, name)
                    found.setdefault((path, part), []).append(self._key(key, field))
        reach = TemplateParents(self._survey)
        self._existing = {place: self._template(reach, *place, found[place]) for place in sorted(found)}
        self.templates = list(self._existing.values())

    def template(self, kind: str, path: str) -> Template:
        part = KEY_PARTS.get(kind, "")
        if existing := self._existing.get((path, part)):
            return existing
        if not part:
            raise InputError(f"Choose a kind of template: {', '.join(each.name for each in self.kinds)}.")
        _vet_path(path)
        return self._template(TemplateParents(self._survey), path, part)

    def suggestions(self, kind: str, containing: str) -> Iterator[Template]:
        reach, part = TemplateParents(self._survey), KEY_PARTS[kind]
        forms: dict[str, None] = {}
        for path, mode in self.mode_by_path.items():
            if mode == KINDS_BY_KEY_PART[part].mode:
                levels = min(self._survey.levels_created(self._survey.queues[path]), 3)
                forms |= dict.fromkeys(path + ".*" * stars for stars in range(levels))
                forms |= dict.fromkeys(wildcard_paths(self._tree.config, path))
        # The shortest paths reach the most.
        for form in sorted(forms, key=lambda each: each.replace(".*", "").count(".")):
            if containing in form and reach.hosts(form, part):
                yield self._existing.get((form, part)) or self._template(reach, form, part)

    def settable_keys(self, template: Template) -> Sequence[TemplateKey]:
        part = KEY_PARTS[template.kind.name]
        fields = kinds.settable_fields(self._tree, part) if template.kind in self.kinds else ()
        return [self._key(keys.queue_key(template.path, f"{part}.{field.name}"), field) for field in fields]

    def parent(self, path: str) -> TemplateParent:
        if not (listed := self._survey.queues.get(path)):
            _vet_path(path)
        above = self._survey.nearest(path)
        assert above
        levels = self._survey.levels_created(above) - (path.count(".") - above.path.count("."))
        if not listed and (self.mode_by_path[above.path] != V2.name or not self._survey.may_exist(path)):
            raise InputError(f"There is no queue {path}, and none can be created there as a parent.")
        mode = self.mode_by_path[above.path]
        forms = wildcard_paths(self._tree.config, path) if mode == V2.name else [path]
        parts = [part for part, kind in KINDS_BY_KEY_PART.items() if kind.mode == mode and levels > kind.for_parents]
        nested = f"{path}.{NEW_PARENT}"
        return TemplateParent(
            path,
            mode,
            dynamic=not listed,
            templates=tuple(each for part in parts for form in forms if (each := self._existing.get((form, part)))),
            template_path=path.replace(NEW_PARENT, "*"),
            switches=tuple(self._setting(listed, ENABLE_PROPERTIES[each]) for each in self.modes) if listed else (),
            limits=tuple(self._setting(listed, name) for name in LIMIT_PROPERTIES.get(mode, ())) if listed else (),
            leaf=f"{path}.{NEW_LEAF}",
            nested=(nested, f"{nested}.{NEW_LEAF}") if levels > 1 else None,
        )

    def switch(self, path: str, mode: str) -> list[Edit]:
        tree, edits = self._tree, list[Edit]()
        for each in self.modes:
            key, wanted = keys.queue_key(path, ENABLE_PROPERTIES[each]), each.name == mode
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

    def _template(self, reach: TemplateParents, path: str, part: str, found: Sequence[TemplateKey] = ()) -> Template:
        reaches = tuple(host.path for host in reach.hosts(path, part))
        return Template(
            KINDS_BY_KEY_PART[part], path, tuple(found), reaches, "" if reaches else self._why_none(reach, path, part)
        )

    def _why_none(self, reach: TemplateParents, path: str, part: str) -> str:
        if KINDS_BY_KEY_PART[part] not in self.kinds:
            return f"YARN {self._tree.spec.version} has no {KINDS_BY_KEY_PART[part].mode} templates"
        if "*" not in path and not path.endswith("template") and not self._survey.may_exist(path):
            return f"there is no queue {path}, and none can be created there"
        return why_unmatched(self._survey, reach, path, part)[0]

    def _key(self, key: str, field: Field) -> TemplateKey:
        config = self._tree.config
        origin = config.origin(key) if key in config.raw else None
        return TemplateKey(field, keys.address_of(key, config.spec), config.raw.get(key), origin)

    def _setting(self, queue: YarnQueue, name: str) -> TemplateKey:
        key = self._key(queue.key(name), field_for(self._tree.rows[name][0], name))
        return key if key.origin else replace(key, text=queue.as_written(name).text)


def _mode_of(queue: YarnQueue) -> str:
    return V1.name if queue.is_in_scope(QueueScope.V1_PARENTS) else V2.name * queue.creates_queues


def _vet_path(path: str) -> None:
    names = path.split(".")
    if len(path) > MAX_PATH_LENGTH or len(names) > MAX_DEPTH:
        raise InputError(f"A path has at most {MAX_PATH_LENGTH:,} characters and {MAX_DEPTH} levels.")
    if names[0] != keys.ROOT:
        raise InputError(f"Give the full path, which starts with {keys.ROOT}.")
    if not all(map(is_ordinary_name, names)) or not path.isprintable():
        raise InputError("Each part of a path needs a name, with no comma, variable or outer space.")
