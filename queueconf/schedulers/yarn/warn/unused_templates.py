"""Templates, and keys in them, that no dynamic queue ever takes."""

from collections.abc import Iterator

from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check import fixes
from queueconf.schedulers.yarn.resolve.key_parser import LEAF_TEMPLATE, PARENT_TEMPLATE, ParsedKey
from queueconf.schedulers.yarn.resolve.property_row import QueueKind, QueueScope
from queueconf.schedulers.yarn.resolve.templates import MAX_QUEUE_DEPTH, v1_candidate_keys, v2_candidate_keys
from queueconf.schedulers.yarn.resolve.value_chain import CandidateKey
from queueconf.schedulers.yarn.values.types import quoted
from queueconf.schedulers.yarn.warn.common.draft_warning import DraftWarning
from queueconf.schedulers.yarn.warn.common.template_parents import NEW_LEAF, NEW_PARENT, CreatingParent, TemplateParents
from queueconf.schedulers.yarn.warn.common.tree_facts import TreeFacts

_FOR_LEAVES = (QueueScope.LEAVES, QueueScope.FAIR_LEAVES)
_FOR_PARENTS = (QueueScope.PARENTS, QueueScope.V2_PARENTS)


def ineffective_templates(survey: TreeFacts) -> Iterator[DraftWarning]:
    reach = TemplateParents(survey)
    unmatched: dict[tuple[str, str], list[ParsedKey]] = {}
    for entry in survey.templates:
        if hosts := reach.hosts(entry.path, entry.template):
            yield from _always_loses(survey, entry, hosts)
        # A template on a path that is simply not listed is reported with that queue's other keys.
        elif survey.may_exist(entry.path) or "*" in entry.path or "template" in entry.path.rpartition(".")[2]:
            unmatched.setdefault((entry.path, entry.template), []).append(entry)
    for (path, template), entries in unmatched.items():
        why, other = why_unmatched(survey, reach, path, template)
        message = (
            f"No queue ever gets {format_list([each.name for each in entries])} "
            f"from the {template.removeprefix(keys.V2)} on {path}, since {why}."
        )
        renamed = {each.key: keys.queue_key(path, f"{other}.{each.name}") for each in entries}
        fix = fixes.rename_keys(survey.tree, f"Move to {other}", renamed) if other else None
        yield DraftWarning("template-matches-nothing", message, survey.queue_of(path), entries[0].key, fix, template)


def why_unmatched(survey: TreeFacts, reach: TemplateParents, path: str, template: str) -> tuple[str, str]:
    """The reason, and the template that would work on this path, if one would."""
    queue, parts = survey.queues.get(path), path.split(".")
    if not queue and parts[-1].endswith("template"):
        return "a template inside another is not picked up; use a path that ends in *", ""
    if template == keys.V1_TEMPLATE:
        if reach.of_form(path):
            return f"queues are created there the v2 way, from {LEAF_TEMPLATE}", LEAF_TEMPLATE
        return (f"{keys.V1}enabled is not true there" if queue else "it works only on a listed queue's own path"), ""
    if queue and queue.kind is QueueKind.MANAGED:
        other = keys.V1_TEMPLATE * (template != PARENT_TEMPLATE)
        return f"queues are created there the v1 way, from {keys.V1_TEMPLATE}", other
    if reach.of_form(path):
        return f"{MAX_QUEUE_DEPTH} leaves room only for leaves there", ""
    if queue and not queue.creates_queues:
        return f"{keys.V2}enabled is not true there, and a template reaches direct children only", ""
    if "*" in parts and (parts[0] == "*" or set(parts[parts.index("*") :]) != {"*"}):
        return "a * can stand only for whole names at the end of a path that starts with root", ""
    return f"no parent that creates queues can have that path within {MAX_QUEUE_DEPTH}", ""


def _always_loses(survey: TreeFacts, entry: ParsedKey, hosts: list[CreatingParent]) -> Iterator[DraftWarning]:
    why = ""
    for host in hosts:
        for leaf in (True, False):
            is_meant = entry.template != (PARENT_TEMPLATE if leaf else LEAF_TEMPLATE) and (leaf or host.has_parents)
            if is_meant:
                if not (reason := _why_lost(survey, entry, host, leaf=leaf)):
                    return
                why = why or reason
    message = f"No queue ever gets {entry.name} {quoted(survey.raw[entry.key])} from this template, since {why}."
    fix = fixes.change_keys(survey.tree, "Remove it", remove=[entry.key]) if why.endswith("first") else None
    yield DraftWarning("template-always-loses", message, survey.queue_of(entry.path), entry.key, fix, entry.name)


def _why_lost(survey: TreeFacts, entry: ParsedKey, host: CreatingParent, *, leaf: bool) -> str:
    """Empty where a new child of this parent takes the value."""
    if all(row.on in (_FOR_PARENTS if leaf else _FOR_LEAVES) for row in entry.rows):
        return f"YARN reads it only on {entry.rows[0].on}"
    path = f"{host.path}.{NEW_LEAF if leaf else NEW_PARENT}"
    places: list[CandidateKey]
    if entry.template == keys.V1_TEMPLATE:
        places = v1_candidate_keys(
            host.path, path, entry.name, template_only=not survey.tree.release.has_full_v1_leaves
        )
    else:
        places = v2_candidate_keys(survey.tree.config, host.path, path, entry.name, leaf=leaf)
    for place in places:
        if place.key == entry.key:
            return place.blocked
        if place.key in survey.raw and not place.blocked:
            return f"the {place.where}, with {quoted(survey.raw[place.key])}, comes first"
    return ""
