"""Extracts what each reply or call says about each role's weight and quota."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from queueconf.core.text.inputs import InputError
from queueconf.schedulers.mesos import keys, roles
from queueconf.schedulers.mesos.files import resources
from queueconf.schedulers.mesos.files.documents import (
    DocumentKind,
    Json,
    MesosDocument,
    as_object,
    objects_in,
    role_in,
    text_in,
)

QUOTA = "quota"


class Statement(NamedTuple):
    """What one document says a role's weight, or its whole quota, is. No values means the default."""

    role: str
    # keys.WEIGHT or QUOTA.
    subject: str
    values: dict[str, str]


def statements_in(found: MesosDocument) -> Iterator[Statement]:
    body = found.body
    match found.kind:
        case DocumentKind.ROLES:
            for entry in objects_in(body, "roles"):
                yield from _read_role(entry)
        case DocumentKind.WEIGHTS | DocumentKind.WEIGHTS_CALL:
            for entry in objects_in(body, "weight_infos"):
                # The master trims the name here, and nowhere else.
                role = roles.require_storable(text_in(entry, "role", "A weight").strip(" \t\n\r"))
                yield Statement(role, keys.WEIGHT, {keys.WEIGHT: _number_in(entry, "weight", f"The role {role}")})
        case DocumentKind.QUOTA:
            infos = objects_in(body, "infos")
            # The master's documentation shows the configs inside the infos.
            configs = objects_in(body, "configs") + [entry for info in infos for entry in objects_in(info, "configs")]
            yield from map(_read_quota_config, configs) if configs else map(_read_old_quota, infos)
        case DocumentKind.QUOTA_CALL:
            yield from map(_read_quota_config, objects_in(body, "quota_configs"))
        case DocumentKind.OLD_QUOTA_CALL:
            yield _read_old_quota(body)


def _read_role(role: Json) -> Iterator[Statement]:
    name = role_in(role, "name", "A role")
    weight = _number_in(role, "weight", f"The role {name}") if "weight" in role else "1"
    yield Statement(name, keys.WEIGHT, {keys.WEIGHT: weight} if weight != "1" else {})
    if QUOTA not in role:
        return
    quota = as_object(role[QUOTA], f"The quota of {name}")
    guarantees, limits = (_bare_amounts(quota, part, name) for part in ("guarantee", "limit"))
    # Before 1.9 a guarantee was the limit too, and the usual resources were written even at 0.
    guarantees = {resource: text for resource, text in guarantees.items() if text != "0"}
    yield _quota_statement(name, guarantees, limits if quota.keys() & {"limit", "consumed"} else guarantees)


def _bare_amounts(quota: Json, part: str, role: str) -> dict[str, str]:
    what = f"The {part} of {role}"
    amounts = as_object(quota.get(part, {}), what)
    return {resource: _number_in(amounts, resource, what) for resource in amounts}


def _read_quota_config(config: Json) -> Statement:
    role = role_in(config, "role", "A quota")
    if stray := next((key for key in config if key not in ("role", *keys.QUOTA_PARTS)), None):
        raise InputError(f"The master would ignore “{stray}” in the quota of {role}. It reads guarantees and limits.")
    return _quota_statement(role, *(_wrapped_amounts(config, part, role) for part in keys.QUOTA_PARTS))


def _wrapped_amounts(config: Json, part: str, role: str) -> dict[str, str]:
    amounts = as_object(config.get(part, {}), f"The {part} of {role}")
    for resource, entry in amounts.items():
        if not isinstance(entry, dict):
            raise InputError(
                f'The master refuses a bare number in the {part} of {role}. Write "{resource}": {{"value": …}}.'
            )
    return {name: _number_in(entry, "value", f"{name} in the {part} of {role}") for name, entry in amounts.items()}


def _read_old_quota(info: Json) -> Statement:
    """Reads the form of quota from before 1.9, in which the guarantee is the limit too."""
    role = role_in(info, "role", "A quota")
    amounts = {
        text_in(entry, "name", "A resource"): normalise_number(resources.scalar_text(entry))
        for entry in objects_in(info, "guarantee")
    }
    return _quota_statement(role, amounts, amounts)


def _quota_statement(role: str, guarantees: dict[str, str], limits: dict[str, str]) -> Statement:
    parts = zip(keys.QUOTA_PARTS, (guarantees, limits), strict=True)
    return Statement(
        role, QUOTA, {f"{part}.{name}": amounts[name] for part, amounts in parts for name in sorted(amounts)}
    )


def _number_in(holder: Json, key: str, what: str) -> str:
    return normalise_number(text_in(holder, key, what))


def normalise_number(text: str) -> str:
    """Spells a number in one way, such as 2 for 2.0, so that a reply and a call agree."""
    with suppress(keys.BadValue):
        return repr(float(keys.parse_number(text)) + 0.0).removesuffix(".0")
    return text
