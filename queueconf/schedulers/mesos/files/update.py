"""Reads files on top of a spec. A call changes only the roles that it names, while a reply covers them all."""

from collections.abc import Sequence

from queueconf.core.compose import Composition
from queueconf.core.spec.model import Spec
from queueconf.core.text.inputs import InputFile
from queueconf.core.text.words import format_list
from queueconf.core.variables.expressions import escape_jinja
from queueconf.schedulers.mesos import keys, roles
from queueconf.schedulers.mesos.files.documents import DocumentKind, documents_in
from queueconf.schedulers.mesos.files.read import all_statements, left_out_notes, queue_specs, settings_in
from queueconf.schedulers.mesos.files.snapshot import usage_in
from queueconf.schedulers.mesos.files.statements import QUOTA, normalise_number
from queueconf.schedulers.mesos.files.validation import validate_spec

_COMPLETE_REPLIES = {
    keys.WEIGHT: {DocumentKind.ROLES, DocumentKind.WEIGHTS},
    QUOTA: {DocumentKind.ROLES, DocumentKind.QUOTA},
}
_CALLS = {keys.WEIGHT: DocumentKind.WEIGHTS_CALL, QUOTA: DocumentKind.QUOTA_CALL}


def read_update(base: Spec, files: Sequence[InputFile]) -> tuple[Spec, list[str]]:
    documents, plain = documents_in(files), Composition(base).plain
    kinds = {found.kind for found in documents}
    said = {(statement.role, statement.subject): statement.values for _, statement in all_statements(documents)}
    values = {path: dict(queue.set) for path, queue in plain.queues.items()}
    had = {(role, _subject(name)): None for role, texts in values.items() for name in texts if keys.is_role_key(name)}
    unnamed = [(role, subject) for role, subject in had if (role, subject) not in said and not _is_plan(role, subject)]
    # A role that a complete reply does not name is back at the default.
    said |= {(role, subject): {} for role, subject in unnamed if kinds & _COMPLETE_REPLIES[subject]}
    for (role, subject), given in said.items():
        is_default = given in ({}, {keys.WEIGHT: "1"})
        if is_default and ((role, subject) not in had or _is_plan(role, subject)):
            continue
        old = values.get(role, {})
        kept = {name: text for name, text in old.items() if not keys.is_role_key(name) or _subject(name) != subject}
        # A number that has not changed keeps its spelling.
        same = {name: text for name, text in old.items() if given.get(name) == normalise_number(text)}
        values[role] = kept | ({} if is_default else given) | same
    paths = [*plain.queues, *roles.in_tree_order(roles.with_ancestors_within_limit(values) - plain.queues.keys())]
    rank = {path: number for number, path in enumerate(paths)}
    ordered = sorted(paths, key=lambda path: [rank[role] for role in roles.lineage(path)])
    settings = {
        name: escape_jinja(text)
        for name, text in plain.settings.items()
        if name != keys.FORCE or DocumentKind.QUOTA_CALL not in kinds
    }
    fields = {
        "queues": queue_specs({path: values.get(path, {}) for path in ordered}),
        "settings": settings | settings_in(documents),
        "usage": usage_in(documents),
    }
    left = [
        f"the {subject} of {role}"
        for role, subject in unnamed
        if _CALLS[subject] in kinds and (role, subject) not in said
    ]
    note = f"A call changes only the roles that it names, so this keeps {format_list(left)}. To remove one, reset it."
    spec = plain.model_copy(update=fields)
    validate_spec(spec)
    return spec, left_out_notes(files) + ([note] if left else [])


def _subject(name: str) -> str:
    return keys.WEIGHT if name == keys.WEIGHT else QUOTA


def _is_plan(role: str, subject: str) -> bool:
    """A nested role's quota is only a plan. The master never had it, so a reply without it does not remove it."""
    return subject == QUOTA and roles.is_nested(role)
