"""Warns of templates, and of keys in them, that no dynamic queue ever gets a value from."""

from collections.abc import Iterator

from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.check import fixes
from queueconf.schedulers.yarn.resolve.key_parser import LEAF_TEMPLATE, PARENT_TEMPLATE, ParsedKey
from queueconf.schedulers.yarn.resolve.property_row import QueueKind, QueueScope
from queueconf.schedulers.yarn.resolve.templates import v1_candidate_keys, v2_candidate_keys
from queueconf.schedulers.yarn.values.types import quoted
from queueconf.schedulers.yarn.warn.common.base import DraftWarning, OwnedKeys, TreeFacts, for_each_owner
from queueconf.schedulers.yarn.warn.common.template_parents import NEW_LEAF, NEW_PARENT, CreatingParent, TemplateParents

_FOR_LEAVES = (QueueScope.LEAVES, QueueScope.FAIR_LEAVES)
_FOR_PARENTS = (QueueScope.PARENTS, QueueScope.V2_PARENTS)


@for_each_owner
def ineffective_templates(facts: TreeFacts, owned: OwnedKeys) -> Iterator[DraftWarning]:
    if not (templates := [entry for entry in owned.in_use if entry.template]):
        return
    template_parents = TemplateParents(facts)
    unmatched: dict[tuple[str, str], list[ParsedKey]] = {}
    for entry in templates:
        if parents := template_parents.parents_for(entry.path, entry.template):
            yield from _always_loses(facts, entry, parents)
        # A template on a path that is simply not listed is reported with that queue's other keys.
        elif facts.may_exist(entry.path) or "*" in entry.path or "template" in entry.path.rpartition(".")[2]:
            unmatched.setdefault((entry.path, entry.template), []).append(entry)
    for (path, template), entries in unmatched.items():
        why, other = why_unmatched(facts, template_parents, path, template)
        message = (
            f"No queue ever gets {format_list([unused.name for unused in entries])} "
            f"from the {template.removeprefix(keys.V2)} on {path}, since {why}."
        )
        renamed = {unused.key: keys.queue_key(path, f"{other}.{unused.name}") for unused in entries}
        fix = fixes.rename_keys(facts.tree, f"Move to {other}", renamed) if other else None
        yield DraftWarning("template-matches-nothing", message, facts.static_path(path), entries[0].key, fix, template)


def why_unmatched(facts: TreeFacts, template_parents: TemplateParents, path: str, template: str) -> tuple[str, str]:
    """Returns why the template applies to no parent, and the kind of template that would work on this path, if any."""
    queue, parts = facts.queues.get(path), path.split(".")
    if not queue and parts[-1].endswith("template"):
        return "a template inside another is not picked up; use a path that ends in *", ""
    if template == keys.V1_TEMPLATE:
        if template_parents.v2_parents_at(path):
            return f"queues are created there the v2 way, from {LEAF_TEMPLATE}", LEAF_TEMPLATE
        return (f"{keys.V1}enabled is not true there" if queue else "it works only on a listed queue's own path"), ""
    if queue and queue.kind is QueueKind.MANAGED:
        other = "" if template == PARENT_TEMPLATE else keys.V1_TEMPLATE
        return f"queues are created there the v1 way, from {keys.V1_TEMPLATE}", other
    if template_parents.v2_parents_at(path):
        return f"{keys.MAX_QUEUE_DEPTH} leaves room only for leaves there", ""
    if queue and not queue.creates_queues:
        return f"{keys.V2}enabled is not true there, and a template reaches direct children only", ""
    if "*" in parts and (parts[0] == "*" or set(parts[parts.index("*") :]) != {"*"}):
        return "a * can stand only for whole names at the end of a path that starts with root", ""
    return f"no parent that creates queues can have that path within {keys.MAX_QUEUE_DEPTH}", ""


def _always_loses(facts: TreeFacts, entry: ParsedKey, parents: list[CreatingParent]) -> Iterator[DraftWarning]:
    first_loss = None
    for parent in parents:
        for leaf in (True, False):
            if entry.template != (PARENT_TEMPLATE if leaf else LEAF_TEMPLATE) and (leaf or parent.may_have_subparents):
                if not (loss := _why_lost(facts, entry, parent, leaf=leaf)):
                    return
                first_loss = first_loss or loss
    why, is_overridden = first_loss or ("", False)
    message = f"No queue ever gets {entry.name} {quoted(facts.raw[entry.key])} from this template, since {why}."
    fix = fixes.change_keys(facts.tree, "Remove it", remove=[entry.key]) if is_overridden else None
    yield DraftWarning("template-always-loses", message, facts.static_path(entry.path), entry.key, fix, entry.name)


def _why_lost(facts: TreeFacts, entry: ParsedKey, parent: CreatingParent, *, leaf: bool) -> tuple[str, bool] | None:
    """Returns why a new child does not take the value, and whether another key overrides it. None if it takes it."""
    if all(row.on in (_FOR_PARENTS if leaf else _FOR_LEAVES) for row in entry.rows):
        return f"YARN reads it only on {entry.rows[0].on}", False
    path = f"{parent.path}.{NEW_LEAF if leaf else NEW_PARENT}"
    if entry.template == keys.V1_TEMPLATE:
        places = v1_candidate_keys(
            parent.path, path, entry.name, template_only=not facts.tree.release.has_full_v1_leaves
        )
    else:
        places = v2_candidate_keys(facts.tree.config, parent.path, path, entry.name, leaf=leaf)
    for place in places:
        if place.key == entry.key:
            return (place.blocked, False) if place.blocked else None
        if place.key in facts.raw and not place.blocked:
            return f"the {place.where}, with {quoted(facts.raw[place.key])}, comes first", True
    return None
