"""What a change does: to every queue, to those yet to be created, and to saved jobs."""

from queueconf.core.changes.impact.engine import impact_of
from queueconf.core.changes.impact.model import Concern, Impact, Stake

__all__ = ["Concern", "Impact", "Stake", "impact_of"]
