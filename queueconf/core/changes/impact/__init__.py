"""What a change does: to every queue, to those yet to be created, and to saved jobs."""

from queueconf.core.changes.impact.analysis import compute_impact
from queueconf.core.changes.impact.model import ConcernKind, Impact, QueueConcern

__all__ = ["ConcernKind", "Impact", "QueueConcern", "compute_impact"]
