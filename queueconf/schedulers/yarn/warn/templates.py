"""Templates, and keys in them, that no dynamic queue ever takes."""

from collections.abc import Iterator

from queueconf.core.text.words import listing
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve.chain import Place
from queueconf.schedulers.yarn.resolve.table import Kind, On
from queueconf.schedulers.yarn.resolve.templates import DEPTH, v1_places, v2_places
from queueconf.schedulers.yarn.values.types import quoted
from queueconf.schedulers.yarn.warn import fixes
from queueconf.schedulers.yarn.warn.anatomy import LEAF_TEMPLATE, PARENT_TEMPLATE, Entry
from queueconf.schedulers.yarn.warn.concern import Concern
from queueconf.schedulers.yarn.warn.reach import NEW_LEAF, NEW_PARENT, Host, Reach
from queueconf.schedulers.yarn.warn.survey import Survey

_FOR_LEAVES = (On.LEAVES, On.FAIR_LEAVES)
_FOR_PARENTS = (On.PARENTS, On.V2_PARENTS)


def unused(survey: Survey) -> Iterator[Concern]:
    reach = Reach(survey)
    unmatched: dict[tuple[str, str], list[Entry]] = {}
    for entry in survey.templates:
        if hosts := reach.hosts(entry.path, entry.template):
            yield from _always_loses(survey, entry, hosts)
        # A template on a path that is simply not listed is reported with that queue's other keys.
        elif survey.may_exist(entry.path) or "*" in entry.path or "template" in entry.path.rpartition(".")[2]:
            unmatched.setdefault((entry.path, entry.template), []).append(entry)
    for (path, template), entries in unmatched.items():
        why, other = why_unmatched(survey, reach, path, template)
        message = (
            f"No queue ever gets {listing([each.name for each in entries])} "
            f"from the {template.removeprefix(keys.V2)} on {path}, since {why}."
        )
        renamed = {each.key: keys.queue_key(path, f"{other}.{each.name}") for each in entries}
        fix = fixes.rename(survey.tree, f"Move to {other}", renamed) if other else None
        yield Concern("template-matches-nothing", message, survey.queue_of(path), entries[0].key, fix, template)


def why_unmatched(survey: Survey, reach: Reach, path: str, template: str) -> tuple[str, str]:
    """The reason, and the template that would work on this path, if one would."""
    queue, parts = survey.queues.get(path), path.split(".")
    if not queue and parts[-1].endswith("template"):
        return "a template inside another is not picked up; use a path that ends in *", ""
    if template == keys.V1_TEMPLATE:
        if reach.of_form(path):
            return f"queues are created there the v2 way, from {LEAF_TEMPLATE}", LEAF_TEMPLATE
        return (f"{keys.V1}enabled is not true there" if queue else "it works only on a listed queue's own path"), ""
    if queue and queue.kind is Kind.MANAGED:
        other = keys.V1_TEMPLATE * (template != PARENT_TEMPLATE)
        return f"queues are created there the v1 way, from {keys.V1_TEMPLATE}", other
    if reach.of_form(path):
        return f"{DEPTH} leaves room only for leaves there", ""
    if queue and not queue.creates_queues:
        return f"{keys.V2}enabled is not true there, and a template reaches direct children only", ""
    if "*" in parts and (parts[0] == "*" or set(parts[parts.index("*") :]) != {"*"}):
        return "a * can stand only for whole names at the end of a path that starts with root", ""
    return f"no parent that creates queues can have that path within {DEPTH}", ""


def _always_loses(survey: Survey, entry: Entry, hosts: list[Host]) -> Iterator[Concern]:
    why = ""
    for host in hosts:
        for leaf in (True, False):
            is_meant = entry.template != (PARENT_TEMPLATE if leaf else LEAF_TEMPLATE) and (leaf or host.has_parents)
            if is_meant:
                if not (reason := _why_lost(survey, entry, host, leaf=leaf)):
                    return
                why = why or reason
    message = f"No queue ever gets {entry.name} {quoted(survey.raw[entry.key])} from this template, since {why}."
    fix = fixes.change(survey.tree, "Remove it", remove=[entry.key]) if why.endswith("first") else None
    yield Concern("template-always-loses", message, survey.queue_of(entry.path), entry.key, fix, entry.name)


def _why_lost(survey: Survey, entry: Entry, host: Host, *, leaf: bool) -> str:
    """Empty where a new child of this parent takes the value."""
    if all(row.on in (_FOR_PARENTS if leaf else _FOR_LEAVES) for row in entry.rows):
        return f"YARN reads it only on {entry.rows[0].on}"
    path = f"{host.path}.{NEW_LEAF if leaf else NEW_PARENT}"
    places: list[Place]
    if entry.template == keys.V1_TEMPLATE:
        places = v1_places(host.path, path, entry.name, template_only=not survey.tree.release.has_full_v1_leaves)
    else:
        places = v2_places(survey.tree.config, host.path, path, entry.name, leaf=leaf)
    for place in places:
        if place.key == entry.key:
            return place.blocked
        if place.key in survey.raw and not place.blocked:
            return f"the {place.where}, with {quoted(survey.raw[place.key])}, comes first"
    return ""
