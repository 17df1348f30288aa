"""A renamed queue, group or attribute keeps the comments, order and wrapping of its file."""

import pytest

from queueconf.core.edits import apply_edits
from tests.schedulers.gridengine.samples import ENGINE, queue, spec_of

SHORT = "# For the night shift\n" + queue(
    "short.q",
    hostlist="@fast \\\n                      @big",
    slots="1,[@fast=4], \\\n                      [n3=2]",
    subordinate_list="long.q=2",
).replace("seq_no ", "# Before long.q\nseq_no ")
LONG = "# The rest\n" + queue("long.q").replace("priority ", "# Nice\npriority ")


def renamed(spec, *steps):
    for path, to in steps:
        spec = apply_edits(spec, ENGINE.editors.hierarchy.move(spec, path, to).edits)
    return {name: data.decode() for name, data in ENGINE.write(spec).items()}


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (
            [("long.q", "slow.q")],
            {"short.q": SHORT.replace("long.q=", "slow.q="), "slow.q": LONG.replace("long.q", "slow.q")},
        ),
        ([("@fast", "@quick")], {"short.q": SHORT.replace("@fast", "@quick"), "long.q": LONG}),
        (
            [("long.q", "x"), ("short.q", "long.q"), ("x", "short.q")],
            {
                "long.q": SHORT.replace("short.q", "long.q").replace("long.q=", "short.q="),
                "short.q": LONG.replace("long.q", "short.q"),
            },
        ),
    ],
    ids=["queue", "group", "swap"],
)
def test_only_the_names_change(steps, expected):
    written = renamed(spec_of(SHORT, LONG), *steps)
    assert {name: written[f"{name}.queue"] for name in expected} == expected


def test_a_misspelt_attribute_is_renamed_under_its_comment():
    spec = spec_of(LONG.replace("priority ", "priorty "))
    fix = next(each.fix for each in ENGINE.resolve(spec).findings() if each.fix and "Rename" in each.fix.label)
    assert renamed(apply_edits(spec, fix.edits))["long.q.queue"] == LONG
