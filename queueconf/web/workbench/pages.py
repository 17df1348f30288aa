"""The pages that show a revision or a change: their routes, with their names."""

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
}
SIMULATOR = {
    "simulate": "Step by step",
    "runs": "Many at once",
    "growth": "Add users",
    "user-queues": "A user's queues",
    "room": "How many can run",
    "scenarios": "Scenarios",
}
EVERY = SIMULATOR | TABS | {"labels": "Labels", "compare": "Compare", "findings": "Problems"}
