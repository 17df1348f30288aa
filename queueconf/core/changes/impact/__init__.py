"""Works out the impact of a change: what it does to every queue, to future dynamic queues, and to saved jobs.

`analysis` computes an `Impact`, which `model` defines. `presentation`, `chart` and the two report modules show it.
"""

from queueconf.core.changes.impact.analysis import compute_impact
from queueconf.core.changes.impact.model import ConcernKind, Impact, QueueConcern

__all__ = ["ConcernKind", "Impact", "QueueConcern", "compute_impact"]
