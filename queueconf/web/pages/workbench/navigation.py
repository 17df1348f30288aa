"""The pages that show a revision or a change: their routes, with their names."""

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
    "simulate": "Simulate",
    "what-if": "Simulate",
}
SIMULATOR_PAGES = {
    "simulate": "Step by step",
    "runs": "Many at once",
    "growth": "Add users",
    "user-queues": "A user's queues",
    "room": "How many can run",
    "scenarios": "Scenarios",
}
CONFIGURATION_PAGES = SIMULATOR_PAGES | TABS | {"labels": "Labels", "compare": "Compare", "findings": "Problems"}
# These are the same whichever revision or change is in view.
CLUSTER_PAGES = {"changes": "Changes", "history": "History", "live": "Live"}


def available_pages(visit: ClusterVisit, named: dict[str, str]) -> list[tuple[str, str]]:
    """Those that the cluster's scheduler has, in its own words."""
    own = {"queues": f"{visit.scheduler.noun.capitalize()}s"}
    return [(route, own.get(route, label)) for route, label in named.items() if route not in visit.unavailable_routes]
