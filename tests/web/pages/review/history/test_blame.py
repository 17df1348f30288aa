"""Tests which change a page says last set a value."""

import random
from unittest import mock

import pytest

from queueconf.core import edits
from queueconf.core.edits.moves import QueueMoves
from queueconf.core.spec.model import Address, Section, Site, Spec
from queueconf.core.spec.paths import DOTTED_KEYS
from queueconf.core.text.inputs import InputError
from queueconf.web.apps.changes.actions import drafting
from queueconf.web.apps.changes.actions.publishing import bypass
from queueconf.web.apps.changes.actions.rebasing import rebase
from queueconf.web.apps.clusters.models import Role
from queueconf.web.apps.history import blame, places
from tests.web.html import link_to, text_of, with_class
from tests.web.pages.review.history.support import publish_directly
from tests.web.samples import at, setting

FACTOR, ETL = "user-limit-factor", "root.prod.etl"
RENAME = edits.MoveQueue(queue=ETL, to="root.prod.batch")
UNSET = edits.UnsetValue(at=at(ETL, FACTOR))
NO_RULES = edits.UnsetValue(at=Address(section=Section.SETTINGS, name="queue-mappings"))
PRESET = [
    edits.AddLayer(layer="site"),
    edits.SetVariable(layer="site", path=("limits", "burst"), value="4"),
    edits.AddPreset(preset="bursty"),
    edits.SetPresetValue(preset="bursty", name=FACTOR, value="{{ limits.burst }}"),
    edits.UsePresets(queue=ETL, presets=("bursty",)),
    UNSET,
]


def last_set(client, where="latest", queue=ETL, name=FACTOR):
    return text_of(
        client.get(f"/clusters/alpha/{where}/queues/", {"queue": queue, "open": name}), with_class("last-set")
    )


@pytest.mark.parametrize(
    ("history", "queue", "revision"),
    [
        ([setting("3", "root.default")], ETL, 1),
        ([setting("3"), setting("4"), setting("5", "root.default")], ETL, 3),
        ([setting("3"), setting("4") + setting("3")], ETL, 2),
        ([[UNSET, *setting("2")]], ETL, 1),
        ([[UNSET], setting("2")], ETL, 3),
        ([setting("3"), [RENAME], [edits.MoveQueue(queue="root.prod", to="root.live")]], "root.live.batch", 2),
        ([[*setting("3"), RENAME]], "root.prod.batch", 2),
        ([[*setting("3"), RENAME, *setting("2", "root.prod.batch")]], "root.prod.batch", 1),
        ([[RENAME, edits.AddQueue(queue=ETL), *setting("2")]], ETL, 2),
        ([[edits.CopyQueue(queue="root.prod", to="root.test")]], "root.test.etl", 2),
        ([setting("7", "root", f"new.{FACTOR}"), [edits.AddQueue(queue="root.new")]], "root.new", 2),
        ([[edits.AddQueue(queue=f"{ETL}.{FACTOR}")], [edits.MoveQueue(queue=f"{ETL}.{FACTOR}", to="root.a")]], ETL, 1),
    ],
)
def test_a_queues_own_key(cast, editor, history, queue, revision):
    for each in history:
        publish_directly(cast, each)
    assert f"revision {revision} ·" in last_set(editor, queue=queue)


def test_it_names_the_change_and_its_author_at_any_revision(cast, editor):
    change = cast.published(setting("3"))
    cast.published(setting("4"))
    for where in ("revisions/2", change.at):
        assert f"Change 1: {change.title} revision 2 · editor1 ·" in last_set(editor, where)
    assert "Imported revision 1 · siteadmin1" in last_set(editor, "revisions/1")


def test_each_value_is_credited_to_the_colleague_who_set_it(cast, editor):
    def check(where):
        expected = {FACTOR: "bob", "priority": "editor1", "state": "carol", "ordering-policy": "bob"}
        for name, setter in expected.items():
            assert f" {setter} ·" in last_set(editor, where, "root.live.batch", name), name

    bob, carol = (cast.user(name, Role.EDITOR) for name in ("bob", "carol"))
    # The rebase drops the first step, which was published meanwhile.
    change = cast.draft(setting("9", "root.default"))
    for user, step in (
        (cast.editor, setting("5", name="priority") + setting("7")),
        (bob, setting("3")),
        (carol, setting("RUNNING", name="state") + setting("5", name="priority")),
        (carol, [RENAME]),
        (bob, setting("fair", "root.prod.batch", "ordering-policy")),
    ):
        change = drafting.edit(user, change, step, seen=change.digest)
    change = drafting.undo(carol, change, seen=change.digest)
    change = drafting.redo(carol, change, seen=change.digest)
    change = drafting.edit(carol, change, setting("8", "root.prod.batch"), seen=change.digest)
    change = drafting.undo(cast.editor, change, seen=change.digest)
    publish_directly(cast, [*setting("9", "root.default"), edits.MoveQueue(queue="root.prod", to="root.live")])
    change = rebase(carol, change, seen=change.digest, onto=2, choices={})
    check(change.at)
    change = drafting.edit(bob, change, [NO_RULES], seen=change.digest)
    bypass(cast.cluster_admin, change, seen=change.digest, reason="Urgent")
    check("latest")


def test_an_inherited_value_is_the_ancestors_and_a_default_is_nobodys(cast, editor):
    name = "maximum-application-lifetime"
    publish_directly(cast, setting("60", "root.prod", name))
    publish_directly(cast, setting("90", "root", name))
    shown = last_set(editor, name=name)
    assert "revision 2 ·" in shown
    assert shown.endswith(f"for {name} of root.prod")
    assert last_set(editor, name="ordering-policy") == ""


def test_a_preset_and_its_variable_each_have_their_change_through_renamings(cast, editor):
    publish_directly(cast, PRESET, "Add the preset")
    publish_directly(cast, [edits.SetVariable(layer="site", path=("limits",), value={"burst": "5"})], "More")
    publish_directly(cast, [edits.SetVariable(layer="site", path=("limits",), value={"burst": "5", "other": "1"})])
    publish_directly(cast, [edits.RenamePreset(preset="bursty", to="spiky"), edits.RenameLayer(layer="site", to="dc")])
    _, preset, variable = last_set(editor).split("Change ")
    assert preset.startswith("1: Add the preset")
    assert "preset spiky" in preset
    assert variable.startswith("2: More")
    assert variable.endswith("limits.burst in the layer dc")


def test_scheduler_wide_and_site_keys(cast, editor):
    limit, size = "maximum-applications", "yarn.scheduler.maximum-allocation-mb"
    publish_directly(cast, [edits.SetValue(at=Address(section=Section.SETTINGS, name=limit), value="77")])
    publish_directly(cast, [edits.SetSite(site=Site(set={size: "4096"}))])
    publish_directly(cast, [edits.SetSite(site=Site(set={size: "4096"}, final=(size,)))])
    for name, revision in ((limit, 2), (size, 3)):
        response = editor.get("/clusters/alpha/latest/settings/", {"open": name})
        assert f"revision {revision} ·" in text_of(response, with_class("last-set"))


def test_a_draft_is_credited_only_with_what_it_leaves_different(cast, editor):
    cast.published(setting("3"))
    draft = cast.draft([*setting("4"), *setting("3"), *setting("9", name="priority"), RENAME])
    assert "revision 2 ·" in last_set(editor, draft.at, "root.prod.batch")
    assert "This change not published editor1" in last_set(editor, draft.at, "root.prod.batch", "priority")


def test_all_keys_of_a_queue_at_once(cast, editor):
    publish_directly(cast, setting("3"), "Burst")
    publish_directly(cast, setting("x", name="unknown-key"), "Typo")
    page = editor.get("/clusters/alpha/latest/queues/", {"queue": ETL, "show": "blame"})
    for name, credit in ((FACTOR, "Change 1: Burst"), ("unknown-key", "Change 2: Typo"), ("capacity", "Imported")):
        assert credit in text_of(page, f"//tr[th/a[normalize-space()='{name}']]")
    assert link_to(page, "Change 1: Burst") == "/clusters/alpha/changes/1/"


def test_a_long_history_is_not_read(cast, django_assert_max_num_queries):
    publish_directly(cast, setting("3"))
    for number in range(100):
        latest = publish_directly(cast, setting(str(number), "root.default"))
    wanted = [places.key_place(at(ETL, FACTOR), DOTTED_KEYS), places.key_place(at(ETL, "capacity"), DOTTED_KEYS)]
    assert latest.content
    with django_assert_max_num_queries(4), mock.patch.object(Spec, "from_json", wraps=Spec.from_json) as reading:
        found = blame.blame_in_revision(latest, wanted)
    assert ([found[place].revision for place in wanted], reading.call_count) == ([2, 1], 1)


def random_edit(chance, spec):
    queue = chance.choice([path for path in spec.queues if "." in path])
    fresh = f"{chance.choice(list(spec.queues))}.q{chance.getrandbits(40)}"
    key = at(queue, chance.choice("xy"))
    others = [edits.UnsetValue(at=key), edits.MoveQueue(queue=queue, to=fresh), edits.CopyQueue(queue=queue, to=fresh)]
    return chance.choice(
        [edits.SetValue(at=key, value=chance.choice("12"))] * 8 + others[: 2 + (len(spec.queues) < 12)]
    )


@pytest.mark.parametrize("seed", range(5))
def test_it_agrees_with_going_forward_through_every_revision(cast, seed):
    chance, spec = random.Random(seed), cast.latest.content.spec
    credited = {(path, name): (text, 1) for path, queue in spec.queues.items() for name, text in queue.set.items()}
    for _ in range(25):
        made = []
        while len(made) < 5:
            edit = random_edit(chance, spec)
            try:
                spec = edit.apply(spec)
            except InputError:
                continue
            made.append(edit)
        revision, moves = publish_directly(cast, made), QueueMoves(made, DOTTED_KEYS)
        earlier = {(moves.after(path), name): credit for (path, name), credit in credited.items()}
        credited = {
            (path, name): old if (old := earlier.get((path, name))) and old[0] == text else (text, revision.number)
            for path, queue in spec.queues.items()
            for name, text in queue.set.items()
        }
        expected = {places.key_place(at(*key), DOTTED_KEYS): number for key, (_, number) in credited.items()}
        assert {place: each.revision for place, each in blame.blame_in_revision(revision, expected).items()} == expected
