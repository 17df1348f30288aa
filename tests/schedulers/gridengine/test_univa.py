"""Queues of Univa's and Altair's Grid Engine. Their attributes are those of Univa's configuration API."""

from queueconf.core.edits import SetValue, apply_edits
from queueconf.core.results.verdicts import VerdictAnswer
from queueconf.schedulers.gridengine import keys
from tests.schedulers.gridengine.samples import ENGINE, findings_in, pasted, queue, spec_of

OWN = {"jc_list": "NO_JC,ANY_JC", "rerun_limit": "0", "rerun_limit_action": "NONE", "d_rt": "INFINITY,[@big=1:0:0]"}
TEXT = queue(processors=None, **OWN)


def exported(spec, name="q"):
    return dict(line.split(None, 1) for line in ENGINE.write(spec)[f"{name}.queue"].decode().splitlines())


def test_there_is_no_verdict_and_no_fix_strips_them():
    tree = ENGINE.resolve(spec_of(TEXT))
    assert [(each.code, each.fix) for each in findings_in(tree)] == [("unchecked-attribute", None)]
    assert tree.verdict().answer is VerdictAnswer.CANNOT_TELL


def test_an_export_has_them_and_gains_no_processors():
    spec = spec_of(TEXT)
    assert ENGINE.write(spec)["q.queue"].decode() == TEXT
    assert exported(spec.model_copy(update={"files": ()})) == exported(spec)


def test_they_are_shown_edited_and_uploaded():
    spec = spec_of(TEXT)
    spec = ENGINE.prepare(spec, SetValue(at=keys.queue_address("q", "rerun_limit"), value="3")).apply(spec)
    assert ENGINE.resolve(spec).find("q").value("rerun_limit").text == exported(spec)["rerun_limit"] == "3"
    updated, _ = ENGINE.read_update(spec, pasted(TEXT))
    assert exported(updated) == exported(spec_of(TEXT))


def test_a_new_queue_takes_their_form():
    spec = spec_of(TEXT)
    spec = apply_edits(spec, ENGINE.editors.hierarchy.add(spec, "", ["new.q"], "").edits)
    assert exported(spec, "new.q").keys() == exported(spec).keys()


def test_the_shared_attributes_are_still_checked():
    assert [each.code for each in ENGINE.resolve(spec_of(queue(slots="many", **OWN))).errors()] == ["bad-value"]
