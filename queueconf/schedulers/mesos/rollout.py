"""The calls that take a master from one configuration to another."""

from collections.abc import Iterator, Mapping

from queueconf.core.compose import Composition
from queueconf.core.results.rollout import RolloutPlan, RolloutStep, StepKind
from queueconf.core.spec.model import Spec
from queueconf.core.text.words import format_list
from queueconf.schedulers.mesos import keys, roles
from queueconf.schedulers.mesos.check.refusals import BELOW_CONSUMPTION, exceeded
from queueconf.schedulers.mesos.check.tree import CHECKS
from queueconf.schedulers.mesos.files import write
from queueconf.schedulers.mesos.files.baseline import baseline_of, with_baseline
from queueconf.schedulers.mesos.files.write import Quota, Scalar, Sent
from queueconf.schedulers.mesos.resolve.tree import RoleTree

_POST = f"{write.POST} @FILE http://MASTER:5050/api/v1"


def plan(old: Spec, new: Spec) -> RolloutPlan:
    tree = RoleTree(new if new.usage else new.model_copy(update={"usage": old.usage}), CHECKS)
    before, after = Sent(Composition(old).plain), Sent(tree.composition.plain)
    weights = {
        role: weight
        for role, weight in (after.weights | after.weight_resets(before.weights)).items()
        if weight != before.weights.get(role, write.DEFAULT_WEIGHT)
    }
    quota = after.quota | after.quota_resets(before.quota)
    quota = {role: each for role, each in quota.items() if each != before.quota.get(role)}
    # The master looks at the consumption of only those roles that a call names.
    if errors := [each for each in tree.errors() if each.code != BELOW_CONSUMPTION or each.queue in quota]:
        return RolloutPlan(impossible=f"The master would refuse this. {errors[0].message}")
    had = baseline_of(new)
    target = with_baseline(new, [*had.weights, *before.weights], [*had.quota, *before.quota])
    is_restarted = before.whitelist != after.whitelist
    steps = [
        *(_restart(old, before, after) if is_restarted else ()),
        *_sending(target, weights, quota, after),
    ]
    restart = "The master reads --roles only when it starts." * is_restarted
    return RolloutPlan(tuple(steps), restart, notes=tuple(_notes(tree, quota, after)) if steps else ())


def _restart(old: Spec, before: Sent, after: Sent) -> Iterator[RolloutStep]:
    """A role that leaves the list can be reset only while it is still on it."""
    leaving = {x for x in (*before.weights, *before.quota) if before.allows(x) and not after.allows(x)}
    queues = {
        path: each.model_copy(update={"set": {}, "presets": ()}) if path in leaving else each
        for path, each in old.queues.items()
    }
    emptied = with_baseline(old.model_copy(update={"queues": queues}), before.weights, before.quota)
    rest = Sent(Composition(emptied).plain)
    yield from _sending(emptied, rest.weight_resets(before.weights), rest.quota_resets(before.quota), rest)
    flag = after.plain.settings.get(keys.WHITELIST)
    how = "without --roles" if flag is None else f"with --roles set to “{flag}”"
    yield RolloutStep(StepKind.RESTART, f"Restart every master {how}, unless it runs that way already.")


def _sending(
    target: Spec, weights: Mapping[str, Scalar], quota: Mapping[str, Quota], sent: Sent
) -> Iterator[RolloutStep]:
    """Quota goes first: it is the call that the master may refuse, and then nothing has changed."""
    payloads = [(write.QUOTA_FILE, write.quota_call(quota, force=sent.force))] * bool(quota)
    payloads += [(write.WEIGHTS_FILE, write.weights_call(weights))] * bool(weights)
    doings = [
        f"{verb} the {subject} of {format_list(named)}"
        for subject, changed, kept in (("quota", quota, sent.quota), ("weight", weights, sent.weights))
        for verb, is_kept in (("sets", True), ("resets", False))
        if (named := [role for role in roles.in_tree_order(changed) if (role in kept) == is_kept])
    ]
    if payloads:
        text = f"This {'; '.join(doings)}. Send each call to a master, and stop if one fails: {_POST}"
        yield RolloutStep(
            StepKind.APPLY, text, spec=target, commands=(_POST,), endpoint="POST /api/v1", payloads=tuple(payloads)
        )


def _notes(tree: RoleTree, quota: Mapping[str, Quota], after: Sent) -> Iterator[str]:
    yield "The calls for the API name only the roles that change. A step's other files name all, with the same resets."
    for role in tree.roots:
        for _, excess in exceeded(role):
            if not after.force:
                yield f"{excess} So send the calls for the API: the master refuses the file that names all roles."
            elif role.path in quota:
                yield f"{excess} Force is on, and no task is stopped."
    if quota:
        yield from (each.text for each in tree.assumptions)
