"""Whose jobs other placement rules take from a queue. It tries those whom the rules and the ACLs name."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from queueconf.core.editors.properties import Reroute
from queueconf.core.events import Submission
from queueconf.core.simulation import StepResult
from queueconf.core.spec import Address
from queueconf.schedulers.yarn.resolve.rules import Rule
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.placement import DEFAULT_QUEUE, OVERRIDE
from queueconf.schedulers.yarn.simulate.simulation import place
from queueconf.schedulers.yarn.simulate.trace import Rejected, Trace

# Jobs tried, times the rules that each may pass.
_MOST_WORK = 100_000
_ANYONE = Submission(user="someone", groups=("some-group",))

# Jobs in words, and one of them.
_Sample = tuple[str, Submission]


class _Unwritten(Trace):
    def add(self, verdict: StepResult, text: str, detail: str = "", key: str | Address = "") -> None:
        """Only the end matters here."""


def reroutes(old: YarnTree, new: YarnTree) -> Iterator[Reroute]:
    before, after = ([replace(rule, number=0) for rule in tree.rules.rules] for tree in (old, new))
    changed = _between_common_ends(before, after)
    is_for_all = old.get(OVERRIDE) != new.get(OVERRIDE) or any(rule.matches is None for rule in changed)
    senders = dict.fromkeys(map(_sender, [*changed, *(before if is_for_all else ())]))
    samples = chain(senders, _asking_for_queues(old, changed, is_for_all=is_for_all))
    for jobs, job in islice(samples, _MOST_WORK // max(len(before), len(after), 1)):
        was, now = _destination(old, job), _destination(new, job)
        if was != now and (queue := nearest_path(old, was)):
            yield Reroute(jobs, queue, was, now)


def _between_common_ends(before: list[Rule], after: list[Rule]) -> list[Rule]:
    for _ in ("start", "end"):
        same = next((at for at, (a, b) in enumerate(zip(before, after, strict=False)) if a != b), None)
        same = min(len(before), len(after)) if same is None else same
        before, after = before[same:][::-1], after[same:][::-1]
    return [*before, *after]


def _sender(rule: Rule) -> _Sample:
    if rule.matches is None:
        return "jobs that name no queue", _ANYONE
    field = {"user": "user", "group": "groups"}.get(rule.subject, "application")
    job = _ANYONE.model_copy(update={field: (rule.matches,) if field == "groups" else rule.matches})
    return f"the jobs of the {rule.subject} {rule.matches}", job


def example_jobs(rule: Rule) -> tuple[Submission, ...]:
    """One that names no queue, and one that does, which the rule places only if it may override."""
    _, job = _sender(rule)
    return job, job.model_copy(update={"queue": "some-queue"})


def _asking_for_queues(tree: YarnTree, changed: Sequence[Rule], *, is_for_all: bool) -> Iterator[_Sample]:
    named = {(rule.subject, rule.matches): _sender(rule) for rule in changed}
    for queue in tree.walk() if changed or is_for_all else ():
        if is_for_all and queue.is_leaf:
            yield "jobs that ask for it", _ANYONE.model_copy(update={"queue": queue.path})
        if queue.has_own("acl_submit_applications"):
            acl = queue.get("acl_submit_applications")
            admitted = [*(("user", each) for each in acl.users), *(("group", each) for each in acl.groups)]
            for jobs, job in (named[each] for each in admitted if each in named):
                yield from ((jobs, job.model_copy(update={"queue": x.path})) for x in queue.subtree() if x.is_leaf)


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
