"""Plays jobs and saved scenarios to any scheduler's simulator."""
