"""These operations compare a revision or a change with another revision."""

from ninja import Query
from pydantic import BaseModel, Field

from queueconf.core.changes.readable_diff import spec_differences
from queueconf.core.edits import Edit
from queueconf.core.json_output.diffs import diff_json, difference_json, effect_json, effects_with_queues
from queueconf.evaluation.comparison import impact_between
from queueconf.evaluation.evaluated_spec import EvaluatedSpec
from queueconf.evaluation.plans import plan_between
from queueconf.web.api import schemas
from queueconf.web.api.access import ApiRequest
from queueconf.web.api.inputs import Paging, RevisionNumber, base_revision
from queueconf.web.api.routing import CHANGE, REVISION, operation
from queueconf.web.apps.changes.lineage import moves_between
from queueconf.web.pages.workbench.scope import Scope


class BaseQuery(BaseModel):
    base: RevisionNumber | None = Field(
        None, description="The revision to compare with. By default, a change's base or the revision before."
    )


class PagedBaseQuery(BaseQuery, Paging):
    pass


def _compared_specs(
    scope: Scope, base_number: int | None
) -> tuple[EvaluatedSpec, EvaluatedSpec, list[Edit], schemas.Compared]:
    """Returns the old and the new spec, the edits that tell which queue is which, and the fields that name both."""
    default_number = scope.revision.number if scope.change else max(scope.revision.number - 1, 1)
    base = base_revision(scope.cluster, base_number or default_number)
    edits = [*moves_between(base, scope.revision), *(scope.change.edits if scope.change else ())]
    return base.content, scope.content, edits, {"base": base.number, "digest": scope.content.digest}


@operation("GET edits", REVISION, CHANGE)
def list_content_edits(request: ApiRequest, query: Query[PagedBaseQuery]) -> schemas.DifferencePage:
    """What is written differently."""
    old, new, edits, compared = _compared_specs(request.auth.scope, query.base)
    differences, page_info = query.paginate(request, spec_differences(old.spec, new.spec, edits))
    return {**page_info, **compared, "items": [difference_json(difference) for difference in differences]}


@operation("GET effects", REVISION, CHANGE)
def list_content_effects(request: ApiRequest, query: Query[PagedBaseQuery]) -> schemas.EffectPage:
    """The resolved values that differ, with their causes."""
    old, new, edits, compared = _compared_specs(request.auth.scope, query.base)
    effects, page_info = query.paginate(request, effects_with_queues(impact_between(old, new, edits)))
    return {**page_info, **compared, "items": [effect_json(*effect) for effect in effects]}


@operation("GET diff", REVISION, CHANGE)
def get_content_diff(request: ApiRequest, query: Query[BaseQuery]) -> schemas.Comparison:
    """All that queueconf diff tells: effects, rules, moved jobs, shares, the rollout and the way back."""
    old, new, edits, compared = _compared_specs(request.auth.scope, query.base)
    return {**compared, **diff_json(impact_between(old, new, edits), plan_between(old, new), plan_between(new, old))}
