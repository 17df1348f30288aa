"""Provides the template tags and filters of the pages about a revision or a change. Every template has them."""

from collections.abc import Collection, Mapping, Sequence

from django import template
from django.utils.html import format_html, format_html_join

from queueconf.core.changes.readable_diff import SpecDifference
from queueconf.core.protocols.editors.rules import RuleSentence
from queueconf.core.results.findings import Finding
from queueconf.core.results.provenance import Assumption
from queueconf.core.spec.model import Address
from queueconf.web.apps.changes.own_draft import find_own_draft
from queueconf.web.apps.clusters.access import ClusterVisit
from queueconf.web.common.locations import Location
from queueconf.web.pages.common.template_filters import breakable, literal
from queueconf.web.pages.workbench import navigation
from queueconf.web.pages.workbench.badge import Badge
from queueconf.web.pages.workbench.scope import LATEST, Scope
from queueconf.web.pages.workbench.verdict_badges import refresh_badges, start_badge

_PHRASE_HTML = {
    "plain": "{text}",
    "name": "{literal}",
    "slot": "<var>&lsaquo;{text}&rsaquo;</var>",
    "aside": '<span class="muted">{text}</span>',
}

register = template.Library()
register.simple_tag(Scope.setting_url)
register.simple_tag(start_badge)
register.simple_tag(refresh_badges)


@register.simple_tag
def working_at(visit: ClusterVisit) -> str:
    """Returns the `at` that the tabs link to: what is on screen, else the user's draft, else the latest revision."""
    if isinstance(visit, Scope):
        return visit.at
    draft = find_own_draft(visit.user, visit.cluster)
    return draft.at if draft else LATEST


@register.simple_tag
def tabs(visit: ClusterVisit) -> list[tuple[str, str]]:
    return navigation.available_pages(visit, navigation.TABS)


@register.simple_tag
def simulator_pages(visit: ClusterVisit) -> list[tuple[str, str]]:
    return navigation.available_pages(visit, navigation.SIMULATOR_PAGES)


@register.simple_tag
def link(location: Location, **changes: object) -> str:
    """Returns a page's URL with some query parameters changed. "" leaves one out."""
    return location.with_query(**{name: str(value) for name, value in changes.items()})


@register.simple_tag
def page_url(scope: Scope, route: str, **query: str) -> str:
    """Returns the URL of another page about the same revision or change."""
    return scope.page(route).with_query(**query)


@register.simple_tag
def address_url(scope: Scope, address: Address) -> str:
    return scope.address_url(address)


@register.simple_tag
def authored_url(scope: Scope, difference: SpecDifference) -> str:
    """Returns the URL of the page that edits what a line of a diff is about."""
    if difference.address:
        return scope.address_url(difference.address)
    return scope.page(difference.page).with_query(**dict(difference.state))


@register.simple_tag
def finding_url(scope: Scope, finding: Finding) -> str:
    """Returns "" for a finding about the whole configuration."""
    if finding.scenario:
        return scope.page("simulate").with_query(scenario=finding.scenario)
    if finding.layer:
        return scope.page("variables").with_query(layer=finding.layer)
    if finding.address:
        return scope.address_url(finding.address)
    if finding.preset:
        return scope.page("presets").with_query(preset=finding.preset)
    return scope.queues.with_query(queue=finding.queue) if finding.queue else ""


@register.filter
def on_queue(by_path: Mapping[str, object], path: str) -> object:
    """Looks a queue's path up in a dict, which the template language cannot do with a variable."""
    return by_path.get(path)


@register.filter
def code_list(paths: Sequence[str], most: int = 3) -> str:
    """Lists the first few paths, and counts the rest."""
    shown = format_html_join(", ", "<code>{}</code>", ([breakable(path)] for path in paths[:most]))
    return format_html("{} and {} more", shown, f"{len(paths) - most:,}") if paths[most:] else shown


@register.filter
def rule_sentence(sentence: RuleSentence) -> str:
    """Shows a placement rule in words, with its names and the slots that each job fills marked."""
    phrases = (
        format_html(_PHRASE_HTML[phrase.kind], text=phrase.text, literal=literal(phrase.text, 300))
        for phrase in sentence.words
    )
    return format_html_join("", "{}", ([html] for html in phrases))


@register.filter
def can_be_supplied(subject: str) -> bool:
    """Whether a page takes the facts that an assumption with this subject stands in for."""
    return subject in ("nodes", "site", "live", "usage")


@register.simple_tag
def supply_url(scope: Scope, subject: str) -> str:
    """Returns the URL of the form that ends an assumption with this subject, or else of the list of assumptions."""
    if subject == "nodes":
        return str(scope.page("nodes"))
    return f"{scope.settings}#{subject if can_be_supplied(subject) else 'assumptions'}"


@register.simple_tag
def assumed(scope: Scope, assumptions: Collection[Assumption]) -> Badge | str:
    """Marks a figure that rests on assumptions, with a link to where they end. Renders nothing if there are none."""
    if not assumptions:
        return ""
    subjects = {assumption.subject for assumption in assumptions}
    url = supply_url(scope, subjects.pop() if len(subjects) == 1 else "")
    return Badge("assumed", "assumed", url, " ".join(sorted(assumption.text for assumption in assumptions)))


@register.simple_tag
def base_figure(scope: Scope, figure: object, assumptions: frozenset[Assumption]) -> str:
    """Shows what a figure was on the base, marked if it rested on an assumed cluster size."""
    return scope.mark_if_assumed(str(figure), frozenset(assumptions))
