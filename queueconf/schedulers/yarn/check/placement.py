"""Checks the placement rules for what YARN refuses at a start or a refresh."""

from collections.abc import Iterator
from itertools import takewhile

from queueconf.core.results.findings import Finding
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.check.codes import make_finding, with_current_lines
from queueconf.schedulers.yarn.check.parsing import check_parses
from queueconf.schedulers.yarn.resolve import targets
from queueconf.schedulers.yarn.resolve.rules import BUILT_IN, VARIABLES, PlacementAction, Rule
from queueconf.schedulers.yarn.resolve.scheduler_wide import SCHEDULER_WIDE
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.values.types import is_custom_class, quoted


def check_rule_classes(tree: YarnTree) -> Iterator[Finding]:
    names = tree.get(keys.RULE_CLASSES)
    for index, name in enumerate(names):
        if name in names[:index]:
            yield make_finding(tree, "bad-rule", f"{quoted(name)} is listed twice.", key=keys.RULE_CLASSES)
        elif is_custom_class(name):
            message = f"{name} is not part of Hadoop. queueconf cannot tell whether it loads, or where it puts jobs."
            yield make_finding(tree, "not-modelled", message, key=keys.RULE_CLASSES)
        elif name not in BUILT_IN:
            message = f"{quoted(name)} is not user-group, app-name or a class of your own. Spaces count."
            yield make_finding(tree, "bad-rule", message, key=keys.RULE_CLASSES)
    if set(names or BUILT_IN) & set(BUILT_IN) and tree.release.has_rule_engine:
        row = SCHEDULER_WIDE["mapping-rule-format"]
        yield from check_parses(tree, keys.key_for(row.name), row.type)


def check_rules(tree: YarnTree) -> Iterator[Finding]:
    return with_current_lines(tree, tree.until_placement_changes(check_rules, lambda: list(_rule_findings(tree))))


def _rule_findings(tree: YarnTree) -> Iterator[Finding]:
    for key, problem in tree.rules.problems:
        yield make_finding(tree, "bad-rule", problem, key=key)
    if tree.rules.missing_file:
        message = (
            f"The rules are in {tree.rules.missing_file}. Import it too; until then no rule is checked or simulated."
        )
        condition = f"the rules in {tree.rules.missing_file} are valid"
        yield make_finding(tree, "not-supplied", message, key=keys.JSON_FILE, condition=condition)
    for rule in tree.rules.rules:
        if reason := why_refused(tree, rule):
            yield make_finding(tree, "bad-rule-target", f"{rule} cannot work, since {reason}.", key=rule.key)


def why_refused(tree: YarnTree, rule: Rule) -> str:
    """Returns why YARN refuses the rule's target, or "" if it accepts it."""
    try:
        if not tree.release.has_rule_engine:
            _validate_3_3_mapping(tree, rule)
        elif rule.action is PlacementAction.PLACE and not _is_left_over(tree, rule.target):
            _validate_target(tree, rule.target)
    except targets.UnusableTarget as reason:
        return str(reason)
    return ""


def _is_left_over(tree: YarnTree, target: str) -> bool:
    """Whether the target is a dynamic leaf that YARN still finds after a refresh, though its parent became a leaf."""
    old = tree.running.find(target) if tree.running else None
    return old is not None and old.is_v2_child and old.is_leaf and not tree.find(target)


def _validate_target(tree: YarnTree, target: str) -> None:
    """Raises UnusableTarget for a bad target. Like YARN, it judges only the part before the first variable."""
    parts = java.split(target, ".")
    fixed = list(takewhile(lambda part: part not in VARIABLES, parts))
    if "" in fixed:
        raise targets.UnusableTarget("part of its target is empty")
    if fixed == parts:
        targets.usable_leaf(tree, ".".join(parts), may_create=True)
    elif fixed:
        path = targets.full_path(tree, ".".join(fixed))
        queue, parent = tree.find(path), tree.find(path.rpartition(".")[0])
        if queue and queue.is_leaf:
            raise targets.UnusableTarget(f"{path} is a leaf")
        if not queue and not (parent and parent.creates_queues):
            raise targets.UnusableTarget(f"{path} does not exist and cannot be created")


def _validate_3_3_mapping(tree: YarnTree, rule: Rule) -> None:
    """The same for Hadoop 3.3, where a mapping's parent must be a v1 parent unless the target is a listed leaf."""
    target = targets.trim_path(rule.target)
    parent_name, dot, leaf = target.rpartition(".")
    is_fixed = not any(variable in leaf for variable in ("%user", "%primary_group", "%secondary_group"))
    queue = tree.named(target) if is_fixed else None
    if queue and not queue.is_leaf:
        raise targets.UnusableTarget(f"{queue.path} is not a leaf")
    if queue and not queue.is_v1_leaf:
        return
    if not dot:
        if is_fixed:
            raise targets.UnusableTarget(
                f"{leaf} is dynamic, and needs its parent" if queue else targets.why_not_found(tree, leaf)
            )
    elif rule.subject == "application" or parent_name not in ("%primary_group", "%secondary_group"):
        parent = tree.named(parent_name)
        if parent is None or not parent.is_v1_parent:
            raise targets.UnusableTarget(
                f"{parent_name} does not create queues" if parent else targets.why_not_found(tree, parent_name)
            )
