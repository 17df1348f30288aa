import json
import random

from queueconf.core import edits
from queueconf.core.text.inputs import InputFile
from queueconf.schedulers.importing import import_spec
from tests.schedulers.mesos.samples import (
    MESOS,
    ODD,
    agent,
    config,
    edited,
    exported,
    imported,
    put,
    quota,
    resources,
    slaves,
    weights,
)

LIMIT = {"cpus": 8}
BASE = imported(weights({"a": 2, "a/b": 3, ODD: 0.5}), quota(config("a", limits=LIMIT), config(ODD, limits=LIMIT)))


def sent(step):
    return {name: next(x for x in json.loads(body).values() if isinstance(x, dict)) for name, body in step.payloads}


def test_an_export_resets_what_was_imported_and_is_gone():
    spec = edited(BASE, edits.RemoveQueue(queue="a"), put(ODD, "limits.cpus", None))
    assert exported(spec) == ([{"role": "a"}, {"role": ODD}], {"a": 1, "a/b": 1, ODD: 0.5})


def test_quota_on_a_nested_role_is_never_exported_nor_reset():
    nested = imported(quota(config("a/b", limits=LIMIT)))
    assert exported(nested) == exported(edited(nested, put("a/b", "limits.cpus", None))) == ([], {})
    moved = edited(BASE, edits.MoveQueue(queue=ODD, to="a/c"))
    assert exported(moved)[0] == [config("a", limits=LIMIT), {"role": ODD}]


def test_a_name_that_the_master_never_took_is_not_reset():
    assert exported(edited(imported(weights({"-a": 2})), edits.MoveQueue(queue="-a", to="a"))) == ([], {"a": 2})


def test_an_export_imports_again_and_gives_the_same_bytes():
    spec = edited(BASE, edits.RemoveQueue(queue="a"), put("", "force", "true"), put(ODD, "guarantees.mem", "1e3"))
    for each in (spec, MESOS.example(), MESOS.empty("1.11")):
        written = MESOS.write(each)
        assert MESOS.write(import_spec([InputFile(*file) for file in written.items()])) == written


def test_a_plan_names_only_what_changes_and_resets_what_came_after_the_import():
    old = edited(BASE, edits.AddQueue(queue="c"), put("c", "limits.mem", "1"), put("c", "weight", "4"))
    new = edited(old, edits.RemoveQueue(queue="c"), put("a/b", "weight", "5"))
    plan = MESOS.plan(old, new)
    (step,) = plan.steps
    assert sent(step) == {
        "update-quota.json": {"force": False, "quota_configs": [{"role": "c"}]},
        "update-weights.json": {"weight_infos": weights({"a/b": 5, "c": 1})},
    }
    assert {"role": "c"} in exported(step.spec)[0]


def test_a_plan_has_no_steps_for_a_plan_of_quota_or_for_errors():
    assert MESOS.plan(BASE, edited(BASE, put("a/b", "limits.cpus", "1"), put("a", "weight", "2.0"))).steps == ()
    refused = MESOS.plan(BASE, edited(BASE, put("a", "weight", "0")))
    assert (refused.steps, "must be above 0" in refused.impossible) == ((), True)


def test_no_plan_sends_a_limit_below_consumption_by_either_snapshot():
    busy = edited(BASE, edits.SetUsage(usage=imported(slaves(agent(used=resources("a/b", cpus=5)))).usage))
    low = edited(BASE, put("a", "limits.cpus", "4"))
    assert "consumes 5" in MESOS.plan(busy, low).impossible
    already_low = edited(busy, put("a", "limits.cpus", "4"))
    plan = MESOS.plan(already_low, edited(low, put("a", "weight", "7")))
    assert list(sent(plan.steps[0])) == ["update-weights.json"]
    assert any("consumes 5" in note for note in plan.notes)


def test_an_export_after_another_goes_on_resetting_what_that_one_named():
    added = edited(BASE, edits.AddQueue(queue="c"), put("c", "limits.mem", "1"), put("c", "weight", "4"))
    first = MESOS.write_after(BASE, MESOS.write(added))
    second = MESOS.write_after(BASE, first)
    held = after({}, MESOS.write(edited(added, put("c", "limits.cpus", "3"))).values())
    assert after(held, second.values()) == after({}, MESOS.write(BASE).values()) != held


def test_a_role_is_reset_before_it_leaves_the_whitelist_and_set_after_it_joins():
    old = edited(imported(weights({"a": 2})), put("", "roles", "a"))
    new = edited(old, edits.MoveQueue(queue="a", to="b"), put("", "roles", "b"))
    steps = MESOS.plan(old, new).steps
    assert [(step.kind, sent(step).get("update-weights.json")) for step in steps] == [
        ("apply", {"weight_infos": weights({"a": 1})}),
        ("restart", None),
        ("apply", {"weight_infos": weights({"b": 2})}),
    ]


def after(held, bodies):
    """What a master holds once it has taken the calls. A default is as good as no entry."""
    held = dict(held)
    for call in map(json.loads, bodies):
        for each in call.get("update_weights", {}).get("weight_infos", ()):
            held[each["role"], "weight"] = each["weight"]
        for each in call.get("update_quota", {}).get("quota_configs", ()):
            assert "/" not in each["role"]
            held[each["role"], "quota"] = each.get("limits", {}).get("cpus", {}).get("value")
    return {key: each for key, each in held.items() if each != (1 if key[1] == "weight" else None)}


def test_a_run_of_plans_leaves_a_master_with_exactly_the_spec():
    chance, spec = random.Random(7), BASE
    by_payloads = by_files = after({}, MESOS.write(spec).values())
    for number in range(300):
        role, parent = chance.choice(list(spec.queues)), chance.choice(["", *spec.queues])
        to = f"{parent}/r{number}".lstrip("/")
        changes = [put(role, x, chance.choice([None, "1", "2", "3"])) for x in ("weight", "limits.cpus")]
        changes += [edits.AddQueue(queue=to)]
        if not spec.paths.is_within(to, role):
            changes.append(edits.MoveQueue(queue=role, to=to))
        if len(spec.queues) - len(spec.subtree(role)) > 5:
            changes.append(edits.RemoveQueue(queue=role))
        old, spec = spec, edited(spec, chance.choice(changes))
        for step in MESOS.plan(old, spec).steps:
            by_payloads = after(by_payloads, [body for _, body in step.payloads])
            by_files = after(by_files, MESOS.write(step.spec).values())
        wanted = {(x, "weight"): float(each.set.get("weight", "1")) for x, each in spec.queues.items()}
        tops = {x: each.set for x, each in spec.queues.items() if "/" not in x and "limits.cpus" in each.set}
        wanted |= {(x, "quota"): int(each["limits.cpus"]) for x, each in tops.items()}
        assert by_payloads == by_files == after(wanted, []), number
