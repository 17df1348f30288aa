"""Reads the usage snapshot. Only roles, amounts and the agents' names are kept: /state also holds secrets."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from queueconf.core.spec.usage import Usage
from queueconf.core.text.inputs import InputError, InputFile
from queueconf.schedulers.mesos import roles
from queueconf.schedulers.mesos.amounts import Quantities
from queueconf.schedulers.mesos.files import resources
from queueconf.schedulers.mesos.files.documents import (
    DocumentKind,
    Json,
    MesosDocument,
    as_object,
    documents_in,
    errors_naming,
    objects_in,
    role_in,
    text_in,
)

SOURCE = "/slaves and /roles"
_ENDED_STATES = {f"TASK_{state}" for state in ("FINISHED", "FAILED", "KILLED", "LOST", "ERROR", "DROPPED", "GONE")}


class _HoldingKey(NamedTuple):
    """The fields of a Holding by which amounts are summed."""

    host: str
    state: str
    queue: str
    reserved_for: str


_Part = tuple[_HoldingKey, Mapping[str, Decimal]]


def read_usage(files: Sequence[InputFile]) -> Usage:
    usage = usage_in(documents_in(files))
    if usage is None:
        raise InputError(f"This tells nothing of usage. Bring a saved reply of {SOURCE}, or of either.")
    return usage


def usage_in(documents: Sequence[MesosDocument]) -> Usage | None:
    agents_reply = _single_reply(documents, DocumentKind.AGENTS) or _single_reply(documents, DocumentKind.STATE)
    roles_reply = _single_reply(documents, DocumentKind.ROLES)
    sources = [document.kind.value for document in (agents_reply, roles_reply) if document]
    fields: Json = {"sources": sources}
    if agents_reply:
        with errors_naming(agents_reply.file):
            fields |= _read_agents(agents_reply)
    if roles_reply:
        with errors_naming(roles_reply.file):
            reported = {role["path"]: role for role in map(_reported_role, objects_in(roles_reply.body, "roles"))}
            fields["reported"] = [reported[path] for path in roles.in_tree_order(reported)]
    return Usage.from_input(fields) if sources else None


def _single_reply(documents: Sequence[MesosDocument], kind: DocumentKind) -> MesosDocument | None:
    """Returns the one reply of this kind, if there is any. Two that differ are refused."""
    found = [document for document in documents if document.kind is kind]
    if other := next((document for document in found[1:] if document.body != found[0].body), None):
        raise InputError(f"There are two different replies of {kind}, in {found[0].file} and {other.file}. Bring one.")
    return found[0] if found else None


def _reported_role(role: Json) -> Json:
    path = role_in(role, "name", "A role")
    given: Json = {name: role[name] for name in ("offered", "allocated", "reserved") if name in role}
    if "consumed" in (quota := as_object(role.get("quota", {}), f"The quota of {path}")):
        given["consumed"] = quota["consumed"]
    totals = {name: resources.parse_summary(summary, f"“{name}” of {path}").stored() for name, summary in given.items()}
    frameworks = role.get("frameworks")
    return {"path": path, "totals": totals, "clients": len(frameworks) if isinstance(frameworks, list) else None}


def _read_agents(agents_reply: MesosDocument) -> Json:
    agents = objects_in(agents_reply.body, "slaves") or objects_in(agents_reply.body, "agents")
    is_full = all("used_resources_full" in agent or "agent_info" in agent for agent in agents)
    if not is_full and agents_reply.kind is not DocumentKind.STATE:
        raise InputError("These agents have no “used_resources_full”. Bring the whole reply of /slaves, or /roles.")
    read = _full_holdings if is_full else _reserved_holdings
    parts = [part for host, agent in zip(_agent_names(agents), agents, strict=True) for part in read(host, agent)]
    if not is_full:
        parts += [
            part for framework in objects_in(agents_reply.body, "frameworks") for part in _framework_holdings(framework)
        ]
    grouped: dict[_HoldingKey, list[Mapping[str, Decimal]]] = {}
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
    used = objects_in(agent, "allocated_resources" if "agent_info" in agent else "used_resources_full")
    return any("shared" in resource for resource in used)


def _agent_names(agents: Sequence[Json]) -> list[str]:
    """Gives each agent a name of its own. Several can run on one host, and each has its own reservations."""
    infos = [as_object(agent.get("agent_info", agent), "agent_info") for agent in agents]
    names = [text_in(info, "hostname" if "hostname" in info else "id", "An agent") for info in infos]
    counts = Counter(names)
    return [name if counts[name] == 1 else f"{name} (agent {number})" for number, name in enumerate(names, 1)]


def _all_resources(agent: Json) -> list[Json]:
    by_role = as_object(agent.get("reserved_resources_full", {}), "reserved_resources_full")
    reserved = [resource for role in by_role for resource in objects_in(by_role, role)]
    return [*objects_in(agent, "total_resources"), *reserved, *objects_in(agent, "unreserved_resources_full")]


def _capacity(agent: Json) -> Quantities:
    if "resources" in agent:
        return resources.parse_guaranteeable(agent["resources"], "An agent's “resources”")
    return Quantities.total(
        resources.parse_full_resource(resource)
        for resource in _all_resources(agent)
        if "scalar" in resource and "revocable" not in resource
    )


def _full_holdings(host: str, agent: Json) -> Iterator[_Part]:
    for resource in _all_resources(agent):
        if role := resources.reserved_for(resource):
            yield _HoldingKey(host, "reserved", "", role), resources.parse_full_resource(resource)
    is_v1 = "agent_info" in agent
    for state, key in (
        ("used", "allocated_resources" if is_v1 else "used_resources_full"),
        ("offered", "offered_resources" if is_v1 else "offered_resources_full"),
    ):
        for resource in objects_in(agent, key):
            held = _HoldingKey(host, state, resources.allocated_to(resource), resources.reserved_for(resource))
            yield held, resources.parse_full_resource(resource)


def _reserved_holdings(host: str, agent: Json) -> Iterator[_Part]:
    for role, summary in as_object(agent.get("reserved_resources", {}), "reserved_resources").items():
        held = _HoldingKey(host, "reserved", "", roles.require_storable(role))
        yield held, resources.parse_summary(summary, f"What {role} has reserved")


def _framework_holdings(framework: Json) -> Iterator[_Part]:
    """Yields what a framework in /state uses and is offered.
    One with several roles has no totals by role, so its tasks, executors and offers are added up.
    """

    def part(state: str, holder: Json, summary: object) -> _Part:
        role = role_in(holder, "role", "A framework, task or offer")
        return _HoldingKey("", state, role, ""), resources.parse_summary(summary, f"The resources of {role}")

    if "role" in framework and "roles" not in framework:
        yield from (part(state, framework, framework.get(f"{state}_resources", {})) for state in ("used", "offered"))
        return
    if isinstance(framework.get("roles"), list):
        yield from (part("used", {"role": role}, {}) for role in framework["roles"])
    for task in (*objects_in(framework, "tasks"), *objects_in(framework, "executors")):
        if str(task.get("state")) not in _ENDED_STATES and task.get("resources") and "role" in task:
            yield part("used", task, task["resources"])
    for offer in objects_in(framework, "offers"):
        yield part("offered", as_object(offer.get("allocation_info"), "allocation_info"), offer.get("resources", {}))
