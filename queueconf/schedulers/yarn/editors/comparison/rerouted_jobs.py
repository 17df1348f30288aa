"""Finds the queues that lose jobs when the placement rules change.

The configuration does not say who submits what. So a loss is certain only for the users and groups that a rule or an
ACL names, and any other comes with a doubt.
"""

from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import chain, islice

from queueconf.core.protocols.editors.comparer import Reroute
from queueconf.core.results.traces import StepResult
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Address
from queueconf.schedulers.yarn.editors.comparison.effective_values import SUBMITTERS, EffectiveValues
from queueconf.schedulers.yarn.editors.comparison.rule_targets import RuleTargets, Submitter
from queueconf.schedulers.yarn.keys import APP_NAME_RULES, AUTHORIZER, RULE_CLASSES
from queueconf.schedulers.yarn.resolve.rules import PlacementAction, Rule
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.placement import DEFAULT_QUEUE, OVERRIDE
from queueconf.schedulers.yarn.simulate.simulation import place
from queueconf.schedulers.yarn.simulate.trace import Rejected, Trace
from queueconf.schedulers.yarn.values.types import is_custom_class

# The limit on the number of jobs tried, multiplied by the number of rules.
MOST_WORK = 100_000
_TOO_MANY = "too many rules changed to follow each"
_SUBMITTERS_UNKNOWN = "the configuration does not say who submits to it"
_GROUPS_UNKNOWN = "another rule may match them too, and users' groups and applications are not known"
EVERYONE = Submitter()


class _SilentTrace(Trace):
    def add(self, verdict: StepResult, text: str, detail: str = "", key: str | Address = "") -> None:
        """Records nothing, since only the destination matters here."""


class RerouteFinder:
    """Iterates over the reroutes between two trees: the certain ones, and those that are possible."""

    def __init__(self, old: YarnTree, new: YarnTree) -> None:
        self._old, self._new = old, new
        self._targets, self._access = RuleTargets(old), EffectiveValues(obeys_acl_enable=True)
        before, after = old.rules.rules, new.rules.rules
        self._max_trials = MOST_WORK // max(len(before), len(after), 1)
        self._override_changed = old.get(OVERRIDE) != new.get(OVERRIDE)
        # Each rule comes with its position among the old rules.
        self._removed: list[tuple[int, Rule]] = []
        self._added: list[tuple[int, Rule]] = []
        # Rules that match the same jobs as before, and send them to another leaf.
        self._retargeted: list[Rule] = []
        matcher = SequenceMatcher(
            None, [_without_leaf(old, rule) for rule in before], [_without_leaf(new, rule) for rule in after]
        )
        for verb, start, end, new_start, new_end in matcher.get_opcodes():
            was, now = before[start:end], after[new_start:new_end]
            if verb == "equal":
                self._retargeted += [
                    old_rule
                    for old_rule, new_rule in zip(was, now, strict=True)
                    if _target_leaf(old, old_rule) != _target_leaf(new, new_rule)
                ]
            else:
                self._removed += enumerate(was, start)
                self._added += [(start, rule) for rule in now]
        self._changed = [rule for _, rule in (*self._removed, *self._added)]

    def __iter__(self) -> Iterator[Reroute]:
        yield from self._ambiguous_names()
        if doubt := self._why_rules_are_unknown():
            yield from (Reroute("jobs", path, path, "", doubt) for path in self._targets.all_destinations)
            return
        for jobs, job in islice(self._named_jobs(), self._max_trials):
            was, now = _destination(self._old, job), _destination(self._new, job)
            if was != now and (queue := nearest_existing_path(self._old, was)):
                yield Reroute(jobs, queue, was, now)
        found = {""}
        for name, submitter, doubt in chain(self._possible_losers(), self._asked_for_by_last_name()):
            if (
                name not in found
                and (queue := nearest_existing_path(self._old, name))
                and self._may_submit(submitter, queue)
            ):
                found.add(name)
                yield Reroute(submitter.jobs_in_words, queue, queue, "", doubt)

    def _named_jobs(self) -> Iterator[tuple[str, Submission]]:
        """Yields jobs that a rule or an ACL was written for, and that so presumably exist, each with a description."""
        submitters = dict.fromkeys(map(Submitter.of, self._changed))
        is_for_all = self._override_changed or EVERYONE in submitters
        others = self._old.rules.rules if is_for_all else self._retargeted
        for submitter in submitters | dict.fromkeys(map(Submitter.of, others)):
            yield submitter.jobs_in_words if submitter.name else "jobs that name no queue", submitter.example_job()
        if not (submitters or is_for_all):
            return
        for queue in self._old.walk():
            if is_for_all and queue.is_leaf:
                yield "jobs that ask for it", EVERYONE.example_job(queue.path)
            if queue.has_own("acl_submit_applications"):
                acl = queue.get("acl_submit_applications")
                named = [
                    *(Submitter("user", user) for user in acl.users),
                    *(Submitter("group", group) for group in acl.groups),
                ]
                for submitter in (submitter for submitter in named if submitter in submitters):
                    yield from (
                        (submitter.jobs_in_words, submitter.example_job(below.path))
                        for below in queue.subtree()
                        if below.is_leaf
                    )

    def _possible_losers(self) -> Iterator[tuple[str, Submitter, str]]:
        """Yields where the old rules could have sent a job that a changed rule matches, and why that is unsure."""
        targets, rules = self._targets, self._old.rules.rules
        if self._override_changed and self._new.get(OVERRIDE) and self._new.rules.rules:
            yield from ((path, EVERYONE, _SUBMITTERS_UNKNOWN) for path in targets.all_destinations)
        elif self._override_changed:
            yield from (
                (path, EVERYONE, _SUBMITTERS_UNKNOWN) for rule in rules for path in targets.of_rule(rule, EVERYONE)
            )
        if len(self._changed) + len(self._retargeted) > self._max_trials:
            yield from ((path, EVERYONE, _TOO_MANY) for path, _ in targets.from_rule(0, EVERYONE))
            return
        for position, rule in self._removed:
            if targets.is_reached(position, submitter := Submitter.of(rule)):
                yield from ((path, submitter, _SUBMITTERS_UNKNOWN) for path in targets.of_rule(rule, submitter))
        for position, rule in self._added:
            submitter, own = Submitter.of(rule), _target_leaf(self._new, rule)
            if not targets.is_reached(position, submitter):
                continue
            for path, other in targets.from_rule(position, submitter):
                if not own or nearest_existing_path(self._old, path) != own:
                    is_others = other and submitter.name and Submitter.of(other) not in (submitter, EVERYONE)
                    yield path, submitter, _GROUPS_UNKNOWN if is_others else _SUBMITTERS_UNKNOWN

    def _asked_for_by_last_name(self) -> Iterator[tuple[str, Submitter, str]]:
        """Before 3.4, even without override, a rule takes a job that asks for the last name of the rule's target."""
        if self._new.release.has_rule_engine:
            return
        targets = RuleTargets(self._new)
        met = {(Submitter.of(rule), rule) for _, rule in self._added}
        for submitter in {Submitter.of(rule) for _, rule in self._removed}:
            met |= {(submitter, rule) for _, rule in targets.from_rule(0, submitter) if rule}
        for submitter, rule in sorted(met, key=lambda pair: (pair[0], pair[1].number)):
            parent, _, name = rule.target.rpartition(".")
            if name == "%user" and submitter.subject == "user":
                name = submitter.name
            for path in self._targets.all_destinations if "%" in name else self._old.paths_by_name.get(name, ()):
                if (
                    parent
                    and path != _target_leaf(self._new, rule)
                    and not self._old.is_ambiguous(path.rpartition(".")[2])
                ):
                    yield path, submitter, _SUBMITTERS_UNKNOWN

    def _may_submit(self, submitter: Submitter, path: str) -> bool:
        """Whether the ACLs may admit them. Any user may be in a group, and a new queue may have its own ACL."""
        queue = self._old.find(path)
        if not (queue and queue.is_leaf and submitter.subject == "user"):
            return True
        acl = self._access.value(queue, SUBMITTERS).value
        return bool(
            acl.everyone
            or acl.groups
            or submitter.name in acl.users
            or AUTHORIZER in self._old.settings.unmodelled_keys()
        )

    def _why_rules_are_unknown(self) -> str:
        """Returns the missing input that hides how the rules differ, or "" if there is none or they cannot differ."""
        old, new = trees = self._old, self._new
        missing, classes = [tree.rules.missing_file for tree in trees], [tree.get(RULE_CLASSES) for tree in trees]
        if any(missing) and (missing[0] != missing[1] or self._changed or self._override_changed):
            return f"{missing[0] or missing[1]} was not given"
        if classes[0] != classes[1] and (name := next(filter(is_custom_class, chain(*classes)), None)):
            return f"the rule {name} is not part of Hadoop"
        if any("${" in f"{rule.matches}{rule.target}" for rule in self._changed):
            return "a placement rule has a variable that no file defines"
        is_unknown = not new.release.has_rule_engine and new.settings.value(RULE_CLASSES).assumed
        if is_unknown and old.text(APP_NAME_RULES) != new.text(APP_NAME_RULES):
            return f"{RULE_CLASSES} was not given"
        return ""

    def _ambiguous_names(self) -> Iterator[Reroute]:
        """A job that asks for a queue by its last name is rejected once another queue has that name too."""
        for name in filter(self._new.is_ambiguous, self._new.paths_by_name):
            if (queue := self._old.named(name)) and queue.is_leaf and not self._new.named(name):
                doubt = "another queue takes that name too, and some jobs may not give the full path"
                yield Reroute(f"jobs that ask for “{name}”", queue.path, queue.path, "", doubt)


def _without_leaf(tree: YarnTree, rule: Rule) -> Rule:
    """Returns the rule without its number and its target leaf, so that a retargeted rule lines up with its old self."""
    return replace(rule, number=0, target="a leaf" if _target_leaf(tree, rule) else rule.target)


def _target_leaf(tree: YarnTree, rule: Rule) -> str:
    """The leaf that gets every job that reaches and matches the rule, if there is one."""
    queue = tree.named(rule.target) if rule.action is PlacementAction.PLACE else None
    return queue.path if queue and queue.is_leaf else ""


def example_jobs(rule: Rule) -> tuple[Submission, ...]:
    """Returns a job that names no queue, and one that does, which the rule places only if override is on."""
    return Submitter.of(rule).example_job(), Submitter.of(rule).example_job("some-queue")


def _destination(tree: YarnTree, job: Submission) -> str:
    """Returns the queue that the rules send the job to, or "" if they reject it."""
    try:
        target = place(tree, job, _SilentTrace(tree))
    except Rejected:
        return ""
    name = target.path if target else job.queue or DEFAULT_QUEUE
    return queue.path if (queue := tree.named(name)) else name


def nearest_existing_path(tree: YarnTree, name: str) -> str:
    """Returns the path of the queue with this name, or else of its nearest existing ancestor, or ""."""
    while name:
        if queue := tree.named(name):
            return queue.path
        name = name.rpartition(".")[0]
    return ""
