"""Whether qmaster refuses or takes these is shown in tests/oracle/gridengine."""

import re

import pytest

from queueconf.core.edits import AddPreset, SetPresetValue, UsePresets, apply_edits
from queueconf.schedulers.gridengine.check.codes import MEANINGS as ERRORS
from queueconf.schedulers.gridengine.warn.codes import MEANINGS as WARNINGS
from tests.oracle.gridengine.faults import FAULTS
from tests.paths import DOCS
from tests.schedulers.gridengine.samples import ENGINE, WARNING_CASES, findings_in, groups, queue, spec_of, tree_of

# Each with its code, and a line of the export after the fix.
MENDABLE = [
    ("unknown-attribute", queue(user_lists=None, user_list="staff"), "user_lists staff"),
    ("unknown-attribute", queue(colour="blue"), "slots 1"),
    ("missing-value", queue(seq_no=None, shell=None), "shell /bin/sh"),
    ("repeated", queue(slots="1,[n1=2],[n1=3]"), "slots 1,[n1=2]"),
    ("repeated", queue() + "slots 7\n", "slots 1"),
    ("bad-value", queue(h_vmem="4GB"), "h_vmem 4G"),
    ("bad-value", queue(h_rt="1:0:0,[n1=12h]"), "h_rt 1:0:0,[n1=12:00:00]"),
    ("bad-value", queue(slots="4 # cores"), "slots 4"),
    ("unknown-group", queue(hostlist="@fast @sites"), "hostlist @fast @site"),
    ("unknown-group", queue(slots="1,[@fats=2]"), "slots 1,[@fast=2]"),
    ("unknown-host", groups({"@x": "n1,n2"}) + queue(), "slots 1"),
    ("unknown-host", queue(hostlist="n9"), "hostlist n9"),
    ("unknown-object", queue(pe_list="smp openmpy"), "pe_list smp openmpi"),
    ("unknown-object", queue(pe_list="orte"), "pe_list orte"),
    ("unknown-subordinate", queue("scavenge") + queue(subordinate_list="scavenger=2"), "subordinate_list scavenge=2"),
    ("ambiguous", queue(slots="1,[@site=4],[@big=6]"), "slots 1,[@site=4],[@big=6],[n2=6],[n3=6]"),
    ("idle-override", queue(slots="1,[n5=2]"), "slots 1"),
]


@pytest.mark.parametrize(("code", "text", "words"), WARNING_CASES, ids=lambda each: each[:18])
def test_what_qmaster_takes_and_is_probably_a_mistake(code, text, words):
    [finding] = findings_in(tree_of(text))
    assert (finding.code, finding.severity) == (code, "warning")
    assert words in finding.message


@pytest.mark.parametrize(("code", "text", "line"), MENDABLE, ids=lambda each: each[:18])
def test_a_fix_leaves_nothing_to_find(code, text, line):
    spec = spec_of(text, parallel_environments="smp openmpi", hosts="n1 n2 n3 n4 n5")
    finding = findings_in(ENGINE.resolve(spec))[0]
    assert finding.code == code
    for edit in finding.fix.edits:
        spec = ENGINE.prepare(spec, edit).apply(spec)
    assert not findings_in(ENGINE.resolve(spec))
    assert line in [" ".join(each.split()) for each in ENGINE.write(spec)["q.queue"].decode().splitlines()]


def test_sound_values_raise_nothing():
    text = queue(
        prolog="root@/opt/prolog $job_id $stdout_path",
        terminate_method="/opt/stop $job_pid",
        suspend_method="SIGTSTP",
        resume_method="18",
        s_rt="3:55:00",
        h_rt="4:0:0",
        h_vmem="4G",
        slots="1,[@fast=4],[@big=6],[n2=5]",
    )
    assert findings_in(tree_of(text)) == []


def test_a_finding_has_its_line():
    [finding] = tree_of(queue(slots="1,[n1=x]")).errors()
    assert (finding.queue, finding.key, finding.file, finding.line) == ("q", "q/slots[n1]", "pasted", 11)


def test_a_stand_in_is_no_host_even_where_none_are_declared():
    [finding] = tree_of(queue(hostlist="#@#")).errors()
    assert "Is it a stand-in?" in finding.message


def test_a_host_with_and_without_its_domain():
    assert [each.code for each in findings_in(tree_of(queue(hostlist="n1.example.org")))] == ["two-spellings"]


def test_keys_of_a_preset():
    edits = [AddPreset(preset="base"), SetPresetValue(preset="base", name="chkpt_list", value="NONE")]
    spec = apply_edits(spec_of(queue()), edits)
    assert [(each.code, each.preset) for each in findings_in(ENGINE.resolve(spec))] == [("unread-key", "base")]
    listed = UsePresets(queue="q", presets=("base",)).apply(spec)
    assert [(each.code, each.preset) for each in findings_in(ENGINE.resolve(listed))] == [("unknown-attribute", "base")]


def test_a_placeholder_that_nobody_sets_is_one_error():
    edits = [AddPreset(preset="base"), SetPresetValue(preset="base", name="slots[n1]", value="{{ cores }}")]
    spec = apply_edits(spec_of(queue()), [*edits, UsePresets(queue="q", presets=("base",))])
    assert [each.code for each in findings_in(ENGINE.resolve(spec))] == ["bad-expression"]


def test_the_example_has_one_thing_to_find():
    assert [each.code for each in ENGINE.resolve(ENGINE.example()).findings()] == ["ambiguous"]


def test_every_code_is_provoked_and_documented():
    assert {fault.code for fault in FAULTS.values()} == ERRORS.keys()
    others = {"two-spellings", "unread-key", "hidden-override", "not-supplied", "unchecked-attribute"}
    assert {code for code, _, _ in WARNING_CASES} | others == WARNINGS.keys()
    page = (DOCS / "gridengine.md").read_text()
    assert dict(re.findall(r"^\| `([a-z-]+)` \| (?:error|warning) \| (.*) \|$", page, re.M)) == ERRORS | WARNINGS
