"""Jobs to try placement rules with. Each stands for all the jobs that have what it names."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from queueconf.core.events import Submission
from queueconf.schedulers.yarn.resolve.rules import VARIABLES, Action, Rule
from queueconf.schedulers.yarn.resolve.tree import YarnTree

_SOMEONE, _SOME_GROUP = "someone", "some-group"


class TrialJob(NamedTuple):
    """What is empty could be anything."""

    user: str = ""
    groups: tuple[str, ...] = ()
    application: str = ""
    queue: str = ""

    @classmethod
    def matching(cls, rule: Rule) -> "TrialJob":
        if rule.matches is None:
            return cls()
        if rule.subject == "group":
            return cls(groups=(rule.matches,))
        return cls(user=rule.matches) if rule.subject == "user" else cls(application=rule.matches)

    def joined(self, other: "TrialJob") -> "TrialJob | None":
        """None if no job is both. A user can be in any number of groups, and this one's come first."""
        pairs = (self.user, other.user), (self.application, other.application), (self.queue, other.queue)
        if any(mine and theirs and mine != theirs for mine, theirs in pairs):
            return None
        user, application, queue = (mine or theirs for mine, theirs in pairs)
        return TrialJob(user, tuple(dict.fromkeys(self.groups + other.groups)), application, queue)

    @property
    def submission(self) -> Submission:
        # Not validated, since a rule may match a name that is longer than a form would take.
        return Submission.model_construct(
            user=self.user or _SOMEONE,
            groups=self.groups or (_SOME_GROUP,),
            application=self.application,
            queue=self.queue,
        )

    @property
    def in_words(self) -> str:
        if self.user:
            return f"the jobs of the user {self.user}"
        if self.groups:
            return f"the jobs of the group {self.groups[-1]}"
        if self.application:
            return f"the jobs of the application {self.application}"
        return "jobs that ask for it" if self.queue else "jobs that name no queue"


def leaf_paths(tree: YarnTree) -> list[str]:
    """With one for the dynamic queues of each parent that creates them."""
    queues = [each for each in tree.walk() if each.is_leaf or each.creates_queues]
    return [each.path if each.is_leaf else f"{each.path}.{_SOMEONE}" for each in queues]


def placed_by(rule: Rule, leaves: Sequence[str]) -> Iterator[tuple[str, TrialJob]]:
    """Each queue that the rule can send a job to, with such a job."""
    if rule.action is Action.REJECT:
        return
    job, pattern = TrialJob.matching(rule), rule.target.split(".")
    yield rule.target.partition("%")[0].rstrip("."), job
    for path in leaves if "%" in rule.target else ():
        names = [path] if pattern == ["%specified"] else path.split(".")[-len(pattern) :]
        parts = list(zip(pattern, names, strict=False))
        fits = len(names) == len(pattern) and all(part in VARIABLES or part == name for part, name in parts)
        if fits and (found := _namesake(dict(parts)).joined(job)):
            yield path, found


def _namesake(variables: dict[str, str]) -> TrialJob:
    groups = [variables["%primary_group"]] if "%primary_group" in variables else []
    if "%secondary_group" in variables:
        groups = [*(groups or [_SOME_GROUP]), variables["%secondary_group"]]
    user, application, queue = (variables.get(name, "") for name in ("%user", "%application", "%specified"))
    return TrialJob(user, tuple(groups), application, queue)
