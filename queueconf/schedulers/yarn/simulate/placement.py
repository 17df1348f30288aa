"""Runs the placement rules for one submission, as Hadoop 3.4 and later do."""

from queueconf.core.results.traces import StepResult
from queueconf.core.spec.events import Submission
from queueconf.schedulers.yarn import java, keys
from queueconf.schedulers.yarn.resolve import targets
from queueconf.schedulers.yarn.resolve.rules import PlacementAction, Rule
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.trace import Trace

DEFAULT_QUEUE = "default"
OVERRIDE = "queue-mappings-override.enable"
UNNAMED_APPLICATION = "N/A"


def place(tree: YarnTree, job: Submission, trace: Trace) -> targets.Target | None:
    """Returns the queue that a rule chose, or None if the job goes to the queue that it asked for."""
    if not tree.rules.rules:
        return None
    if job.queue not in ("", DEFAULT_QUEUE) and not tree.get(OVERRIDE):
        trace.add(
            StepResult.SKIPPED, "No rule runs", f"a queue was requested, and {OVERRIDE} is off", keys.key_for(OVERRIDE)
        )
        return None
    variables = _RuleVariables(tree, job)
    for rule in tree.rules.rules:
        if why := variables.mismatch(rule):
            trace.add(StepResult.SKIPPED, str(rule), why, rule.key)
        elif rule.action is PlacementAction.REJECT:
            trace.reject(str(rule), key=rule.key)
        elif rule.action is PlacementAction.SET_DEFAULT:
            variables.values["%default"] = variables.in_text(rule.target)
            trace.add(StepResult.MATCHED, str(rule), f"the default is now {variables.values['%default']}", rule.key)
        elif path := _apply_rule(tree, rule, variables, trace):
            return targets.Target.of(path)
    return None


def _apply_rule(tree: YarnTree, rule: Rule, variables: "_RuleVariables", trace: Trace) -> str | None:
    """Returns the path that a matching rule or its fallback gives, or None to go on to the next rule."""
    try:
        path = targets.usable_leaf(tree, variables.in_path(rule.target), may_create=rule.may_create)
    except targets.UnusableTarget as reason:
        why = variables.why_empty(rule.target) or str(reason)
    else:
        trace.add(StepResult.MATCHED, str(rule), "" if path == rule.target else f"gives {path}", rule.key)
        return path
    if rule.fallback == "skip":
        trace.add(StepResult.SKIPPED, str(rule), f"{why}; its fallback is to skip", rule.key)
        return None
    if rule.fallback == "reject":
        trace.reject(str(rule), f"{why}; its fallback is to reject", rule.key)
    try:
        path = targets.usable_leaf(tree, variables.in_path("%default"), may_create=False)
    except targets.UnusableTarget as reason:
        trace.reject(str(rule), f"{why}; its fallback is the default queue, but {reason}", rule.key)
    trace.add(StepResult.MATCHED, str(rule), f"{why}; its fallback is the default queue, {path}", rule.key)
    return path


def _escape_dots(name: str) -> str:
    return name.replace(".", "_dot_")


class _RuleVariables:
    """The values of %user, %primary_group and the other variables for one submission."""

    def __init__(self, tree: YarnTree, job: Submission) -> None:
        self.tree = tree
        self.job = job
        self.values = {
            "%user": _escape_dots(job.user),
            "%specified": "" if job.queue == DEFAULT_QUEUE else job.queue,
            "%application": job.application or UNNAMED_APPLICATION,
            "%default": "root.default",
        }
        # For a user with no groups, both group variables stay as they are written.
        groups = [_escape_dots(group) for group in dict.fromkeys(job.groups)]
        self.other_groups = groups[1:]
        if groups:
            self.values["%primary_group"] = groups[0]
        if len(groups) == 1:
            self.values["%secondary_group"] = ""

    def mismatch(self, rule: Rule) -> str:
        """Returns why the rule does not match this submission, or "" if it does."""
        if rule.matches is None:
            return ""
        wanted = self.in_text(rule.matches)
        if rule.subject == "group":
            return "" if wanted in self.job.groups else f"{self.job.user} is not in that group"
        actual = self.job.user if rule.subject == "user" else self.values["%application"]
        if wanted == actual:
            return ""
        if rule.subject != "user" and not self.job.application:
            return "the application has no name"
        return f"the {rule.subject} is {actual}"

    def in_text(self, text: str) -> str:
        for name in sorted(self.values, key=len, reverse=True):
            text = text.replace(name, self.values[name])
        return text

    def in_path(self, pattern: str) -> str:
        """Substitutes variables in a queue path, where only a whole segment counts as one."""
        done: list[str] = []
        for part in java.split(pattern, "."):
            if part == "%secondary_group" and self.other_groups:
                done.append(
                    next((group for group in self.other_groups if self.tree.named(".".join([*done, group]))), "")
                )
            else:
                done.append(self.values.get(part, part))
        return ".".join(done)

    def why_empty(self, pattern: str) -> str:
        if "%specified" in pattern.split(".") and not self.values["%specified"]:
            return "no queue was requested"
        if "%secondary_group" in pattern.split(".") and targets.has_empty_part(self.in_path(pattern)):
            return f"none of {self.job.user}'s secondary groups has a queue there"
        return ""
