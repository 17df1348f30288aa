"""Builds the JSON for a comparison of two configurations: the effects, and the rollout steps."""

from collections.abc import Mapping

from queueconf.core.changes.impact import Impact
from queueconf.core.changes.impact.model import Effect, MovedJob, QueueImpact
from queueconf.core.changes.readable_diff import SpecDifference
from queueconf.core.json_output import schemas
from queueconf.core.json_output.values import assumptions_json
from queueconf.core.results.rollout import RolloutPlan


def diff_json(impact: Impact, plan: RolloutPlan, way_back: RolloutPlan) -> schemas.Diff:
    return {
        "has_effect": not impact.is_empty,
        "premises": [difference_json(premise) for premise in impact.premises],
        "effects": [effect_json(*pair) for pair in effects_with_queues(impact)],
        "only_before": list(impact.old_only_properties),
        "only_after": list(impact.new_only_properties),
        "files": [{"name": file.name, "before": file.before, "after": file.after} for file in impact.files],
        "layout_differs_in": [change.file for change in impact.layout],
        "possible_moves": moves_json(impact.possible_moves),
        "rules": [{"added": rule.is_added, "number": rule.number, "text": rule.text} for rule in impact.rules],
        "jobs": {
            "total": impact.jobs.total,
            "not_run": impact.jobs.why_not_run or None,
            "cannot_tell": impact.jobs.unsure,
            "moved": [_moved_job_json(job) for job in impact.jobs.moved],
        },
        "shares": {
            partition: {
                share.path: {"before": share.before, "after": share.after}
                for group in groups.values()
                for share in group
            }
            for partition, groups in impact.shares.items()
        },
        "assumptions": assumptions_json(impact.assumptions),
        **_plan_json(plan),
        "way_back": _plan_json(way_back),
    }


def effects_with_queues(impact: Impact) -> list[tuple[Effect, QueueImpact | None]]:
    """Pairs each effect with its queue. The scheduler-wide effects come last, and have None."""
    return [
        *((effect, row) for row in impact.rows for effect in row.effects),
        *((effect, None) for effect in impact.settings),
    ]


def effect_json(effect: Effect, row: QueueImpact | None) -> schemas.Effect:
    return {
        "queue": row.path if row else None,
        "name": effect.name,
        "before": effect.plain[0],
        "after": effect.plain[1],
        "edited": effect.edited,
        "direction": effect.direction,
        "future": bool(row and row.creator),
        "causes": [difference_json(cause) for cause in effect.causes],
        "note": effect.note or None,
    }


def difference_json(difference: SpecDifference) -> schemas.Difference:
    return {"subject": difference.subject, "before": difference.before, "after": difference.after}


def moves_json(moves: Mapping[str, str]) -> list[schemas.PossibleMove]:
    return [{"queue": path, "to": now} for path, now in moves.items()]


def _moved_job_json(job: MovedJob) -> schemas.MovedJob:
    before, after = str(job.before), str(job.after)
    return {"scenario": job.scenario, "number": job.number, "user": job.user, "before": before, "after": after}


def _plan_json(plan: RolloutPlan) -> schemas.Plan:
    return {
        "steps": [{"kind": step.kind, "text": step.text, "queues": list(step.queues)} for step in plan.steps],
        "restart": plan.restart or None,
        "impossible": plan.impossible or None,
        "step_doubts": list(plan.verdict.doubts),
        "step_conditions": list(plan.verdict.conditions),
        "notes": list(plan.notes),
    }
