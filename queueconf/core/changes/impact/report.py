"""A change as one HTML file, which needs nothing else and is the same every time."""

from collections.abc import Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from queueconf.core.changes.impact import description
from queueconf.core.changes.impact.chart import chart_of
from queueconf.core.changes.impact.model import Impact
from queueconf.core.results.rollout import NO_STEPS, Plan, pieces


def html_report(impact: Impact, *, title: str, facts: Sequence[tuple[str, str]], plan: Plan, way_back: Plan) -> bytes:
    page = _template().render(
        title=title,
        facts=facts,
        impact=impact,
        words=description,
        no_steps=NO_STEPS,
        pieces=pieces,
        refusal=plan.impossible,
        charts=[chart_of(impact, partition) for partition in impact.shares],
        plans={"Rollout": plan, "The way back": way_back},
    )
    return page.encode()


@cache
def _template() -> Template:
    loader = PackageLoader("queueconf.core.changes.impact", "")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    return environment.get_template("report.html")
