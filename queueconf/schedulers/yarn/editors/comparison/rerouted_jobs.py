"""Which queues lose jobs to other placement rules, and which may, since nothing says who submits what."""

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
from queueconf.schedulers.yarn.keys import AUTHORIZER
from queueconf.schedulers.yarn.resolve.rules import PlacementAction, Rule
from queueconf.schedulers.yarn.resolve.scheduler_wide import APP_NAME_RULES, RULE_CLASSES
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.resolve.unmodelled_keys import unmodelled_keys
from queueconf.schedulers.yarn.simulate.placement import DEFAULT_QUEUE, OVERRIDE
from queueconf.schedulers.yarn.simulate.simulation import place
from queueconf.schedulers.yarn.simulate.trace import Rejected, Trace
from queueconf.schedulers.yarn.values.types import is_custom_class

# Jobs tried, times the rules that each may pass.
MOST_WORK = 100_000
_TOO_MANY = "too many rules changed to follow each"
_WHO_SUBMITS = "the configuration does not say who submits to it"
_WHO_IS_WHO = "another rule may match them too, and users' groups and applications are not known"
EVERYONE = Submitter()


class _Unwritten(Trace):
    def add(self, verdict: StepResult, text: str, detail: str = "", key: str | Address = "") -> None:
        """Only the end matters here."""


class RerouteFinder:
    def __init__(self, old: YarnTree, new: YarnTree) -> None:
        self._old, self._new = old, new
        self._reach, self._access = RuleTargets(old), EffectiveValues(heeds_switch=True)
        before, after = old.rules.rules, new.rules.rules
        self._most_trials = MOST_WORK // max(len(before), len(after), 1)
        self._is_switched = old.get(OVERRIDE) != new.get(OVERRIDE)
        # Each with its place among the old rules.
        self._removed: list[tuple[int, Rule]] = []
        self._added: list[tuple[int, Rule]] = []
        # These catch the same jobs as before, and send them to another leaf.
        self._retargeted: list[Rule] = []
        matcher = SequenceMatcher(None, [_shape(old, each) for each in before], [_shape(new, each) for each in after])
        for verb, start, end, new_start, new_end in matcher.get_opcodes():
            was, now = before[start:end], after[new_start:new_end]
            if verb == "equal":
                self._retargeted += [a for a, b in zip(was, now, strict=True) if _leaf_of(old, a) != _leaf_of(new, b)]
            else:
                self._removed += enumerate(was, start)
                self._added += [(start, rule) for rule in now]
        self._changed = [rule for _, rule in (*self._removed, *self._added)]

    def __iter__(self) -> Iterator[Reroute]:
        yield from self._ambiguous_names()
        if doubt := self._why_rules_are_unknown():
            yield from (Reroute("jobs", path, path, "", doubt) for path in self._reach.everywhere)
            return
        for jobs, job in islice(self._named_jobs(), self._most_trials):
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
                yield Reroute(submitter.jobs, queue, queue, "", doubt)

    def _named_jobs(self) -> Iterator[tuple[str, Submission]]:
        """Those that a rule or an ACL was written for, so that they can be taken to exist. Each in words too."""
        submitters = dict.fromkeys(map(Submitter.of, self._changed))
        is_for_all = self._is_switched or EVERYONE in submitters
        others = self._old.rules.rules if is_for_all else self._retargeted
        for submitter in submitters | dict.fromkeys(map(Submitter.of, others)):
            yield submitter.jobs if submitter.name else "jobs that name no queue", submitter.job()
        for queue in self._old.walk() if submitters or is_for_all else ():
            if is_for_all and queue.is_leaf:
                yield "jobs that ask for it", EVERYONE.job(queue.path)
            if queue.has_own("acl_submit_applications"):
                acl = queue.get("acl_submit_applications")
                named = [*(Submitter("user", each) for each in acl.users), *(Submitter("group", x) for x in acl.groups)]
                for submitter in (each for each in named if each in submitters):
                    yield from ((submitter.jobs, submitter.job(each.path)) for each in queue.subtree() if each.is_leaf)

    def _possible_losers(self) -> Iterator[tuple[str, Submitter, str]]:
        """Wherever the old rules could have sent a job that a changed rule is for, each with why that is unsure."""
        reach, rules = self._reach, self._old.rules.rules
        if self._is_switched and self._new.get(OVERRIDE) and self._new.rules.rules:
            yield from ((path, EVERYONE, _WHO_SUBMITS) for path in reach.everywhere)
        elif self._is_switched:
            yield from ((path, EVERYONE, _WHO_SUBMITS) for rule in rules for path in reach.of_rule(rule, EVERYONE))
        if len(self._changed) + len(self._retargeted) > self._most_trials:
            yield from ((path, EVERYONE, _TOO_MANY) for path, _ in reach.from_rule(0, EVERYONE))
            return
        for position, rule in self._removed:
            if reach.is_reached(position, submitter := Submitter.of(rule)):
                yield from ((path, submitter, _WHO_SUBMITS) for path in reach.of_rule(rule, submitter))
        for position, rule in self._added:
            submitter, own = Submitter.of(rule), _leaf_of(self._new, rule)
            for path, other in reach.from_rule(position, submitter) if reach.is_reached(position, submitter) else ():
                if not own or nearest_existing_path(self._old, path) != own:
                    is_others = other and submitter.name and Submitter.of(other) not in (submitter, EVERYONE)
                    yield path, submitter, _WHO_IS_WHO if is_others else _WHO_SUBMITS

    def _asked_for_by_last_name(self) -> Iterator[tuple[str, Submitter, str]]:
        """Before 3.4, even without override, a rule takes a job that asks for the last name of the rule's target."""
        if self._new.release.has_rule_engine:
            return
        reach = RuleTargets(self._new)
        met = {(Submitter.of(rule), rule) for _, rule in self._added}
        for submitter in {Submitter.of(rule) for _, rule in self._removed}:
            met |= {(submitter, rule) for _, rule in reach.from_rule(0, submitter) if rule}
        for submitter, rule in sorted(met, key=lambda each: (each[0], each[1].number)):
            parent, _, name = rule.target.rpartition(".")
            if name == "%user" and submitter.subject == "user":
                name = submitter.name
            for path in self._reach.everywhere if "%" in name else self._old.paths_by_name.get(name, ()):
                if parent and path != _leaf_of(self._new, rule) and not self._old.is_ambiguous(path.rpartition(".")[2]):
                    yield path, submitter, _WHO_SUBMITS

    def _may_submit(self, submitter: Submitter, path: str) -> bool:
        """Anyone may be in a group, and a dynamic queue may have its own ACL."""
        queue = self._old.find(path)
        if not (queue and queue.is_leaf and submitter.subject == "user"):
            return True
        acl = self._access.value(queue, SUBMITTERS).value
        return bool(acl.everyone or acl.groups or submitter.name in acl.users) or AUTHORIZER in unmodelled_keys(
            self._old
        )

    def _why_rules_are_unknown(self) -> str:
        """Only where they may differ."""
        old, new = trees = self._old, self._new
        missing, classes = [each.rules.missing_file for each in trees], [each.get(RULE_CLASSES) for each in trees]
        if any(missing) and (missing[0] != missing[1] or self._changed or self._is_switched):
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


def _shape(tree: YarnTree, rule: Rule) -> Rule:
    return replace(rule, number=0, target="a leaf" if _leaf_of(tree, rule) else rule.target)


def _leaf_of(tree: YarnTree, rule: Rule) -> str:
    """The leaf that gets every job that reaches and matches the rule, if there is one."""
    queue = tree.named(rule.target) if rule.action is PlacementAction.PLACE else None
    return queue.path if queue and queue.is_leaf else ""


def example_jobs(rule: Rule) -> tuple[Submission, ...]:
    """One that names no queue, and one that does, which the rule places only if it may override."""
    return Submitter.of(rule).job(), Submitter.of(rule).job("some-queue")


def _destination(tree: YarnTree, job: Submission) -> str:
    try:
        target = place(tree, job, _Unwritten(tree))
    except Rejected:
        return ""
    name = target.path if target else job.queue or DEFAULT_QUEUE
    return queue.path if (queue := tree.named(name)) else name


def nearest_existing_path(tree: YarnTree, name: str) -> str:
    """Of the queue with this name, or else of the nearest above it. Empty if there is none."""
    while name and not tree.named(name):
        name = name.rpartition(".")[0]
    return queue.path if name and (queue := tree.named(name)) else ""
