"""Tests the operations that create, edit, review and publish changes."""

import pytest

from queueconf.core import edits
from queueconf.schedulers.registry import SCHEDULERS
from queueconf.web.api.operations.changes import State
from queueconf.web.apps.changes.models import Change, ChangeState
from queueconf.web.apps.clusters.actions import import_cluster
from tests.web import samples
from tests.web.api.support import ALPHA, FIRST_CHANGE, LATEST, error_of, ok, setting
from tests.web.samples import xml

CHANGES = f"{ALPHA}/changes"


def value(program, queue, name, of=FIRST_CHANGE):
    return program.read(f"{of}/queue", path=queue)["values"][name]


def test_edits_build_on_each_other_and_rules_follow_a_move(ci):
    draft = ci.send(
        CHANGES,
        edits=[
            {"op": "move-queue", "queue": "root.prod.etl", "to": "root.prod.load"},
            setting("5", "root.prod.load"),
            {"op": "copy-queue", "queue": "root.prod.load", "to": "root.prod.spare"},
            {"op": "unset", "at": {"queue": "root.prod.load", "name": "user-limit-factor"}},
            setting("0", "root.prod.spare", "capacity"),
        ],
    )
    assert any("root.prod.load" in note for note in draft["notes"])
    assert [value(ci, f"root.prod.{name}", "user-limit-factor")["value"] for name in ("load", "spare")] == [1, 5]
    job = ci.send(f"{FIRST_CHANGE}/simulation", submissions=[{"user": "etl-bot", "groups": ["ops"]}])["submissions"][0]
    assert job["placed"] == "root.prod.load"
    assert len(Change.objects.get().steps) == 1


def test_presets_and_variables_are_edited(cast, ci):
    cast.published([edits.AddLayer(layer="site"), edits.AddPreset(preset="batch")])
    draft = ci.send(
        CHANGES,
        edits=[
            {"op": "set-variable", "layer": "site", "path": ["limits", "burst"], "value": "7"},
            {"op": "set-preset-value", "preset": "batch", "name": "user-limit-factor", "value": "{{ limits.burst }}"},
            {"op": "use-presets", "queue": "root.default", "presets": ["batch"]},
        ],
    )
    found = value(ci, "root.default", "user-limit-factor", f"{CHANGES}/2")
    assert (found["value"], found["preset"], found["variables"][0]["layer"]) == (7, "batch", "site")
    notes = ci.send(f"{CHANGES}/2/edits", digest=draft["digest"], edits=[setting("1", "root.default")])["notes"]
    [note] = notes
    assert "overrides the preset batch on root.default" in note


@pytest.mark.parametrize(
    ("scheduler", "added", "renamed", "name"),
    [("gridengine", "new.q", "newer.q", "slots"), ("mesos", "a/b", "c/d", "weight")],
)
def test_the_other_schedulers_take_the_same_edits(cast, root, scheduler, added, renamed, name):
    import_cluster(cast.site_admin, "other", SCHEDULERS[scheduler].example())
    wanted = [
        {"op": "add-queue", "queue": added},
        setting("3", added, name),
        {"op": "move-queue", "queue": added, "to": renamed},
    ]
    root.send("clusters/other/changes", edits=wanted)
    assert value(root, renamed, name, "clusters/other/changes/1")["value"] == 3


@pytest.mark.parametrize(
    ("edit", "field", "words"),
    [
        (setting("1", "root.prd"), "edits.1", "There is no queue root.prd. Did you mean root.prod?"),
        (setting(3), "edits.1.value", "valid string"),
        (setting("a\x01"), "edits.1", "character"),
        ({"op": "set", "at": {"name": "priority"}, "value": "1"}, "edits.1.at", "Name a queue"),
        ({"op": "set", "at": {"section": "site", "name": "a.password"}, "value": "1"}, "edits.1", "a.password"),
        ({"op": "set-file"}, "edits.1", "'add-queue'"),
        ({"op": "add-queue", "queue": "reports"}, "edits.1", "full path"),
        ({"op": "add-queue", "queue": "root.prod"}, "edits.1", "already a queue"),
        ({"op": "move-queue", "queue": "root.prod", "to": "batch"}, "edits.1", "full path"),
        ({"op": "remove-queue", "queue": "root"}, "edits.1", "cannot be moved, copied or removed"),
        ({"op": "use-presets", "queue": "root.prod", "presets": ["none"]}, "edits.1", "no preset none"),
        ({"op": "use-presets", "queue": "prod", "presets": []}, "edits.1", "There is no queue prod."),
    ],
)
def test_one_bad_edit_is_named_and_none_is_made(ci, edit, field, words):
    response = ci.post(CHANGES, edits=[setting("3"), edit])
    assert words in error_of(response, 422, "invalid")
    assert [each["field"] for each in response.json()["error"]["fields"]] == [field]
    assert not Change.objects.exists()


def test_edits_that_alter_nothing_open_nothing(ci):
    error_of(ci.post(CHANGES, edits=[setting("2")]), 409, "unchanged")
    assert not Change.objects.exists()


def test_a_findings_fix_can_be_sent_as_it_is(ci):
    draft = ci.send(CHANGES, edits=[setting("2", "root.default", "user-limit-facter")])
    (finding,) = [each for each in ci.every(f"{FIRST_CHANGE}/findings") if "facter" in each["message"]]
    ci.send(f"{FIRST_CHANGE}/edits", digest=draft["digest"], edits=finding["fix"]["edits"])
    assert value(ci, "root.default", "user-limit-factor")["value"] == 2


def test_edits_for_other_content_are_stale_before_they_are_wrong(cast, ci):
    cast.draft()
    error_of(ci.post(f"{FIRST_CHANGE}/edits", digest=cast.latest.digest, edits=[setting("1", "root.x")]), 409, "stale")


def test_an_old_copy_is_refused_unless_its_base_is_given(cast, ci):
    cast.published()
    old = {"capacity-scheduler.xml": xml({"root.default.priority": "1"})}
    assert "base: This may undo revision 2" in error_of(ci.upload(f"{ALPHA}/uploads", old), 422, "invalid")
    assert "back to how it was before revision 2" in ok(ci.upload(f"{ALPHA}/uploads", old, base=2))["notes"][0]
    draft = ok(ci.upload(f"{ALPHA}/uploads", old, base=1))
    assert (draft["behind"], draft["notes"]) == (True, [])
    assert not ci.send(f"{CHANGES}/3/rebase", digest=draft["digest"], onto=2)["behind"]
    assert value(ci, "root.prod.etl", "user-limit-factor", f"{CHANGES}/3")["value"] == 3


def test_an_upload_offers_a_move_and_takes_one(ci):
    files = {"a.xml": xml().replace("streaming", "live")}
    pair = {"queue": "root.prod.streaming", "to": "root.prod.live"}
    assert ok(ci.upload(f"{ALPHA}/uploads", files))["possible_moves"] == [pair]
    assert ci.read(f"{FIRST_CHANGE}/diff")["possible_moves"] == [pair]
    for moves in (["all"], ["root.prod.streaming=root.prod.live"]):
        draft = ok(ci.upload(f"{ALPHA}/uploads", files, moves=moves))
        assert (draft["possible_moves"], draft["title"]) == ([], "Renamed root.prod.streaming to root.prod.live")
        assert ci.read(f"{CHANGES}/{draft['number']}/diff")["possible_moves"] == []
    for moves, complaint in (("root.default=root.prod.live", "cannot have moved"), ("yes", "moves")):
        assert complaint in error_of(ci.upload(f"{ALPHA}/uploads", files, moves=moves), 422, "invalid")


def test_a_file_with_a_bom_and_crlf_is_kept_and_a_broken_one_is_placed(ci):
    saved = "\ufeff" + xml().replace("\n", "\r\n")
    error_of(ci.upload(f"{ALPHA}/uploads", {"new.xml": xml()}), 409, "unchanged")
    ok(ci.upload(f"{ALPHA}/uploads", {"new.xml": saved}))
    assert ci.get(f"{FIRST_CHANGE}/file", name="capacity-scheduler.xml").getvalue() == saved.encode()
    diff = ci.read(f"{FIRST_CHANGE}/diff")
    assert (diff["has_effect"], diff["layout_differs_in"]) == (False, ["capacity-scheduler.xml"])
    assert "new.xml, line" in error_of(ci.upload(f"{ALPHA}/uploads", {"new.xml": xml()[:-30]}), 422, "invalid")


def test_a_conflict_is_settled_by_choosing_a_side(cast, ci):
    digest = cast.draft(samples.setting("5")).digest
    cast.published()
    page = ci.read(f"{FIRST_CHANGE}/conflicts")
    (conflict,) = page["items"]
    assert (conflict["base"], conflict["ours"], conflict["theirs"], page["onto"]) == ("2", "5", "3", 2)
    assert "Choose a side" in error_of(ci.post(f"{FIRST_CHANGE}/rebase", digest=digest, onto=2), 409, "refused")
    ci.send(f"{FIRST_CHANGE}/rebase", digest=digest, onto=2, choices={conflict["id"]: "ours"})
    assert [value(ci, "root.prod.etl", "user-limit-factor", of)["value"] for of in (FIRST_CHANGE, LATEST)] == [5, 3]


def test_what_reviewers_say_reaches_the_author(cast, ci, reviewer):
    digest = cast.in_review().digest
    made = reviewer.send(f"{FIRST_CHANGE}/comments", text="Why <3>?", queue="root.prod.etl")
    assert ci.every(f"{FIRST_CHANGE}/comments") == [made]
    assert (made["author"], made["queue"], made["text"]) == ("approver1", "root.prod.etl", "Why <3>?")
    reviewer.send(f"{FIRST_CHANGE}/request-changes", digest=digest, comment="Too much.")
    change = ci.read(FIRST_CHANGE)
    assert (change["state"], change["objection"]) == (
        "changes-requested",
        {"user": "approver1", "comment": "Too much."},
    )


def test_changes_are_filtered_closed_and_reopened(cast, ci):
    first = cast.draft()
    cast.in_review(by=cast.approver)
    cast.draft()

    def numbers(**query):
        return [each["number"] for each in ci.every(CHANGES, limit=1, **query)]

    assert ci.send(f"{FIRST_CHANGE}/close", digest=first.digest)["checks"] == []
    assert (numbers(), numbers(state="open"), numbers(state="closed")) == ([3, 2, 1], [3, 2], [1])
    assert numbers(state="open", author="Editor1") == [3]
    assert ci.send(f"{FIRST_CHANGE}/reopen")["state"] == "draft"


def test_the_filter_goes_by_the_state_that_is_shown(cast, ci, editor):
    def listed(state):
        return [(each["number"], each["state"]) for each in ci.every(CHANGES, state=state)]

    cast.approved()
    assert (listed("approved"), listed("in-review")) == ([(1, "approved")], [])
    cast.group.members.clear()
    assert (listed("approved"), listed("in-review")) == ([], [(1, "in-review")])
    assert "1 change under review" in editor.get("/").text


def test_what_reviewers_typed_stays_with_the_change(cast, ci, reviewer):
    digest = cast.draft().digest
    said = [
        ("editor1", "request-review", "For the nightly load."),
        ("approver1", "request-changes", "Why so much?"),
        ("editor1", "request-review", ""),
        ("approver1", "approve", "Agreed."),
    ]
    for user, action, comment in said:
        (ci if user == "editor1" else reviewer).send(f"{FIRST_CHANGE}/{action}", digest=digest, comment=comment)
    assert [(x["user"], x["action"], x["comment"]) for x in ci.read(FIRST_CHANGE)["reviews"]] == said


def test_every_state_can_be_asked_for():
    assert list(State) == ChangeState.values
