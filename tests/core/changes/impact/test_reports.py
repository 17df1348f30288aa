"""The HTML report and the Markdown, read as a browser and a forge would read them."""

from lxml import html
from markdown_it import MarkdownIt

from queueconf.core import edits
from queueconf.core.changes.impact.html_report import render_html_report
from queueconf.core.changes.impact.text_report import CUT_SHORT, MarkdownReport
from queueconf.core.results.rollout import RolloutPlan, RolloutStep, StepKind
from queueconf.core.spec.events import Submission
from queueconf.core.spec.model import Scenario
from tests.core.changes.impact.samples import impact_after
from tests.web.samples import setting, spec_of, wide_xml

MARKUP = "<script>x</script> [a](http://example.com) ![b](c) `` ` *d* _e_ ~~f~~ | @team #1 &amp; www.example.com \\"
PLAN = RolloutPlan((RolloutStep(StepKind.STOP, MARKUP, (MARKUP,)),), notes=(MARKUP,))


def marked_up():
    return impact_after(
        *setting(MARKUP, name="note"),
        *setting(f"one\n```\n# {MARKUP}", name="lines"),
        *setting("1", name=MARKUP),
        *setting("50", "root.prod", "capacity"),
        edits.SetScenario(scenario=Scenario(name=MARKUP, submit=Submission(user="analyst1"))),
    )


def report():
    return render_html_report(
        marked_up(), title=MARKUP, facts=[("By", MARKUP)], plan=PLAN, way_back=RolloutPlan(restart="Only so.")
    )


def test_the_report_needs_nothing_else_and_keeps_text_as_text():
    page = html.fromstring(report())
    assert not page.xpath("//script | //link | //img | //*[@src or @href]")
    assert page.findtext(".//h1") == MARKUP
    text = " ".join(page.text_content().split())
    for shown in ("root.prod.etl 42% → 35%", "capacity of root.prod", f"Stop. {MARKUP}", "The way back Only so."):
        assert shown in text
    assert report() == report()


def test_markdown_keeps_text_as_text():
    source = "\n".join(MarkdownReport().lines(marked_up(), {"Rollout": PLAN}))
    page = html.fromstring(MarkdownIt().enable(["table", "strikethrough"]).render(source))
    assert {each.tag for each in page.iterdescendants()} == {"p", "h3", "ul", "li", "pre", "code"}
    assert MARKUP in page.xpath("//code/text()")
    outside_code = "".join(page.xpath("//text()[not(ancestor::code)]"))
    assert not any(sign in outside_code for sign in ("@", "#", "example.com"))


def test_markdown_fits_in_a_comment_and_keeps_its_rollout():
    impact = impact_after(*setting("90w", "root.q0", "capacity"), base=spec_of(wide_xml(400)))
    lines = MarkdownReport().lines(impact, {"Rollout": PLAN})
    assert len("\n".join(lines)) < 65_536
    assert lines.index(CUT_SHORT) < lines.index("### Rollout")
