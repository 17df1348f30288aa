"""Warns of placement rules that never run or cannot find their queue, and of jobs and queues that no rule serves."""

from collections.abc import Iterator, Sequence

from queueconf.core.results.findings import Fix
from queueconf.core.text.words import format_list
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.check import fixes
from queueconf.schedulers.yarn.resolve import targets
from queueconf.schedulers.yarn.resolve.property_row import QueueKind
from queueconf.schedulers.yarn.resolve.rules import (
    BUILT_IN,
    LEGACY_KEYS,
    VARIABLES,
    PlacementAction,
    Rule,
    keys_in_force,
)
from queueconf.schedulers.yarn.resolve.special_lookups import has_invalid_value
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.placement import DEFAULT_QUEUE
from queueconf.schedulers.yarn.warn.common.base import DraftWarning, TreeFacts, about_placement

FORMAT = "mapping-rule-format"
_KEYS_BY_FORMAT = {"legacy": (keys.MAPPINGS, keys.APP_NAME_RULES), "json": (keys.JSON_RULES, keys.JSON_FILE)}
_NAMED_BY = {"%user": "user", "%primary_group": "group", "%secondary_group": "group", "%application": "application"}


def unused_rules(facts: TreeFacts) -> Iterator[DraftWarning]:
    tree = facts.tree
    if not tree.release.has_rule_engine:
        yield from _rules_without_class(tree)
        return
    if has_invalid_value(tree.settings.value(FORMAT)):
        return
    written = {name: [key for key in own if java.trim(tree.text(key))] for name, own in _KEYS_BY_FORMAT.items()}
    chosen = tree.get(FORMAT)
    other = "json" if chosen == "legacy" else "legacy"
    for key in (key for key in written[other] if key not in facts.variables):
        message = f"{FORMAT} is {chosen}, so no job is placed by the rules in {key.removeprefix(keys.PREFIX)}."
        put = {keys.PREFIX + FORMAT: other}
        fix = None if written[chosen] else fixes.change_keys(tree, f"Set {FORMAT} to {other}", put=put)
        yield DraftWarning("unused-rules", message, key=key, fix=fix)
    if chosen == "json" and len(written["json"]) == 2:
        message = "mapping-rule-json is set too and comes first, so no job is placed by the rules in this file."
        yield DraftWarning("unused-rules", message, key=keys.JSON_FILE)


def _rules_without_class(tree: YarnTree) -> Iterator[DraftWarning]:
    classes = tree.settings.value(keys.RULE_CLASSES)
    for name, key in zip(BUILT_IN, _KEYS_BY_FORMAT["legacy"], strict=True):
        if java.trim(tree.text(key)) and not classes.assumed and name not in (classes.value or BUILT_IN[:1]):
            message = (
                f"{keys.RULE_CLASSES} does not list {name}, so Hadoop {tree.spec.version} places no job by these rules."
            )
            yield DraftWarning("unused-rules", message, key=key)


@about_placement
def unreachable_rules(facts: TreeFacts) -> Iterator[DraftWarning]:
    tree = facts.tree
    by_key: dict[str, list[tuple[Rule, Rule]]] = {}
    for rule, earlier in find_shadowed_rules(tree, tree.rules.rules):
        by_key.setdefault(rule.key, []).append((rule, earlier))
    for key, pairs in by_key.items():
        rule, earlier = pairs[0]
        message = f"“{rule}” never runs, since “{earlier}” decides those jobs first."
        if others := [str(rule.number) for rule, _ in pairs[1:]]:
            message += f" No job reaches rule {format_list(others, 8)} either."
        yield DraftWarning(
            "unreachable-rule", message, key=key, fix=_reordering_fix(facts) if key == keys.MAPPINGS else None
        )


def find_shadowed_rules(tree: YarnTree, rules: Sequence[Rule]) -> Iterator[tuple[Rule, Rule]]:
    """Yields each rule that can never run, with the earlier rule that decides its jobs."""
    deciding: dict[tuple[str, tuple[str, str] | None], Rule] = {}
    for rule in rules:
        # Before Hadoop 3.4, each kind of rule has a list of its own.
        scope = "" if tree.release.has_rule_engine else rule.key
        if earlier := deciding.get((scope, _audience(rule))) or deciding.get((scope, None)):
            yield rule, earlier
        elif _always_decides(tree, rule):
            deciding[scope, _audience(rule)] = rule


def _audience(rule: Rule) -> tuple[str, str] | None:
    """Returns the type and the name that the rule matches, or None if it matches every job."""
    everyone = rule.matches is None or (rule.subject != "group" and rule.matches == f"%{rule.subject}")
    return None if everyone else (rule.subject, rule.matches or "")


def _always_decides(tree: YarnTree, rule: Rule) -> bool:
    if rule.action is not PlacementAction.PLACE:
        return rule.action is PlacementAction.REJECT
    if not tree.release.has_rule_engine:
        return "%" not in rule.target
    if rule.fallback != "skip":
        return True
    if rule.target == "%default" and all(other.action is not PlacementAction.SET_DEFAULT for other in tree.rules.rules):
        return (default := tree.find(f"{keys.ROOT}.{DEFAULT_QUEUE}")) is not None and default.is_leaf
    try:
        return "%" not in rule.target and bool(targets.usable_leaf(tree, rule.target, may_create=rule.may_create))
    except targets.UnusableTarget:
        return False


def _reordering_fix(facts: TreeFacts) -> Fix | None:
    tree = facts.tree
    entries = java.trimmed_list(facts.raw[keys.MAPPINGS])
    rules = [rule for rule in tree.rules.rules if rule.key == keys.MAPPINGS]
    if "${" in facts.raw[keys.MAPPINGS] or len(entries) != len(rules):
        return None
    pairs = sorted(zip(entries, rules, strict=True), key=lambda pair: _audience(pair[1]) is None)
    if any(find_shadowed_rules(tree, [rule for _, rule in pairs])):
        return None
    return fixes.change_keys(
        tree, "Put the rule for anyone last", put={keys.MAPPINGS: ",".join(entry for entry, _ in pairs)}
    )


def _are_all_rules_known(tree: YarnTree) -> bool:
    """Whether every rule could be read, and nothing else is known to place jobs."""
    has_other_placers = tree.get(keys.PREPROCESSOR) or set(tree.get(keys.RULE_CLASSES)) - set(BUILT_IN)
    return not (has_other_placers or tree.rules.missing_file or tree.rules.problems)


def _site_condition(tree: YarnTree) -> str:
    if tree.config.knows(keys.RULE_CLASSES) and tree.config.knows(keys.PREPROCESSOR):
        return ""
    return f", if {keys.SITE_FILE} adds no placement of its own"


def no_default_queue(facts: TreeFacts) -> Iterator[DraftWarning]:
    """Stays quiet if a rule matches every job, even one that rejects it, since the admin has then decided."""
    tree, rules = facts.tree, facts.tree.rules.rules
    default = tree.named(DEFAULT_QUEUE)
    is_leaf = default is not None and default.kind in (QueueKind.LEAF, QueueKind.PLAN)
    if tree.is_ambiguous(DEFAULT_QUEUE) or (default and is_leaf and not facts.is_stopped(default)):
        return
    if any(_audience(rule) is None and rule.target not in ("%specified", "%default") for rule in rules):
        return
    if _are_all_rules_known(tree) and facts.is_reliable(tree.root):
        job = "A job that names no queue and matches no rule" if rules else "A job that names no queue"
        cause = f"{default.path} is not a leaf" if default else f"there is no queue {DEFAULT_QUEUE}"
        remedy, path, key = "Add a leaf with that name, or", keys.ROOT, tree.root.key("queues")
        if default and is_leaf:
            cause, remedy = f"{default.path} is stopped", "Start it, or add"
            path, key = default.path, default.deciding_key("state")
        message = f"{job} is rejected{_site_condition(tree)}: {cause}. {remedy} a placement rule for anyone."
        yield DraftWarning("no-default-queue", message, path, key)


def unreached_v1_parents(facts: TreeFacts) -> Iterator[DraftWarning]:
    tree = facts.tree
    if not any(queue.is_v1_parent for queue in tree.switched_queues):
        return
    # The short name of the parent in each rule's target.
    parents = {targets.Target.of(rule.target).parent.rpartition(".")[2] for rule in tree.rules.rules}
    is_open = any(rule.target in ("%specified", "%application") for rule in tree.rules.rules)
    if is_open or any("%" in name or "$" in name for name in parents) or not _are_all_rules_known(tree):
        return
    # Rules that are written and not read have a warning of their own, or depend on yarn-site.xml.
    if any(
        java.trim(tree.text(key))
        for key in {*LEGACY_KEYS, keys.JSON_RULES, keys.JSON_FILE}.difference(keys_in_force(tree))
    ):
        return
    for queue in tree.switched_queues:
        is_unreached = queue.kind is QueueKind.MANAGED and queue.name not in parents
        if is_unreached and not facts.is_stopped(queue) and facts.is_reliable(queue):
            message = (
                f"No job can run below {queue.path}{_site_condition(tree)}: only a placement rule can send a job "
                f"to a v1 leaf, and no rule has a target such as {queue.path}.%user."
            )
            yield DraftWarning("runs-nothing", message, queue.path, queue.key(keys.V1 + "enabled"), cause="no rule")


@about_placement
def ambiguous_names(facts: TreeFacts) -> Iterator[DraftWarning]:
    """Warns only where something looks a queue up by a repeated short name. Otherwise repeats are harmless."""
    tree = facts.tree
    rules = tree.rules.rules
    all_placed = tree.rules.missing_file or any(
        _audience(rule) is None and _always_decides(tree, rule) for rule in rules
    )
    if tree.is_ambiguous(DEFAULT_QUEUE) and not all_placed:
        message = (
            f"A job that names no queue and matches no rule is rejected: {targets.why_not_found(tree, DEFAULT_QUEUE)}."
        )
        parent = tree.paths_by_name[DEFAULT_QUEUE][-1].rpartition(".")[0]
        yield DraftWarning("ambiguous-name", message, parent, keys.queue_key(parent, "queues"))
    repeated = [name for name, paths in tree.paths_by_name.items() if len(paths) > 1]
    reported = set()
    for rule in rules:
        if repeated and rule.key not in reported and (names := _ambiguous_targets(facts, rule, repeated)):
            reported.add(rule.key)
            noun = _NAMED_BY.get(rule.target.partition(".")[0])
            more = ", among others" if len(names) > 3 else ""
            whom = f" for the {noun} {' or '.join(names[:3])}{more}" if noun else ""
            message = (
                f"“{rule}” finds no queue{whom}, since {targets.why_not_found(tree, names[0])}. Give the whole path."
            )
            yield DraftWarning("ambiguous-name", message, key=rule.key, rule=rule)


def _ambiguous_targets(facts: TreeFacts, rule: Rule, repeated: list[str]) -> list[str]:
    """Returns the short names that the rule may look up, and that several queues have."""
    tree = facts.tree
    first, dot, _ = rule.target.partition(".")
    if first not in VARIABLES:
        # In a rule that places, an ambiguous fixed name is an error.
        return [first] if rule.action is PlacementAction.SET_DEFAULT and tree.is_ambiguous(first) else []
    if first not in _NAMED_BY:
        return []
    if (audience := _audience(rule)) and audience[0] == _NAMED_BY[first]:
        repeated = [audience[1]] if tree.is_ambiguous(audience[1]) else []
    return [
        name
        for name in repeated
        if any((queue := tree.find(path)) and queue.is_leaf != bool(dot) for path in tree.paths_by_name[name])
    ]
