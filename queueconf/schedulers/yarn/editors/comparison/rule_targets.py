"""Finds every queue that placement rules could send a submitter's jobs to. It may name too many, but never too few."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from queueconf.core.spec.events import Submission
from queueconf.schedulers.yarn.resolve.rules import VARIABLES, PlacementAction, Rule
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.simulate.placement import DEFAULT_QUEUE, OVERRIDE


class Submitter(NamedTuple):
    """The user, group or application that a rule matches. With no name, it is everyone."""

    # "user", "group" or "application".
    subject: str = ""
    name: str = ""

    @classmethod
    def of(cls, rule: Rule) -> "Submitter":
        return cls(rule.subject, rule.matches) if rule.matches else cls()

    def may_overlap(self, other: "Submitter") -> bool:
        """Whether one job can belong to both. A job has one user and one application, but its user has many groups."""
        return (
            self.subject != other.subject or self.subject == "group" or self == other or "%" in self.name + other.name
        )

    def example_job(self, queue: str = "") -> Submission:
        named = {"user": "someone", "group": "some-group", "application": "", self.subject: self.name}
        return Submission.model_construct(
            user=named["user"], groups=(named["group"],), application=named["application"], queue=queue
        )

    @property
    def jobs_in_words(self) -> str:
        return f"the jobs of the {self.subject} {self.name}" if self.name else "jobs"


class RuleTargets:
    """Follows one tree's rules without a concrete job. A `position` is an index into those rules."""

    def __init__(self, tree: YarnTree) -> None:
        self._tree = tree
        self._rules = tree.rules.rules
        self._matching: dict[str, list[tuple[str, str]]] = {}

    @cached_property
    def all_destinations(self) -> list[str]:
        """The paths of all leaves, and of the parents that create queues, which stand for their future children."""
        return [queue.path for queue in self._tree.walk() if queue.is_leaf or queue.creates_queues]

    def is_reached(self, position: int, submitter: Submitter) -> bool:
        """Whether any of the submitter's jobs can get as far as the rule at `position`."""
        return not any(self._decides_all_jobs(rule, submitter) for rule in self._rules[:position])

    def from_rule(self, position: int, submitter: Submitter) -> Iterator[tuple[str, Rule | None]]:
        """Yields each path that the submitter's jobs may go to from `position` on, with the rule that sends them."""
        for rule in self._rules[position:]:
            if submitter.may_overlap(Submitter.of(rule)):
                yield from ((path, rule) for path in self.of_rule(rule, submitter))
            if self._decides_all_jobs(rule, submitter):
                return
        yield from ((path, None) for path in self._unplaced)

    def of_rule(self, rule: Rule, submitter: Submitter) -> list[str]:
        """Returns where this one rule, or its fallback, may send the submitter's jobs."""
        if rule.action is PlacementAction.REJECT:
            return []
        if "%default" in rule.target:
            return self._defaults
        paths = self._targets(rule, submitter)
        if rule.fallback != "placeDefault" or self._always_places(rule, submitter):
            return paths
        # Before 3.4, a job keeps its requested queue if its rule fails.
        return [*paths, *(self._defaults if self._tree.release.has_rule_engine else self._unplaced)]

    @cached_property
    def _defaults(self) -> list[str]:
        setters = [rule for rule in self._rules if rule.action is PlacementAction.SET_DEFAULT]
        return [DEFAULT_QUEUE, "root.default", *(path for rule in setters for path in self._targets(rule, Submitter()))]

    @property
    def _unplaced(self) -> list[str]:
        """Where the jobs go that no rule places. With override off, only jobs that name no queue meet the rules."""
        return self.all_destinations if self._tree.get(OVERRIDE) else [DEFAULT_QUEUE]

    def _decides_all_jobs(self, rule: Rule, submitter: Submitter) -> bool:
        """Whether none of the submitter's jobs gets past the rule."""
        if Submitter.of(rule) not in (Submitter(), submitter) or rule.action is PlacementAction.SET_DEFAULT:
            return False
        return rule.action is PlacementAction.REJECT or rule.fallback != "skip" or self._always_places(rule, submitter)

    def _always_places(self, rule: Rule, submitter: Submitter) -> bool:
        target = rule.target.replace("%user", submitter.name) if submitter.subject == "user" else rule.target
        if queue := self._tree.named(target):
            return queue.is_leaf
        parent = self._tree.named(rule.target.removesuffix(".%user"))
        return bool(parent and parent.creates_queues and rule.may_create and rule.target.endswith(".%user"))

    def _targets(self, rule: Rule, submitter: Submitter) -> list[str]:
        if "%" not in rule.target:
            return [rule.target]
        if "%specified" in rule.target:
            return self.all_destinations if self._tree.get(OVERRIDE) else []
        if rule.target not in self._matching:
            self._matching[rule.target] = list(self._matching_queues(rule.target.split(".")))
        users = {
            party.name.replace(".", "_dot_") for party in (submitter, Submitter.of(rule)) if party.subject == "user"
        }
        return [path for path, user in self._matching[rule.target] if not (user and users) or user in users]

    def _matching_queues(self, pattern: list[str]) -> Iterator[tuple[str, str]]:
        """Yields each queue whose path can end in the pattern, with the name that %user must have for it, or ""."""
        for queue in self._tree.walk():
            # None stands for a name that is yet to be created. A parent may create two levels at once.
            creatable = [[None], [None, None]] if queue.creates_queues else []
            for below in [[]] if queue.is_leaf else creatable:
                names = [*queue.path.split("."), *below][-len(pattern) :]
                parts = list(zip(pattern, names, strict=False))
                fits = all(part in VARIABLES or name in (part, None) for part, name in parts)
                # Nothing is created under a parent that the rule does not name.
                if fits and len(below) < len(names) == len(pattern):
                    yield queue.path, dict(parts).get("%user") or ""
