"""Replays a list of jobs through the simulator, and stores the lists and the table of users' groups for that."""
