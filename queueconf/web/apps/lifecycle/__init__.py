"""Renames, archives, restores and deletes clusters."""
