"""Renders a change's impact and rollout as one self-contained HTML file.

The same change always gives the same bytes.
"""

from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined

from queueconf.core.changes.impact import presentation
from queueconf.core.changes.impact.chart import build_chart
from queueconf.core.changes.impact.model import Impact
from queueconf.core.results.rollout import NO_STEPS, RolloutPlan, split_commands

_JINJA = Environment(
    loader=PackageLoader("queueconf.core.changes.impact", ""),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render_html_report(
    impact: Impact, *, title: str, facts: Sequence[tuple[str, str]], plan: RolloutPlan, way_back: RolloutPlan
) -> bytes:
    page = _JINJA.get_template("report.html").render(
        title=title,
        facts=facts,
        impact=impact,
        presentation=presentation,
        no_steps=NO_STEPS,
        split_commands=split_commands,
        refusal=plan.impossible,
        charts=[build_chart(impact, partition) for partition in impact.shares],
        plans={"Rollout": plan, "The way back": way_back},
    )
    return page.encode()
