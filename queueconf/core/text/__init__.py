"""Reads files as people save them (YAML, JSON, CSV), and words counts and lists for messages."""
