"""Which queues lose jobs to other placement rules, and which may, since nothing says who submits what."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from queueconf.core.editors.properties import Reroute
from queueconf.core.events import Submission
from queueconf.core.simulation import StepResult
from queueconf.core.spec import Address
from queueconf.schedulers.yarn.editors.in_effect import SUBMITTERS, InEffect
from queueconf.schedulers.yarn.editors.trial_jobs import TrialJob, leaf_paths, placed_by
from queueconf.schedulers.yarn.keys import AUTHORIZER
from queueconf.schedulers.yarn.resolve.rules import Rule
from queueconf.schedulers.yarn.resolve.scheduler_wide import APP_NAME_RULES, RULE_CLASSES
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.resolve.unmodelled_keys import unmodelled_keys
from queueconf.schedulers.yarn.simulate.placement import DEFAULT_QUEUE, OVERRIDE
from queueconf.schedulers.yarn.simulate.simulation import place
from queueconf.schedulers.yarn.simulate.trace import Rejected, Trace
from queueconf.schedulers.yarn.values.types import is_foreign_class

# Jobs tried, times the rules that each may pass.
MOST_WORK = 100_000
_TOO_MANY = "there are too many rules and queues to try every job"
_WHO_SUBMITS = "the configuration does not say who submits to it"
_WHO_IS_WHO = "another rule may match them too, and users' groups and applications are not known"


class _Trial(NamedTuple):
    # The jobs that it stands for, in words.
    jobs: str
    job: TrialJob
    # Why there may be no such jobs.
    doubt: str = ""


class _Unwritten(Trace):
    def add(self, verdict: StepResult, text: str, detail: str = "", key: str | Address = "") -> None:
        """Only the end matters here."""


class Reroutes:
    def __init__(self, old: YarnTree, new: YarnTree) -> None:
        self._old, self._new = old, new
        self._rules, after = ([replace(rule, number=0) for rule in tree.rules.rules] for tree in (old, new))
        self._most_trials = MOST_WORK // max(len(self._rules), len(after), 1)
        self._changed = _between_common_ends(self._rules, after)
        # Whom the changed rules are for.
        self._senders = dict.fromkeys(map(TrialJob.matching, self._changed))
        if old.get(OVERRIDE) != new.get(OVERRIDE):
            self._senders[TrialJob()] = None
        self._overrides = old.get(OVERRIDE) or new.get(OVERRIDE)
        self._access = InEffect(heeds_switch=True)

    def __iter__(self) -> Iterator[Reroute]:
        yield from self._ambiguous_names()
        if doubt := self._why_rules_are_unknown():
            yield from self._anywhere(self._leaves, doubt)
            return
        trials, found = chain(self._of_named_jobs(), self._of_possible_jobs()), set()
        for jobs, job, doubt in islice(trials, self._most_trials):
            was, now = _destination(self._old, job.submission), _destination(self._new, job.submission)
            queue = nearest_path(self._old, was) if was != now else ""
            if queue and (not doubt or ((was, now) not in found and self._may_submit(job, queue))):
                found.add((was, now))
                yield Reroute(jobs, queue, was, now, doubt)
        if next(trials, None):
            targets = [DEFAULT_QUEUE, *(path for path, _ in self._placed)]
            yield from self._anywhere(self._leaves if self._overrides else targets, _TOO_MANY)

    @cached_property
    def _leaves(self) -> list[str]:
        return leaf_paths(self._old)

    @property
    def _placed(self) -> Iterator[tuple[str, TrialJob]]:
        return (each for rule in self._rules for each in placed_by(rule, self._leaves))

    def _of_named_jobs(self) -> Iterator[_Trial]:
        """Those that a rule or an ACL was written for, so that they can be taken to exist."""
        is_for_all = TrialJob() in self._senders
        others = [rule for rule in self._rules if is_for_all or self._has_other_target(rule)]
        for job in self._senders | dict.fromkeys(map(TrialJob.matching, others)):
            yield _Trial(job.in_words, job)
        for queue in self._old.walk() if self._senders and self._overrides else ():
            if is_for_all and queue.is_leaf:
                job = TrialJob(queue=queue.path)
                yield _Trial(job.in_words, job)
            if queue.has_own("acl_submit_applications"):
                acl = queue.get("acl_submit_applications")
                named = [*(TrialJob(user=each) for each in acl.users), *(TrialJob(groups=(x,)) for x in acl.groups)]
                for job in (each for each in named if each in self._senders):
                    yield from (_Trial(job.in_words, job._replace(queue=x.path)) for x in queue.subtree() if x.is_leaf)

    def _of_possible_jobs(self) -> Iterator[_Trial]:
        """Whoever a changed rule is for may also be whom any other rule is for, and may ask for any queue."""
        for sender in self._senders:
            for _, placed in self._placed:
                if (job := placed.joined(sender)) and job != sender:
                    jobs = (job if sender == TrialJob() else sender).in_words
                    yield _Trial(jobs, job, _WHO_SUBMITS if job.queue or sender == TrialJob() else _WHO_IS_WHO)
            for path in self._leaves if self._overrides else ():
                job = sender._replace(queue=path)
                yield _Trial(job.in_words, job, _WHO_SUBMITS)

    def _has_other_target(self, rule: Rule) -> bool:
        """The same name may now be no leaf's, or another one's."""
        queues = self._old.named(rule.target), self._new.named(rule.target)
        was, now = (each.path if each and each.is_leaf else "" for each in queues)
        return was != now

    def _may_submit(self, job: TrialJob, path: str) -> bool:
        """Anyone may be in a group, and a dynamic queue may have its own ACL."""
        queue = self._old.find(path)
        if not (queue and queue.is_leaf and job.user) or AUTHORIZER in unmodelled_keys(self._old):
            return True
        acl = self._access.value(queue, SUBMITTERS).value
        return bool(acl.everyone or acl.groups or job.user in acl.users)

    def _why_rules_are_unknown(self) -> str:
        """Only where they may differ."""
        old, new = trees = self._old, self._new
        missing, classes = [each.rules.missing_file for each in trees], [each.get(RULE_CLASSES) for each in trees]
        if any(missing) and (missing[0] != missing[1] or self._senders):
            return f"{missing[0] or missing[1]} was not given"
        if classes[0] != classes[1] and (name := next(filter(is_foreign_class, chain(*classes)), None)):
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

    def _anywhere(self, names: list[str], doubt: str) -> Iterator[Reroute]:
        paths = dict.fromkeys(nearest_path(self._old, name) for name in dict.fromkeys(names))
        return (Reroute("jobs to the placement rules", path, path, "", doubt) for path in paths if path)


def _between_common_ends(before: list[Rule], after: list[Rule]) -> list[Rule]:
    for _ in ("start", "end"):
        same = next((at for at, (a, b) in enumerate(zip(before, after, strict=False)) if a != b), None)
        same = min(len(before), len(after)) if same is None else same
        before, after = before[same:][::-1], after[same:][::-1]
    return [*before, *after]


def example_jobs(rule: Rule) -> tuple[Submission, ...]:
    """One that names no queue, and one that does, which the rule places only if it may override."""
    job = TrialJob.matching(rule)
    return job.submission, job._replace(queue="some-queue").submission


def _destination(tree: YarnTree, job: Submission) -> str:
    try:
        target = place(tree, job, _Unwritten(tree))
    except Rejected:
        return ""
    name = target.path if target else job.queue or DEFAULT_QUEUE
    return queue.path if (queue := tree.named(name)) else name


def nearest_path(tree: YarnTree, name: str) -> str:
    """Of the queue with this name, or else of the nearest above it. Empty if there is none."""
    while name and not tree.named(name):
        name = name.rpartition(".")[0]
    return queue.path if name and (queue := tree.named(name)) else ""
