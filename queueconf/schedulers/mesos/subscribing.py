"""Rehearses a framework that subscribes to a role."""

from collections.abc import Iterator, Mapping, Sequence

from queueconf.core.protocols.tree import Field, Tree
from queueconf.core.protocols.what_if import WhatIfResult
from queueconf.core.results.traces import StepResult, TraceStep
from queueconf.core.spec.model import Spec
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import format_list
from queueconf.schedulers.mesos import keys, roles
from queueconf.schedulers.mesos.amounts import UNKNOWN
from queueconf.schedulers.mesos.check.tree import CHECKS
from queueconf.schedulers.mesos.resolve.properties import HEADROOM, RELATIVE_WEIGHT
from queueconf.schedulers.mesos.resolve.role import Role
from queueconf.schedulers.mesos.resolve.tree import RoleTree

ROLE = "role"


class Subscribing:
    question = "If a framework subscribes to this role, which roles appear, with what weight, and under which limit?"

    def fields(self, tree: Tree) -> Sequence[Field]:
        return [
            Field(ROLE, "Framework", "The full name of the role. It need not exist yet.", hint="such as eng/search")
        ]

    def try_out(self, spec: Spec, given: Mapping[str, str]) -> WhatIfResult:
        path, before = given.get(ROLE, ""), RoleTree(spec, CHECKS)
        if not path:
            raise InputError("Name the role that the framework subscribes to.")
        if refusal := _refusal(before, path):
            return WhatIfResult(before, (refusal,), is_accepted=False)
        tree = RoleTree(spec, CHECKS, subscribed=roles.placeable(path))
        created = [each for each in roles.lineage(path) if each not in before.known]
        siblings = tree.below(roles.parent_of(created[0])) if created else []
        altered = [each.path for each in siblings if each.path in before.known]
        trace = [
            *(_standing(tree.queue(each), is_new=each in created) for each in roles.lineage(path)),
            *_dilution(before, tree, altered),
            *_limits(tree.queue(path)),
            TraceStep(
                StepResult.ACCEPTED,
                f"The framework is subscribed to {path}",
                "provided that the master's ACLs allow it",
            ),
        ]
        return WhatIfResult(tree, tuple(trace), True, tuple(created), tuple(altered))


def _refusal(tree: RoleTree, path: str) -> TraceStep | None:
    if why := roles.fault(path):
        return TraceStep(StepResult.REJECTED, f"The master refuses the name “{path[: roles.MAX_LENGTH]}”", why)
    if tree.whitelist is not None and path not in tree.whitelist:
        detail = "being below a listed role is not enough"
        return TraceStep(
            StepResult.REJECTED, f"The master's --roles lacks {path}", detail, keys.setting(keys.WHITELIST)
        )
    return None


def _standing(role: Role, *, is_new: bool) -> TraceStep:
    weight = role.value(keys.WEIGHT)
    detail = f"{role.value(RELATIVE_WEIGHT).text} among its siblings"
    if is_new:
        detail += "; the default, since a weight is not inherited" if role.is_nested else "; the default"
        return TraceStep(StepResult.CREATED, f"{role.path} appears, with weight {weight.text}", detail)
    return TraceStep(
        StepResult.NOTED, f"{role.path} is there already, with weight {weight.text}", detail, role.address(keys.WEIGHT)
    )


def _dilution(before: RoleTree, after: RoleTree, altered: Sequence[str]) -> Iterator[TraceStep]:
    moves = [
        f"{path} from {before.queue(path).value(RELATIVE_WEIGHT).text} "
        f"to {after.queue(path).value(RELATIVE_WEIGHT).text}"
        for path in altered
    ]
    if moves:
        yield TraceStep(StepResult.NOTED, "The relative weights of the siblings fall", format_list(moves))


def _limits(role: Role) -> Iterator[TraceStep]:
    top = role.top
    for each in map(role.tree.queue, roles.lineage(role.path)[1:]):
        if each.limits:
            at = each.address(f"{keys.LIMITS}.{next(iter(each.limits))}")
            yield TraceStep(
                StepResult.SKIPPED, f"The limits of {each.path} are only a plan", "the master does not have them", at
            )
    if not top.limits:
        yield TraceStep(StepResult.NOTED, "No limit binds it", f"the top-level role {top.path} has none")
        return
    room = role.value(HEADROOM).value
    detail = "without a snapshot of consumption, what is left is unknown" if room is UNKNOWN else f"left: {room}"
    at = top.address(f"{keys.LIMITS}.{next(iter(top.limits))}")
    yield TraceStep(StepResult.MATCHED, f"It is under the limits of {top.path}: {top.limits}", detail, at)
    if room is not UNKNOWN and (spent := [resource for resource, amount in room.items() if not amount]):
        yield TraceStep(
            StepResult.NOTED,
            f"{top.path} has no {format_list(spent)} left",
            "only unused reservations can still be offered",
        )
