"""Resolves a spec into a tree of queues, in which every value records where it came from.

Start with tree.py and queue.py. The per-queue properties are listed in properties.py, and the others in
scheduler_wide.py.
"""
