"""Reads lists of jobs, and of users with their groups."""
