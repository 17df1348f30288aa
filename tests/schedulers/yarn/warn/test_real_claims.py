"""What the warnings say would happen, put to the real ResourceManager."""

from dataclasses import replace

import pytest

from queueconf.core.edits import UnsetValue, apply_edits
from queueconf.schedulers.registry import scheduler_for
from queueconf.schedulers.yarn.keys import LABELS, MAIN_FILE, key_of
from tests.oracle.yarn.case import full_key
from tests.schedulers.yarn.warn.examples import CREATIONS, EXAMPLES
from tests.schedulers.yarn.warn.support import UNREAD, case_of, errors, warnings, with_typos


def job(queue, user="zed"):
    return {"user": user, "groups": ["staff"], "queue": queue}


def named(code, name):
    return next(each for each in EXAMPLES if (each.code, each.name) == (code, name))


def ask(resource_manager, example, *steps, conf=None):
    case = case_of(conf or example.conf, **example.options)
    return replace(case, steps=list(steps)).ask(resource_manager(case.version))


def outcome(stages):
    """Without the text of rejections, which holds the application's id."""
    return [{name: name in ("rejection", "crash") or value for name, value in stage.items()} for stage in stages]


def called_unread(spec):
    found = [each for each in warnings(spec) if each.code in UNREAD]
    edits = [edit for each in found if each.fix for edit in each.fix.edits if isinstance(edit, UnsetValue)]
    # Even a key that is not read makes its label count.
    return {key for key in [*(each.key for each in found), *(key_of(edit.at) for edit in edits)] if LABELS not in key}


@pytest.mark.parametrize(("version", "count"), [("3.3", 8), ("3.4", 16)])
def test_removing_the_keys_called_unread_changes_nothing(resource_manager, version, count):
    cases = (with_typos(seed, version) for seed in range(1000))
    loading = (case for case in cases if not errors(case.spec()) and called_unread(case.spec()))
    for case, _ in zip(loading, range(count), strict=False):
        unread = called_unread(case.spec())
        without = replace(case, conf={key: text for key, text in case.conf.items() if full_key(key) not in unread})
        assert outcome(without.ask(resource_manager(version))) == outcome(case.ask(resource_manager(version))), unread
        count -= 1
    assert count == 0


@pytest.mark.parametrize("example", CREATIONS, ids=lambda each: each.name)
def test_the_first_creation_fails(resource_manager, example):
    path = "root.batch.team.zed" if "<parent>" in example.says else "root.batch.zed"
    start, first = ask(resource_manager, example, job(path))
    assert "refusal" not in start
    assert ("crash" if example.code == "creation-crashes" else "rejection") in first


@pytest.mark.parametrize(
    ("code", "name", "queue"),
    [
        ("zero-applications", "no capacity", "root.batch"),
        ("zero-allocation", "no cores", "root.batch"),
        ("creation-fails", "percentages beside it", "root.batch.zed"),
    ],
)
def test_a_job_is_rejected_until_the_fix(resource_manager, code, name, queue):
    example = named(code, name)
    assert "rejection" in ask(resource_manager, example, job(queue))[1]
    assert ask(resource_manager, example, job(queue), conf=fixed_file(example))[1]["placed"] == queue


@pytest.mark.parametrize(
    ("code", "name", "queue"),
    [
        ("no-default-queue", "no such leaf", ""),
        ("runs-nothing", "no rule for a v1 leaf", "root.batch.zed"),
        ("ambiguous-name", "two defaults", "default"),
        ("zero-applications", "unlimited before it existed", "root.batch"),
    ],
)
def test_the_job_is_rejected(resource_manager, code, name, queue):
    assert "rejection" in ask(resource_manager, named(code, name), job(queue))[1]


def test_closing_root_locks_out_only_whom_the_acl_names(resource_manager):
    example = replace(named("acl-restricts-nobody", "root is open"), options={"site": {"yarn.acl.enable": "true"}})
    jobs = job("root.batch"), job("root.batch", "u1"), job("root.default")
    before, after = (ask(resource_manager, example, *jobs, conf=conf)[1:] for conf in (None, fixed_file(example)))
    assert [stage.get("placed") for stage in before] == ["root.batch", "root.batch", "root.default"]
    assert [stage.get("placed") for stage in after] == [None, "root.batch", "root.default"]


def fixed_file(example):
    spec = example.spec()
    [warning] = warnings(spec, example.code)
    return scheduler_for(spec).write(apply_edits(spec, warning.fix.edits))[MAIN_FILE]
