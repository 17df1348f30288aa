"""Reads the master's replies and calls into a spec, and notes what a user would not expect of that import."""

from collections.abc import Iterator, Sequence

from queueconf.core.spec.model import QueueSpec, Spec
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.text.words import format_list
from queueconf.core.variables.expressions import escape_jinja
from queueconf.schedulers.mesos import keys, roles
from queueconf.schedulers.mesos.files.documents import (
    QUOTA_CALLS,
    DocumentKind,
    MesosDocument,
    as_object,
    documents_in,
    errors_naming,
    non_json_files,
    objects_in,
)
from queueconf.schedulers.mesos.files.snapshot import usage_in
from queueconf.schedulers.mesos.files.statements import QUOTA, Statement, statements_in
from queueconf.schedulers.mesos.files.validation import validate_spec
from queueconf.schedulers.mesos.files.write import with_baseline


def read(files: Sequence[InputFile]) -> Spec:
    documents = documents_in(files)
    last: dict[tuple[str, str], dict[str, str]] = {}
    # The roles that an export may have to reset. /roles also lists those at their defaults, which need no reset.
    touched: dict[str, set[str]] = {keys.WEIGHT: set(), QUOTA: set()}
    for found, statement in all_statements(documents):
        last[statement.role, statement.subject] = statement.values
        if statement.values or found.kind is not DocumentKind.ROLES:
            touched[statement.subject].add(statement.role)
    paths = roles.with_ancestors_within_limit(role for role, _ in last)
    values = {
        path: last.get((path, keys.WEIGHT), {}) | last.get((path, QUOTA), {}) for path in roles.in_tree_order(paths)
    }
    fields = {"queues": queue_specs(values), "settings": settings_in(documents), "usage": usage_in(documents)}
    empty = Spec(format=1, scheduler="mesos", version=keys.VERSIONS[-1], separator="/")
    spec = with_baseline(empty.model_copy(update=fields), touched[keys.WEIGHT], touched[QUOTA])
    validate_spec(spec)
    return spec


def all_statements(documents: Sequence[MesosDocument]) -> Iterator[tuple[MesosDocument, Statement]]:
    for found in documents:
        with errors_naming(found.file):
            said = list(statements_in(found))
        yield from ((found, statement) for statement in said)


def settings_in(documents: Sequence[MesosDocument]) -> dict[str, str]:
    settings = {}
    for found in documents:
        with errors_naming(found.file):
            flags = as_object(found.body.get("flags", {}), "“flags”") if found.kind is DocumentKind.STATE else {}
        listed = flags.get(keys.WHITELIST)
        if listed and isinstance(listed, str):
            settings[keys.WHITELIST] = escape_jinja(listed)
        if found.kind in QUOTA_CALLS and found.body.get(keys.FORCE) in (True, "true"):
            settings[keys.FORCE] = "true"
    return settings


def queue_specs(values: dict[str, dict[str, str]]) -> dict[str, QueueSpec]:
    return {
        path: QueueSpec(set={name: escape_jinja(text) for name, text in texts.items()})
        for path, texts in values.items()
    }


def notices(files: Sequence[InputFile]) -> list[str]:
    try:
        documents = documents_in(files)
    except InputError:
        return []  # The spec came from a queues.yaml or a bundle.
    return [*left_out_notes(files), *_statement_notes(documents), *_kind_notes(documents)]


def left_out_notes(files: Sequence[InputFile]) -> list[str]:
    return [f"{file.name} is not JSON, and was left out." for file in non_json_files(files)]


def _statement_notes(documents: Sequence[MesosDocument]) -> Iterator[str]:
    said: dict[tuple[str, str], dict[str, str]] = {}
    replaced: dict[str, list[str]] = {}
    for found, statement in all_statements(documents):
        before = said.get((statement.role, statement.subject))
        if before and before != statement.values:
            replaced.setdefault(found.file, []).append(f"the {statement.subject} of {statement.role}")
        said[statement.role, statement.subject] = statement.values
    for file, subjects in replaced.items():
        yield f"Several values were given for {format_list(subjects)}. The last in {file} is used."
    if nested := [
        role for (role, subject), values in said.items() if subject == QUOTA and values and roles.is_nested(role)
    ]:
        yield f"The master refuses quota on a nested role, so that of {format_list(nested)} is kept only as a plan."


def _kind_notes(documents: Sequence[MesosDocument]) -> Iterator[str]:
    kinds = {found.kind for found in documents}
    if DocumentKind.STATE in kinds and not kinds & {DocumentKind.AGENTS, DocumentKind.ROLES}:
        yield (
            "/state is not enough to work out consumed quota: it does not say which used resources are reserved. "
            "Bring /slaves or /roles as well."
        )
    if kinds <= {DocumentKind.STATE, DocumentKind.AGENTS}:
        yield "This tells of usage, but not of weights or quota. Bring /roles for those."
    if any(map(_has_old_quota_form, documents)):
        yield "In the old form of quota a guarantee is also the limit, so each is read as both."


def _has_old_quota_form(found: MesosDocument) -> bool:
    if found.kind is not DocumentKind.QUOTA:
        return found.kind is DocumentKind.OLD_QUOTA_CALL
    return "configs" not in found.body and any("guarantee" in info for info in objects_in(found.body, "infos"))
