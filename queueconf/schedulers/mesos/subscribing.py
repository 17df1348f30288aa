"""Rehearses a framework that subscribes to a role."""

from collections.abc import Iterator, Mapping, Sequence

from queueconf.core.protocols.scheduler import Field, Tree
from queueconf.core.protocols.what_if import Rehearsal
from queueconf.core.results.traces import Step, StepResult
from queueconf.core.spec.model import Spec
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import listing
from queueconf.schedulers.mesos import keys, roles
from queueconf.schedulers.mesos.amounts import UNKNOWN
from queueconf.schedulers.mesos.check.tree import CheckedTree
from queueconf.schedulers.mesos.resolve.properties import HEADROOM, RELATIVE_WEIGHT
from queueconf.schedulers.mesos.resolve.role import Role

ROLE = "role"


class Subscribing:
    question = "If a framework subscribes to this role, which roles appear, with what weight, and under which limit?"

    def fields(self, tree: Tree) -> Sequence[Field]:
        return [
            Field(ROLE, "Framework", "The full name of the role. It need not exist yet.", hint="such as eng/search")
        ]

    def rehearse(self, spec: Spec, given: Mapping[str, str]) -> Rehearsal:
        path, before = given.get(ROLE, ""), CheckedTree(spec)
        if not path:
            raise InputError("Name the role that the framework subscribes to.")
        if refusal := _refusal(before, path):
            return Rehearsal(before, (refusal,), is_accepted=False)
        tree = CheckedTree(spec, subscribed=roles.placeable(path))
        created = [each for each in roles.lineage(path) if each not in before.known]
        siblings = tree.below(roles.parent_of(created[0])) if created else []
        altered = [each.path for each in siblings if each.path in before.known]
        trace = [
            *(_standing(tree.role(each), is_new=each in created) for each in roles.lineage(path)),
            *_dilution(before, tree, altered),
            *_limits(tree.role(path)),
            Step(
                StepResult.ACCEPTED,
                f"The framework is subscribed to {path}",
                "provided that the master's ACLs allow it",
            ),
        ]
        return Rehearsal(tree, tuple(trace), True, tuple(created), tuple(altered))


def _refusal(tree: CheckedTree, path: str) -> Step | None:
    if why := roles.fault(path):
        return Step(StepResult.REJECTED, f"The master refuses the name “{path[: roles.MAX_LENGTH]}”", why)
    if tree.whitelist is not None and path not in tree.whitelist:
        detail = "being below a listed role is not enough"
        return Step(StepResult.REJECTED, f"The master's --roles lacks {path}", detail, keys.setting(keys.WHITELIST))
    return None


def _standing(role: Role, *, is_new: bool) -> Step:
    weight = role.value(keys.WEIGHT)
    detail = f"{role.value(RELATIVE_WEIGHT).text} among its siblings"
    if is_new:
        detail += "; the default, since a weight is not inherited" if role.is_nested else "; the default"
        return Step(StepResult.CREATED, f"{role.path} appears, with weight {weight.text}", detail)
    return Step(
        StepResult.NOTED, f"{role.path} is there already, with weight {weight.text}", detail, role.address(keys.WEIGHT)
    )


def _dilution(before: CheckedTree, after: CheckedTree, altered: Sequence[str]) -> Iterator[Step]:
    moves = [
        f"{path} from {before.role(path).value(RELATIVE_WEIGHT).text} to {after.role(path).value(RELATIVE_WEIGHT).text}"
        for path in altered
    ]
    if moves:
        yield Step(StepResult.NOTED, "The relative weights of the siblings fall", listing(moves))


def _limits(role: Role) -> Iterator[Step]:
    top = role.top
    for each in map(role.tree.role, roles.lineage(role.path)[1:]):
        if each.limits:
            at = each.address(f"{keys.LIMITS}.{next(iter(each.limits))}")
            yield Step(
                StepResult.SKIPPED, f"The limits of {each.path} are only a plan", "the master does not have them", at
            )
    if not top.limits:
        yield Step(StepResult.NOTED, "No limit binds it", f"the top-level role {top.path} has none")
        return
    room = role.value(HEADROOM).value
    detail = "without a snapshot of consumption, what is left is unknown" if room is UNKNOWN else f"left: {room}"
    at = top.address(f"{keys.LIMITS}.{next(iter(top.limits))}")
    yield Step(StepResult.MATCHED, f"It is under the limits of {top.path}: {top.limits}", detail, at)
    if room is not UNKNOWN and (spent := [resource for resource, amount in room.items() if not amount]):
        yield Step(
            StepResult.NOTED,
            f"{top.path} has no {listing(spent)} left",
            "only unused reservations can still be offered",
        )
