from typing import NamedTuple

from ninja import Query
from pydantic import BaseModel, Field

from queueconf.core.changes.readable_diff import spec_differences
from queueconf.core.edits import Edit
from queueconf.core.json_output.diffs import diff_json, difference_json, effect_json, effects_with_queues
from queueconf.evaluation.comparison import impact_between
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.evaluation.plans import plan_between
from queueconf.web.api import schemas
from queueconf.web.api.access import Call
from queueconf.web.api.fields import Number, base_revision
from queueconf.web.api.paging import Paging
from queueconf.web.api.routing import CHANGE, REVISION, operation
from queueconf.web.apps.history.between import moves_between
from queueconf.web.pages.workbench.scope import Scope


class Against(BaseModel):
    base: Number | None = Field(
        None, description="The revision to compare with. By default, a change's base or the revision before."
    )


class PagedAgainst(Against, Paging):
    pass


class Ends(NamedTuple):
    old: EvaluatedSpec
    new: EvaluatedSpec
    # They tell which queue is which.
    edits: list[Edit]
    named: schemas.Compared

    @classmethod
    def of(cls, scope: Scope, number: int | None) -> "Ends":
        usual = scope.revision.number if scope.change else max(scope.revision.number - 1, 1)
        base = base_revision(scope.cluster, number or usual)
        edits = [*moves_between(base, scope.revision), *(scope.change.edits if scope.change else ())]
        return cls(base.content, scope.content, edits, {"base": base.number, "digest": scope.content.digest})


@operation("GET edits", REVISION, CHANGE)
def list_content_edits(request: Call, query: Query[PagedAgainst]) -> schemas.DifferencePage:
    """What is written differently."""
    old, new, edits, named = Ends.of(request.auth.scope, query.base)
    differences, paged = query.cut(request, spec_differences(old.spec, new.spec, edits))
    return {**paged, **named, "items": [difference_json(each) for each in differences]}


@operation("GET effects", REVISION, CHANGE)
def list_content_effects(request: Call, query: Query[PagedAgainst]) -> schemas.EffectPage:
    """The resolved values that differ, with their causes."""
    old, new, edits, named = Ends.of(request.auth.scope, query.base)
    effects, paged = query.cut(request, effects_with_queues(impact_between(old, new, edits)))
    return {**paged, **named, "items": [effect_json(*each) for each in effects]}


@operation("GET diff", REVISION, CHANGE)
def get_content_diff(request: Call, query: Query[Against]) -> schemas.Comparison:
    """All that queueconf diff tells: effects, rules, moved jobs, shares, the rollout and the way back."""
    old, new, edits, named = Ends.of(request.auth.scope, query.base)
    return {**named, **diff_json(impact_between(old, new, edits), plan_between(old, new), plan_between(new, old))}
