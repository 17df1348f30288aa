"""Supplies defaults for the protocols in core.protocols, so that a scheduler writes only what is its own."""
