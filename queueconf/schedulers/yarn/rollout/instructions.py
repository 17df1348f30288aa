"""Adds to each step how to carry it out: on which ResourceManagers, with which commands, and with which payload."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from queueconf.core.results.rollout import RolloutStep, StepKind
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve import rules
from queueconf.schedulers.yarn.resolve.resourcemanagers import (
    LOCAL_STORES,
    RECOVERY,
    STORE,
    Deployment,
    read_deployment,
)
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.rollout import commands, payloads, site_edits, standbys

NO_PAYLOADS = "There are no payloads for the mutation API"
STORE_ASSUMED = f"The payloads assume that the store holds just the old configuration. Compare GET {payloads.ENDPOINT}."
_SEND = (
    f"Run this where the step's {payloads.FILE} is, which in a bundle is its api folder. "
    "With Kerberos, add --negotiate -u : --location-trusted after -sSL"
)
_PRIORITY = "yarn.cluster.max-application-priority"


class _Line(NamedTuple):
    prose: str
    command: str = ""

    def __str__(self) -> str:
        return f"{self.prose}: {self.command}" if self.command else f"{self.prose}."


def with_instructions(steps: Sequence[RolloutStep], old: YarnTree) -> tuple[tuple[RolloutStep, ...], list[str]]:
    """Also gives the notes on the payloads. Half a set of them would mislead, so there are all or none."""
    trees = [old, *(YarnTree(step.spec) for step in steps if step.spec)]
    refreshes = list(pairwise(trees[:-1] if steps[-1].kind is StepKind.RESTART else trees))
    differences = [payloads.diff_keys(before.config.own, after.config.own) for before, after in refreshes]
    obstacle = next((why for changes in differences for why in payloads.api_obstacles(changes, *trees)), "")
    done, number = [], 0
    for step in steps:
        if step.spec is None:
            done.append(step)
            continue
        before, after = trees[number : number + 2]
        if step.kind is not StepKind.RESTART and not obstacle:
            body = payloads.body(differences[number], {*before.spec.queues, *after.spec.queues})
            step = replace(step, endpoint=f"PUT {payloads.ENDPOINT}", payloads=((payloads.FILE, body),))
        done.append(_instructed(step, before, after))
        number += 1
    if obstacle:
        return tuple(done), [f"{NO_PAYLOADS}, since {obstacle}."]
    return tuple(done), [STORE_ASSUMED] if refreshes and read_deployment(old.config).has_store else []


def _instructed(step: RolloutStep, before: YarnTree, after: YarnTree) -> RolloutStep:
    for_standbys = None
    if step.kind is StepKind.RESTART:
        sides = read_deployment(before.config), read_deployment(after.config)
        lines = [_applications(*sides), *_other_files(before, after), *_restart(*sides)]
    else:
        lines = [*_other_files(before, after), *_refresh(before, after, has_payload=bool(step.payloads))]
        if for_standbys := _standbys(before, after):
            lines += [_Line("See which ResourceManager is active", commands.SHOW_STATES), for_standbys]
        elif (cluster := read_deployment(before.config)).has_store:
            # Since 3.4 a start takes from the file every key that the store lacks, and so revives a removed one.
            lines.append(_Line(f"A start may read the file too, so put the file in place{_on_each(cluster)}"))
    return replace(
        step,
        text="\n".join([step.text, *map(str, lines)]),
        commands=tuple(line.command for line in lines if line.command),
        aim=step.text,
        standbys=f"{for_standbys.prose}:" if for_standbys else "",
        standbys_command=for_standbys.command if for_standbys else "",
        is_files_only=read_deployment(before.config).store == "file",
        edits_site=any(site_edits.describe_edits(before.config, after.config)),
    )


def rules_file(tree: YarnTree) -> str | None:
    return rules.rules_file_text(tree) if tree.text(rules.JSON_FILE) else None


def other_file_edits(before: YarnTree, after: YarnTree) -> Iterator[str]:
    return map(str, _other_files(before, after))


def _other_files(before: YarnTree, after: YarnTree) -> Iterator[_Line]:
    where = _on_each(read_deployment(before.config), read_deployment(after.config))
    for file, edits in site_edits.describe_edits(before.config, after.config):
        yield _Line(f"First, in {file}{where}: {edits}")
    text, path = rules_file(after), after.text(rules.JSON_FILE)
    if text is not None and (text, path) != (rules_file(before), before.text(rules.JSON_FILE)):
        yield _Line(f"First put the file of rules at {path}{where}")


def _on_each(*sides: Deployment) -> str:
    """To follow a verb. For a lone ResourceManager whose host is unknown, there is nothing to say."""
    pairs = [side for side in sides if side.may_have_standbys]
    names = " and ".join(dict.fromkeys(name for side in pairs or sides for name in side.names))
    if not pairs:
        return f" on {names}" if names else ""
    return f" on every ResourceManager, namely {names}" if names else " on every ResourceManager"


def _refresh(before: YarnTree, after: YarnTree, *, has_payload: bool) -> Iterator[_Line]:
    cluster = read_deployment(before.config)
    then = ""
    if before.config.site.set.get(_PRIORITY) != after.config.site.set.get(_PRIORITY) or (
        before.settings.site_value(_PRIORITY) != after.settings.site_value(_PRIORITY)
    ):
        then = f" && {commands.REFRESH_PRIORITY}"
    if not cluster.has_store:
        run = ". Then run once" if cluster.may_have_standbys else " and run"
        yield _Line(f"Put the file in place{_on_each(cluster)}{run}", commands.REFRESH + then)
    elif not has_payload:
        yield _Line("This cluster keeps its queues in a store: see the notes")
    else:
        urls = [each.url for each in cluster.members if each.url]
        yield _Line(_SEND, commands.put_payload(urls) + then)


def _standbys(before: YarnTree, after: YarnTree) -> _Line | None:
    cluster = read_deployment(before.config)
    is_local = cluster.store in LOCAL_STORES
    if not cluster.may_have_standbys or not (is_local or standbys.must_be_restarted(before, after)):
        return None
    opening = "Before you go on," if cluster.has_standbys else "If the cluster has standby ResourceManagers,"
    if cluster.has_store:
        opening += " put the file in place on every ResourceManager and"
    among = f" among {' and '.join(cluster.names)}" if len(cluster.names) > 1 else ""
    why = f"since each has its own {cluster.store} store" if is_local else "or a failover may fail or undo this step"
    command = commands.restart(cluster.store)
    return _Line(f"{opening} restart each standby{among}, {why}. On each, but not on the active one, run", command)


def _applications(before: Deployment, after: Deployment) -> _Line:
    """The ResourceManager that stops must have saved them, and the one that starts must look for them."""
    recovers, keeps = {before.recovers, after.recovers}, {before.keeps_containers, after.keeps_containers}
    if False in recovers:
        loss = f"A restart ends every application, since {RECOVERY} is off"
    elif None in recovers:
        loss = f"A restart ends every application unless {RECOVERY} is on, which is not known"
    elif False in keeps:
        loss = "A restart makes every application start over, since work-preserving recovery is off"
    else:
        unless = ", unless work-preserving recovery was turned off" if None in keeps else ""
        return _Line(f"Recovery is on, so running applications go on{unless}")
    return _Line(
        f"{loss}. Keep new jobs away, and wait until this lists none that you need", commands.LIST_APPLICATIONS
    )


def _restart(before: Deployment, after: Deployment) -> Iterator[_Line]:
    where, has_several = _on_each(before, after), before.may_have_standbys or after.may_have_standbys
    if after.store in ("zk", "fs"):
        yield _Line(f"Put the file in place{where}. Stop each with", commands.STOP)
        yield _Line("A start reads the file only into an empty store, so run once", commands.EMPTY_STORE)
        yield _Line(f"Then run{where}", commands.START)
    else:
        order = ". Then run on each standby, and last on the active one" if has_several else " and run"
        yield _Line(f"Put the file in place{where}{order}", commands.restart(after.store))
    if after.has_standbys:
        yield _Line("Check that one of them is active", commands.SHOW_STATES)


def cluster_notes(steps: Sequence[RolloutStep], old: YarnTree) -> Iterator[str]:
    cluster = read_deployment(old.config)
    if cluster.store is None:
        yield (
            f"It is not known whether {STORE} names a store. If it does, YARN refuses -refreshQueues, and a start "
            f"ignores the file: supply {keys.SITE_FILE} and plan again."
        )
    if not cluster.has_store and any(step.spec and step.kind is not StepKind.RESTART for step in steps):
        yield (
            f"If YARN refuses a refresh, put the file from before that step back{_on_each(cluster)}. "
            "The next restart or failover would read the refused one."
        )
    if cluster.has_standbys:
        yield "If the queues were changed without a plan since a standby last started, restart it before you begin."
