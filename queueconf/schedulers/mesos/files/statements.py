"""What each reply or call says of weights and quota."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from queueconf.core.text.inputs import InputError
from queueconf.schedulers.mesos import keys, roles
from queueconf.schedulers.mesos.files import resources
from queueconf.schedulers.mesos.files.documents import Found, Kind, as_object, objects, text_in

QUOTA = "quota"
Json = dict[str, Any]


class Statement(NamedTuple):
    """A role's whole weight or whole quota. Without values, it is the default."""

    role: str
    # keys.WEIGHT or QUOTA.
    subject: str
    values: dict[str, str]


def statements(found: Found) -> Iterator[Statement]:
    body = found.body
    match found.kind:
        case Kind.ROLES:
            for each in objects(body, "roles"):
                yield from _of_role(each)
        case Kind.WEIGHTS | Kind.WEIGHTS_CALL:
            for each in objects(body, "weight_infos"):
                # The master trims the name here, and nowhere else.
                role = roles.placeable(text_in(each, "role", "A weight").strip(" \t\n\r"))
                yield Statement(role, keys.WEIGHT, {keys.WEIGHT: tidy(text_in(each, "weight", f"The role {role}"))})
        case Kind.QUOTA:
            infos = objects(body, "infos")
            # The master's documentation shows the configs inside the infos.
            configs = objects(body, "configs") + [each for info in infos for each in objects(info, "configs")]
            yield from map(_of_config, configs) if configs else map(_of_old_quota, infos)
        case Kind.QUOTA_CALL:
            yield from map(_of_config, objects(body, "quota_configs"))
        case Kind.OLD_QUOTA_CALL:
            yield _of_old_quota(body)


def _of_role(role: Json) -> Iterator[Statement]:
    name = roles.placeable(text_in(role, "name", "A role"))
    weight = tidy(text_in(role, "weight", f"The role {name}")) if "weight" in role else "1"
    yield Statement(name, keys.WEIGHT, {keys.WEIGHT: weight} if weight != "1" else {})
    if QUOTA not in role:
        return
    quota = as_object(role[QUOTA], f"The quota of {name}")
    guarantees, limits = (_plain(quota, part, name) for part in ("guarantee", "limit"))
    # Before 1.9 a guarantee was the limit too, and the usual resources were written even at 0.
    guarantees = {resource: text for resource, text in guarantees.items() if text != "0"}
    yield _quota(name, guarantees, limits if quota.keys() & {"limit", "consumed"} else guarantees)


def _plain(quota: Json, part: str, role: str) -> dict[str, str]:
    amounts = as_object(quota.get(part, {}), what := f"The {part} of {role}")
    return {resource: tidy(text_in(amounts, resource, what)) for resource in amounts}


def _of_config(config: Json) -> Statement:
    role = roles.placeable(text_in(config, "role", "A quota"))
    if stray := next((key for key in config if key not in ("role", *keys.QUOTA_PARTS)), None):
        raise InputError(f"The master would ignore “{stray}” in the quota of {role}. It reads guarantees and limits.")
    return _quota(role, *(_wrapped(config, part, role) for part in keys.QUOTA_PARTS))


def _wrapped(config: Json, part: str, role: str) -> dict[str, str]:
    amounts = as_object(config.get(part, {}), f"The {part} of {role}")
    for resource, each in amounts.items():
        if not isinstance(each, dict):
            raise InputError(
                f'The master refuses a bare number in the {part} of {role}. Write "{resource}": {{"value": …}}.'
            )
    return {name: tidy(text_in(each, "value", f"{name} in the {part} of {role}")) for name, each in amounts.items()}


def _of_old_quota(info: Json) -> Statement:
    """Its guarantee is its limit too."""
    role = roles.placeable(text_in(info, "role", "A quota"))
    amounts = {text_in(each, "name", "A resource"): tidy(resources.scalar(each)) for each in objects(info, "guarantee")}
    return _quota(role, amounts, amounts)


def _quota(role: str, guarantees: dict[str, str], limits: dict[str, str]) -> Statement:
    parts = zip(keys.QUOTA_PARTS, (guarantees, limits), strict=True)
    return Statement(
        role, QUOTA, {f"{part}.{name}": amounts[name] for part, amounts in parts for name in sorted(amounts)}
    )


def tidy(text: str) -> str:
    """2.0 as 2, so that a reply and a call agree."""
    with suppress(keys.BadValue):
        return repr(float(keys.number(text)) + 0.0).removesuffix(".0")
    return text
