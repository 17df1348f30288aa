"""A removed and an added subtree that match."""

import pytest

from queueconf.core import edits
from queueconf.core.spec.model import Waiver
from queueconf.web.apps.changes.actions import publishing
from queueconf.web.apps.uploads import moves
from tests.core.changes.merge.samples import scenario
from tests.schedulers.yarn.files.samples import exported
from tests.web.html import answer, press, text_of
from tests.web.samples import at, xml

URL = "/clusters/alpha/upload/"
OLD, NEW = "root.prod.etl", "root.prod.batch"
COMPOSING = [
    edits.AddPreset(preset="bursty"),
    edits.SetPresetValue(preset="bursty", name="user-limit-factor", value="2"),
    edits.UsePresets(queue=OLD, presets=("bursty",)),
    edits.UnsetValue(at=at(OLD, "user-limit-factor")),
    edits.Waive(waiver=Waiver(code="zero-capacity", queue=OLD, reason="Meant")),
]
RENAMED = xml().replace("prod.etl", "prod.batch").replace("etl,", "batch,", 1)


def upload(editor, text, base):
    return press(editor, editor.get(URL), "Open a draft", {"pasted": text, "base": str(base)})


@pytest.mark.parametrize(("label", "path", "presets"), [(moves.MOVE, NEW, ("bursty",)), (moves.REPLACE, OLD, ())])
def test_owners_presets_waivers_and_scenarios_follow_only_a_move(cast, editor, label, path, presets):
    job = scenario("nightly", OLD).scenario
    job = job.model_copy(update={"submit": job.submit.model_copy(update={"user": "etl-bot"})})
    cast.published([*COMPOSING, edits.SetScenario(scenario=job)])
    cast.owner("owner1", OLD)
    asked = upload(editor, RENAMED, 2)
    assert (f"Did {OLD} become {NEW}?" in text_of(asked), cast.cluster.changes.count()) == (True, 1)
    page = answer(editor, asked, label)
    change = cast.cluster.changes.get(number=2)
    spec = change.content.spec
    assert exported(spec).decode() == RENAMED
    assert (spec.presets_of(NEW), spec.waivers[0].queue, spec.scenarios[0].expect.placed) == (presets, path, path)
    assert ("look like renames or moves" in text_of(page)) == (label == moves.REPLACE)
    if label == moves.MOVE:
        publishing.bypass(cast.cluster_admin, change, seen=change.digest, reason="A rename")
        assert cast.cluster.ownerships.get().path == NEW


def test_several_can_be_decided_one_by_one(cast, editor):
    asked = upload(editor, RENAMED.replace("streaming", "live"), 1)
    assert text_of(asked, "//*[@id='question-text']//li[2]") == "root.prod.streaming → root.prod.live"
    page = answer(editor, asked, moves.ONE_BY_ONE)
    answer(editor, answer(editor, page, moves.REPLACE), moves.MOVE)
    moved = [each.to for each in cast.cluster.changes.get().edits if isinstance(each, edits.MoveQueue)]
    assert moved == ["root.prod.live"]
