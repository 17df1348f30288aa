"""Edits and previews the templates from which YARN creates dynamic queues."""
