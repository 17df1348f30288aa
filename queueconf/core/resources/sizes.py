"""Moved to `queueconf.core.resources.amounts`."""

from queueconf.core.resources.amounts import normalize_size as normalize_size
