"""The pages that only some schedulers have."""

from queueconf.core.protocols.capabilities import AnswersWhatIf, Connects, SimulatesJobs
from queueconf.core.protocols.scheduler import Scheduler

_OF_LIVE = ("read", "adopt", "news", "connection", "disconnect", "apply", "progress", "stop", "resume")
LIVE_ROUTES = ("live", *(f"live-{name}" for name in _OF_LIVE))


def unavailable_routes(scheduler: Scheduler) -> frozenset[str]:
    editors = scheduler.editors
    needs = {
        ("simulate", "scenarios", "runs", "groups", "growth", "user-queues", "room"): isinstance(
            scheduler, SimulatesJobs
        ),
        ("what-if",): isinstance(scheduler, AnswersWhatIf),
        LIVE_ROUTES: isinstance(scheduler, Connects),
        ("labels",): editors.labels,
        ("nodes",): editors.nodes,
        ("placement",): editors.rules,
        ("shares", "convert"): editors.shares,
        ("templates",): editors.templates,
        ("upgrade",): scheduler.versions[1:],
    }
    return frozenset(route for routes, has in needs.items() if not has for route in routes)
