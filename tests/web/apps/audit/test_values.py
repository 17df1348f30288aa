"""Every value that was set is in the log, whichever way it was set."""

import gzip
import json
from io import BytesIO
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from queueconf.core import edits
from queueconf.core.spec.model import Layer, NativeFile
from queueconf.core.text.inputs import InputFile
from queueconf.web.apps.audit.models import Event, Value
from queueconf.web.apps.changes.actions import drafting
from queueconf.web.apps.changes.actions.rebasing import rebase
from queueconf.web.apps.changes.discussion import is_unchanged_since_objection
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.clusters.actions import import_cluster
from queueconf.web.apps.clusters.models import Revision, Role
from queueconf.web.apps.people.groups import delete_group, save_group
from queueconf.web.apps.people.users import deactivate
from queueconf.web.apps.uploads.actions import roll_back, upload
from tests.paths import RELEASES
from tests.races.conftest import connected
from tests.web.api import support
from tests.web.apps.audit.support import LOG, exported
from tests.web.cast import client_of
from tests.web.html import link_to, parsed, with_class
from tests.web.pages.review.history.support import publish_directly
from tests.web.samples import setting, spec_of, wide_xml, xml

PREFIX, ETL = "yarn.scheduler.capacity.", "root.prod.etl"
PRESET = [
    edits.AddLayer(layer="site"),
    edits.SetVariable(layer="site", path=("rank",), value="1"),
    edits.AddPreset(preset="urgent"),
    edits.SetPresetValue(preset="urgent", name="priority", value="{{ rank }}"),
    edits.UsePresets(queue=ETL, presets=("urgent",)),
]
OTHERS = {f"root.{queue}.max-parallel-apps": "9" for queue in ("prod", "users", "default", "prod.streaming")}


def after(cast, published, step):
    publish_directly(cast, published)
    cast.draft(step)


def by_upload(cast):
    text = xml(OTHERS | {f"{ETL}.priority": "77"})
    upload(cast.editor, cast.cluster, [InputFile("capacity-scheduler.xml", text.encode())], cast.latest)


def by_undo(cast):
    change = cast.draft(setting("77", name="priority"), by=cast.cluster_admin)
    change = drafting.edit(cast.cluster_admin, change, setting("5", name="priority"), seen=change.digest)
    drafting.undo(cast.editor, change, seen=change.digest)


def by_rebase(cast):
    publish_directly(cast, [edits.MoveQueue(queue=ETL, to="root.prod.old")])
    change = cast.draft(setting("77", "root.prod.old", "priority"), by=cast.cluster_admin)
    publish_directly(cast, [edits.MoveQueue(queue="root.prod.old", to=ETL)])
    rebase(cast.editor, change, seen=change.digest, onto=3, choices={})


def by_rollback(cast):
    earlier = publish_directly(cast, setting("77", name="priority"))
    publish_directly(cast, setting("5", name="priority"))
    roll_back(cast.editor, cast.cluster, earlier, seen=cast.latest.digest)


def by_api(cast):
    support.Program(cast.editor).send(f"{support.ALPHA}/changes", edits=[support.setting("77", name="priority")])


# Each has editor1 set the priority of root.prod.etl to 77.
ROUTES = {
    "edit": lambda cast: cast.draft(setting("77", name="priority")),
    "bulk": lambda cast: cast.draft(
        [x for q in [*cast.latest.content.spec.queues] for x in setting("77", q, "priority")]
    ),
    "preset": lambda cast: after(cast, PRESET, [edits.SetPresetValue(preset="urgent", name="priority", value="77")]),
    "variable": lambda cast: after(cast, PRESET, [edits.SetVariable(layer="site", path=("rank",), value="77")]),
    "copy": lambda cast: after(
        cast,
        [*setting("77", name="priority"), edits.MoveQueue(queue=ETL, to="root.prod.old")],
        [edits.CopyQueue(queue="root.prod.old", to=ETL)],
    ),
    "upload": by_upload,
    "undo": by_undo,
    "rebase": by_rebase,
    "rollback": by_rollback,
    "api": by_api,
}


def shown(response):
    return [" ".join(each.text_content().split()) for each in parsed(response).xpath(f"{with_class('set-values')}/li")]


@pytest.mark.parametrize("route", ROUTES)
def test_a_value_is_found_with_who_set_it(cast, route):
    ROUTES[route](cast)
    viewer, key = client_of(cast.viewer), f"{PREFIX}{ETL}.priority"
    for text in (ETL, "priority", key, f"{ETL} priority", f"{key}=77", f"<name>{key}</name>"):
        event = exported(viewer, find=text)[-1]
        assert event["actor"] == "editor1", text
        assert (key, "77") in [(each["key"], each["after"]) for each in event["values"]], text
    newest = shown(viewer.get(LOG, {"find": key}))[0]
    assert newest.startswith(key)
    assert "→ 77" in newest


def test_a_rename_is_a_move_and_sets_no_value(cast):
    publish_directly(cast, PRESET)
    change = cast.draft([edits.MoveQueue(queue="root.prod", to="root.live")])
    change = drafting.undo(cast.editor, change, seen=change.digest)
    change = drafting.redo(cast.editor, change, seen=change.digest)
    publish_directly(cast, setting("77", name="max-parallel-apps"))
    change = rebase(cast.editor, change, seen=change.digest, onto=3, choices={})
    drafting.revert(cast.editor, change, 1, seen=change.digest)
    there = [(f"root.prod{rest}", f"root.live{rest}") for rest in ("", ".etl", ".streaming")]
    back = [pair[::-1] for pair in there]
    for text in (ETL, "root.live.etl"):
        found = exported(client_of(cast.viewer), find=text, change=change.number)
        listed = {event["action"]: [(x["before"], x["after"]) for x in event["values"]] for event in found}
        assert listed == {"edit": there, "undo": back, "redo": there, "revert": back}
    assert not cast.cluster.events.get(action="rebase").set_values.exists()


def test_an_import_lists_its_values_and_other_words_find_none(cast):
    viewer = client_of(cast.viewer)
    assert shown(viewer.get(LOG, {"find": f"{PREFIX}{ETL}.capacity"})) == [f"{PREFIX}{ETL}.capacity → 70"]
    assert shown(viewer.get(LOG, {"find": f"{PREFIX}root.prod.queues"})) == [
        f"{PREFIX}root.prod.queues → etl, streaming"
    ]
    assert not exported(viewer, find="root.default user-limit-factor")


def test_thousands_of_values_take_few_queries_and_are_paged(cast, site_admin):
    with CaptureQueriesContext(connection) as queries:
        cast.other_cluster(wide_xml(1200))
    assert len(queries) < 40
    page = site_admin.get("/clusters/beta/audit/", {"find": "root.q 1w"})
    assert len(shown(page)) == 6
    page = site_admin.get(link_to(page, "All 1,200 values that match"))
    assert len(shown(page)) == 200
    assert (
        shown(site_admin.get(f"/clusters/beta/audit/{link_to(page, 'Next')}"))[0] == f"{PREFIX}root.q200.capacity → 1w"
    )


def test_a_long_value_is_cut_to_where_it_differs_and_is_a_click_away(cast):
    users = ",".join(f"user{number}" for number in range(200))
    after(cast, setting(users, name="acl_submit_applications"), setting(f"{users},amy", name="acl_submit_applications"))
    page = (viewer := client_of(cast.viewer)).get(LOG, {"change": "2"})
    assert shown(page)[0].endswith(" … user198,user199 → … user198,user199,amy In full")
    assert shown(viewer.get(link_to(page, "In full")))[0].endswith(f"{users} → {users},amy")


def test_an_everyday_value_is_not_hidden(cast):
    cast.draft([edits.AddLayer(layer="site"), edits.SetVariable(layer="site", path=("note",), value="password: ask")])
    event = cast.cluster.events.latest("pk")
    assert "password: ask" in event.edits
    assert event.set_values.filter(after="password: ask").exists()


def test_a_secret_in_an_old_revision_stays_out_of_the_log(cast):
    spec = spec_of(xml())
    notes = NativeFile(name="notes.xml", text="<!--\npassword: hunter2x\n-->")
    layer = Layer(name="site", values={"db_pass": "hunter2x", "url": "ldap://amy:hunter2x@example.com"})
    cast.cluster = import_cluster(
        cast.site_admin, "beta", spec.model_copy(update={"layers": (layer,), "files": (*spec.files, notes)})
    )
    first = cast.latest
    publish_directly(cast, [edits.RemoveLayer(layer="site"), edits.RemoveFile(name="notes.xml")])
    change = roll_back(cast.site_admin, cast.cluster, first, seen=cast.latest.digest)
    publish_directly(cast, setting("3"))
    change = rebase(cast.site_admin, change, seen=change.digest, onto=3, choices={})
    drafting.undo(cast.site_admin, change, seen=change.digest)
    log = client_of(cast.site_admin).get("/audit/", {"export": "jsonl"}).getvalue().decode()
    assert "db_pass in the layer site" in log
    assert "hunter2x" not in log


def test_each_cluster_is_told_who_lost_a_say_there(cast):
    other, owner = cast.other_cluster(xml()), cast.owner("owner1", "root.prod")
    other.grants.create(group=cast.group, role=Role.VIEWER)
    save_group(cast.site_admin, cast.group, name="approvers", members=[cast.viewer])
    delete_group(cast.site_admin, cast.group)
    deactivate(cast.site_admin, owner)
    assert [str(each) for each in cast.cluster.events.order_by("pk")][-4:] == [
        "siteadmin1 added viewer1 to the group approvers, which has the approver role",
        "siteadmin1 removed approver1 from the group approvers, which has the approver role",
        "siteadmin1 deleted the group approvers, which had the approver role",
        "siteadmin1 deactivated owner1, who had the approver role and owned root.prod",
    ]
    assert other.events.latest("pk").summary == "deleted the group approvers, which had the viewer role"


def test_old_events_get_their_values_and_old_steps_their_authors(tmp_path, django_db_blocker):
    file = tmp_path / "queueconf.sqlite3"
    file.write_bytes(gzip.decompress((RELEASES / "0.1.0/queueconf.sqlite3.gz").read_bytes()))
    with connected(f"sqlite:///{file}", django_db_blocker):
        call_command("migrate", verbosity=0)
        made = [
            (event, edit)
            for event in Event.objects.filter(cluster__name="yarn", action="edit")
            for edit in json.loads(event.edits)
            if edit["op"] == "set" and edit["at"].get("queue")
        ]
        assert made
        for event, edit in made:
            key = f"{PREFIX}{edit['at']['queue']}.{edit['at']['name']}"
            assert event.set_values.filter(key=key, after=edit["value"]).exists()
        # The migration runs today's code, so what it gives is held against the files that 0.1.0 exported.
        with ZipFile(BytesIO(Revision.objects.get(cluster__name="yarn", number=1).bundle)) as bundle:
            written = ElementTree.fromstring(bundle.read("capacity-scheduler.xml"))
        imported = Value.objects.filter(event__action="import-cluster", event__cluster__name="yarn")
        # Where a key has an expression, what that comes to is listed after it.
        listed = {each.key: each.after for each in imported.filter(key__startswith=PREFIX).order_by("pk")}
        listed |= {key: text.replace(", ", ",") for key, text in listed.items() if key.endswith(".queues")}
        assert listed == {each.findtext("name"): each.findtext("value") for each in written}
        assert not imported.exclude(before=None).exists()
        assert imported.filter(subject="limits.cap in the layer site").get().after == "20"
        assert imported.filter(key__endswith=".maximum-capacity", after="10", is_derived=True).exists()
        for change in Change.objects.filter(state="changes-requested"):
            assert [is_unchanged_since_objection(change, name) for name in change.objected_edits] == [True]
        assert all(each.step_authors[: len(each.step_sizes)] for each in Change.objects.exclude(step_sizes=[]))
