"""Nothing that a change can alter may be missing from its review."""

from typing import get_args

import pytest

from queueconf.core.changes.readable_diff import spec_differences
from queueconf.core.edits import Edit
from queueconf.core.edits.phrases import describe_step, working_title
from queueconf.core.spec.events import Submission, Wait
from queueconf.core.spec.model import (
    Expectation,
    Layer,
    LiveQueue,
    NativeFile,
    NodeGroup,
    QueueSpec,
    SaltState,
    Scenario,
    Site,
    Spec,
    Waiver,
)
from queueconf.core.spec.usage import ReportedQueue, Usage
from tests.core.stored import stored_edits

# No edit alters these.
FIXED = {"format", "scheduler", "separator", "nested"}
# It only records moves, and a review lists those.
FOLLOWING = {"renamed"}
BASE = Spec(
    format=1,
    scheduler="yarn",
    version="3.4",
    nodes=(NodeGroup(resources="memory-mb=1"),),
    layers=(Layer(name="x", values={"v": None, "a": {"b": "1"}, "a.b": "1"}), Layer(name="y")),
    presets={"p": {"k": "v"}},
    site=Site(),
    settings={"a": "1"},
    queues={"root": QueueSpec(), "root.a": QueueSpec()},
    waivers=(Waiver(code="c", reason="r"),),
    scenarios=(Scenario(name="s", submit=Submission(user="u")),),
    live=(LiveQueue(path="root.a"),),
    usage=Usage(),
    files=(NativeFile(name="main.xml", text=""), NativeFile(name="rules.json", text="{}")),
)


def variants(original, **changes):
    assert changes.keys() == type(original).model_fields.keys()
    return [original.model_copy(update={name: value}) for name, value in changes.items()]


CHANGES = {
    "version": ["3.5"],
    "salt": [SaltState()],
    "files": [BASE.files[:1], (BASE.files[0], NativeFile(name="rules.json", text="[]"))],
    "nodes": [(each,) for each in variants(BASE.nodes[0], count=2, label="x", resources="memory-mb=2")],
    "layers": [
        BASE.layers[::-1],
        (Layer(name="x", values=BASE.layers[0].values | {"a": {"b": "2"}}), BASE.layers[1]),
        *((each, BASE.layers[1]) for each in variants(BASE.layers[0], name="z", values={"v": "null"}, tree="t")),
    ],
    "presets": [{}, {"p": {}}, {"p": {"k": "w"}}, BASE.presets | {"q": {}}],
    "site": variants(
        BASE.site,
        set={"k": "v"},
        final=("k",),
        whole=True,
        with_resource_types=True,
        sources={"k": "a.xml"},
        shadowed={"k": {"a.xml": "w"}},
    ),
    "settings": [{}, {"a": "2"}],
    "other": [{"k": "v"}],
    "queues": [
        {"root": QueueSpec()},
        *(BASE.queues | {"root.a": q} for q in variants(QueueSpec(), presets=("p",), set={"k": "v"})),
    ],
    "waivers": [(each,) for each in variants(BASE.waivers[0], code="d", queue="q", key="k", reason="s")],
    "scenarios": [
        (each,)
        for each in variants(
            BASE.scenarios[0],
            name="t",
            with_reply=True,
            before=(Wait(wait=1),),
            submit=Submission(user="u", groups=("g",)),
            expect=Expectation(guaranteed="1%"),
        )
    ],
    "usage": [
        None,
        *variants(
            Usage(),
            sources=("a",),
            hosts=1,
            capacity={},
            holdings=(),
            tells_reserved_use=False,
            has_shared_volumes=True,
            reported=(ReportedQueue(path="a"),),
        ),
    ],
    "live": [
        None,
        (),
        *(
            (q,)
            for q in variants(
                BASE.live[0], path="b", dynamic=True, leaf=False, state="STOPPED", applications=1, held_back=1
            )
        ),
    ],
}
CHANGED = [(name, BASE.model_copy(update={name: value})) for name, values in CHANGES.items() for value in values]


def test_every_field_of_a_spec_has_a_case():
    assert Spec.model_fields.keys() == CHANGES.keys() | FIXED | FOLLOWING


@pytest.mark.parametrize(("field", "spec"), CHANGED, ids=[name for name, _ in CHANGED])
def test_a_changed_field_shows_in_the_review(field, spec):
    shown = spec_differences(BASE, spec)
    assert shown, field
    assert all(each.before != each.after for each in shown)


def test_every_kind_of_edit_has_words_of_its_own():
    edits = {type(edit): edit for edit in stored_edits()}
    assert edits.keys() == set(get_args(get_args(Edit)[0]))
    assert len({describe_step([edit]) for edit in edits.values()}) == len(edits)
    assert all(working_title([edit]) for edit in edits.values())
