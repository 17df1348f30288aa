"""Edits the queue hierarchy, and updates whatever refers to the queues that change."""
