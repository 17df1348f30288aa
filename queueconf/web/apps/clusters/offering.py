"""The pages that only some schedulers have."""

from queueconf.core.protocols.capabilities import Connects, Rehearses, RunsJobs
from queueconf.core.protocols.scheduler import Scheduler

_OF_LIVE = ("read", "adopt", "news", "connection", "disconnect", "apply", "progress", "stop", "resume")
LIVE_ROUTES = ("live", *(f"live-{name}" for name in _OF_LIVE))


def absent_routes(scheduler: Scheduler) -> frozenset[str]:
    editors = scheduler.editors
    needs = {
        ("simulate", "scenarios", "runs", "groups", "growth", "user-queues", "room"): isinstance(scheduler, RunsJobs),
        ("what-if",): isinstance(scheduler, Rehearses),
        LIVE_ROUTES: isinstance(scheduler, Connects),
        ("labels",): editors.labels,
        ("nodes",): editors.nodes,
        ("placement",): editors.rules,
        ("shares", "convert"): editors.shares,
        ("templates",): editors.templates,
        ("upgrade",): scheduler.versions[1:],
    }
    return frozenset(route for routes, has in needs.items() if not has for route in routes)
