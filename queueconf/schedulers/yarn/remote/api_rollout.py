"""Turns a rollout plan into the mutation API requests that carry it out."""

from collections.abc import Iterator

from queueconf.core.protocols.live import ClusterReading, Procedure, ProcedureStep
from queueconf.core.protocols.refresh import with_shared_site
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.results.rollout import RolloutPlan
from queueconf.core.spec.model import Site, Spec
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import format_count, format_list
from queueconf.core.variables.expressions import escape_jinja
from queueconf.schedulers.yarn.files import daemon_files
from queueconf.schedulers.yarn.remote.adoption import with_keys
from queueconf.schedulers.yarn.remote.drift import release_line
from queueconf.schedulers.yarn.resolve.resourcemanagers import LOCAL_STORES, STORE, Deployment, read_deployment
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.rollout import commands, instructions, payloads, planner

_BY_HAND = "Follow the rollout steps by hand."
_BEFORE_RESTART = "Put the revision's capacity-scheduler.xml on every ResourceManager before its next restart."


def plan_requests(scheduler: Scheduler, deployed: Spec, target: Spec, reading: ClusterReading) -> Procedure:
    """Raises InputError, with the reason, if the API alone cannot carry out the rollout."""
    if reading.keys is None:
        raise InputError(
            "This ResourceManager keeps its queues in a file, and takes no changes through its API. "
            f"Follow the rollout steps by hand, or set {STORE} to zk, fs or leveldb."
        )
    if (release_line(reading) or deployed.version) != target.version:
        raise InputError(f"The cluster runs Hadoop {reading.release}, and the revision is for {target.version}.")
    if secrets := daemon_files.secrets_among(YarnTree(target).config.own):
        raise InputError(f"{secrets[0]} may be a secret, which is never read back. Remove it in a change. {_BY_HAND}")
    running = with_keys(scheduler, deployed, reading.keys).spec.model_copy(update={"version": target.version})
    old, new = _with_reported_site(reading.with_cluster_state(running), reading.with_cluster_state(target), reading)
    plan, start = planner.plan(old, new, by_hand=False), YarnTree(old)
    cluster = read_deployment(start.config)
    if plan.impossible:
        raise InputError(plan.impossible)
    if plan.restart:
        raise InputError(f"Only a restart will do. {plan.restart} {_BY_HAND}")
    if elsewhere := [str(edit) for edit in instructions.other_file_edits(start, YarnTree(new))]:
        raise InputError(f"The API cannot change the ResourceManager's files. {' '.join(elsewhere)} {_BY_HAND}")
    if any(step.spec and not step.payloads for step in plan.steps):
        raise InputError(
            instructions.why_no_payloads([start, *(YarnTree(step.spec) for step in plan.steps if step.spec)])
        )
    if plan.steps:
        _require_shared_store(cluster)
    moves = tuple(_procedure_steps(plan, start))
    afterwards = ""
    if cluster.store == "memory":
        afterwards = f"{_BEFORE_RESTART} The store is in memory, so a restart goes back to that file."
    elif reading.keys.keys() - YarnTree(new).config.own.keys():
        afterwards = (
            f"{_BEFORE_RESTART} A start reads that file beneath the store, and would bring back the removed keys."
        )
    if any(move.standbys for move in moves):
        afterwards += (
            " Make sure that each standby had the step's file when it was restarted, which queueconf cannot see."
        )
    return Procedure(keys=reading.keys, moves=moves, notes=plan.notes, hosts=plan.hosts, afterwards=afterwards.lstrip())


def _with_reported_site(old: Spec, new: Spec, reading: ClusterReading) -> tuple[Spec, Spec]:
    """Lays the site keys that the cluster reports over both specs, except those that the target changes."""
    before, after = (spec.site or Site() for spec in with_shared_site(old, new))
    reported = {key: escape_jinja(text) for key, text in reading.site.items()}
    # The cluster has shown that it has a store, so a target that names one describes it.
    if before.set.get(STORE, "file") == "file" and after.set.get(STORE, "file") != "file":
        reported.setdefault(STORE, after.set[STORE])
    changed = payloads.diff_keys(before.set, after.set)
    unchanged = {key: text for key, text in reported.items() if key not in changed}
    return (
        old.model_copy(update={"site": before.overlaid_with(Site(set=reported))}),
        new.model_copy(update={"site": after.overlaid_with(Site(set=unchanged))}),
    )


def _require_shared_store(cluster: Deployment) -> None:
    """Only the active ResourceManager takes a request, so that must be enough to reach the others."""
    if not cluster.may_have_standbys:
        return
    if not cluster.has_store:
        raise InputError(
            "The cluster does not tell which store it has, so it is unknown whether a standby would get these steps. "
            f"Set {STORE} in Settings to what its yarn-site.xml has, or upload that file."
        )
    if cluster.store in LOCAL_STORES:
        raise InputError(
            f"Each ResourceManager has a {cluster.store} store of its own, and the API reaches only the active one. "
            f"A failover to a standby would undo these steps. {_BY_HAND}"
        )


def describe_wait(move: ProcedureStep, reading: ClusterReading) -> str:
    """Says which applications a drain still waits for, or returns "" if it is done."""
    running = {queue.path: queue for queue in reading.queues}
    busy = [
        queue
        for path in move.queues
        if (queue := running.get(path)) and (queue.applications or queue.state == "DRAINING")
    ]
    if not busy:
        return ""
    count = sum(queue.applications for queue in busy)
    text = f"Waiting for {format_count(count, 'application')} in {format_list([queue.path for queue in busy])}."
    if still_open := [queue.path for queue in busy if queue.state == "RUNNING"]:
        return f"{text} New jobs still reach {format_list(still_open)}: keep them away by other means."
    return text


def _procedure_steps(plan: RolloutPlan, before: YarnTree) -> Iterator[ProcedureStep]:
    for step in plan.steps:
        if step.spec is None:
            text = f"Wait until no application is left in {format_list(step.queues)}. None is killed."
            if commands.LIST_APPLICATIONS in step.commands:
                text = step.aim  # The queues could not be stopped, and the step says what to do.
            yield ProcedureStep(kind=step.kind, text=text, queues=step.queues)
            continue
        after, ((_, payload),) = YarnTree(step.spec), step.payloads
        changes = payloads.diff_keys(before.config.own, after.config.own)
        yield ProcedureStep(
            kind=step.kind,
            text=step.aim,
            payload=payload.decode(),
            changes=changes,
            standbys=step.standbys,
            command=step.standbys_command,
        )
        before = after
