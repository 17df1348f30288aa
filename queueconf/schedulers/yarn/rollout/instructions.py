"""Adds to each step how to carry it out: on which ResourceManagers, with which commands, and with which payload."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from queueconf.core.results.rollout import RolloutStep, StepKind
from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve import rules
from queueconf.schedulers.yarn.resolve.config import Config
from queueconf.schedulers.yarn.resolve.resourcemanagers import (
    LOCAL_STORES,
    RECOVERY,
    STORE,
    Deployment,
    read_deployment,
)
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.rollout import commands, payloads, standbys

_SEND = (
    f"Run this where the step's {payloads.FILE} is, which in a bundle is its api folder. "
    "With Kerberos, add --negotiate -u : --location-trusted after -sSL"
)
_PRIORITY = "yarn.cluster.max-application-priority"


class Instruction(NamedTuple):
    """One line of a step: a sentence, which may end in a command."""

    prose: str
    command: str = ""

    def __str__(self) -> str:
        return f"{self.prose}: {self.command}" if self.command else f"{self.prose}."


def with_instructions(
    steps: Sequence[RolloutStep], old: YarnTree, target: YarnTree
) -> tuple[tuple[RolloutStep, ...], str]:
    """Returns the completed steps, and why they have no payloads, or "".

    Either every refresh has a payload or none has, since half a set would mislead.
    """
    trees = [old, *(YarnTree(Config.of(step.spec, [target.config, old.config])) for step in steps if step.spec)]
    no_payloads = why_no_payloads(trees, ends_in_restart=steps[-1].kind is StepKind.RESTART)
    completed, files = [], pairwise(trees)
    for step in steps:
        completed.append(_add_instructions(step, *next(files), has_payloads=not no_payloads) if step.spec else step)
    return tuple(completed), no_payloads


def why_no_payloads(trees: Sequence[YarnTree], *, ends_in_restart: bool = False) -> str:
    """Returns why the mutation API cannot take a ResourceManager through these files, or "" if it can."""
    for before, after in pairwise(trees[:-1] if ends_in_restart else trees):
        for obstacle in payloads.api_obstacles(payloads.diff_keys(before.config.own, after.config.own), *trees):
            return f"There are no payloads for the mutation API, since {obstacle}."
    return ""


def _add_instructions(step: RolloutStep, before: YarnTree, after: YarnTree, *, has_payloads: bool) -> RolloutStep:
    cluster, next_cluster, for_standbys = read_deployment(before.config), read_deployment(after.config), None
    if step.kind is StepKind.RESTART:
        lines = [
            _recovery_instruction(cluster, next_cluster),
            *other_file_edits(before, after),
            *_restart_instructions(cluster, next_cluster),
        ]
    else:
        if has_payloads:
            changes = payloads.diff_keys(before.config.own, after.config.own)
            body = payloads.body(changes, {*before.spec.queues, *after.spec.queues})
            step = replace(step, endpoint=f"PUT {payloads.ENDPOINT}", payloads=((payloads.FILE, body),))
        lines = [
            *other_file_edits(before, after),
            _refresh_instruction(cluster, before, after, has_payload=has_payloads),
        ]
        if for_standbys := _standby_instruction(cluster, before, after):
            lines += [Instruction("See which ResourceManager is active", commands.SHOW_STATES), for_standbys]
        elif cluster.has_store:
            # Since 3.4 a start takes from the file every key that the store lacks, and so brings back a removed one.
            lines.append(
                Instruction(f"A start may read the file too, so put the file in place{_on_which_hosts(cluster)}")
            )
    return replace(
        step,
        text="\n".join([step.text, *map(str, lines)]),
        commands=tuple(line.command for line in lines if line.command),
        aim=step.text,
        standbys=f"{for_standbys.prose}:" if for_standbys else "",
        standbys_command=for_standbys.command if for_standbys else "",
        is_files_only=cluster.store == "file",
        edits_site=any(_site_edits(before.config, after.config)),
    )


def rules_file(tree: YarnTree) -> str | None:
    return rules.rules_file_text(tree) if tree.text(keys.JSON_FILE) else None


def other_file_edits(before: YarnTree, after: YarnTree) -> Iterator[Instruction]:
    """Yields the edits to the site files and the JSON rules file, which come before the step's own file."""
    where = _on_which_hosts(read_deployment(before.config), read_deployment(after.config))
    for file, edits in _site_edits(before.config, after.config):
        yield Instruction(f"First, in {file}{where}: {edits}")
    text, path = rules_file(after), after.text(keys.JSON_FILE)
    if text is not None and (text, path) != (rules_file(before), before.text(keys.JSON_FILE)):
        yield Instruction(f"First put the file of rules at {path}{where}")


def _on_which_hosts(*sides: Deployment) -> str:
    """Returns " on HOSTS", to follow a verb, or "" for a lone ResourceManager whose host is unknown."""
    pairs = [side for side in sides if side.may_have_standbys]
    names = " and ".join(dict.fromkeys(name for side in pairs or sides for name in side.names))
    if not pairs:
        return f" on {names}" if names else ""
    return f" on every ResourceManager, namely {names}" if names else " on every ResourceManager"


def _refresh_instruction(cluster: Deployment, before: YarnTree, after: YarnTree, *, has_payload: bool) -> Instruction:
    then = ""
    if before.config.site.set.get(_PRIORITY) != after.config.site.set.get(_PRIORITY) or (
        before.settings.in_site(_PRIORITY).value != after.settings.in_site(_PRIORITY).value
    ):
        then = f" && {commands.REFRESH_PRIORITY}"
    if not cluster.has_store:
        run = ". Then run once" if cluster.may_have_standbys else " and run"
        return Instruction(f"Put the file in place{_on_which_hosts(cluster)}{run}", commands.REFRESH + then)
    if not has_payload:
        return Instruction("This cluster keeps its queues in a store: see the notes")
    return Instruction(_SEND, commands.put_payload([member.url for member in cluster.members if member.url]) + then)


def _standby_instruction(cluster: Deployment, before: YarnTree, after: YarnTree) -> Instruction | None:
    """Returns the instruction to restart the standbys, or None if they need no restart."""
    is_local = cluster.store in LOCAL_STORES
    if not cluster.may_have_standbys or not (is_local or standbys.must_be_restarted(before, after)):
        return None
    opening = "Before you go on," if cluster.has_standbys else "If the cluster has standby ResourceManagers,"
    if cluster.has_store:
        opening += " put the file in place on every ResourceManager and"
    among = f" among {' and '.join(cluster.names)}" if len(cluster.names) > 1 else ""
    why = f"since each has its own {cluster.store} store" if is_local else "or a failover may fail or undo this step"
    prose = f"{opening} restart each standby{among}, {why}. On each, but not on the active one, run"
    return Instruction(prose, commands.restart(cluster.store))


def _recovery_instruction(before: Deployment, after: Deployment) -> Instruction:
    """Applications survive a restart only if recovery is on both before and after it."""
    recovers, keeps = {before.recovers, after.recovers}, {before.keeps_containers, after.keeps_containers}
    if False in recovers:
        loss = f"A restart ends every application, since {RECOVERY} is off"
    elif None in recovers:
        loss = f"A restart ends every application unless {RECOVERY} is on, which is not known"
    elif False in keeps:
        loss = "A restart makes every application start over, since work-preserving recovery is off"
    else:
        unless = ", unless work-preserving recovery was turned off" if None in keeps else ""
        return Instruction(f"Recovery is on, so running applications go on{unless}")
    return Instruction(
        f"{loss}. Keep new jobs away, and wait until this lists none that you need", commands.LIST_APPLICATIONS
    )


def _restart_instructions(before: Deployment, after: Deployment) -> Iterator[Instruction]:
    where, has_several = _on_which_hosts(before, after), before.may_have_standbys or after.may_have_standbys
    if after.store in ("zk", "fs"):
        yield Instruction(f"Put the file in place{where}. Stop each with", commands.STOP)
        yield Instruction("A start reads the file only into an empty store, so run once", commands.EMPTY_STORE)
        yield Instruction(f"Then run{where}", commands.START)
    else:
        order = ". Then run on each standby, and last on the active one" if has_several else " and run"
        yield Instruction(f"Put the file in place{where}{order}", commands.restart(after.store))
    if after.has_standbys:
        yield Instruction("Check that one of them is active", commands.SHOW_STATES)


def cluster_notes(steps: Sequence[RolloutStep], cluster: Deployment, *, by_hand: bool) -> Iterator[str]:
    """Yields the notes that follow from where the cluster keeps its queues, and from its standbys."""
    if by_hand and cluster.has_store and any(step.payloads for step in steps):
        yield f"The payloads assume that the store holds just the old configuration. Compare GET {payloads.ENDPOINT}."
    if by_hand and cluster.store is None:
        yield (
            f"It is not known whether {STORE} names a store. If it does, YARN refuses -refreshQueues, and a start "
            f"ignores the file: supply {keys.SITE_FILE} and plan again."
        )
    if by_hand and not cluster.has_store and any(step.spec and step.kind is not StepKind.RESTART for step in steps):
        yield (
            f"If YARN refuses a refresh, put the file from before that step back{_on_which_hosts(cluster)}. "
            "The next restart or failover would read the refused one."
        )
    if cluster.has_standbys:
        yield "If the queues were changed without a plan since a standby last started, restart it before you begin."


def _site_edits(before: Config, after: Config) -> Iterator[tuple[str, str]]:
    """Yields the name of each site file that changes, and its edits in words."""
    found: list[tuple[str, str]] = []
    for key, text in payloads.diff_keys(before.site.set, after.site.set).items():
        if text is not None:
            found.append((key, f"set {key} to “{text}”"))
        elif after.knows(key):
            found.append((key, f"remove {key}"))
        else:
            found.append((key, f"put {key} back as it was before it was set here"))
    found += [(key, f"make {key} final") for key in after.site.final if key not in before.site.final]
    found += [(key, f"make {key} no longer final") for key in before.site.final if key not in after.site.final]
    by_file: dict[str, list[str]] = {}
    for key, edit in found:
        site = after.site if key in after.site.set else before.site
        by_file.setdefault(site.sources.get(key, keys.SITE_FILE), []).append(edit)
    for file, in_words in by_file.items():
        yield file, format_list(in_words, most=len(in_words))
