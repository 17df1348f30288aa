"""Lists the pages that the header's tabs and its search box lead to, as labels by route name."""

from queueconf.web.apps.clusters.access import ClusterVisit

TABS = {
    "queues": "Queues",
    "table": "Table",
    "templates": "Templates",
    "placement": "Placement",
    "presets": "Presets",
    "variables": "Variables",
    "nodes": "Nodes",
    "settings": "Settings",
    # A scheduler has at most one of these two.
    "simulate": "Simulate",
    "what-if": "Simulate",
}
SIMULATOR_PAGES = {
    "simulate": "Step by step",
    "replay-jobs": "Replay jobs",
    "growth": "Add users",
    "user-queues": "A user's queues",
    "app-capacity": "How many can run",
    "scenarios": "Scenarios",
}
# Every page about one revision or change.
CONFIGURATION_PAGES = SIMULATOR_PAGES | TABS | {"labels": "Labels", "compare": "Compare", "findings": "Problems"}
# These are the same whichever revision or change is in view.
CLUSTER_PAGES = {"changes": "Changes", "history": "History", "live": "Live"}
# The tab of each page that is neither a tab itself nor the simulator's.
_TAB_OF = {
    "findings": "queues",
    "shares": "queues",
    "convert": "queues",
    "compare": "table",
    "labels": "table",
    "upgrade": "settings",
    "change": "changes",
    "compare-revisions": "history",
    "live-apply": "live",
}


def name_and_tab(route: str, *, is_of_change: bool) -> tuple[str, str]:
    """Tells from its route alone what a page is called, and which of the header's tabs it belongs to."""
    names = CONFIGURATION_PAGES | {"change": "Review changes", "live-apply": "Apply"}
    tabs = _TAB_OF | dict.fromkeys(SIMULATOR_PAGES, "simulate") | {"rollout": "changes" if is_of_change else "history"}
    return names.get(route, route.replace("-", " ").capitalize()), tabs.get(route, route)


def available_pages(visit: ClusterVisit, pages: dict[str, str]) -> list[tuple[str, str]]:
    """Leaves out the pages that the cluster's scheduler lacks, and calls queues by its word, such as "Roles"."""
    own = {"queues": f"{visit.scheduler.noun.capitalize()}s"}
    return [(route, own.get(route, label)) for route, label in pages.items() if route not in visit.unavailable_routes]
