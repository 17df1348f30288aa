"""Compares two resolved trees, to tell what a change does to each queue and to its jobs."""
