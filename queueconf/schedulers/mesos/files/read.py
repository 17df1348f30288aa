"""Turns replies and calls into a spec."""

from collections.abc import Iterator, Sequence

from queueconf.core.spec.model import QueueSpec, Spec
from queueconf.core.text.inputs import InputFile
from queueconf.core.variables.expressions import escape_jinja
from queueconf.schedulers.mesos import keys, roles
from queueconf.schedulers.mesos.files.baseline import with_baseline
from queueconf.schedulers.mesos.files.documents import Found, Kind, as_object, documents_in, reading
from queueconf.schedulers.mesos.files.snapshot import usage_in
from queueconf.schedulers.mesos.files.statements import QUOTA, Statement, statements


def empty(version: str) -> Spec:
    return Spec(format=1, scheduler="mesos", version=version, separator="/")


def read(files: Sequence[InputFile], version: str) -> Spec:
    documents = documents_in(files)
    last: dict[tuple[str, str], dict[str, str]] = {}
    # A reply of /roles gives the defaults of every role, and those are nothing to reset.
    touched: dict[str, set[str]] = {keys.WEIGHT: set(), QUOTA: set()}
    for found, each in all_statements(documents):
        last[each.role, each.subject] = each.values
        if each.values or found.kind is not Kind.ROLES:
            touched[each.subject].add(each.role)
    paths = roles.limited(role for role, _ in last)
    values = {x: last.get((x, keys.WEIGHT), {}) | last.get((x, QUOTA), {}) for x in roles.in_tree_order(paths)}
    fields = {"queues": queue_specs(values), "settings": settings_in(documents), "usage": usage_in(documents)}
    return with_baseline(empty(version).model_copy(update=fields), touched[keys.WEIGHT], touched[QUOTA])


def all_statements(documents: Sequence[Found]) -> Iterator[tuple[Found, Statement]]:
    for found in documents:
        with reading(found.file):
            said = list(statements(found))
        yield from ((found, each) for each in said)


def settings_in(documents: Sequence[Found]) -> dict[str, str]:
    settings = {}
    for found in documents:
        with reading(found.file):
            flags = as_object(found.body.get("flags", {}), "“flags”") if found.kind is Kind.STATE else {}
        if isinstance(listed := flags.get(keys.WHITELIST), str) and listed:
            settings[keys.WHITELIST] = escape_jinja(listed)
        if found.kind in (Kind.QUOTA_CALL, Kind.OLD_QUOTA_CALL) and found.body.get(keys.FORCE) in (True, "true"):
            settings[keys.FORCE] = "true"
    return settings


def queue_specs(values: dict[str, dict[str, str]]) -> dict[str, QueueSpec]:
    return {path: QueueSpec(set={name: escape_jinja(x) for name, x in texts.items()}) for path, texts in values.items()}
