"""Reads the usage snapshot. Only roles, amounts and the agents' names are kept: /state also holds secrets."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any, NamedTuple

from queueconf.core.spec.usage import Usage
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.schedulers.mesos import roles
from queueconf.schedulers.mesos.amounts import Quantities
from queueconf.schedulers.mesos.files import resources
from queueconf.schedulers.mesos.files.documents import Found, Kind, as_object, documents_in, objects, reading, text_in

SOURCE = "/slaves and /roles"
_ENDED = {f"TASK_{each}" for each in ("FINISHED", "FAILED", "KILLED", "LOST", "ERROR", "DROPPED", "GONE")}
Json = dict[str, Any]


class _Held(NamedTuple):
    host: str
    state: str
    queue: str
    reserved_for: str


_Part = tuple[_Held, Mapping[str, Decimal]]


def read_usage(files: Sequence[InputFile]) -> Usage:
    usage = usage_in(documents_in(files))
    if usage is None:
        raise InputError(f"This tells nothing of usage. Bring a saved reply of {SOURCE}, or of either.")
    return usage


def usage_in(documents: Sequence[Found]) -> Usage | None:
    listing, of_roles = _only(documents, Kind.AGENTS) or _only(documents, Kind.STATE), _only(documents, Kind.ROLES)
    sources = [each.kind.value for each in (listing, of_roles) if each]
    fields: Json = {"sources": sources}
    if listing:
        with reading(listing.file):
            fields |= _of_agents(listing)
    if of_roles:
        with reading(of_roles.file):
            reported = {each["path"]: each for each in map(_reported, objects(of_roles.body, "roles"))}
            fields["reported"] = [reported[path] for path in roles.in_tree_order(reported)]
    return Usage.from_input(fields) if sources else None


def _only(documents: Sequence[Found], kind: Kind) -> Found | None:
    found = [each for each in documents if each.kind is kind]
    if other := next((each for each in found[1:] if each.body != found[0].body), None):
        raise InputError(f"There are two different replies of {kind}, in {found[0].file} and {other.file}. Bring one.")
    return found[0] if found else None


def _reported(role: Json) -> Json:
    path = roles.placeable(text_in(role, "name", "A role"))
    given: Json = {name: role[name] for name in ("offered", "allocated", "reserved") if name in role}
    if "consumed" in (quota := as_object(role.get("quota", {}), f"The quota of {path}")):
        given["consumed"] = quota["consumed"]
    totals = {name: resources.summed(each, f"“{name}” of {path}").stored() for name, each in given.items()}
    frameworks = role.get("frameworks")
    return {"path": path, "totals": totals, "clients": len(frameworks) if isinstance(frameworks, list) else None}


def _of_agents(listing: Found) -> Json:
    agents = objects(listing.body, "slaves") or objects(listing.body, "agents")
    is_full = all("used_resources_full" in each or "agent_info" in each for each in agents)
    if not is_full and listing.kind is not Kind.STATE:
        raise InputError("These agents have no “used_resources_full”. Bring the whole reply of /slaves, or /roles.")
    read = _in_full if is_full else _reservations
    parts = [part for host, agent in zip(_names(agents), agents, strict=True) for part in read(host, agent)]
    if not is_full:
        parts += [part for framework in objects(listing.body, "frameworks") for part in _of_framework(framework)]
    grouped: dict[_Held, list[Mapping[str, Decimal]]] = {}
    for held, amounts in parts:
        grouped.setdefault(held, []).append(amounts)
    sums = {held: Quantities.total(grouped[held]).stored() for held in sorted(grouped)}
    return {
        "hosts": len(agents),
        "capacity": Quantities.total(map(_capacity, agents)).stored(),
        "holdings": [held._asdict() | {"amounts": amounts} for held, amounts in sums.items()],
        "tells_reserved_use": is_full,
        "has_shared_volumes": is_full and any(map(_uses_shared_volume, agents)),
    }


def _uses_shared_volume(agent: Json) -> bool:
    used = objects(agent, "allocated_resources" if "agent_info" in agent else "used_resources_full")
    return any("shared" in each for each in used)


def _names(agents: Sequence[Json]) -> list[str]:
    """Several agents can run on one host, and each has its own reservations."""
    infos = [as_object(each.get("agent_info", each), "agent_info") for each in agents]
    names = [text_in(each, "hostname" if "hostname" in each else "id", "An agent") for each in infos]
    counts = Counter(names)
    return [name if counts[name] == 1 else f"{name} (agent {number})" for number, name in enumerate(names, 1)]


def _total(agent: Json) -> list[Json]:
    by_role = as_object(agent.get("reserved_resources_full", {}), "reserved_resources_full")
    reserved = [each for role in by_role for each in objects(by_role, role)]
    return [*objects(agent, "total_resources"), *reserved, *objects(agent, "unreserved_resources_full")]


def _capacity(agent: Json) -> Quantities:
    if "resources" in agent:
        return resources.guaranteeable(agent["resources"], "An agent's “resources”")
    return Quantities.total(resources.quantity(x) for x in _total(agent) if "scalar" in x and "revocable" not in x)


def _in_full(host: str, agent: Json) -> Iterator[_Part]:
    for each in _total(agent):
        if role := resources.reserved_for(each):
            yield _Held(host, "reserved", "", role), resources.quantity(each)
    is_v1 = "agent_info" in agent
    for state, key in (
        ("used", "allocated_resources" if is_v1 else "used_resources_full"),
        ("offered", "offered_resources" if is_v1 else "offered_resources_full"),
    ):
        for each in objects(agent, key):
            yield (
                _Held(host, state, resources.allocated_to(each), resources.reserved_for(each)),
                resources.quantity(each),
            )


def _reservations(host: str, agent: Json) -> Iterator[_Part]:
    for role, summary in as_object(agent.get("reserved_resources", {}), "reserved_resources").items():
        yield _Held(host, "reserved", "", roles.placeable(role)), resources.summed(summary, f"What {role} has reserved")


def _of_framework(framework: Json) -> Iterator[_Part]:
    """One with several roles has no totals by role, so its tasks, executors and offers are added up."""

    def part(state: str, holder: Json, summary: object) -> _Part:
        role = roles.placeable(text_in(holder, "role", "A framework, task or offer"))
        return _Held("", state, role, ""), resources.summed(summary, f"The resources of {role}")

    if "role" in framework and "roles" not in framework:
        yield from (part(state, framework, framework.get(f"{state}_resources", {})) for state in ("used", "offered"))
        return
    subscribed = framework.get("roles")
    yield from (part("used", {"role": role}, {}) for role in (subscribed if isinstance(subscribed, list) else ()))
    for each in (*objects(framework, "tasks"), *objects(framework, "executors")):
        if str(each.get("state")) not in _ENDED and each.get("resources") and "role" in each:
            yield part("used", each, each["resources"])
    for offer in objects(framework, "offers"):
        yield part("offered", as_object(offer.get("allocation_info"), "allocation_info"), offer.get("resources", {}))
