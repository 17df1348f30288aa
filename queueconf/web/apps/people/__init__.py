"""Holds the actions that write to users, groups and password links.

They sit above `clusters`, unlike their models in `accounts`, because taking access away locks every cluster and writes
to the clusters' logs.
"""
