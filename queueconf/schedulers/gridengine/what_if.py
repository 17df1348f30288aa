"""If this host joins this group."""

from collections.abc import Iterator, Mapping, Sequence

from queueconf.core.changes.diff import same_value
from queueconf.core.edits import Edit, SetValue, apply_edits
from queueconf.core.protocols.tree import Field, Tree
from queueconf.core.protocols.what_if import WhatIfResult
from queueconf.core.results.traces import StepResult, TraceStep
from queueconf.core.spec.model import Spec
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import format_count, format_list
from queueconf.schedulers.gridengine import keys
from queueconf.schedulers.gridengine.check.fault import declaration, suggestion
from queueconf.schedulers.gridengine.check.tree import CHECKS
from queueconf.schedulers.gridengine.keys import HOSTLIST
from queueconf.schedulers.gridengine.resolve.attributes import PER_HOST, nearest
from queueconf.schedulers.gridengine.resolve.config import Config
from queueconf.schedulers.gridengine.resolve.declared import HOST_NAME, HOSTS
from queueconf.schedulers.gridengine.resolve.nodes import AMBIGUOUS, Node
from queueconf.schedulers.gridengine.resolve.tree import GridTree


class HostJoins:
    question = "If this host joins this group, which queue instances appear, with which values?"

    def fields(self, tree: Tree) -> Sequence[Field]:
        assert isinstance(tree, GridTree)
        groups = tree.config.groups
        hosts = sorted({each for members in groups.members.values() for each in members if not keys.is_group(each)})
        return [
            Field("host", "", "A new host, or one that the cluster has.", "such as node17", tuple(hosts[:1000])),
            Field("group", "", "The host group that it joins.", "such as @gpu", tuple(groups.names)),
        ]

    def try_out(self, spec: Spec, given: Mapping[str, str]) -> WhatIfResult:
        before = GridTree(spec, CHECKS)
        host, group = _understood(before.config, given)
        if host in before.config.groups.members[group]:
            return WhatIfResult(
                before, (TraceStep(StepResult.ACCEPTED, f"{host} is in {group} already. Nothing changes."),), True
            )
        edits = tuple(_joining(before.config, host, group))
        after = GridTree(apply_edits(spec, edits), CHECKS)
        trace, created, altered = list(_membership(before.config, after.config, host, group)), [], []
        for queue in after.queues:
            if new := after.find(f"{queue}@{host}"):
                old = before.find(new.path)
                names = [x for x in (*PER_HOST, AMBIGUOUS) if not old or not same_value(old.value(x), new.value(x))]
                created += [new.path] * (not old)
                altered += [new.path] * bool(old and names)
                trace += _account(old, new, names)
        known = {each.subject for each in before.errors()}
        if errors := [each for each in after.errors() if each.subject not in known]:
            last = TraceStep(
                StepResult.REJECTED, "qmaster would refuse the result.", errors[0].message, errors[0].address
            )
        else:
            outcome = f"{format_count(len(created), 'new queue instance')}, and {len(altered):,} with other values"
            last = TraceStep(StepResult.ACCEPTED, f"{host} joins {group}: {outcome}.")
        return WhatIfResult(after, (*trace, last), not errors, tuple(created), tuple(altered), edits)


def _understood(config: Config, given: Mapping[str, str]) -> tuple[str, str]:
    host, group = given.get("host", "").strip(), given.get("group", "").strip()
    if not host or not group:
        raise InputError("Name a host and a host group.")
    if not HOST_NAME.fullmatch(host) or keys.is_none(host):
        raise InputError(f"“{host[:100]}” cannot be the name of a host.")
    if not config.groups.exists(group := "@" + group.removeprefix("@")):
        raise InputError(f"There is no host group {group[:100]}.{suggestion(nearest(group, config.groups.names))}")
    return config.declared.host(host), config.groups.canonical(group)


def _joining(config: Config, host: str, group: str) -> Iterator[Edit]:
    address = keys.at(group, HOSTLIST)
    offers = config.composition.texts_for(address) if config.groups.members[group] else []
    listed = [offer.recipe.expression or offer.text for offer in offers[:1]]
    yield SetValue(at=address, value=" ".join([*listed, host]))
    if not config.declared.resolves(host):
        yield declaration(config, HOSTS, host)


def _membership(before: Config, after: Config, host: str, group: str) -> Iterator[TraceStep]:
    if host.lower() not in before.declared.known[HOSTS] and all(host not in x for x in before.groups.members.values()):
        yield TraceStep(StepResult.NOTED, f"It is assumed that qmaster can resolve {host}.")
    outer = sorted(after.groups.around(host) - before.groups.around(host) - {group})
    detail = f"and through that into {format_list(outer, 10)}" * bool(outer)
    yield TraceStep(StepResult.MATCHED, f"{host} goes into {group}", detail, keys.at(group, HOSTLIST))


def _account(old: Node | None, new: Node, names: list[str]) -> Iterator[TraceStep]:
    config, queue, host = new.config, new.owner, new.member
    if not old:
        special = [name for name in PER_HOST if config.winner(queue, name, host).target]
        detail = "; ".join(f"{x} {new.value(x).text} from {config.winner(queue, x, host).target}" for x in special)
        yield TraceStep(
            StepResult.CREATED, f"{new.path} appears", detail or "with the queue's values", keys.at(queue, HOSTLIST)
        )
    elif moved := [f"{x} from {old.value(x).text} to {new.value(x).text}" for x in names if x != AMBIGUOUS]:
        yield TraceStep(StepResult.NOTED, f"{new.path} changes", "; ".join(moved))
    for name in config.ambiguous(queue, host) if AMBIGUOUS in names else ():
        detail = f"{' and '.join(config.rivals(queue, name, host))} each set it; a value for {host} would settle that"
        outcome = "takes no jobs" if config.is_flagged(queue, name, host) else "gets the queue's default"
        yield TraceStep(StepResult.NOTED, f"{new.path} {outcome}, since {name} is ambiguous", detail, new.address(name))
