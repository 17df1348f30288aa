"""Turns a rollout plan into the requests that carry it out."""

from collections.abc import Iterator

from queueconf.core.protocols.live import ClusterReading, Procedure, ProcedureStep
from queueconf.core.protocols.refresh import with_shared_site
from queueconf.core.protocols.scheduler import Scheduler
from queueconf.core.results.rollout import RolloutPlan, RolloutStep
from queueconf.core.spec.model import Site, Spec
from queueconf.core.text.inputs import InputError
from queueconf.core.text.words import format_count, format_list
from queueconf.core.variables.expressions import escape_jinja
from queueconf.schedulers.yarn.files import daemon_files
from queueconf.schedulers.yarn.remote.adoption import with_keys
from queueconf.schedulers.yarn.remote.drift import release_line
from queueconf.schedulers.yarn.resolve.resourcemanagers import LOCAL_STORES, STORE, Deployment, read_deployment
from queueconf.schedulers.yarn.resolve.tree import YarnTree
from queueconf.schedulers.yarn.rollout import instructions, notes, payloads, step_texts

_BY_HAND = "Follow the rollout steps by hand."
_NO_STORE = (
    "This ResourceManager keeps its queues in a file, and takes no changes through its API. Follow the rollout steps "
    f"by hand, or set {STORE} to zk, fs or leveldb."
)
_FILE_UNSEEN = "Make sure that each standby had the step's file when it was restarted, which queueconf cannot see."
_BEFORE_RESTART = "Put the revision's capacity-scheduler.xml on every ResourceManager before its next restart."


def plan_requests(scheduler: Scheduler, deployed: Spec, target: Spec, reading: ClusterReading) -> Procedure:
    if reading.keys is None:
        raise InputError(_NO_STORE)
    if (release_line(reading) or deployed.version) != target.version:
        raise InputError(f"The cluster runs Hadoop {reading.release}, and the revision is for {target.version}.")
    if secrets := daemon_files.secrets_among(YarnTree(target).config.own):
        raise InputError(f"{secrets[0]} may be a secret, which is never read back. Remove it in a change. {_BY_HAND}")
    running = with_keys(scheduler, deployed, reading.keys).spec.model_copy(update={"version": target.version})
    old, new = _as_deployed(reading.with_cluster_state(running), reading.with_cluster_state(target), reading)
    plan, start = scheduler.plan(old, new), YarnTree(old)
    cluster = read_deployment(start.config)
    if plan.impossible:
        raise InputError(plan.impossible)
    if plan.restart:
        raise InputError(f"Only a restart will do. {plan.restart} {_BY_HAND}")
    if elsewhere := list(instructions.other_file_edits(start, YarnTree(new))):
        raise InputError(f"The API cannot change the ResourceManager's files. {' '.join(elsewhere)} {_BY_HAND}")
    if any(step.spec and not step.payloads for step in plan.steps):
        raise InputError(next(note for note in plan.notes if note.startswith(instructions.NO_PAYLOADS)))
    if plan.steps:
        _require_shared_store(cluster)
    by_hand = {notes.FROM_SAVED_REPLY, instructions.STORE_ASSUMED}
    if plan.steps and not cluster.has_store:
        by_hand |= set(instructions.cluster_notes(plan.steps, start))
    moves = tuple(_moves(plan, start))
    afterwards = _afterwards(cluster, removes_keys=not reading.keys.keys() <= YarnTree(new).config.own.keys())
    if any(move.standbys for move in moves):
        afterwards = f"{afterwards} {_FILE_UNSEEN}".lstrip()
    return Procedure(
        keys=reading.keys,
        moves=moves,
        notes=tuple(note for note in plan.notes if note not in by_hand),
        hosts=plan.hosts,
        afterwards=afterwards,
    )


def _afterwards(cluster: Deployment, *, removes_keys: bool) -> str:
    if cluster.store == "memory":
        return f"{_BEFORE_RESTART} The store is in memory, so a restart goes back to that file."
    if removes_keys:
        return f"{_BEFORE_RESTART} A start reads that file beneath the store, and would bring back the removed keys."
    return ""


def _as_deployed(old: Spec, new: Spec, reading: ClusterReading) -> tuple[Spec, Spec]:
    """What the cluster says of its ResourceManagers counts on both sides, unless the target changes it."""
    before, after = (spec.site or Site() for spec in with_shared_site(old, new))
    told = {key: escape_jinja(text) for key, text in reading.site.items()}
    # The cluster has shown that it has a store, so a target that names one describes it.
    if before.set.get(STORE, "file") == "file" and after.set.get(STORE, "file") != "file":
        told.setdefault(STORE, after.set[STORE])
    changed = payloads.diff_keys(before.set, after.set)
    unchanged = {key: text for key, text in told.items() if key not in changed}
    return (
        old.model_copy(update={"site": before.overlaid_with(Site(set=told))}),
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
    running = {each.path: each for each in reading.queues}
    busy = [
        each for path in move.queues if (each := running.get(path)) and (each.applications or each.state == "DRAINING")
    ]
    if not busy:
        return ""
    count, still_open = sum(each.applications for each in busy), [each.path for each in busy if each.state == "RUNNING"]
    text = f"Waiting for {format_count(count, 'application')} in {format_list([each.path for each in busy])}."
    return text + f" New jobs still reach {format_list(still_open)}: keep them away by other means." * bool(still_open)


def _moves(plan: RolloutPlan, before: YarnTree) -> Iterator[ProcedureStep]:
    for step in plan.steps:
        if step.spec is None:
            yield ProcedureStep(kind=step.kind, text=_waiting(step), queues=step.queues)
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


def _waiting(step: RolloutStep) -> str:
    if step.aim == step_texts.drain_unstopped(step.queues):
        return step.aim
    return f"Wait until no application is left in {format_list(step.queues)}. None is killed."
