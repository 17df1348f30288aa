"""Revisions over time: comparing them, and which change set a value."""
