"""Plans the calls that take a master from one configuration to another."""

from collections.abc import Iterator, Mapping

from queueconf.core.compose import Composition
from queueconf.core.results.rollout import RolloutPlan, RolloutStep, StepKind
from queueconf.core.spec.model import Spec
from queueconf.core.text.words import format_list
from queueconf.schedulers.mesos import keys, roles
from queueconf.schedulers.mesos.all_checks import CHECKS
from queueconf.schedulers.mesos.check.errors import BELOW_CONSUMPTION, exceeded_limits
from queueconf.schedulers.mesos.files import write
from queueconf.schedulers.mesos.files.write import MasterConfig, Quota, Scalar, baseline_of, with_baseline
from queueconf.schedulers.mesos.resolve.tree import RoleTree

_POST = f"{write.POST} @FILE http://MASTER:5050/api/v1"


def plan(old: Spec, new: Spec) -> RolloutPlan:
    tree = RoleTree(new if new.usage else new.model_copy(update={"usage": old.usage}), CHECKS)
    before, after = MasterConfig(Composition(old).plain), MasterConfig(tree.composition.plain)
    weights = {
        role: weight
        for role, weight in (after.weights | after.weight_resets(before.weights)).items()
        if weight != before.weights.get(role, write.DEFAULT_WEIGHT)
    }
    quota = after.quota | after.quota_resets(before.quota)
    quota = {role: amounts for role, amounts in quota.items() if amounts != before.quota.get(role)}
    # The master looks at the consumption of only those roles that a call names.
    if errors := [error for error in tree.errors() if error.code != BELOW_CONSUMPTION or error.queue in quota]:
        return RolloutPlan(impossible=f"The master would refuse this. {errors[0].message}")
    had = baseline_of(new)
    target = with_baseline(new, [*had.weights, *before.weights], [*had.quota, *before.quota])
    steps, restart = list[RolloutStep](), ""
    if before.whitelist != after.whitelist:
        steps += _restart_steps(old, before, after)
        restart = "The master reads --roles only when it starts."
    steps += _send_step(target, weights, quota, after)
    return RolloutPlan(tuple(steps), restart, notes=tuple(_notes(tree, quota, after)) if steps else ())


def _restart_steps(old: Spec, before: MasterConfig, after: MasterConfig) -> Iterator[RolloutStep]:
    """Yields the steps that change --roles. A role that leaves the list is reset first, while it is still on it."""
    leaving = {role for role in (*before.weights, *before.quota) if before.allows(role) and not after.allows(role)}
    queues = {
        path: queue.model_copy(update={"set": {}, "presets": ()}) if path in leaving else queue
        for path, queue in old.queues.items()
    }
    emptied = with_baseline(old.model_copy(update={"queues": queues}), before.weights, before.quota)
    rest = MasterConfig(Composition(emptied).plain)
    yield from _send_step(emptied, rest.weight_resets(before.weights), rest.quota_resets(before.quota), rest)
    flag = after.plain.settings.get(keys.WHITELIST)
    how = "without --roles" if flag is None else f"with --roles set to “{flag}”"
    yield RolloutStep(StepKind.RESTART, f"Restart every master {how}, unless it runs that way already.")


def _send_step(
    target: Spec, weights: Mapping[str, Scalar], quota: Mapping[str, Quota], sent: MasterConfig
) -> Iterator[RolloutStep]:
    """Yields the step that sends the calls, if there is anything to send.
    Quota goes first: it is the call that the master may refuse, and then nothing has changed.
    """
    payloads = [(write.QUOTA_FILE, write.quota_call(quota, force=sent.force))] if quota else []
    if weights:
        payloads.append((write.WEIGHTS_FILE, write.weights_call(weights)))
    affected = {
        "sets the quota": quota.keys() & sent.quota.keys(),
        "resets the quota": quota.keys() - sent.quota.keys(),
        "sets the weight": weights.keys() & sent.weights.keys(),
        "resets the weight": weights.keys() - sent.weights.keys(),
    }
    actions = [f"{action} of {format_list(roles.in_tree_order(names))}" for action, names in affected.items() if names]
    if payloads:
        text = f"This {'; '.join(actions)}. Send each call to a master, and stop if one fails: {_POST}"
        yield RolloutStep(
            StepKind.APPLY, text, spec=target, commands=(_POST,), endpoint="POST /api/v1", payloads=tuple(payloads)
        )


def _notes(tree: RoleTree, quota: Mapping[str, Quota], after: MasterConfig) -> Iterator[str]:
    yield "The calls for the API name only the roles that change. A step's other files name all, with the same resets."
    for role in tree.roots:
        for _, excess in exceeded_limits(role):
            if not after.force:
                yield f"{excess} So send the calls for the API: the master refuses the file that names all roles."
            elif role.path in quota:
                yield f"{excess} Force is on, and no task is stopped."
    if quota:
        yield from (assumption.text for assumption in tree.assumptions)
