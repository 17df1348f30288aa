"""Warns about hosts: ambiguous values, queues without hosts, and overrides that reach no host."""

import re
from collections.abc import Iterator

from queueconf.core.edits import SetValue
from queueconf.core.results.findings import Fix
from queueconf.core.text.words import format_list
from queueconf.core.variables.expressions import escape_jinja
from queueconf.schedulers.gridengine.attributes import closest_name, format_suggestion
from queueconf.schedulers.gridengine.check.fixes import PartialFinding, remove_fix
from queueconf.schedulers.gridengine.keys import HOSTLIST, Key, is_group, queue_address
from queueconf.schedulers.gridengine.resolve.config import CellConfig
from queueconf.schedulers.gridengine.resolve.declared import HOSTS
from queueconf.schedulers.gridengine.values.overrides import split_leniently

_MAX_HOSTS_FIXED = 50


def ambiguous_values(config: CellConfig) -> Iterator[PartialFinding]:
    for queue in config.queues:
        found: dict[tuple[str, ...], list[str]] = {}
        for hosts in config.host_classes(queue):
            for name in config.ambiguous_attributes(queue, hosts[0]):
                found.setdefault((name, *config.conflicting_groups(queue, name, hosts[0])), []).extend(hosts)
        for (name, *groups), hosts in found.items():
            overrides = config.entries(queue)[name].overrides
            stuck = [host for host in hosts if config.causes_state_c(queue, name, host)]
            outcome = "takes no jobs" if stuck == hosts else f"takes no jobs on {format_list(stuck)}"
            message = (
                f"{name} of {queue} is ambiguous on {format_list(hosts)}, "
                f"since {' and '.join(groups)} each set it. "
                f"There the queue gets its default, {config.winning_entry(queue, name).text}, and "
                f"{outcome if stuck else 'qstat does not show it'}."
            )
            fix = _ambiguity_fix(config, queue, name, groups, hosts)
            yield PartialFinding("ambiguous", message, queue, overrides[groups[-1]].name, fix)


def empty_queues(config: CellConfig) -> Iterator[PartialFinding]:
    for queue in config.queues:
        groups_exist = all(map(config.groups.exists, filter(is_group, config.groups.members[queue])))
        is_refused = any(entry.refusal for entry in config.entries(queue)[HOSTLIST])
        if groups_exist and not is_refused and not config.groups.hosts(queue):
            yield PartialFinding("no-hosts", f"{queue} has no hosts, so it runs nothing.", queue, HOSTLIST)


def idle_overrides(config: CellConfig) -> Iterator[PartialFinding]:
    """Finds overrides that reach no host. One from a preset counts only if it is idle on every queue."""
    idle, working = [], set()
    for queue in config.queues:
        hosts = config.groups.hosts(queue) if config.override_targets(queue) else ()
        may_have_more = bool(hosts and config.assumed_groups(queue))
        reached = {*config.groups.all_members(queue)}.union(*map(config.groups.containing, hosts))
        for target, entry in (item for entries in config.entries(queue).values() for item in entries.overrides.items()):
            preset = config.composition.recipe(queue_address(queue, entry.name)).preset
            if target in reached or may_have_more or config.assumed_groups(target):
                working.add((preset, entry.label))
            elif hosts and (not is_group(target) or config.groups.exists(target)):
                idle.append((queue, target, entry, preset))
    for queue, target, entry, preset in idle:
        if not (preset and (preset, entry.label) in working):
            why = f"no host of {target} is" if is_group(target) else f"“{entry.target}” is not"
            near = "" if is_group(target) else closest_name(target, config.groups.hosts(queue))
            message = f"{entry.label} of {queue} does nothing, since {why} in the queue.{format_suggestion(near)}"
            yield PartialFinding("idle-override", message, queue, entry.name, remove_fix(config, queue, entry))


def hidden_overrides(config: CellConfig) -> Iterator[PartialFinding]:
    """Finds overrides that are lost because another key replaces the text that holds them.
    That happens only to overrides inside a variable, since typed ones become keys of their own.
    """
    for queue in config.queues:
        for name, entries in config.entries(queue).items():
            lost = [entry.target or "" for entry in entries.replaced.values()]
            if config.spec.presets_of(queue):
                hidden = config.composition.texts_for(queue_address(queue, name))[1:]
                written = (target for offer in hidden for target, _ in split_leniently(name, offer.text)[1])
                lost += [target for target in written if config.groups.canonical(target) not in entries.overrides]
            if lost:
                message = (
                    f"{name} of {queue} does not get what one text says for {format_list(lost)}, since another key "
                    f"takes its place. Give each override a key of its own, such as {Key(name, lost[0])}."
                )
                yield PartialFinding("hidden-override", message, queue, name)


def two_spellings(config: CellConfig) -> Iterator[PartialFinding]:
    if HOSTS in config.declared.lists:
        return
    places = {host: path for path, members in config.groups.members.items() for host in members if not is_group(host)}
    names = {*places, *(target for queue in config.queues for target in config.override_targets(queue))}
    for name in sorted(name for name in names if "." in name and not is_group(name)):
        if (short := name.partition(".")[0]) in names:
            message = (
                f"{short} and {name} are taken as two hosts. If they are one, use one spelling, or declare the hosts "
                f"with {name}={short} among them."
            )
            path = places.get(name) or places.get(short, "")
            yield PartialFinding("two-spellings", message, path, HOSTLIST)


def awkward_names(config: CellConfig) -> Iterator[PartialFinding]:
    for path in config.spec.queues:
        if found := re.search(r"[*?&!]|^-", path):
            message = f"qconf and qsub give the “{found[0]}” in {path} a meaning, so it is hard to ask for by name."
            yield PartialFinding("awkward-name", message, path)


def _ambiguity_fix(config: CellConfig, queue: str, name: str, groups: list[str], hosts: list[str]) -> Fix | None:
    """Returns a fix that gives each host its own override, if the groups agree or one is inside all the others."""
    overrides = config.entries(queue)[name].overrides
    inner = [group for group in groups if config.groups.containing(group) >= set(groups) - {group}]
    groups_agree = len({overrides[group].text for group in groups}) == 1
    if not (inner or groups_agree) or len(hosts) > _MAX_HOSTS_FIXED:
        return None
    text = overrides[(inner or groups)[0]].text
    edits = tuple(SetValue(at=queue_address(queue, str(Key(name, host))), value=escape_jinja(text)) for host in hosts)
    return Fix(f"Set {text} for {format_list(hosts)}", edits)
