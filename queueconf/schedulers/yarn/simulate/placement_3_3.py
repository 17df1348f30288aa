"""Places a submission as Hadoop 3.3 does: the first mapping that matches decides, and there is no fallback."""

from queueconf.core.results.traces import StepResult
from queueconf.core.spec.events import Submission
from queueconf.schedulers.yarn import keys
from queueconf.schedulers.yarn.resolve import targets
from queueconf.schedulers.yarn.resolve.rules import Rule
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.placement import DEFAULT_QUEUE, OVERRIDE, UNNAMED_APPLICATION
from queueconf.schedulers.yarn.simulate.trace import Trace

GROUP_VARIABLES = ("%primary_group", "%secondary_group")


def place(tree: YarnTree, job: Submission, trace: Trace) -> targets.Target | None:
    """Returns the queue that a mapping chose, or None if the job goes to the queue that it asked for."""
    for kind in tree.get(keys.RULE_CLASSES) or ["user-group"]:
        key = {"user-group": keys.MAPPINGS, "app-name": keys.APP_NAME_RULES}.get(kind)
        rule = next(
            (mapping for mapping in tree.rules.rules if mapping.key == key and _matches(mapping, job, trace)), None
        )
        if rule is None:
            continue
        try:
            target = (
                _application_target(tree, rule, job, trace)
                if key == keys.APP_NAME_RULES
                else _user_target(tree, rule, job, trace)
            )
        except targets.UnusableTarget as reason:
            trace.add(StepResult.SKIPPED, str(rule), f"{reason}; no later rule of its kind is tried", rule.key)
            continue
        if job.queue in ("", DEFAULT_QUEUE, target.leaf) or tree.get(OVERRIDE):
            if not target.leaf:
                trace.reject(str(rule), "no secondary group has a queue, and the application fails or hangs", rule.key)
            trace.add(
                StepResult.MATCHED, str(rule), "" if target.path == rule.target else f"gives {target.path}", rule.key
            )
            return target
        trace.add(
            StepResult.SKIPPED, str(rule), f"a queue was requested, and {OVERRIDE} is off", keys.key_for(OVERRIDE)
        )
    return None


def _matches(rule: Rule, job: Submission, trace: Trace) -> bool:
    if rule.subject == "group":
        matches = rule.matches in _require_groups(rule, job, trace)
    elif rule.subject == "user":
        matches = rule.matches in (None, job.user)
    else:
        matches = rule.matches in ("%application", job.application or UNNAMED_APPLICATION)
    if not matches:
        trace.add(StepResult.SKIPPED, str(rule), f"the {rule.subject} does not match", rule.key)
    return matches


def _require_groups(rule: Rule, job: Submission, trace: Trace) -> tuple[str, ...]:
    if not job.groups:
        trace.reject(str(rule), f"it needs the groups of {job.user}, who has none", rule.key)
    return job.groups


def _application_target(tree: YarnTree, rule: Rule, job: Submission, trace: Trace) -> targets.Target:
    parent, dot, leaf = targets.trim_path(rule.target).rpartition(".")
    if rule.matches == leaf == "%application":
        leaf = job.application or UNNAMED_APPLICATION
    if not dot and tree.is_ambiguous(leaf):
        trace.reject(str(rule), targets.why_not_found(tree, leaf), rule.key)
    return targets.Target(parent, leaf)


def _user_target(tree: YarnTree, rule: Rule, job: Submission, trace: Trace) -> targets.Target:
    parent_name, dot, leaf = targets.trim_path(rule.target).rpartition(".")
    for_anyone = rule.subject == "user" and rule.matches is None
    if for_anyone and leaf == "%user" and parent_name in GROUP_VARIABLES:
        return _target_under_group(tree, rule, job, _expand_group(tree, parent_name, rule, job, trace), trace)
    if leaf == "%user" and (for_anyone or rule.subject == "group"):
        leaf = job.user
    elif leaf in GROUP_VARIABLES and rule.subject == "user":
        leaf = _expand_group(tree, leaf, rule, job, trace)
        if not leaf and for_anyone and (parent := tree.named(parent_name)) and parent.is_v1_parent:
            return targets.Target(parent.path, "")
    if not dot and tree.is_ambiguous(leaf):
        trace.reject(str(rule), targets.why_not_found(tree, leaf), rule.key)
    found = tree.named(parent_name or leaf) if leaf else None
    if found is None:
        raise targets.UnusableTarget(
            targets.why_not_found(tree, parent_name or leaf) if leaf else "no secondary group has a queue"
        )
    if not parent_name:
        if found.parent is None:
            trace.reject(str(rule), "root is not a leaf", rule.key)
        return targets.Target(found.parent.path, leaf)
    if not found.is_v1_parent and not tree.find(f"{found.path}.{leaf}"):
        raise targets.UnusableTarget(targets.why_not_found(tree, f"{found.path}.{leaf}"))
    return targets.Target(found.path, leaf)


def _expand_group(tree: YarnTree, variable: str, rule: Rule, job: Submission, trace: Trace) -> str:
    primary, *others = _require_groups(rule, job, trace)
    return primary if variable == "%primary_group" else next((group for group in others if tree.named(group)), "")


def _target_under_group(tree: YarnTree, rule: Rule, job: Submission, group: str, trace: Trace) -> targets.Target:
    parent = tree.named(group)
    if parent is None:
        raise targets.UnusableTarget(targets.why_not_found(tree, group) if group else "no secondary group has a queue")
    leaf = tree.find(f"{parent.path}.{job.user}")
    if not (leaf and leaf.is_leaf and leaf.parent is parent) and not parent.is_v1_parent:
        trace.reject(str(rule), f"{parent.path} has no leaf {job.user}, and does not create one", rule.key)
    return targets.Target(parent.path, job.user)
