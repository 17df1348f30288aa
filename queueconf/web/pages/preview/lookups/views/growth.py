"""Serves "Add users": what each user gets as more of them submit a job, and which limits they reach."""

from itertools import zip_longest

from queueconf.core.simulation.user_growth import GrowthCurve, ThresholdKind, sample_user_counts, simulate_growth
from queueconf.core.spec.events import Submission
from queueconf.web.common.refusals import refusal_on
from queueconf.web.pages.preview.lookups.decorators import Context, lookup_page
from queueconf.web.pages.preview.lookups.forms import GrowthForm
from queueconf.web.pages.preview.lookups.plot import GrowthPlot
from queueconf.web.pages.workbench.scope import Scope


@lookup_page("preview/lookups/growth.html")
def growth(scope: Scope) -> Context:
    query = scope.request.GET
    form = GrowthForm(query if "count" in query else None, initial=query.dict())
    context: Context = {"form": form}
    if form.is_valid():
        with refusal_on(form):
            context |= _answer(scope, form.submission(), form.cleaned_data["count"])
    return context


def _answer(scope: Scope, job: Submission, count: int) -> Context:
    curve = simulate_growth(scope.scheduler, scope.content.spec, job, count)
    base = scope.runnable_base
    base_curve = simulate_growth(base.scheduler, base.spec, job, count) if base else None
    user_counts = sample_user_counts(count, [*curve.thresholds, *(base_curve.thresholds if base_curve else ())])
    points = [curve.points[users - 1] for users in user_counts]
    base_points = [base_curve.points[users - 1] for users in user_counts] if base_curve else []
    is_any_accepted = any(point.accepted for point in (*points, *base_points))
    return {
        "count": count,
        "accepted": curve.points[-1].accepted,
        "curve": curve,
        "base_curve": base_curve,
        "thresholds_differ": base_curve is not None and _thresholds(base_curve) != _thresholds(curve),
        "plot": (
            GrowthPlot(points, base_points, curve.thresholds, scope.scheduler.resources) if is_any_accepted else None
        ),
        "rows": [
            (point, base_point, [threshold for threshold in curve.thresholds if threshold.user == point.users])
            for point, base_point in zip_longest(points, base_points)
        ],
    }


def _thresholds(curve: GrowthCurve) -> list[tuple[int, ThresholdKind]]:
    return [(threshold.user, threshold.kind) for threshold in curve.thresholds]
