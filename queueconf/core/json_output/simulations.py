"""Builds the JSON for simulated jobs, and for the answer to a what-if question."""

from collections.abc import Iterable, Mapping, Sequence

from queueconf.core.json_output import schemas
from queueconf.core.json_output.values import assumptions_json, resources_json, values_json, verdict_fields
from queueconf.core.protocols.tree import Simulation, Tree
from queueconf.core.protocols.what_if import WhatIfResult
from queueconf.core.results.traces import EventOutcome, JobOutcome, TraceStep
from queueconf.core.simulation.job_replay import play_event
from queueconf.core.workloads.jobs import Job, JobReplay

Groups = Mapping[str, tuple[str, ...]]


def trace_json(trace: Iterable[TraceStep]) -> list[schemas.TraceStep]:
    return [{"verdict": step.result, "text": step.text, "detail": step.detail} for step in trace]


def simulation_json(
    simulation: Simulation, jobs: Sequence[Job], replay: JobReplay, groups: Groups
) -> schemas.Simulation:
    """Plays the jobs as it goes, since each job is reported with its queue's values just after its submission."""
    tree, remaining_jobs = simulation.tree, iter(jobs)
    document: schemas.Simulation = {
        **verdict_fields(tree.verdict()),
        "submissions": [],
        "expired": [],
        "assumptions": [],
    }
    for event in replay.events(jobs, groups):
        outcome = play_event(simulation, event)
        if isinstance(outcome, EventOutcome):
            document["expired"] += outcome.removed
        else:
            document["submissions"].append(_job_json(tree, outcome, next(remaining_jobs), groups))
    document["assumptions"] = assumptions_json(tree.assumptions)
    return document


def rehearsal_json(before: Tree, rehearsal: WhatIfResult) -> schemas.Rehearsal:
    return {
        **verdict_fields(before.verdict()),
        "accepted": rehearsal.is_accepted,
        "created": list(rehearsal.created),
        "altered": list(rehearsal.altered),
        "trace": trace_json(rehearsal.trace),
        "queues": {queue.path: {"kind": queue.kind, "values": values_json(queue)} for queue in rehearsal.queues},
        "assumptions": assumptions_json(rehearsal.tree.assumptions),
    }


def _job_json(tree: Tree, outcome: JobOutcome, job: Job, groups: Groups) -> schemas.Job:
    asked, queue = outcome.submission, tree.find(outcome.placed) if outcome.placed else None
    return {
        "user": asked.user,
        "groups": list(asked.groups),
        "queue": asked.queue,
        "application": asked.application,
        "tags": list(asked.tags),
        "label": asked.label,
        "container": asked.container,
        "unknown_user": not job.groups and job.user not in groups,
        "recorded_queue": job.recorded_queue or None,
        "placed": outcome.placed,
        "outcome": outcome.result.code,
        "waits": outcome.waits,
        "created": list(outcome.created),
        "trace": trace_json(outcome.trace),
        "values": values_json(queue) if queue else {},
        "resources": resources_json(tree, queue) if queue else {},
    }
