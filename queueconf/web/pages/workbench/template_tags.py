"""Template tags that link into the workbench."""

from collections.abc import Mapping

from django import template

from queueconf.core.changes.readable_diff import SpecDifference
from queueconf.core.results.findings import Finding
from queueconf.core.results.provenance import Assumption
from queueconf.core.spec.model import Address
from queueconf.web.apps.changes.own_draft import find_own_draft
from queueconf.web.apps.clusters.access import ClusterVisit
from queueconf.web.common.locations import Location
from queueconf.web.pages.workbench import navigation
from queueconf.web.pages.workbench.scope import LATEST, Scope

register = template.Library()


@register.simple_tag
def working_at(visit: ClusterVisit) -> str:
    """Where the navigation leads: to what is on screen, else to the user's draft, else to the latest revision."""
    if isinstance(visit, Scope):
        return visit.at
    draft = find_own_draft(visit.user, visit.cluster)
    return draft.at if draft else LATEST


@register.simple_tag
def tabs(visit: ClusterVisit) -> list[tuple[str, str]]:
    return navigation.available_pages(visit, navigation.TABS)


@register.simple_tag
def simulator_views() -> list[tuple[str, str]]:
    return list(navigation.SIMULATOR_PAGES.items())


@register.simple_tag
def link(location: Location, **changes: object) -> str:
    return location.with_query(**{name: str(value) for name, value in changes.items()})


@register.simple_tag
def address_url(scope: Scope, address: Address) -> str:
    return scope.address_url(address)


@register.simple_tag
def setting_url(scope: Scope, address: Address) -> str:
    return scope.setting_url(address)


@register.simple_tag
def page_url(scope: Scope, route: str, **state: str) -> str:
    """Another page of the same revision or change."""
    return scope.page(route).with_query(**state)


@register.simple_tag
def authored_url(scope: Scope, authored: SpecDifference) -> str:
    if authored.address:
        return scope.address_url(authored.address)
    return scope.page(authored.page).with_query(**dict(authored.state))


@register.simple_tag
def finding_url(scope: Scope, finding: Finding) -> str:
    """Empty for a finding that is about no one place."""
    if finding.scenario:
        return scope.page("simulate").with_query(scenario=finding.scenario)
    if finding.layer:
        return scope.page("variables").with_query(layer=finding.layer)
    if finding.preset and not finding.address:
        return scope.page("presets").with_query(preset=finding.preset)
    if finding.address:
        return scope.address_url(finding.address)
    return scope.queues.with_query(queue=finding.queue) if finding.queue else ""


@register.filter
def on_queue(by_path: Mapping[str, object], path: str) -> object:
    return by_path.get(path)


@register.filter
def can_be_supplied(subject: str) -> bool:
    return subject in ("nodes", "site", "live", "usage")


@register.simple_tag
def supply_url(scope: Scope, subject: str) -> str:
    """Where to give what is assumed."""
    if subject == "nodes":
        return str(scope.page("nodes"))
    return f"{scope.settings}#{subject if can_be_supplied(subject) else 'assumptions'}"


@register.inclusion_tag("workbench/assumed.html")
def assumed(scope: Scope, assumptions: frozenset[Assumption]) -> dict[str, str]:
    subjects = sorted({each.subject for each in assumptions})
    url = supply_url(scope, subjects[0] if len(subjects) == 1 else "")
    return {"url": url, "text": " ".join(sorted(each.text for each in assumptions))}
