"""Says which pages a cluster lacks, because its scheduler has no capability or editor for them."""

from queueconf.core.protocols.capabilities import AnswersWhatIf, Connects, HasLookups, SimulatesJobs
from queueconf.core.protocols.scheduler import Scheduler

_LIVE_ACTIONS = ("read", "adopt", "news", "connection", "disconnect", "apply", "progress", "stop", "resume")
LIVE_ROUTES = ("live", *(f"live-{name}" for name in _LIVE_ACTIONS))


def unavailable_routes(scheduler: Scheduler) -> frozenset[str]:
    """Returns the names of the URL patterns that answer 404 for this scheduler, and that no page links to."""
    editors, simulates = scheduler.editors, isinstance(scheduler, SimulatesJobs)
    is_available = {
        ("simulate", "scenarios", "replay-jobs", "groups"): simulates,
        ("growth", "user-queues", "app-capacity"): simulates and isinstance(scheduler, HasLookups),
        ("what-if",): isinstance(scheduler, AnswersWhatIf),
        LIVE_ROUTES: isinstance(scheduler, Connects),
        ("labels",): editors.labels is not None,
        ("nodes",): editors.nodes is not None,
        ("placement",): editors.rules is not None,
        ("shares", "convert"): editors.shares is not None,
        ("templates",): editors.templates is not None,
        ("upgrade",): len(scheduler.versions) > 1,
    }
    return frozenset(route for routes, available in is_available.items() if not available for route in routes)
