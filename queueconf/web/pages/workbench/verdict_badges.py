"""Words the two verdicts in the bar above each page: would the scheduler start, and would it accept a refresh?"""

from typing import NamedTuple

from queueconf.core.text.words import format_count
from queueconf.evaluation.check_results import RefreshCheck
from queueconf.web.apps.changes.models import Change
from queueconf.web.pages.workbench.badge import Badge
from queueconf.web.pages.workbench.scope import Scope


class RefreshBadge(NamedTuple):
    """The verdict on a refresh, for the bar and, with a shorter text and no link, for the Problems page."""

    in_bar: Badge
    short_text: str

    @property
    def on_card(self) -> Badge:
        return Badge(self.short_text, self.in_bar.style)


def start_badge(scope: Scope) -> Badge:
    content, url = scope.content, str(scope.findings)
    verdict, title = content.checks.verdict, content.scheduler.title
    if verdict.refuses:
        action = "accept this" if content.verdict_verb == "accept" else "start"
        return Badge(f"✕ {title} would not {action}: {format_count(content.checks.errors, 'error')}", "red", url)
    if verdict.cannot_tell:
        return Badge(f"? {content.verdict_sentence}", "amber", url, "".join(verdict.doubts[:1]))
    if verdict.conditions:
        text = f"{title} would {content.verdict_verb} this, on {format_count(len(verdict.conditions), 'condition')}"
        return Badge(text, "amber", url, f"{content.verdict_sentence}.")
    return Badge(f"✓ {content.verdict_sentence}", "green")


def refresh_badges(scope: Scope, change: Change, refresh: RefreshCheck) -> RefreshBadge:
    verdict, checks = refresh.verdict, refresh.checks
    card_url, would_be = f"{scope.findings}#refresh", f"refresh from {scope.revision} would be"
    if verdict.accepts and checks.warnings:
        text = f"refresh accepted, with {format_count(checks.warnings, 'warning')}"
        badge = Badge(text, "amber", scope.findings.with_query(show="refresh"), checks.unwaived[0].message)
        return RefreshBadge(badge, "accepted with warnings")
    if verdict.accepts_unconditionally:
        return RefreshBadge(Badge("✓ refresh accepted", "green", tooltip=f"A {would_be} accepted."), "✓ accepted")
    if verdict.accepts:
        tooltip = f"A {would_be} accepted{verdict.condition_clause}."
        return RefreshBadge(
            Badge("refresh accepted on conditions", "amber", card_url, tooltip), "accepted on conditions"
        )
    if verdict.cannot_tell:
        return RefreshBadge(
            Badge("? refresh: cannot tell", "amber", card_url, "".join(verdict.doubts[:1])), "? cannot tell"
        )
    if scope.content.checks.errors:
        url = scope.findings.with_query(show="refresh" if checks.errors else "errors")
        return RefreshBadge(Badge("✕ refresh refused", "red", url, f"A {would_be} refused."), "✕ refused")
    url = f"{change.get_absolute_url()}?tab=rollout"
    tooltip = f"One {would_be} refused. The rollout steps say what works."
    return RefreshBadge(Badge("needs rollout steps", "amber", url, tooltip), "needs rollout steps")
