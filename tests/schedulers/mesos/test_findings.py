import re

import pytest

from queueconf.core import edits
from queueconf.core.results.verdicts import Verdict, VerdictAnswer
from queueconf.core.spec.model import QueueSpec
from queueconf.schedulers.mesos.check.codes import ERRORS, WARNINGS
from tests.paths import DOCS
from tests.schedulers.mesos.samples import (
    MESOS,
    agent,
    codes,
    config,
    edited,
    imported,
    put,
    quota,
    resources,
    slaves,
    value,
    weights,
)

BUSY = slaves(agent(resources(reserved=["a"], cpus=10), resources("a/b", cpus=3), cpus=20, mem=100, cpus_revocable=9))
BASE = imported(weights({"a/b": 2, "z": 1, "*": 1}), BUSY)
CASES = {
    "bad-role-name": imported(weights({"-a": 2})),
    "bad-value": edited(BASE, put("a", "limits.mem", "4 GB")),
    "not-whitelisted": edited(BASE, put("", "roles", "a,z")),
    "quota-on-default-role": edited(BASE, put("*", "limits.cpus", "1"), edits.SetVersion(version="1.9")),
    "guarantee-above-limit": edited(BASE, put("z", "limits.cpus", "1"), put("z", "guarantees.cpus", "1.001")),
    "overcommitted": edited(BASE, put("a", "guarantees.cpus", "15"), put("z", "guarantees.cpus", "5.001")),
    "limit-below-consumption": edited(BASE, put("a", "limits.cpus", "12.999")),
    "unchecked-limits": imported(quota(config("a", limits={"cpus": 1}))),
    "unchecked-guarantees": imported(quota(config("a", guarantees={"cpus": 1}))),
    "forced-overcommit": edited(BASE, put("a", "guarantees.cpus", "21"), put("", "force", "true")),
    "planned-quota": edited(BASE, put("a/b", "limits.cpus", "5")),
    "zero-limit": edited(BASE, put("z", "limits.mem", "0")),
    "unknown-resource": edited(BASE, put("z", "limits.cpu", "1")),
    "rounded": edited(BASE, put("z", "limits.cpus", "1.0004")),
    "unread-key": BASE.model_copy(update={"queues": BASE.queues | {"z": QueueSpec(set={"wieght": "2"})}}),
}
# By the master's validation, in weights_handler.cpp, quota.cpp and quota_handler.cpp.
REFUSED = {
    "bad-role-name",
    "bad-value",
    "not-whitelisted",
    "quota-on-default-role",
    "guarantee-above-limit",
    "overcommitted",
    "limit-below-consumption",
}
MISFITS = [
    [put("a/b", "limits.cpus", "x")],
    [put("a/b", "limits.cpus", "2")],
    [put("a/b", "limits.cpus", "15"), put("a", "limits.cpus", "14")],
    [put("a/b", "guarantees.cpus", "1")],
    [put("a/b", "guarantees.mem", "2"), put("a/b", "limits.mem", "1"), put("a", "guarantees.mem", "2")],
]


@pytest.mark.parametrize("code", CASES)
def test_each_case_has_its_finding_alone_and_a_fix_mends_it(code):
    (found,) = MESOS.resolve(CASES[code]).findings()
    assert (found.code, found.severity) == (code, "error" if code in REFUSED else "warning")
    if found.fix:
        assert code not in dict(codes(edited(CASES[code], *found.fix.edits)))


@pytest.mark.parametrize("changes", MISFITS)
def test_a_plan_that_does_not_fit_is_never_an_error(changes):
    assert sorted(code for code, _ in codes(edited(BASE, *changes))) == ["plan-does-not-fit", "planned-quota"]


def test_every_code_has_a_case_and_is_in_the_manual():
    assert {*CASES, "plan-does-not-fit", "quota-on-nested-role"} == {*ERRORS, *WARNINGS}
    manual = (DOCS / "mesos.md").read_text()
    assert (ERRORS | WARNINGS).items() <= dict(re.findall(r"^\| `([a-z-]+)` \| (.*) \|$", manual, re.M)).items()


@pytest.mark.parametrize(
    "changes",
    [
        [put("a", "limits.cpus", "13")],
        [put("a", "guarantees.cpus", "15"), put("z", "guarantees.cpus", "5")],
        [put("z", "limits.mem", str(2**40)), put("z", "limits.cpus", "1e12")],
        [put("*", "limits.cpus", "1")],
        [put("", "roles", "a/b,z")],
    ],
)
def test_what_is_just_within_the_rules_has_no_finding(changes):
    assert codes(edited(BASE, *changes)) == []


@pytest.mark.parametrize(
    ("name", "text"),
    [("weight", each) for each in ("0", "-1", "1e-999", "NaN", "", "1,5", "1_0", "٢")]
    + [("limits.cpus", each) for each in ("-0.0001", "1e-310", "1000000000001", "1e999", "Infinity")]
    + [("limits.mem", str(2**40 + 1))],
)
def test_values_that_the_master_refuses(name, text):
    assert codes(edited(BASE, put("z", name, text))) == [("bad-value", "z")]


@pytest.mark.parametrize("role", [".", "a/..", "a/*", "*/a", "a/-b", "a b", "a\x7f"])
def test_names_that_the_master_refuses(role):
    assert codes(imported(weights({role: 2}))) == [("bad-role-name", role)]


@pytest.mark.parametrize("role", ["*", "...", "a.b", "a-", "a*", "a,b", "é", "a\xa0b", "A/a"])
def test_names_that_the_master_takes(role):
    assert codes(imported(weights({role: 2}))) == []


def test_amounts_are_compared_after_rounding():
    spec = imported(quota(config("a", guarantees={"cpus": 1.0004}, limits={"cpus": 1})), slaves(agent()))
    assert (codes(spec), value(spec, "a", "guarantees.cpus")) == ([("rounded", "a")], 1)


def test_force_changes_what_a_low_limit_means():
    low = CASES["limit-below-consumption"]
    refused, forced = MESOS.resolve(low), MESOS.resolve(edited(low, put("", "force", "true")))
    assert (refused.verdict(), forced.verdict()) == (Verdict(VerdictAnswer.REFUSES), Verdict(VerdictAnswer.ACCEPTS))
    assert "consumes 13" in refused.findings()[0].message
    assert "stops no task" in forced.findings()[0].message


@pytest.mark.parametrize(
    ("code", "condition"),
    [
        ("overcommitted", "the agents have at least cpus 20.001"),
        ("limit-below-consumption", "the consumption of a is within the limits"),
    ],
)
def test_without_a_snapshot_a_refusal_is_a_condition_which_force_lifts(code, condition):
    spec = edited(CASES[code], edits.SetUsage(usage=None))
    assert MESOS.resolve(spec).verdict() == Verdict(VerdictAnswer.ACCEPTS, (condition,))
    assert codes(edited(spec, put("", "force", "true"))) == []


def test_only_the_master_knows_how_often_a_shared_volume_counts():
    volume = resources("a", reserved=["a"], disk=100)[0] | {"shared": {}}
    given = [
        slaves(agent(resources(reserved=["a"], disk=100), [volume], disk=500)),
        quota(config("a", limits={"disk": 150})),
    ]
    assert codes(imported(*given)) == [("unchecked-limits", "")]
    told = {"roles": [{"name": "a", "weight": 1, "quota": {"consumed": {"disk": 200}}}]}
    assert codes(imported(told, *given)) == [("limit-below-consumption", "a")]


def test_the_example_is_clean_and_exports_what_its_files_hold():
    example = MESOS.example()
    assert codes(example) == []
    assert MESOS.resolve(example).find("sandbox").value("limits.mem").trail == (
        "small-team ← variable team.mem ← layer derived"
    )
    assert value(example, "sandbox", "limits.mem") == 65536


@pytest.mark.parametrize(
    ("text", "meant"), [("64GB", 65536), ("393,216", 393216), ("393,216 MB", 393216), ("unlimited", None)]
)
def test_an_amount_as_the_pages_show_it_has_a_fix(text, meant):
    spec = edited(BASE, put("z", "limits.mem", text))
    (found,) = MESOS.resolve(spec).errors()
    assert MESOS.resolve(edited(spec, *found.fix.edits)).find("z").value("limits.mem").value.plain() == meant
