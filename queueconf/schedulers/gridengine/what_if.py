"""Answers Grid Engine's what-if question: which queue instances appear or change if a host joins a host group."""

from collections.abc import Iterator, Mapping, Sequence

from queueconf.core.changes.diff import same_value
from queueconf.core.edits import Edit, SetValue, apply_edits
from queueconf.core.protocols.tree import Field, Tree
from queueconf.core.protocols.what_if import WhatIfResult
from queueconf.core.results.traces import StepResult, TraceStep
from queueconf.core.spec.model import Spec
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import format_count, format_list
from queueconf.schedulers.gridengine.all_checks import CHECKS
from queueconf.schedulers.gridengine.attributes import PER_HOST, closest_name, format_suggestion
from queueconf.schedulers.gridengine.check.fixes import declare_edit
from queueconf.schedulers.gridengine.keys import HOSTLIST, is_group, is_none, queue_address
from queueconf.schedulers.gridengine.resolve.config import CellConfig
from queueconf.schedulers.gridengine.resolve.declared import HOST_NAME, HOSTS
from queueconf.schedulers.gridengine.resolve.nodes import AMBIGUOUS, Node
from queueconf.schedulers.gridengine.resolve.tree import GridTree


class HostJoins:
    question = "If this host joins this group, which queue instances appear, with which values?"

    def fields(self, tree: Tree) -> Sequence[Field]:
        assert isinstance(tree, GridTree)
        groups = tree.config.groups
        hosts = sorted({name for members in groups.members.values() for name in members if not is_group(name)})
        return [
            Field("host", "", "A new host, or one that the cluster has.", "such as node17", tuple(hosts[:1000])),
            Field("group", "", "The host group that it joins.", "such as @gpu", tuple(groups.names)),
        ]

    def try_out(self, spec: Spec, given: Mapping[str, str]) -> WhatIfResult:
        before = GridTree(spec, CHECKS)
        host, group = _parse_answers(before.config, given)
        if host in before.config.groups.members[group]:
            return WhatIfResult(
                before, (TraceStep(StepResult.ACCEPTED, f"{host} is in {group} already. Nothing changes."),), True
            )
        edits = tuple(_joining_edits(before.config, host, group))
        after = GridTree(apply_edits(spec, edits), CHECKS)
        trace, created, altered = list(_membership_steps(before.config, after.config, host, group)), [], []
        for queue in after.queues:
            if new := after.find(f"{queue}@{host}"):
                old = before.find(new.path)
                names = [*PER_HOST, AMBIGUOUS]
                if not old:
                    created.append(new.path)
                elif names := [name for name in names if not same_value(old.value(name), new.value(name))]:
                    altered.append(new.path)
                trace += _instance_steps(old, new, names)
        known = {error.subject for error in before.errors()}
        if errors := [error for error in after.errors() if error.subject not in known]:
            last = TraceStep(
                StepResult.REJECTED, "qmaster would refuse the result.", errors[0].message, errors[0].address
            )
        else:
            outcome = f"{format_count(len(created), 'new queue instance')}, and {len(altered):,} with other values"
            last = TraceStep(StepResult.ACCEPTED, f"{host} joins {group}: {outcome}.")
        return WhatIfResult(after, (*trace, last), not errors, tuple(created), tuple(altered), edits)


def _parse_answers(config: CellConfig, given: Mapping[str, str]) -> tuple[str, str]:
    host, group = given.get("host", "").strip(), given.get("group", "").strip()
    if not host or not group:
        raise InputError("Name a host and a host group.")
    if not HOST_NAME.fullmatch(host) or is_none(host):
        raise InputError(f"“{host[:100]}” cannot be the name of a host.")
    group = "@" + group.removeprefix("@")
    if not config.groups.exists(group):
        raise InputError(
            f"There is no host group {group[:100]}.{format_suggestion(closest_name(group, config.groups.names))}"
        )
    return config.declared.canonical_host(host), config.groups.canonical(group)


def _joining_edits(config: CellConfig, host: str, group: str) -> Iterator[Edit]:
    address = queue_address(group, HOSTLIST)
    offers = config.composition.texts_for(address) if config.groups.members[group] else []
    listed = [offer.recipe.expression or offer.text for offer in offers[:1]]
    yield SetValue(at=address, value=" ".join([*listed, host]))
    if not config.declared.can_resolve(host):
        yield declare_edit(config, HOSTS, host)


def _membership_steps(before: CellConfig, after: CellConfig, host: str, group: str) -> Iterator[TraceStep]:
    is_listed = any(host in members for members in before.groups.members.values())
    if not is_listed and host.lower() not in before.declared.known[HOSTS]:
        yield TraceStep(StepResult.NOTED, f"It is assumed that qmaster can resolve {host}.")
    outer = sorted(after.groups.containing(host) - before.groups.containing(host) - {group})
    detail = f"and through that into {format_list(outer, 10)}" if outer else ""
    yield TraceStep(StepResult.MATCHED, f"{host} goes into {group}", detail, queue_address(group, HOSTLIST))


def _instance_steps(old: Node | None, new: Node, names: list[str]) -> Iterator[TraceStep]:
    """Yields the trace of what happens to one instance. `old` is None for a new one; `names` are the changed values."""
    config, queue, host = new.config, new.owner, new.member
    if not old:
        targets = {name: config.winning_entry(queue, name, host).target for name in PER_HOST}
        overrides = [f"{name} {new.value(name).text} from {target}" for name, target in targets.items() if target]
        detail = "; ".join(overrides) or "with the queue's values"
        yield TraceStep(StepResult.CREATED, f"{new.path} appears", detail, queue_address(queue, HOSTLIST))
    elif moved := [
        f"{name} from {old.value(name).text} to {new.value(name).text}" for name in names if name != AMBIGUOUS
    ]:
        yield TraceStep(StepResult.NOTED, f"{new.path} changes", "; ".join(moved))
    if AMBIGUOUS not in names:
        return
    for name in config.ambiguous_attributes(queue, host):
        groups = " and ".join(config.conflicting_groups(queue, name, host))
        detail = f"{groups} each set it; a value for {host} would settle that"
        outcome = "takes no jobs" if config.causes_state_c(queue, name, host) else "gets the queue's default"
        yield TraceStep(StepResult.NOTED, f"{new.path} {outcome}, since {name} is ambiguous", detail, new.address(name))
