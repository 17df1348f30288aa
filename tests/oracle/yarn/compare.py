"""Puts queueconf's answer to a case into the driver's form, and lists every difference. Nothing is approximate."""

import math

from queueconf.core.resources.amounts import MEMORY, Resources
from queueconf.core.results.findings import Severity
from queueconf.core.results.provenance import to_json_value
from queueconf.core.results.traces import StepResult
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import LiveQueue
from queueconf.schedulers.registry import scheduler_for
from queueconf.schedulers.yarn.check.codes import CODES
from queueconf.schedulers.yarn.java import f32
from queueconf.schedulers.yarn.resolve.special_lookups import has_invalid_value
from queueconf.schedulers.yarn.values.capacity import Capacity
from tests.oracle.yarn.case import PREFIX
from tests.oracle.yarn.refusals import explaining
from tests.oracle.yarn.rejections import is_same_kind

POLICY_CLASSES = {
    "fifo": "FifoOrderingPolicy",
    "fair": "FairOrderingPolicy",
    "fifo-with-partitions": "FifoOrderingPolicyWithExclusivePartitions",
    "fifo-for-pending-apps": "FifoOrderingPolicyForPendingApps",
}
# A start may pass without parsing these. The driver then has no value for one that is no number.
READ_WHEN_NEEDED = ("max-queues", "average-capacity", "instantaneous-max-capacity", "-window")


def our_stages(case, *, with_rows=True):
    """A refresh can only be the last step. It gets the running state as users give it, in the spec."""
    spec = case.complete_spec()
    scheduler = scheduler_for(spec)
    simulation, landed = scheduler.simulate(spec), []
    yield (stage := stage_of(simulation.tree))
    queues, generation = stage.get("queues") or our_queues(simulation.tree), simulation.tree.generation
    for step in case.steps:
        if "conf" in step:
            new = case.complete_spec(step).model_copy(update={"live": _live(simulation.tree, landed)})
            tree = scheduler.refresh(spec, new)
            yield stage_of(tree)
            return
        stage = _submitted(simulation, step) if "user" in step else _passed(simulation, step)
        if simulation.may_crash:
            stage["may crash"] = True
        landed.append(stage.get("placed"))
        if with_rows and stage.get("created"):
            stage["rows"] = _rows_set(simulation.tree)
        if "crash" not in stage:
            stage["waiting"] = [each.number for each in simulation.applications.unfinished.values() if each.waits]
            # The tree keeps every value until its generation changes.
            if generation != simulation.tree.generation:
                queues, generation = our_queues(simulation.tree), simulation.tree.generation
            stage["queues"] = queues
        yield stage


def _submitted(simulation, step):
    outcome = simulation.submit(Submission(**step))
    last = outcome.trace[-1]
    if last.result is StepResult.FATAL:
        return {"crash": last.detail}
    stage = {"placed": outcome.placed, "created": outcome.created, "rejection": f"{last.text}: {last.detail}"}
    if outcome.placed:
        application = [*simulation.applications.unfinished.values()][-1]
        assert outcome.waits == application.waits
        stage["container"] = {"label": application.container.label, MEMORY: application.container.size[MEMORY]}
    return stage


def _passed(simulation, step):
    passage = simulation.finish(step["finish"]) if "finish" in step else simulation.wait(step["wait"])
    return {"removed": passage.removed}


def _live(tree, landed):
    """Every earlier stage agreed, so this is the real scheduler's state too."""
    queues = sorted(
        tree.walk(), key=lambda q: (q.is_v1_leaf, landed.index(q.path) if q.is_v1_leaf and q.path in landed else 0)
    )
    return tuple(
        LiveQueue(
            path=q.path,
            dynamic=q.dynamic,
            leaf=q.is_leaf,
            applications=q.applications * q.is_leaf,
            held_back=q.held_back,
        )
        for q in queues
    )


def stage_of(tree):
    queues = our_queues(tree)  # Also of a broken file, which must still resolve.
    errors, doubts = tree.errors(), tree.verdict().doubts
    # A case's folder is all there is, so an include that is missing is missing for Hadoop too.
    if doubts and tree.config.imported.missing:
        errors = [each for each in tree.findings() if CODES[each.code].severity is Severity.ERROR]
    elif doubts and not errors:
        return {"cannot tell": doubts[0]}
    return (
        {"refusal": errors[0].message, "codes": {each.code for each in errors}}
        if errors
        else {"queues": queues, "rows": _rows_set(tree)}
    )


def _rows_set(tree):
    """The table rows whose value a key decided, and the derived ones."""
    rows = {("scheduler-wide", each.name) for each in tree.settings.fields() if _is_set(tree.settings.value(each.name))}
    for queue in tree.walk():
        for each in queue.fields():
            if not each.editable or _is_set(queue.value(each.name)):
                row, _ = queue.row(each.name)
                rows.add(("queue", row.name, row.on))
    return rows


def _is_set(resolved):
    return resolved.winner is not None and resolved.winner.origin is not None


def our_queues(tree):
    return {
        queue.path: {"kind": queue.kind, "dynamic": queue.dynamic}
        | {field.name: _as_driver_has_it(queue, field.name) for field in _kept_by_hadoop(queue)}
        for queue in tree.walk()
    }


def _kept_by_hadoop(queue):
    """Root also offers a field for a label that it has no key for, and so no figures."""
    return [field for field in queue.fields() if field.partition in queue.labels]


def _as_driver_has_it(queue, name):
    resolved = queue.value(name)
    value = resolved.value
    if name.endswith(READ_WHEN_NEEDED) and has_invalid_value(resolved):
        return None
    if type(value) in (int, bool, float):
        return to_json_value(value)
    if (
        isinstance(value, Capacity)
        and not queue.tree.is_legacy
        and queue.kind != "plan"
        and queue.parent
        and (queue.is_v2_child or not queue.dynamic)
    ):
        return {resource: {mode.name: amount} for resource, (mode, amount) in value.vector.items() if amount}
    if isinstance(value, Capacity):
        return dict(value.amounts) or (value.percent if value.weight is None else {"weight": value.weight})
    if isinstance(value, Resources):
        return dict(value)
    if name == "ordering-policy":
        return POLICY_CLASSES.get(value, value)
    if name == "acl_application_max_priority":
        return sorted({f"{g.acl.plain()}:{g.maximum}:{'' if g.default is None else g.default}" for g in value})
    if name == "multi-node-sorting.policy" and value is not None:
        return queue.tree.text(f"{PREFIX}{name}.{value}.class").strip()
    return to_json_value(value)


def differences(case, real_stages, stages=None, *, with_causes=False):
    """Up to the first stage that differs, since later ones would only repeat it."""
    last = real_stages[-1]
    assert len(real_stages) == len(case.steps) + 1 or "refusal" in last or "crash" in last, "Stages are missing."
    before = ours_before = {}
    for index, (real, ours) in enumerate(zip(real_stages, stages or our_stages(case), strict=False)):
        if "cannot tell" in ours or ("may crash" in ours and '"user" is null' in real.get("crash", "")):
            break  # The product says that it cannot tell.
        found = list(_in_stage(real, ours, before, ours_before))
        if with_causes and not found and "rejection" in real and not is_same_kind(real["rejection"], ours["rejection"]):
            found = [f"cause: real {real['rejection']!r}, ours {ours['rejection']!r}"]
        if found:
            return [f"stage {index}: {each}" for each in found]
        before, ours_before = real.get("queues", {}), ours.get("queues", {})
    return []


def _in_stage(real, ours, before, ours_before):
    for end in ("refusal", "crash"):
        if (end in real) != (end in ours):
            yield f"{end}: real {real.get(end)!r}, ours {ours.get(end)!r}"
            return
    if "refusal" in real and "rollback failed" not in real and not explaining(real["refusal"], ours["codes"]):
        yield f"reason: real {real['refusal']!r}, ours {sorted(ours['codes'])}"
    if real.get("placed") != ours.get("placed"):
        yield f"placed: real {real.get('placed') or real.get('rejection')!r}, ours {ours.get('rejection')!r}"
    elif "container" in real and real["container"] != ours["container"]:
        yield f"container: real {real['container']}, ours {ours['container']}"
    if real.get("waiting", []) != ours.get("waiting", []):
        yield f"waiting: real {real.get('waiting')}, ours {ours.get('waiting')}"
    real_queues, our_queues = real.get("queues", {}), ours.get("queues", {})
    if real_queues.keys() != our_queues.keys():
        yield f"queues: only one side has {sorted(real_queues.keys() ^ our_queues.keys())}"
        return
    if "created" in ours and list(ours["created"]) != sorted(real_queues.keys() - before.keys()):
        yield f"created: ours {ours['created']}"
    if "removed" in ours and sorted(ours["removed"]) != sorted(before.keys() - real_queues.keys()):
        yield f"removed: ours {ours['removed']}"
    for path, values in real_queues.items():
        if values == before.get(path) and our_queues[path] == ours_before.get(path):
            continue  # Both are as they were in the stage before, where they agreed.
        for name in sorted(values.keys() | our_queues[path].keys()):
            # With several active users the driver cannot ask for the limit of a lone one.
            if name not in values and name.endswith("user-am-resource-limit"):
                continue
            theirs, our = values.get(name, "(absent)"), our_queues[path].get(name, "(absent)")
            if not same(theirs, our):
                yield f"{name} of {path}: real {theirs!r}, ours {our!r}"


def same(real, ours):
    """Java and Python print one 32-bit float with different digits, so floats compare by their bits."""
    if isinstance(real, dict) and isinstance(ours, dict):
        return real.keys() == ours.keys() and all(same(real[name], ours[name]) for name in real)
    if isinstance(ours, float) and not math.isfinite(ours):
        return real == to_json_value(ours)
    if isinstance(real, float) and isinstance(ours, int | float) and not isinstance(ours, bool):
        return f32(real) == f32(ours)
    return real == ours and isinstance(real, bool) == isinstance(ours, bool)
