"""These operations read the resolved queues, settings and findings of a revision or a change."""

from ninja import Query
from pydantic import BaseModel, Field

from queueconf.core.json_output.checks import finding_json
from queueconf.core.json_output.schemas import Explanation
from queueconf.core.json_output.values import (
    assumptions_json,
    explanation_json,
    queue_json,
    values_json,
    verdict_fields,
)
from queueconf.core.protocols.tree import Queue, Tree
from queueconf.core.text.words import did_you_mean
from queueconf.evaluation.check_results import RefreshCheck
from queueconf.evaluation.evaluated_spec import CheckStart, EvaluatedSpec
from queueconf.web.api import schemas
from queueconf.web.api.access import ApiRequest
from queueconf.web.api.errors import ApiError
from queueconf.web.api.inputs import Paging
from queueconf.web.api.routing import CHANGE, REVISION, operation


class QueueQuery(BaseModel):
    path: str = Field(min_length=1, max_length=4000, description="The queue's full path.")


class ValueQuery(BaseModel):
    queue: str = Field("", max_length=4000, description="Its full path. Leave it out for a scheduler-wide value.")
    name: str = Field(min_length=1, max_length=1000)


@operation("GET queues", REVISION, CHANGE)
def list_content_queues(request: ApiRequest, paging: Query[Paging]) -> schemas.QueuePage:
    """Every queue with its resolved values and their sources, parents first."""
    content = request.auth.scope.content
    tree = content.tree
    queues, page_info = paging.paginate(request, list(tree.walk()))
    return {
        **page_info,
        "digest": content.digest,
        **verdict_fields(content.checks.verdict),
        "assumptions": assumptions_json(tree.assumptions),
        "items": [_queue_json(tree, queue) for queue in queues],
    }


@operation("GET queue", REVISION, CHANGE)
def get_content_queue(request: ApiRequest, query: Query[QueueQuery]) -> schemas.QueueDetail:
    """One queue with its resolved values and their sources."""
    content = request.auth.scope.content
    queue = _find_queue(content, query.path)
    return {
        **_queue_json(content.tree, queue),
        "digest": content.digest,
        "children": [child.path for child in queue.children],
        "assumptions": assumptions_json(content.tree.assumptions),
    }


@operation("GET settings", REVISION, CHANGE)
def get_content_settings(request: ApiRequest) -> schemas.Settings:
    """The scheduler-wide values and their sources."""
    content = request.auth.scope.content
    return {"digest": content.digest, "values": values_json(content.tree.settings)}


@operation("GET explanation", REVISION, CHANGE)
def explain_content_value(request: ApiRequest, query: Query[ValueQuery]) -> Explanation:
    """One value with its whole chain, as queueconf explain gives it."""
    content = request.auth.scope.content
    values = _find_queue(content, query.queue) if query.queue else content.tree.settings
    try:
        resolved = values.value(query.name)
    except KeyError:
        names = [field.name for field in values.fields()]
        raise ApiError("not-found", f"There is no value {query.name} here.{did_you_mean(query.name, names)}") from None
    return explanation_json(query.queue, query.name, resolved)


@operation("GET findings", REVISION, CHANGE)
def list_content_findings(request: ApiRequest, paging: Query[Paging]) -> schemas.FindingPage:
    """The verdict, and the errors and warnings, errors first."""
    scope = request.auth.scope
    content, refresh = scope.content, scope.problems.refresh
    problems, page_info = paging.paginate(request, scope.problems.all)
    return {
        **page_info,
        **CheckStart(content).result().as_json,
        "digest": content.digest,
        "refresh": _refresh_json(refresh) if refresh else None,
        "items": [
            {**finding_json(problem.finding, content.scheduler), "on_refresh": problem.on_refresh}
            for problem in problems
        ],
    }


def _find_queue(content: EvaluatedSpec, path: str) -> Queue:
    if queue := content.tree.find(path):
        return queue
    message = f"There is no {content.scheduler.noun} {path}.{did_you_mean(path, list(content.spec.queues))}"
    raise ApiError("not-found", message)


def _queue_json(tree: Tree, queue: Queue) -> schemas.Queue:
    parent = queue.parent.path if queue.parent else None
    return {"path": queue.path, "parent": parent, "dynamic": queue.dynamic, **queue_json(tree, queue)}


def _refresh_json(refresh: RefreshCheck) -> schemas.Refresh:
    verdict = refresh.verdict
    return {
        "accepted": None if verdict.cannot_tell else verdict.accepts,
        "no_verdict": refresh.no_verdict_reason or " ".join(verdict.doubts) or None,
        "conditions": list(verdict.conditions),
        "assumed": refresh.assumed,
    }
