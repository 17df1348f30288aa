"""Moved to `queueconf.core.changes.diff`."""

from queueconf.core.changes.diff import content_edits as content_edits
from queueconf.core.changes.diff import edits_with_moves as edits_with_moves
