"""Moved to `queueconf.core.changes.impact.owner_concerns`."""

from queueconf.core.changes.impact.owner_concerns import most_serious_first as most_serious_first
from queueconf.core.changes.impact.owner_concerns import summarize as summarize
from queueconf.core.changes.impact.owner_concerns import summary_parts as summary_parts
