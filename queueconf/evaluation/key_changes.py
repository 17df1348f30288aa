"""What each step of a plan alters in the scheduler's files."""

from collections.abc import Iterator
from typing import NamedTuple

from queueconf.core.changes.diff import key_differences
from queueconf.core.compose import Composition
from queueconf.core.edits import phrases
from queueconf.core.spec.model import Section, Spec
from queueconf.evaluation.cache import Cache
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.evaluation.plans import plan_between


class KeyChange(NamedTuple):
    subject: str
    before: str | None
    after: str | None


_alterations: Cache[list[list[KeyChange]]] = Cache(capacity=200_000, weigh=lambda steps: 2000 + sum(map(len, steps)))


def key_changes_by_step(old: EvaluatedSpec, new: EvaluatedSpec) -> list[list[KeyChange]]:
    return _alterations.get((old.digest, new.digest), lambda: list(_by_step(old, new)))


def have_same_keys(first: EvaluatedSpec, second: EvaluatedSpec) -> bool:
    return not any(_between(first.tree.composition.plain, second.tree.composition.plain))


def _by_step(old: EvaluatedSpec, new: EvaluatedSpec) -> Iterator[list[KeyChange]]:
    # The scheduler reads neither presets nor variables, so they are expanded first.
    before = old.tree.composition.plain
    for step in plan_between(old, new).steps:
        after = Composition(step.spec).plain if step.spec else before
        yield list(_between(before, after))
        before = after


def _between(old: Spec, new: Spec) -> Iterator[KeyChange]:
    had, has = old.children(), new.children()
    for path in has | had:
        if had.get(path) != has.get(path):
            before, after = (", ".join(each.get(path, ())) or None for each in (had, has))
            yield KeyChange(phrases.children_of(path), before, after)
    for each in key_differences(old, new):
        if each.address.section is not Section.SITE:
            yield KeyChange(phrases.key_named(each.address), each.before, each.after)
