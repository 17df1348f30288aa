"""What a user would not expect of an import."""

from collections.abc import Iterator, Sequence

from queueconf.core.text.inputs import InputError, InputFile
from queueconf.core.text.words import format_list
from queueconf.schedulers.mesos import roles
from queueconf.schedulers.mesos.files.documents import Found, Kind, documents_in, objects, strays
from queueconf.schedulers.mesos.files.read import all_statements
from queueconf.schedulers.mesos.files.statements import QUOTA


def notices(files: Sequence[InputFile]) -> list[str]:
    try:
        documents = documents_in(files)
    except InputError:
        return []  # The spec came from a queues.yaml or a bundle.
    return [*left_out(files), *_of_statements(documents), *_of_kinds(documents)]


def left_out(files: Sequence[InputFile]) -> list[str]:
    return [f"{each.name} is not JSON, and was left out." for each in strays(files)]


def _of_statements(documents: Sequence[Found]) -> Iterator[str]:
    said: dict[tuple[str, str], dict[str, str]] = {}
    replaced: dict[str, list[str]] = {}
    for found, each in all_statements(documents):
        before = said.get((each.role, each.subject))
        if before and before != each.values:
            replaced.setdefault(found.file, []).append(f"the {each.subject} of {each.role}")
        said[each.role, each.subject] = each.values
    for file, subjects in replaced.items():
        yield f"Several values were given for {format_list(subjects)}. The last in {file} is used."
    if nested := [
        role for (role, subject), values in said.items() if subject == QUOTA and values and roles.is_nested(role)
    ]:
        yield f"The master refuses quota on a nested role, so that of {format_list(nested)} is kept only as a plan."


def _of_kinds(documents: Sequence[Found]) -> Iterator[str]:
    kinds = {each.kind for each in documents}
    if Kind.STATE in kinds and not kinds & {Kind.AGENTS, Kind.ROLES}:
        yield (
            "/state is not enough to work out consumed quota: it does not say which used resources are reserved. "
            "Bring /slaves or /roles as well."
        )
    if kinds <= {Kind.STATE, Kind.AGENTS}:
        yield "This tells of usage, but not of weights or quota. Bring /roles for those."
    if Kind.OLD_QUOTA_CALL in kinds or any(x.kind is Kind.QUOTA and _has_only_infos(x) for x in documents):
        yield "In the old form of quota a guarantee is also the limit, so each is read as both."


def _has_only_infos(found: Found) -> bool:
    return "configs" not in found.body and any("guarantee" in each for each in objects(found.body, "infos"))
