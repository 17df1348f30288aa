"""Moved to `queueconf.core.spec.model`."""

from queueconf.core.spec.model import parse_node_group as parse_node_group
