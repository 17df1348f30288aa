"""No form starts a second draft, voids an approval or acts twice, unless it has asked."""

import re

import pytest

from queueconf.core import edits
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import NodeGroup, Scenario, Waiver
from queueconf.schedulers.registry import SCHEDULERS
from queueconf.web.apps.changes.actions import closing, drafting, reviewing
from queueconf.web.apps.clusters.actions import import_cluster
from queueconf.web.apps.rollout.actions import mark_deployed
from tests.paths import CHECKOUT
from tests.schedulers.mesos.samples import agent, resources, slaves
from tests.web.apps.live.standin import standing_in
from tests.web.apps.live.support import connected, pulled
from tests.web.cast import afresh, client_of
from tests.web.samples import reply, setting, site_xml, xml
from tests.web.walking import Walk, pages_of

TEMPLATES = CHECKOUT / "templates"
# What to type, by a field's name. A form that saves nothing with these fails the test, and needs a line here.
SAMPLES = {
    **dict.fromkeys(("comment", "reason"), "It is known."),
    **dict.fromkeys(("new-name", "rename-name", "extract-name", "shape-names", "shape-new_name", "job-user"), "fresh"),
    **dict.fromkeys(("key-name", "value-key", "name"), "priority"),
    **dict.fromkeys(("key-text", "value-text", "variable-text", "text"), "7"),
    **dict.fromkeys(("queue", "use-queues"), "root.default"),
    "extract-queues": "root.default",
    "shape-under": "root.default",
    "switch-mode": "",
    "fragment-pasted": "yarn.scheduler.capacity.maximum-applications=7",
    "live-pasted": reply("u1"),
    "site-file": ("yarn-site.xml", site_xml({"yarn.acl.enable": "true"}).encode()),
    "pasted": xml({"root.default.priority": "7"}),
    "scenario-name": "Fresh",
    "on pillar": {"uploads": ("site.sls", b"limits:\n  burst: 3\n"), "keep": "limits"},
    "on runs": {"pasted": "user,queue\nu1,root.default\n"},
    "on groups": {"pasted": "user,groups\nu1,staff\n"},
    "on placement": {"text": "u:fresh:root.default"},
    "host": "n99",
    "group": "@allhosts",
    "on upload": {"base": "2"},
    "usage-pasted": slaves(agent(used=resources("eng", cpus=6))),
}
FURNISHED = [
    edits.SetNodes(
        nodes=(
            NodeGroup(resources="memory-mb=81920,vcores=80"),
            NodeGroup(label="gpu", resources="memory-mb=8192,vcores=8"),
        )
    ),
    edits.AddLayer(layer="site"),
    edits.AddLayer(layer="local"),
    edits.SetVariable(layer="site", path=("burst",), value="2"),
    edits.AddPreset(preset="batch"),
    edits.AddPreset(preset="spare"),
    edits.SetPresetValue(preset="batch", name="priority", value="1"),
    edits.UsePresets(queue="root.prod.etl", presets=("batch",)),
    edits.Waive(waiver=Waiver(code="gone", reason="It was known.")),
    edits.SetScenario(scenario=Scenario(name="The bot runs", submit=Submission(user="etl-bot"))),
]


# These show only in certain states, so they prove that the test has brought those about.
OUTSIDE_THE_EDITORS = {
    *((route, "You already have a draft") for route in ("upload", "roll-back", "reopen", "live-adopt", "live-news")),
    *((route, "Void the approval by approver1?") for route in ("undo", "revert", "discard", "decide", "rebase")),
}


@pytest.fixture
def walk(cast):
    return Walk(client_of(cast.site_admin), cast.site_admin, SAMPLES)


def started(user, cluster, step):
    return drafting.start_draft(user, cluster, step, seen=afresh(cluster).latest.digest)


def approved(cast, cluster, step):
    change = started(cast.editor, cluster, step)
    reviewing.request_review(cast.editor, change, seen=change.digest)
    return reviewing.approve(cast.approver, change, seen=change.digest)


def workbench(cluster, at):
    return pages_of(cluster.name, at), f"/clusters/{cluster.name}/{at}/"


def test_no_form_starts_a_second_draft_voids_an_approval_or_acts_twice_unasked(cast, walk):
    user, alpha = cast.site_admin, cast.cluster
    behind = approved(
        cast, alpha, [edits.AddLayer(layer="site"), edits.SetVariable(layer="site", path=("burst",), value="9")]
    )
    published = cast.published(FURNISHED)
    closed = started(user, alpha, setting("4"))
    closing.discard(user, closed, seen=closed.digest)
    change = approved(cast, alpha, setting("6", "root.users"))
    started(user, alpha, setting("5", "root.prod.streaming"))

    starts, follow = workbench(alpha, change.at)
    faults = list(walk.faults([change.get_absolute_url(), *starts], follow))
    faults += walk.faults([each.replace(change.at, "latest") for each in walk.pages])
    faults += walk.faults([each.get_absolute_url() for each in (behind, published, closed)])
    # These have the forms that YARN lacks.
    for name in ("mesos", "gridengine"):
        cluster = import_cluster(user, name, SCHEDULERS[name].example())
        for grant in alpha.grants.all():
            cluster.grants.create(user=grant.user, group=grant.group, role=grant.role)
        started(user, cluster, [edits.AddLayer(layer="first")])
        for at in ("latest", approved(cast, cluster, [edits.AddLayer(layer="second")]).at):
            what_if = f"/clusters/{name}/{at}/what-if/"
            faults += walk.faults([what_if, f"/clusters/{name}/{at}/settings/"], what_if + "?")
    with standing_in() as standin:
        standin.keys["root.default.priority"] = "3"
        connected(cast, standin.address)
        mark_deployed(user, cast.latest)
        pulled(cast)
        faults += walk.faults(pages_of("alpha"))

    # The walk must have reached every editor that the templates have, and got each as far as saving.
    sources = {path.relative_to(TEMPLATES).as_posix(): path.read_text() for path in TEMPLATES.rglob("*.html")}
    editors = {name: text for name, text in sources.items() if "workbench/seen.html" in text}
    names = {name for text in editors.values() for name in re.findall(r'name="form" value="(\w+)"', text)}
    faults += [f"{each} was never shown" for each in editors.keys() - walk.templates]
    faults += [f"no form named {each} saved" for each in names - {name for _, name, _ in walk.working}]
    faults += [f"{each} never saved" for each in walk.editors - walk.working]
    faults += [f"{each} was never asked" for each in OUTSIDE_THE_EDITORS - walk.asked]
    assert not faults, "\n".join(faults)


def test_the_walk_finds_forms_that_do_not_ask(cast, walk, settings):
    settings.MIDDLEWARE = [each for each in settings.MIDDLEWARE if not each.endswith("AskQuestions")]
    change = cast.approved()
    cast.draft(setting("5"), by=cast.site_admin)
    assert "starts a second draft unasked" in next(walk.faults(*workbench(cast.cluster, "latest")))
    assert "voids an approval unannounced" in next(walk.faults([str(change.page("scenarios"))]))
