"""Answers Mesos's what-if question: which roles appear, and under which limit, if a framework subscribes to a role."""

from collections.abc import Iterator, Mapping, Sequence

from queueconf.core.protocols.tree import Field, Tree
from queueconf.core.protocols.what_if import WhatIfResult
from queueconf.core.results.traces import StepResult, TraceStep
from queueconf.core.spec.model import Spec
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import format_list
from queueconf.schedulers.mesos import keys, roles
from queueconf.schedulers.mesos.all_checks import CHECKS
from queueconf.schedulers.mesos.amounts import UNKNOWN
from queueconf.schedulers.mesos.resolve.properties import HEADROOM, RELATIVE_WEIGHT
from queueconf.schedulers.mesos.resolve.role import Role
from queueconf.schedulers.mesos.resolve.tree import RoleTree

ROLE = "role"


class FrameworkSubscribes:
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
        tree = RoleTree(spec, CHECKS, subscribed=roles.require_storable(path))
        created = [name for name in roles.lineage(path) if name not in before.known_to_master]
        siblings = tree.below(roles.parent_of(created[0])) if created else []
        altered = [sibling.path for sibling in siblings if sibling.path in before.known_to_master]
        trace = [
            *(_role_step(tree.queue(name), is_new=name in created) for name in roles.lineage(path)),
            *_sibling_steps(before, tree, altered),
            *_limit_steps(tree.queue(path)),
            TraceStep(
                StepResult.ACCEPTED,
                f"The framework is subscribed to {path}",
                "provided that the master's ACLs allow it",
            ),
        ]
        return WhatIfResult(tree, tuple(trace), True, tuple(created), tuple(altered))


def _refusal(tree: RoleTree, path: str) -> TraceStep | None:
    if why := roles.why_refused(path):
        return TraceStep(StepResult.REJECTED, f"The master refuses the name “{path[: roles.MAX_LENGTH]}”", why)
    if tree.whitelist is not None and path not in tree.whitelist:
        detail = "being below a listed role is not enough"
        return TraceStep(
            StepResult.REJECTED, f"The master's --roles lacks {path}", detail, keys.setting_address(keys.WHITELIST)
        )
    return None


def _role_step(role: Role, *, is_new: bool) -> TraceStep:
    weight = role.value(keys.WEIGHT)
    detail = f"{role.value(RELATIVE_WEIGHT).text} among its siblings"
    if is_new:
        detail += "; the default, since a weight is not inherited" if role.is_nested else "; the default"
        return TraceStep(StepResult.CREATED, f"{role.path} appears, with weight {weight.text}", detail)
    return TraceStep(
        StepResult.NOTED, f"{role.path} is there already, with weight {weight.text}", detail, role.address(keys.WEIGHT)
    )


def _sibling_steps(before: RoleTree, after: RoleTree, altered: Sequence[str]) -> Iterator[TraceStep]:
    moves = [
        f"{path} from {before.queue(path).value(RELATIVE_WEIGHT).text} "
        f"to {after.queue(path).value(RELATIVE_WEIGHT).text}"
        for path in altered
    ]
    if moves:
        yield TraceStep(StepResult.NOTED, "The relative weights of the siblings fall", format_list(moves))


def _limit_steps(role: Role) -> Iterator[TraceStep]:
    top_level = role.top_level
    for nested in map(role.tree.queue, roles.lineage(role.path)[1:]):
        if nested.limits:
            at = nested.address(f"{keys.LIMITS}.{next(iter(nested.limits))}")
            yield TraceStep(
                StepResult.SKIPPED, f"The limits of {nested.path} are only a plan", "the master does not have them", at
            )
    if not top_level.limits:
        yield TraceStep(StepResult.NOTED, "No limit binds it", f"the top-level role {top_level.path} has none")
        return
    room = role.value(HEADROOM).value
    detail = "without a snapshot of consumption, what is left is unknown" if room is UNKNOWN else f"left: {room}"
    at = top_level.address(f"{keys.LIMITS}.{next(iter(top_level.limits))}")
    yield TraceStep(StepResult.MATCHED, f"It is under the limits of {top_level.path}: {top_level.limits}", detail, at)
    if room is not UNKNOWN and (spent := [resource for resource, amount in room.items() if not amount]):
        yield TraceStep(
            StepResult.NOTED,
            f"{top_level.path} has no {format_list(spent)} left",
            "only unused reservations can still be offered",
        )
