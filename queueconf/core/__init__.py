"""Holds what all schedulers share: the spec, edits, results, comparisons and bundles.

Nothing here imports Django or a particular scheduler.
"""
