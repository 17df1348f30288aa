"""Fills a database, by the product's own actions, with something of everything that users can store."""

from django.test import override_settings

from queueconf.core.edits import SetValue
from queueconf.core.protocols.live import Endpoint, Procedure, ProcedureStep
from queueconf.core.results.rollout import StepKind
from queueconf.core.workloads.jobs import Job
from queueconf.core.workloads.user_groups import UserGroups
from queueconf.schedulers.registry import SCHEDULERS
from queueconf.web.apps.changes.actions import closing, drafting, publishing, reviewing
from queueconf.web.apps.clusters.actions import grant_role, import_cluster
from queueconf.web.apps.clusters.models import Cluster, Role
from queueconf.web.apps.job_replay.actions import add_job_list, delete_job_list, replace_groups
from queueconf.web.apps.live.connection_actions import connect
from queueconf.web.apps.live.models import ApplyState
from queueconf.web.apps.notices.environment import Webhook
from queueconf.web.apps.people import groups, passwords, users
from queueconf.web.apps.policy.actions import add_owner
from queueconf.web.apps.rollout.actions import add_live_file, mark_deployed
from queueconf.web.apps.tokens.actions import create_token, revoke_token
from tests.web.samples import PASSWORD, at

# By scheduler: two keys that take any small whole number, and that leave each other's effects alone.
KEYS = {
    "yarn": (at("root.prod.etl.hourly", "max-parallel-apps"), at("root.prod.etl", "priority")),
    "gridengine": (at("short.q", "seq_no"), at("gpu.q", "slots")),
    "mesos": (at("analytics/etl", "weight"), at("eng/ci", "weight")),
}
AWKWARD = "Größe 容量 🙂 \\ \" ' %s </textarea>\ttab\r\nline\u2028end "


def populate():
    admin = passwords.redeem_link(passwords.issue_first_admin_link(), password=PASSWORD, username="admin1")
    editor, approver, _invited = (users.invite(admin, name)[0] for name in ("editor1", "approver1", "viewer1"))
    group = groups.save_group(admin, None, name="approvers", members=[approver])
    # Nothing is sent, since no worker runs. It leaves deliveries and tasks waiting.
    with override_settings(WEBHOOK=Webhook("https://unused.invalid/", b"")):
        for name, scheduler in SCHEDULERS.items():
            cluster = import_cluster(admin, name, scheduler.example())
            grant_role(admin, cluster, editor, Role.EDITOR)
            grant_role(admin, cluster, group, Role.APPROVER)
            add_owner(admin, cluster, KEYS[name][0].queue, group)
            _changes(cluster, admin, editor, approver)
    _what_only_yarn_has(Cluster.objects.get(name="yarn"), admin)


def _changes(cluster, admin, editor, approver):
    key, other_key = KEYS[cluster.name]

    def draft(number, address=key):
        seen = Cluster.objects.get(pk=cluster.pk).latest.digest
        return drafting.start_draft(editor, cluster, [SetValue(at=address, value=str(number))], seen=seen)

    def then(change, action, actor, *arguments, **options):
        return action(actor, change, *arguments, seen=change.digest, **options)

    def in_review(number):
        return then(draft(number), reviewing.request_review, editor, comment=AWKWARD)

    def approved(number):
        return then(in_review(number), reviewing.approve, approver)

    draft(11, other_key)  # It stays behind, on revision 1.
    mark_deployed(admin, then(approved(12), publishing.publish, editor))
    then(draft(13), publishing.bypass, admin, reason=AWKWARD)
    approved(14)
    reviewing.comment(approver, in_review(15), AWKWARD, key.queue)
    then(approved(16), reviewing.request_changes, admin, comment="Not yet.")
    then(draft(17), closing.discard, editor)
    then(then(draft(18), drafting.edit, editor, [SetValue(at=other_key, value="19")]), drafting.undo, editor)


def _what_only_yarn_has(cluster, admin):
    connect(admin, cluster, Endpoint(("https://unused.invalid:8090",), "yarn"))
    # Starting one would take a ResourceManager.
    move = ProcedureStep(kind=StepKind.APPLY, text=AWKWARD, payload="<sched-conf/>", changes={"a": None})
    procedure = Procedure(keys={"a": "1"}, moves=(move,)).model_dump_json(exclude_defaults=True)
    done = {"state": ApplyState.DONE, "steps_done": 1, "started_by": admin, "actor": admin}
    cluster.applies.create(number=1, revision=cluster.latest, procedure_json=procedure, **done)
    revoke_token(admin, create_token(admin, "nightly", ["read", "propose"], days=30, cluster=cluster)[0])
    add_live_file(admin, cluster, "capacity-scheduler.xml", cluster.latest.content.spec)
    replace_groups(admin, cluster, UserGroups({"analyst1": ("analysts", "staff")}), seen="")
    jobs = [Job("analyst1", queue="root.prod.etl.hourly"), Job("etl-bot", ("services",), tags=("nightly",))]
    add_job_list(admin, cluster, "A day", jobs)
    # Its table's counter is then past the last row.
    delete_job_list(admin, cluster, add_job_list(admin, cluster, "Deleted", jobs).pk)
