"""Resolves, checks and compares specs, and caches the results. It has no Django, so commands and pages both use it."""
