import json

import pytest
from click.testing import CliRunner

from queueconf.cli.main import main
from queueconf.core import edits
from queueconf.core.spec.model import Address, Section, Site
from queueconf.web.apps.changes.actions import closing, publishing
from queueconf.web.apps.changes.models import Change
from queueconf.web.apps.live import apply_actions, drift_actions
from queueconf.web.apps.rollout.actions import clear_deployed, deployed_revision, mark_deployed
from queueconf.web.common.refusals import Refused
from queueconf.web.config import startup
from tests.web.apps.live.standin import answering, standing_in
from tests.web.apps.live.support import LIVE, WITHOUT_STREAMING, connected, pulled, started, worked_on
from tests.web.cast import client_of
from tests.web.html import answer, parsed, press, text_of
from tests.web.samples import setting, xml

MARKUP = "<xss onx=1>{{ x }}"


@pytest.fixture
def drift(monkeypatch):
    """The command, on the test's own database."""
    for name in ("require_installation", "start"):
        monkeypatch.setattr(startup, name, lambda: None)
    return lambda *arguments: CliRunner().invoke(main, ["drift", *arguments], catch_exceptions=False)


def test_usage_stands_beside_the_guarantee(standin, editor):
    standin.applications = {"root.prod.etl": 3}
    page = press(editor, editor.get(LIVE), "Read now")
    assert "No difference from revision 1, which is deployed" in text_of(page)
    assert text_of(page, "//tr[th/code='root.prod.etl']/td") == "3 3 GiB 2 GiB none 150%"
    assert text_of(editor.get(LIVE, {"find": "STREAM"}), "//table/tbody//th") == "root.prod.streaming"


def test_a_failure_is_shown_above_the_last_reading(cast, standin, editor):
    pulled(cast)
    standin.instead["GET", "scheduler"] = answering(500, MARKUP)
    page = press(editor, editor.get(LIVE), "Read now")
    assert f"failed with status 500 on /scheduler: {MARKUP}. Below is the last reading" in text_of(page)
    assert "root.prod.etl" in text_of(page)


def test_drift_is_adopted_published_and_marked(cast, standin, editor, admin):
    standin.keys |= {"root.prod.etl.user-limit-factor": "5", "root.default.note": MARKUP}
    page = press(editor, editor.get(LIVE), "Read now")
    assert "root.prod.etl user-limit-factor 2 5" in text_of(page, "//table[@aria-label='Differences']//tr/*")
    assert MARKUP in text_of(page)
    assert not parsed(page).xpath("//xss")
    press(editor, page, "Adopt as a change")
    assert "Change 1 already took up" in text_of(press(editor, page, "Adopt as a change"))
    change = Change.objects.get()
    publishing.bypass(cast.cluster_admin, change, seen=change.digest, reason="It is live already")
    assert "No difference from revision 2" in text_of(press(admin, admin.get(LIVE), "Mark revision 2 as deployed"))
    assert deployed_revision(cast.cluster).number == 2


def test_adopting_asks_whether_a_queue_was_renamed(standin, editor):
    standin.keys = {key.replace("streaming", "live"): x.replace("streaming", "live") for key, x in standin.keys.items()}
    asked = press(editor, press(editor, editor.get(LIVE), "Read now"), "Adopt as a change")
    answer(editor, asked, "Treat it as a move")
    assert Change.objects.get().edits == [edits.MoveQueue(queue="root.prod.streaming", to="root.prod.live")]


def test_adopting_keeps_presets_and_starts_from_the_deployed_revision(cast, standin):
    preset = [
        edits.AddPreset(preset="batch"),
        edits.SetPresetValue(preset="batch", name="priority", value="1"),
        edits.UsePresets(queue="root.default", presets=("batch",)),
    ]
    deployed = cast.published(preset).revision
    mark_deployed(cast.cluster_admin, deployed)
    cast.published(setting("3"))
    standin.keys |= {"root.default.priority": "1", "root.default.user-limit-factor": "4"}
    pulled(cast)
    change, _ = drift_actions.adopt_drift(cast.editor, cast.cluster)
    assert (change.base, change.edits) == (deployed, setting("4", "root.default"))


def test_the_nodes_and_running_queues_go_into_a_draft(cast, standin, editor):
    standin.applications = {"root.default": 1}
    pulled(cast)
    press(editor, editor.get(LIVE), "Take them into a draft")
    spec = Change.objects.get().content.spec
    assert [each.resources for each in spec.nodes] == ["memory-mb=102400,vcores=100"]
    assert [(each.path, each.applications) for each in spec.live] == [("root.default", 1)]


def test_a_viewer_has_no_buttons(cast, standin):
    standin.keys["root.default.priority"] = "1"
    pulled(cast)
    assert text_of(client_of(cast.viewer).get(LIVE), "//main//button") == "Show"


def test_the_commands_statuses(cast, standin, drift):
    assert (drift().exit_code, drift("alpha").exit_code) == (0, 0)
    standin.keys["maximum-applications"] = "5"
    assert "yarn.scheduler.capacity.maximum-applications  not there → “5”" in drift().stdout
    result = drift("--json")
    (cluster,) = json.loads(result.stdout)["clusters"]
    assert (result.exit_code, cluster["verdict"], cluster["revision"], cluster["compared"]) == (1, "drift", 1, "keys")
    name = "yarn.scheduler.capacity.maximum-applications"
    assert cluster["differences"] == [{"queue": None, "name": name, "expected": None, "found": "5"}]
    cast.other_cluster("<configuration/>")
    result = drift("beta", "alpha")
    assert (result.exit_code, "beta is not connected" in result.stderr, "1 difference" in result.stdout) == (
        2,
        True,
        True,
    )
    for arguments in (["nowhere"], ["--adopt", "nobody"], ["--adopt", "viewer1"]):
        assert drift(*arguments).exit_code == 2
    clear_deployed(cast.cluster_admin, cast.cluster, seen=1)
    assert (drift().exit_code, drift().stderr) == (2, "alpha: No revision is marked as deployed.\n")


def test_nothing_connected_is_no_verdict(cast, drift):
    assert drift().exit_code == 2


def test_the_command_audits_only_what_is_new(cast, standin, drift):
    statuses = [drift().exit_code, drift().exit_code]
    standin.keys["root.default.priority"] = "1"
    statuses += [drift().exit_code, drift().exit_code]
    standin.instead["GET", "scheduler"] = answering(503)
    statuses += [drift().exit_code, drift().exit_code]
    assert statuses == [0, 0, 1, 1, 2, 2]
    assert [
        each.summary.replace(standin.address, "it") for each in cast.cluster.events.filter(action="read-cluster")
    ] == [
        "read it, and found no difference from revision 1",
        "read it, and found 1 difference from revision 1: priority of root.default",
        "could not read the cluster: it failed with status 503 on /scheduler: it gave no reason.",
    ]


def test_the_command_adopts_each_drift_once(cast, standin, drift):
    standin.keys["root.default.priority"] = "1"
    assert drift("--adopt", "editor1").exit_code == 1
    change = Change.objects.get(author=cast.editor)
    closing.discard(cast.editor, change, seen=change.digest)
    assert "Change 1 has these differences" in drift("--adopt", "editor1").stdout
    standin.keys["root.default.priority"] = "2"
    assert "Change 2 has these differences" in drift("--adopt", "editor1").stdout


def test_an_apply_is_no_drift_until_it_pauses(cast, standin, drift):
    standin.applications["root.prod.streaming"] = 1
    apply = worked_on(started(cast, cast.published(WITHOUT_STREAMING).revision))
    assert (drift().exit_code, drift().stdout) == (0, "alpha: an apply is under way.\n")
    standin.keys["root.default.priority"] = "1"
    worked_on(apply)
    result = drift("--adopt", "editor1")
    assert (result.exit_code, "Apply 1 waits for an admin" in result.stdout) == (1, True)
    with pytest.raises(Refused, match="may be its own"):
        drift_actions.adopt_drift(cast.editor, cast.cluster)


def test_another_address_forgets_the_reading(cast, standin, editor):
    pulled(cast)
    connected(cast, standin.address)
    assert "It has not been read yet" in text_of(editor.get(LIVE))


def test_two_clusters_cannot_share_an_address(cast, standin):
    with pytest.raises(Refused, match="alpha is connected to"):
        connected(cast, standin.address, cluster=cast.other_cluster("<configuration/>"))


def test_a_reading_from_before_a_rollout_by_hand_is_no_drift(cast, standin, editor):
    standin.keys["root.default.priority"] = "1"
    pulled(cast)
    page = editor.get(LIVE)
    mark_deployed(cast.cluster_admin, cast.published(setting("5")).revision)
    standin.keys["root.prod.etl.user-limit-factor"] = "5"
    del standin.keys["root.default.priority"]
    assert "cannot tell drift" in text_of(editor.get(LIVE), "//*[@id='drift']")
    with pytest.raises(Refused, match="out of date"):
        drift_actions.adopt_drift(cast.editor, cast.cluster)
    assert "nothing to adopt" in text_of(press(editor, page, "Adopt as a change"))


def test_only_the_change_with_this_drift_is_linked(cast, standin, editor):
    standin.keys["root.default.priority"] = "1"
    pulled(cast)
    drift_actions.adopt_drift(cast.editor, cast.cluster)
    assert "See change 1" in text_of(editor.get(LIVE))
    standin.keys["root.default.priority"] = "2"
    pulled(cast)
    assert "See change" not in text_of(editor.get(LIVE))


def test_what_a_stopped_apply_left_is_named_and_not_adopted_unattended(cast, standin, drift, editor):
    standin.applications["root.prod.streaming"] = 1
    apply = worked_on(started(cast, cast.published(WITHOUT_STREAMING).revision))
    apply_actions.stop(cast.cluster_admin, cast.cluster, apply.number)
    result = drift("--adopt", "editor1")
    assert (result.exit_code, "as apply 1 left it" in result.stdout, Change.objects.count()) == (1, True, 1)
    assert "as apply 1 left it" in text_of(editor.get(LIVE))


def test_a_revision_with_only_other_nodes_can_be_marked(cast, standin, admin):
    pulled(cast)
    change = drift_actions.draft_snapshot_update(cast.editor, cast.cluster)
    publishing.bypass(cast.cluster_admin, change, seen=change.digest, reason="Only the nodes")
    press(admin, press(admin, admin.get(LIVE), "Apply revision 2…"), "Mark revision 2 as deployed")
    assert deployed_revision(cast.cluster).number == 2


def test_the_command_takes_a_username_in_any_case(cast, standin, drift):
    standin.keys["root.default.priority"] = "1"
    assert drift("--adopt", "Editor1").exit_code == 1
    assert Change.objects.get().author == cast.editor


def keep_in_a_file(standin):
    standin.instead["GET", "scheduler-conf"] = answering(400, "Only supported by MutableConfScheduler.")
    # The stand-in's values are not a real ResourceManager's, so only its queues are shown.
    standin.instead["GET", "scheduler"] = lambda handler: handler.answer(
        200, standin.get("scheduler").replace("queueCapacitiesByPartition", "x").replace("state>", "x>")
    )


def test_a_cluster_that_shows_only_values_is_never_free_of_drift(cast, standin, drift, editor):
    keep_in_a_file(standin)
    result = drift("--json")
    (cluster,) = json.loads(result.stdout)["clusters"]
    assert (result.exit_code, cluster["verdict"], cluster["differences"]) == (2, "cannot-tell", [])
    assert "queue-mappings" in cluster["not_compared"]
    allowed = drift("--allow-partial")
    assert (allowed.exit_code, allowed.stdout.startswith("alpha: cannot tell.")) == (0, True)
    page = editor.get(LIVE)
    assert text_of(page, "//*[@id='drift']//*[contains(@class, 'tag')]") == "cannot tell"
    assert not parsed(page).xpath("//*[@id='drift']//*[contains(@class, 'green')]")
    assert "queue-mappings" in text_of(page, "//*[@id='not-compared']")
    standin.keys["root.prod.queues"] = "etl"
    assert drift("--allow-partial").exit_code == 1


@pytest.mark.parametrize(
    ("section", "name", "value", "not_compared"),
    [
        (Section.SITE, "yarn.scheduler.capacity.priority", "1", ["yarn.scheduler.capacity.priority in yarn-site.xml"]),
        (Section.SITE, "yarn.acl.enable", "true", []),
        (Section.SETTINGS, "mapping-rule-json-file", "/etc/rules.json", ["the rules in /etc/rules.json"]),
    ],
)
def test_a_store_does_not_show_the_other_files(cast, standin, drift, section, name, value, not_compared):
    change = [edits.SetSite(site=Site()), edits.SetValue(at=Address(section=section, name=name), value=value)]
    mark_deployed(cast.cluster_admin, cast.published(change).revision)
    if section is Section.SETTINGS:
        standin.keys[name] = value
    (cluster,) = json.loads(drift("--json").stdout)["clusters"]
    verdict = "cannot-tell" if not_compared else "no-drift"
    assert (cluster["verdict"], cluster["not_compared"]) == (verdict, not_compared)


def test_a_doubt_about_one_cluster_hides_no_drift_on_another(cast, standin, drift):
    keep_in_a_file(standin)
    beta = cast.other_cluster(xml())
    mark_deployed(cast.site_admin, beta.latest)
    with standing_in() as other:
        connected(cast, other.address, cluster=beta)
        other.keys["root.default.priority"] = "1"
        assert drift().exit_code == 1


def test_a_drift_keeps_the_digest_that_earlier_versions_stored(cast, standin):
    """Otherwise `drift --adopt` would open a second draft for the same drift after an upgrade."""
    assert pulled(cast).drift_digest.startswith("f7070d634f92bd4f")
    standin.keys["root.default.priority"] = "1"
    assert pulled(cast).drift_digest.startswith("3916a75f9d58a5ae")
    standin.keys["root.prod.etl.user-limit-factor"] = "5"
    assert pulled(cast).drift_digest.startswith("a335e9a3438b5ad4")
