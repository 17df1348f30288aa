"""Serves the lists of jobs with their results, and the table of users' groups."""
